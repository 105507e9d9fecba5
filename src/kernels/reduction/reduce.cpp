#include "kernels/reduction/reduce.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include "kernels/lane_type.h"
#include "kernels/reduction/fold.h"
#include "simd/exp.h"
#include "simd/integer.h"
#include "simd/log.h"

namespace webnn::kernels {
namespace {

using simd::as;
using simd::F32;
using simd::kLanes;
using simd::kSplat;
using simd::Vec;

using Kernel = decltype(ReduceKernel::run);

/// How far to follow a vector of lines before turning to the next. Going far keeps a total in its register for long,
/// but the cache and the prefetcher can follow only a few distant rows.
WEBNN_INLINE size_t depthOfVisit(const Slab& slab) { return slab.stride <= 32 ? slab.length : 8; }

/// `kMake<T>()` gives the reducer.
template <typename T, auto kMake>
[[gnu::flatten, gnu::noinline]] void reduce(const Slab& shape, const void* source, void* target) {
  const Slab slab = shape;
  const auto reducer = kMake.template operator()<T>();
  const auto* group = static_cast<const T*>(source);
  auto* results = static_cast<T*>(target);
  const size_t depth = depthOfVisit(slab);
  for (size_t left = slab.count; left > 0; --left, group += slab.length * slab.stride, results += slab.stride) {
    if (slab.stride == 1) {
      *results = reduceRow(group, slab.length, reducer)[0];
      continue;
    }
    for (size_t start = 0; start < slab.length; start += depth) {
      const size_t count = std::min(depth, slab.length - start);
      for (size_t line = 0; line < slab.width; line += kLanes<T>) {
        Vec<T> total = foldVectors(group + (start * slab.stride) + line, count, slab.stride, reducer);
        if (start > 0) total = reducer.combine(total, simd::load(results + line));
        simd::storeFirst(results + line, total, slab.width - line);
      }
    }
  }
}

constexpr auto kSum = []<typename T> { return Reducer{Vec<T>{}, kItself, kPlus}; };

constexpr auto kSumAbs = []<typename T> {
  return Reducer{Vec<T>{}, [](Vec<T> x) { return simd::abs(x); },
                 [](Vec<T> a, Vec<T> b) { return as<T>(simd::wrapping(a) + simd::wrapping(b)); }};
};

constexpr auto kSumSquare = []<typename T> { return Reducer{Vec<T>{}, [](Vec<T> x) { return x * x; }, kPlus}; };

constexpr auto kProduct = []<typename T> {
  return Reducer{kSplat<T{1}>, kItself, [](Vec<T> a, Vec<T> b) { return a * b; }};
};

template <bool kLargest>
constexpr auto kExtreme = []<typename T> {
  if constexpr (std::is_same_v<T, float>) {
    // The quick instructions keep a NaN in `a` alone. A mask of all ones is a NaN too.
    return Reducer{kSplat < kLargest ? -simd::kInfinity : simd::kInfinity >, kItself, [](F32 a, F32 b) {
                     return as<float>(as<int32_t>(kLargest ? simd::atLeast(a, b) : simd::atMost(a, b)) | (b != b));
                   }};
  } else {
    using Limits = std::numeric_limits<T>;
    return Reducer{kSplat < kLargest ? Limits::min() : Limits::max() >, kItself,
                   [](Vec<T> a, Vec<T> b) { return kLargest ? simd::max(a, b) : simd::min(a, b); }};
  }
};

/// ln Σ eˣ = m + ln Σ eˣ⁻ᵐ, with m the largest x.
void logSumExp(const Slab& slab, const void* source, void* target) {
  reduce<float, kExtreme<true>>(slab, source, target);
  const auto* group = static_cast<const float*>(source);
  auto* results = static_cast<float*>(target);
  const bool isRow = slab.stride == 1;
  const size_t step = isRow ? kLanes<float> : slab.stride;
  const size_t end = slab.length * slab.stride;
  for (size_t left = slab.count; left > 0; --left, group += end, results += slab.stride) {
    for (size_t line = 0; line < slab.width; line += kLanes<float>) {
      const F32 largest = isRow ? simd::splat(*results) : simd::load(results + line);
      F32 sum{};
      for (size_t i = 0; i < end; i += step) {
        const F32 terms = simd::liftedExp(simd::load(group + line + i) - largest);
        sum += isRow && end - i < step ? simd::keep(simd::firstLanes<float>(end - i), terms) : terms;
      }
      if (isRow) sum = simd::acrossLanes(sum, kPlus);
      const F32 result = largest + simd::log(sum * kSplat<simd::kUnlift>);
      simd::storeFirst(results + line, simd::select(simd::abs(largest) < kSplat<simd::kInfinity>, result, largest),
                       slab.width - line);
    }
  }
}

template <auto kMake, typename... Types>
constexpr auto each() {
  return byType<Kernel, Types...>([]<typename T> { return reduce<T, kMake>; });
}

template <auto kMake>
constexpr auto kAllWidths = each<kMake, float, uint32_t, uint64_t>();
template <auto kMake>
constexpr auto kAllTypes = each<kMake, float, int8_t, uint8_t, int32_t, uint32_t, int64_t, uint64_t>();

/// In the order of Reduction.
constexpr std::array kKernels = {kAllWidths<kSum>,
                                 each<kSum, float>(),
                                 each<kSumAbs, float, int32_t, int64_t>() | kAllWidths<kSum>,
                                 kAllWidths<kSumSquare>,
                                 kAllWidths<kProduct>,
                                 kAllTypes<kExtreme<true>>,
                                 kAllTypes<kExtreme<false>>,
                                 KernelsByType<Kernel>{logSumExp}};

}  // namespace

ReduceKernel reduceKernel(Reduction reduction, DataType dataType) {
  const float passes = reduction == Reduction::LogSumExp ? 6 : 0.75F;
  return {kKernels[std::to_underlying(reduction)][dataType],
          passes * static_cast<float>(bytesOf(dataType)) * kNanosecondsPerByte};
}

void divide(float* values, size_t count, float divisor) {
  for (size_t i = 0; i < count; i += kLanes<float>) {
    simd::storeFirst(values + i, simd::load(values + i) / divisor, count - i);
  }
}

}  // namespace webnn::kernels
