#include "kernels/elementwise/casts.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <type_traits>

#include "kernels/elementwise/sweep.h"
#include "kernels/lane_type.h"
#include "kernels/opaque.h"
#include "simd/convert.h"
#include "simd/half.h"

namespace webnn::kernels {
namespace {

using namespace simd;

using Half = int16_t;

template <typename To>
Vec<To> nextFromFloats(Reader<float>& x) {
  if constexpr (std::is_same_v<To, Half>) {
    const F32 first = x.take();
    return toHalves(first, x.take());
  } else if constexpr (sizeof(To) == 1) {
    const auto next = [&] {
      const F32 values = x.take();
      if constexpr (!kRelaxed)
        return as<int32_t>(wasm_i32x4_trunc_sat_f32x4(as<int32_t>(values)));
      else
        return truncateInRange(clamp(keep(values == values, values), kSplat<-256.0F>, kSplat<256.0F>));
    };
    return narrow<To>(next);
  } else if constexpr (sizeof(To) == 4) {
    const v128_t values = as<int32_t>(x.take());
    return as<To>(std::is_signed_v<To> ? wasm_i32x4_trunc_sat_f32x4(values) : wasm_u32x4_trunc_sat_f32x4(values));
  } else {
    const auto saturate = [](float value) -> To {
      if constexpr (std::is_signed_v<To>)
        return __builtin_wasm_trunc_saturate_s_i64_f32(value);
      else
        return __builtin_wasm_trunc_saturate_u_i64_f32(value);
    };
    const F32 values = x.take<2>();
    const U32 size = as<uint32_t>(std::is_signed_v<To> ? abs(values) : values);
    if (wasm_i32x4_all_true(size < as<uint32_t>(kSplat<0x1p31F>))) return as<To>(widen(truncateInRange(values)));
    return Vec<To>{saturate(values[0]), saturate(values[1])};
  }
}

/// The next four elements as 32-bit lanes. Wider ones keep their low bits.
template <typename From>
auto nextWords(Reader<From>& x) {
  if constexpr (sizeof(From) == 1)
    return as<int32_t>(widen(widen(x.template take<4>())));
  else if constexpr (sizeof(From) == 4)
    return x.take();
  else {
    const auto first = x.take();
    return lowWords(first, x.take());
  }
}

template <typename From>
F32 nextFloats(Reader<From>& x) {
  if constexpr (std::is_same_v<From, Half>) {
    return fromHalves(x.template take<4>());
  } else if constexpr (sizeof(From) == 8) {
    const Vec<From> first = x.take();
    const Vec<From> second = x.take();
    const auto fitsWord = [](Vec<From> values) {
      return as<uint64_t>(values) + (std::is_signed_v<From> ? 1U << 31 : 0);
    };
    if (!wasm_v128_any_true(as<int32_t>((fitsWord(first) | fitsWord(second)) >> (std::is_signed_v<From> ? 32 : 31)))) {
      return toFloats(lowWords(first, second));
    }
    return toFloats(__builtin_shufflevector(first, second, 0, 1, 2, 3));
  } else if constexpr (sizeof(From) == 1) {
    // Lanes that are known not to be negative would get the unsigned conversion, which is several times slower.
    return toFloats(opaque(nextWords(x)));
  } else {
    return toFloats(nextWords(x));
  }
}

template <typename From, typename To>
[[gnu::flatten]] void cast(const Block& block) {
  constexpr bool kWidensToFloat = std::is_same_v<To, float> && sizeof(From) < sizeof(To);
  sweep<To, kLanes<To>, kWidensToFloat, From>(block, [](Reader<From>& x) {
    if constexpr (std::is_same_v<From, To>) {
      return x.take();
    } else if constexpr (std::is_same_v<From, float>) {
      return nextFromFloats<To>(x);
    } else if constexpr (std::is_same_v<To, float>) {
      return nextFloats(x);
    } else if constexpr (sizeof(To) == 1) {
      return narrow<uint8_t>([&] { return as<int32_t>(x.take()) & kSplat<0xff>; });
    } else if constexpr (sizeof(To) == 4) {
      return nextWords(x);
    } else {
      return widen(x.template take<2>());
    }
  });
}

template <typename To, typename... From>
constexpr auto castsTo() {
  return byType<BlockKernel, From...>([]<typename T> { return cast<T, To>; });
}

// Only floats tell a signed target from an unsigned one.
constexpr auto kFromFloat = byType<BlockKernel, Half, int32_t, uint32_t, int64_t, uint64_t, int8_t, uint8_t>(
    []<typename T> { return cast<float, T>; });
constexpr auto kToFloat = castsTo<float, Half, int32_t, uint32_t, int64_t, uint64_t, int8_t, uint8_t>();
constexpr auto kToWords = castsTo<uint32_t, int8_t, uint8_t, uint64_t>();
constexpr auto kToLongs = castsTo<uint64_t, int32_t, uint32_t>();
constexpr auto kCopies = byType<BlockKernel, uint8_t, Half, uint32_t, uint64_t>([]<typename T> { return cast<T, T>; });

BlockKernel kernelFor(DataType from, DataType to) {
  if (from == to) return kCopies[from];
  if (from == DataType::Float32) return kFromFloat[to];
  if (to == DataType::Float32) return kToFloat[from];
  if (bytesOf(from) == bytesOf(to)) return kCopies[from];
  if (bytesOf(to) == 4) return kToWords[from];
  return bytesOf(to) == 8 ? kToLongs[from] : cast<uint32_t, uint8_t>;
}

}  // namespace

DataType firstStopOfCast(DataType from, DataType to) {
  using enum DataType;
  if (from == to || from == Float32) return to;
  if (from == Float16 || to == Float16) return Float32;
  const bool skipsWords = bytesOf(from) != bytesOf(to) && bytesOf(from) != 4 && bytesOf(to) != 4;
  return skipsWords ? Int32 : to;
}

ElementwiseKernel castKernel(DataType from, DataType to) {
  return {kernelFor(from, to), static_cast<float>(bytesOf(from) + bytesOf(to)) * kNanosecondsPerByte};
}

}  // namespace webnn::kernels
