#include "kernels/pooling/fold.h"

#include <type_traits>

#include "kernels/lane_type.h"
#include "simd/lanes.h"

namespace webnn::kernels {
namespace {

using simd::F32;

template <Folding kFolding, typename V>
WEBNN_INLINE V combine(V total, V next) {
  if constexpr (kFolding != Folding::Max) {
    return total + next;
  } else if constexpr (std::is_same_v<V, F32>) {
    // All ones is a NaN, and atLeast keeps it from then on.
    return F32(simd::I32(simd::atLeast(total, next)) | (next != next));
  } else {
    return simd::max(total, next);
  }
}

/// With kTaps as zero, takes any number of taps.
template <Folding kFolding, typename T, size_t kTaps>
WEBNN_INLINE Bytes foldVector(const std::byte* source, size_t taps, size_t tapStride, F32 divisor) {
  using V = simd::Vec<T>;
  const auto tap = [&](size_t index) {
    const auto value = V(loadBytes(source + index * tapStride));
    return kFolding == Folding::SumOfSquares ? value * value : value;
  };
  if (kTaps == 0 && taps == 0) return Bytes{};
  V total = tap(0);
  if constexpr (kTaps != 0) {
    simd::unroll<kTaps - 1>([&](auto index) { total = combine<kFolding>(total, tap(index + 1)); });
  } else {
    for (size_t index = 1; index < taps; ++index) total = combine<kFolding>(total, tap(index));
  }
  if constexpr (kFolding == Folding::Quotient) total /= divisor;
  if constexpr (kFolding == Folding::RootOfSum) total = F32(wasm_f32x4_sqrt(v128_t(total)));
  return Bytes(total);
}

template <Folding kFolding, typename T = float, size_t kTaps = 0>
void foldRuns(const Fold& fold, const std::byte* source, std::byte* target) {
  const auto [rows, runs, runBytes, sourceStep, targetStep, picks, taps, tapStride, divisor] = fold;
  const F32 divisors = simd::splat(divisor);
  const auto next = [&](const std::byte* from) __attribute__((always_inline)) {
    return pickBytes(foldVector<kFolding, T, kTaps>(from, taps, tapStride, divisors), picks);
  };
  for (size_t row = 0; row < rows.size; ++row) {
    for (size_t run = 0; run < runs.size; ++run) {
      size_t from = row * rows.source + run * runs.source;
      std::byte* to = target + row * rows.target + run * runs.target;
      auto left = static_cast<ptrdiff_t>(runBytes);
      for (; left >= ptrdiff_t{kVectorBytes}; left -= targetStep, from += sourceStep, to += targetStep) {
        storeBytes(to, next(source + from));
      }
      for (; left > 0; left -= targetStep, from += sourceStep, to += targetStep) {
        simd::storeFirst(reinterpret_cast<T*>(to), simd::Vec<T>(next(source + from)), size_t(left) / sizeof(T));
      }
    }
  }
}

template <Folding kFolding>
FoldKernel unrolledFor(size_t taps) {
  if (taps == 2) return foldRuns<kFolding, float, 2>;
  return taps == 3 ? foldRuns<kFolding, float, 3> : foldRuns<kFolding>;
}

}  // namespace

FoldKernel foldKernelFor(Folding folding, DataType type, size_t taps) {
  using enum Folding;
  if (folding == Sum) return unrolledFor<Sum>(taps);
  if (folding == Quotient) return unrolledFor<Quotient>(taps);
  if (folding == SumOfSquares) return foldRuns<SumOfSquares>;
  if (folding == RootOfSum) return foldRuns<RootOfSum>;
  if (type == DataType::Float32) return unrolledFor<Max>(taps);
  static constexpr auto kIntegerMaxima = byType<FoldKernel, int8_t, uint8_t, int32_t, uint32_t, int64_t, uint64_t>(
      []<typename T> { return foldRuns<Max, T>; });
  return kIntegerMaxima[type];
}

}  // namespace webnn::kernels
