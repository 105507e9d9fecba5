// What the kernels that rescale rows share.
#pragma once

#include <algorithm>
#include <cstddef>

#include "simd/vec.h"

namespace webnn::kernels {

/// Each pass over a row waits for the pass before it to end. Short rows are therefore taken in batches, a pass at a
/// time, so that the processor has other rows to work on meanwhile.
inline constexpr size_t kLargestBatch = 16;

WEBNN_INLINE size_t batchSizeFor(size_t columns) { return std::clamp<size_t>(2048 / columns, 1, kLargestBatch); }

/// Writes `function` of each vector of a row, which is not empty.
WEBNN_INLINE void transformRow(const float* source, float* target, size_t length, auto function) {
  constexpr size_t kCount = simd::kLanes<float>;
  for (; length > kCount; length -= kCount, source += kCount, target += kCount) {
    simd::store(target, function(simd::load(source)));
  }
  simd::storeFirst(target, function(simd::load(source)), length);
}

}  // namespace webnn::kernels
