// The table of element-wise functions. A row names a function, its types, its cost, and a functor on vectors.
#include "kernels/elementwise/functions.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "kernels/elementwise/forms.h"
#include "kernels/lane_type.h"
#include "simd/convert.h"
#include "simd/erf.h"
#include "simd/exp.h"
#include "simd/half.h"
#include "simd/integer.h"
#include "simd/log.h"
#include "simd/pow.h"
#include "simd/sigmoid.h"
#include "simd/trigonometry.h"

namespace webnn::kernels {
namespace {

using namespace simd;

template <typename T>
[[gnu::flatten]] void where(const Block& block) {
  sweep<T, kLanes<T>, false, uint8_t, T, T>(block, [](auto& condition, auto& a, auto& b) {
    const auto isFalse = condition.template take<kLanes<T>>() == 0;
    const auto mask = [&]<size_t... kByte>(std::index_sequence<kByte...>) {
      return __builtin_shufflevector(isFalse, isFalse, (kByte / sizeof(T))...);
    }(std::make_index_sequence<16>{});
    return select(mask, b.take(), a.take());
  });
}

/// The square root as pow has it, which differs at −0 and −∞.
WEBNN_INLINE F32 powOfHalf(F32 x) {
  return __builtin_elementwise_sqrt(select(x == kSplat<-kInfinity>, kSplat<kInfinity>, x + F32{}));
}

template <typename Functor>
constexpr BlockKernel onFloats(Functor /*functor*/) {
  return lanewise<float, Functor>;
}

/// Networks raise whole tensors to a few exponents, which need no logarithm.
BlockKernel powKernelFor(const Operand& exponent) {
  if (exponent.rowStride == 0 && exponent.columnStride == 0) {
    const float value = *reinterpret_cast<const float*>(exponent.data);
    if (value == 2) return onFloats([](F32 x) { return x * x; });
    if (value == 3) return onFloats([](F32 x) { return x * x * x; });
    if (value == 0.5F) return onFloats([](F32 x) { return powOfHalf(x); });
    if (value == -0.5F) return onFloats([](F32 x) { return kSplat<1.0F> / powOfHalf(x); });
  }
  return phased<decltype(kPow), 0, 1>;
}

void floatPow(const Block& block) { powKernelFor(block.arguments[1])(block); }

/// A function's kernels, by data type.
struct Row {
  Function function;
  /// The time for an element, as a multiple of the time to copy it.
  uint8_t cost;
  KernelsByType<BlockKernel> kernels;
};

template <typename... Types>
constexpr auto each(auto functor) {
  return byType<BlockKernel, Types...>([]<typename T> { return lanewise<T, decltype(functor)>; });
}

template <typename... Types>
constexpr auto test(auto functor) {
  return byType<BlockKernel, Types...>([]<typename T> { return predicate<T, decltype(functor)>; });
}

/// For all types, with the arguments in their order or swapped.
template <bool kSwaps>
constexpr auto ordering(auto functor) {
  return byType<BlockKernel, float, int8_t, uint8_t, int32_t, uint32_t, int64_t, uint64_t>([]<typename T> {
    constexpr BlockKernel kKernel = predicate<T, decltype(functor)>;
    return kSwaps ? swapped<kKernel> : kKernel;
  });
}

constexpr KernelsByType<BlockKernel> inPhases(auto function) { return {phased<decltype(function), 0>}; }

/// For the cheap float32 functions that networks are made of.
constexpr KernelsByType<BlockKernel> unrolled(auto functor) { return {lanewise<float, decltype(functor), true>}; }

constexpr auto floats(auto functor) { return each<float>(functor); }
constexpr auto signedTypes(auto functor) { return unrolled(functor) | each<int8_t, int32_t, int64_t>(functor); }
constexpr auto integers(auto functor) { return each<int8_t, uint8_t, int32_t, uint32_t, int64_t, uint64_t>(functor); }
constexpr auto allTypes(auto functor) { return floats(functor) | integers(functor); }
/// For functions where signed and unsigned integers give the same bits.
constexpr auto allWidths(auto functor) { return unrolled(functor) | each<uint8_t, uint32_t, uint64_t>(functor); }
constexpr auto testAllWidths(auto functor) { return test<float, uint8_t, uint32_t, uint64_t>(functor); }

constexpr auto kLess = [](auto a, auto b) { return less(a, b); };
constexpr auto kLessOrEqual = []<typename V>(V a, V b) {
  if constexpr (std::is_same_v<V, F32>)
    return a <= b;
  else
    return ~less(b, a);
};
constexpr auto kSign = []<typename V>(V x) {
  if constexpr (std::is_same_v<V, F32>)
    return toFloats((x < 0) - (x > 0));
  else if constexpr (sizeof(x[0]) == 8)
    return (x < 0) | as<int64_t>(-wrapping(x) >> 63);
  else
    return min(max(x, kSplat<LaneOf<V>{-1}>), kSplat<LaneOf<V>{1}>);
};
constexpr auto kNegate = [](F32 x) { return as<uint32_t>(x) ^ kSplat<0x8000'0000U>; };
constexpr auto kPrelu = [](auto x, auto slope) { return select(x < 0, multiply(x, slope), x); };
constexpr auto kHardSwish = [](F32 x) {
  // Integer comparisons order these floats rightly, and leave the multipliers free. A NaN comes through x.
  const I32 bounded = min(max(as<int32_t>(x + kSplat<3.0F>), I32{}), as<int32_t>(kSplat<6.0F>));
  return x * (as<float>(bounded) * kSplat<1.0F / 6>);
};
constexpr auto kElu = [](F32 x, Parameters p) {
  return select(x < 0, p.alpha * expm1(clamp(x, kSplat<-kExpIsTame>, F32{})), x);
};
constexpr auto kQuantize = [](F32 x, F32 scale, F32 zero) { return __builtin_wasm_nearest_f32x4(x / scale) + zero; };
constexpr auto kHardSigmoid = [](F32 x, Parameters p) {
  return clamp(multiplyAdd(x, p.alpha, p.beta), F32{}, kSplat<1.0F>);
};

// These few work on the bits of float16, which is many times quicker than by way of float32.
constexpr auto onHalves(auto functor) { return each<int16_t>(functor); }
constexpr auto kHalfAbs = [](Halves x) { return x & kSplat<int16_t{INT16_MAX}>; };
constexpr auto kHalfNeg = [](Halves x) { return x ^ kSplat<int16_t{INT16_MIN}>; };
constexpr auto kHalfIsNaN = [](Halves x) { return kHalfAbs(x) > kSplat<kHalfInfinity>; };
constexpr auto kHalfIsInfinite = [](Halves x) { return kHalfAbs(x) == kSplat<kHalfInfinity>; };
constexpr auto kHalfSign = [](Halves x) {
  return keep((kHalfAbs(x) > 0) & ~kHalfIsNaN(x), (x ^ kHalfAbs(x)) | kSplat<kHalfOne>);
};

using enum Function;

constexpr std::array kRows = {
    Row{Abs, 1, signedTypes([](auto x) { return abs(x); }) | onHalves(kHalfAbs)},
    Row{Ceil, 1, floats([](F32 x) { return __builtin_elementwise_ceil(x); })},
    Row{Cos, 6, inPhases(kCos)},
    Row{Erf, 6, inPhases(kErf)},
    Row{Exp, 4, floats([](F32 x) { return exp(x); })},
    Row{Floor, 1, floats([](F32 x) { return __builtin_elementwise_floor(x); })},
    Row{Log, 4, floats([](F32 x) { return log(x); })},
    Row{Neg, 1, unrolled(kNegate) | onHalves(kHalfNeg) | each<uint8_t, uint32_t, uint64_t>([](auto x) { return -x; })},
    Row{Reciprocal, 2, floats([](F32 x) { return kSplat<1.0F> / x; })},
    Row{RoundEven, 1, floats([](F32 x) { return __builtin_wasm_nearest_f32x4(x); })},
    Row{Sin, 6, inPhases(kSin)},
    Row{Sign, 1, signedTypes(kSign) | onHalves(kHalfSign)},
    Row{Sqrt, 3, floats([](F32 x) { return __builtin_elementwise_sqrt(x); })},
    Row{Tan, 7, inPhases(kTan)},
    Row{Clamp, 1, unrolled([](F32 x, Parameters p) { return clamp(x, p.alpha, p.beta); })},
    Row{Elu, 4, floats(kElu)},
    Row{Gelu, 9, inPhases(kGelu)},
    Row{HardSigmoid, 1, unrolled(kHardSigmoid)},
    Row{HardSwish, 1, unrolled(kHardSwish)},
    Row{LeakyRelu, 1, unrolled([](F32 x, Parameters p) { return kPrelu(x, p.alpha); })},
    Row{Linear, 1, unrolled([](F32 x, Parameters p) { return multiplyAdd(x, p.alpha, p.beta); })},
    Row{Sigmoid, 5, inPhases(kSigmoid)},
    Row{Silu, 5, inPhases(kSilu)},
    Row{Softplus, 7, inPhases(kSoftplus)},
    Row{Softsign, 2, floats([](F32 x) { return x / (abs(x) + kSplat<1.0F>); })},
    Row{Tanh, 4, inPhases(kTanh)},
    Row{LogicalNot, 1, test<uint8_t>([](U8 x) { return x == 0; })},
    Row{IsNaN, 1, test<float>([](F32 x) { return x != x; }) | test<int16_t>(kHalfIsNaN)},
    Row{IsInfinite, 1, test<float>([](F32 x) { return abs(x) == kSplat<kInfinity>; }) | test<int16_t>(kHalfIsInfinite)},
    Row{Add, 1, allWidths([](auto a, auto b) { return a + b; })},
    Row{Sub, 1, allWidths([](auto a, auto b) { return a - b; })},
    Row{Mul, 1, allWidths([](auto a, auto b) { return multiply(a, b); })},
    Row{Div, 3, floats([](F32 a, F32 b) { return a / b; }) | integers([](auto a, auto b) { return divide(a, b); })},
    Row{Max, 2, allTypes([](auto a, auto b) { return max(a, b); })},
    Row{Min, 2, allTypes([](auto a, auto b) { return min(a, b); })},
    Row{Pow, 16, KernelsByType<BlockKernel>{floatPow} | integers([](auto a, auto b) { return integerPow(a, b); })},
    Row{Prelu, 1, signedTypes(kPrelu)},
    Row{Equal, 1, testAllWidths([](auto a, auto b) { return a == b; })},
    Row{NotEqual, 1, testAllWidths([](auto a, auto b) { return a != b; })},
    Row{Greater, 1, ordering<true>(kLess)},
    Row{GreaterOrEqual, 1, ordering<true>(kLessOrEqual)},
    Row{Lesser, 1, ordering<false>(kLess)},
    Row{LesserOrEqual, 1, ordering<false>(kLessOrEqual)},
    Row{LogicalAnd, 1, test<uint8_t>([](U8 a, U8 b) { return min(a, b) != 0; })},
    Row{LogicalOr, 1, test<uint8_t>([](U8 a, U8 b) { return (a | b) != 0; })},
    Row{LogicalXor, 1, test<uint8_t>([](U8 a, U8 b) { return (a == 0) ^ (b == 0); })},
    Row{Where, 2, byType<BlockKernel, uint8_t, int16_t, uint32_t, uint64_t>([]<typename T> { return where<T>; })},
    Row{Quantize, 3, {ternary<decltype(kQuantize)>}},
};

}  // namespace

BlockKernel pairKernel(Function inner, Function outer) {
  if (inner == Mul && outer == Add) return ternary<decltype([](F32 a, F32 b, F32 c) { return (a * b) + c; })>;
  if (inner == Sub && outer == Mul) return ternary<decltype([](F32 a, F32 b, F32 c) { return (a - b) * c; })>;
  return nullptr;
}

ElementwiseKernel functionKernel(Function function, DataType dataType) {
  const Row& row = *std::ranges::find(kRows, function, &Row::function);
  return {row.kernels[dataType], static_cast<float>(row.cost * bytesOf(dataType)) * kNanosecondsPerByte};
}

}  // namespace webnn::kernels
