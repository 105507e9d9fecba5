#include "kernels/pooling/fold.h"

#include <array>
#include <type_traits>
#include <utility>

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

/// Folds kCount vectors, which are `step` bytes apart.
template <Folding kFolding, typename T, size_t kCount>
WEBNN_INLINE auto foldVectors(const std::byte* source, size_t step, size_t taps, size_t tapStride, F32 divisor) {
  using V = simd::Vec<T>;
  const auto load = [&](size_t way) {
    const auto value = V(loadBytes(source + way * step));
    return kFolding == Folding::SumOfSquares ? value * value : value;
  };
  std::array<V, kCount> totals;
  simd::unroll<kCount>([&](auto way) { totals[way] = load(way); });
  while (--taps != 0) {
    source += tapStride;
    simd::unroll<kCount>([&](auto way) { totals[way] = combine<kFolding>(totals[way], load(way)); });
  }
  simd::unroll<kCount>([&](auto way) {
    if constexpr (kFolding == Folding::Quotient) totals[way] /= divisor;
    if constexpr (kFolding == Folding::RootOfSum) totals[way] = __builtin_elementwise_sqrt(totals[way]);
  });
  return totals;
}

template <Folding kFolding, typename T = float>
void foldRuns(const Fold& fold, const std::byte* source, std::byte* target) {
  const auto [rows, runs, runBytes, sourceStep, targetStep, picks, taps, tapStride, divisor] = fold;
  const F32 divisors = simd::splat(divisor);
  const size_t turnBytes = (kWays - 1) * targetStep + kVectorBytes;
  for (size_t row = 0; row < rows.size; ++row) {
    for (size_t run = 0; run < runs.size; ++run) {
      size_t from = row * rows.source + run * runs.source;
      std::byte* to = target + row * rows.target + run * runs.target;
      size_t done = 0;
      for (; done + turnBytes <= runBytes; done += kWays * targetStep, from += kWays * sourceStep) {
        const auto totals = foldVectors<kFolding, T, kWays>(source + from, sourceStep, taps, tapStride, divisors);
        simd::unroll<kWays>(
            [&](auto way) { storeBytes(to + done + way * targetStep, pickBytes(Bytes(totals[way]), picks)); });
      }
      for (; done < runBytes; done += targetStep, from += sourceStep) {
        const auto total = Bytes(foldVectors<kFolding, T, 1>(source + from, 0, taps, tapStride, divisors)[0]);
        simd::storeFirst(reinterpret_cast<T*>(to + done), simd::as<T>(pickBytes(total, picks)),
                         (runBytes - done) / sizeof(T));
      }
    }
  }
}

}  // namespace

FoldKernel foldKernelFor(Folding folding, DataType type) {
  using enum Folding;
  static constexpr auto kMaxima = byType<FoldKernel, float, int8_t, uint8_t, int32_t, uint32_t, int64_t, uint64_t>(
      []<typename T> { return foldRuns<Max, T>; });
  static constexpr std::array kSums = {foldRuns<Sum>, foldRuns<Quotient>, foldRuns<SumOfSquares>, foldRuns<RootOfSum>};
  return folding == Max ? kMaxima[type] : kSums[std::to_underlying(folding)];
}

}  // namespace webnn::kernels
