#include "kernels/pooling/fold.h"

#include <array>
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

/// Folds kCount vectors, which are `step` bytes apart. With kTaps as zero, takes any number of taps.
template <Folding kFolding, typename T, size_t kTaps, size_t kCount>
WEBNN_INLINE auto foldVectors(const std::byte* source, size_t step, size_t taps, size_t tapStride, F32 divisor) {
  using V = simd::Vec<T>;
  const auto load = [&](size_t way) {
    const auto value = V(loadBytes(source + way * step));
    return kFolding == Folding::SumOfSquares ? value * value : value;
  };
  std::array<V, kCount> totals;
  simd::unroll<kCount>([&](auto way) { totals[way] = load(way); });
  const auto addTap = [&](size_t) __attribute__((always_inline)) {
    source += tapStride;
    simd::unroll<kCount>([&](auto way) { totals[way] = combine<kFolding>(totals[way], load(way)); });
  };
  if constexpr (kTaps != 0) {
    simd::unroll<kTaps - 1>(addTap);
  } else {
    for (size_t tap = 1; tap < taps; ++tap) addTap(tap);
  }
  simd::unroll<kCount>([&](auto way) {
    if constexpr (kFolding == Folding::Quotient) totals[way] /= divisor;
    if constexpr (kFolding == Folding::RootOfSum) totals[way] = __builtin_elementwise_sqrt(totals[way]);
  });
  return totals;
}

template <Folding kFolding, typename T = float, size_t kTaps = 0>
void foldRuns(const Fold& fold, const std::byte* source, std::byte* target) {
  constexpr size_t kTurnBytes = kWays * kVectorBytes;
  // Wide integers are too rare to earn the code of a second loop.
  constexpr bool kTakesTurns = std::is_same_v<T, float> || sizeof(T) == 1;
  const auto [rows, runs, runBytes, sourceStep, targetStep, picks, taps, tapStride, divisor] = fold;
  const F32 divisors = simd::splat(divisor);
  const size_t inTurns = kTakesTurns && sourceStep == targetStep ? runBytes / kTurnBytes * kTurnBytes : 0;
  const auto vectorAt = [&](const std::byte* from) __attribute__((always_inline)) {
    return pickBytes(Bytes(foldVectors<kFolding, T, kTaps, 1>(from, 0, taps, tapStride, divisors)[0]), picks);
  };
  for (size_t row = 0; row < rows.size; ++row) {
    for (size_t run = 0; run < runs.size; ++run) {
      const std::byte* from = source + row * rows.source + run * runs.source;
      std::byte* to = target + row * rows.target + run * runs.target;
      for (const std::byte* end = to + inTurns; to != end; from += kTurnBytes, to += kTurnBytes) {
        const auto totals = foldVectors<kFolding, T, kTaps, kWays>(from, kVectorBytes, taps, tapStride, divisors);
        simd::unroll<kWays>([&](auto way) { storeBytes(to + way * kVectorBytes, Bytes(totals[way])); });
      }
      auto left = static_cast<ptrdiff_t>(runBytes - inTurns);
      size_t at = 0;
      for (; kTaps != 0 && left >= ptrdiff_t{kVectorBytes}; left -= targetStep, at += sourceStep, to += targetStep) {
        storeBytes(to, vectorAt(from + at));
      }
      for (; left > 0; left -= targetStep, at += sourceStep, to += targetStep) {
        simd::storeFirst(reinterpret_cast<T*>(to), simd::as<T>(vectorAt(from + at)), size_t(left) / sizeof(T));
      }
    }
  }
}

void writeZeros(const Fold& fold, const std::byte* /*source*/, std::byte* target) {
  for (size_t row = 0; row < fold.rows.size; ++row) {
    for (size_t at = 0; at < fold.runBytes; at += kVectorBytes) {
      storeBytes(target + row * fold.rows.target + at, Bytes{}, fold.runBytes - at);
    }
  }
}

template <Folding kFolding, typename T = float>
FoldKernel unrolledFor(size_t taps) {
  if (taps == 2) return foldRuns<kFolding, T, 2>;
  return taps == 3 ? foldRuns<kFolding, T, 3> : foldRuns<kFolding, T>;
}

}  // namespace

FoldKernel foldKernelFor(Folding folding, DataType type, size_t taps) {
  using enum Folding;
  if (taps == 0) return writeZeros;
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
