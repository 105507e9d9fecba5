// Rough times and sizes, by which algorithms and tiles are chosen.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/window.h"
#include "kernels/convolution/winograd.h"
#include "runtime/steps/product_tiling.h"

namespace webnn {

/// The products, and the transforms of the filter, the input and the output, each in multiply-adds' worth.
constexpr double winogradNanoseconds(size_t patches, size_t depth, size_t columns) {
  const double width = roundUp(columns, kernels::kPanelWidth);
  const double work = ((patches + 2.5) * depth * width) + (6.0 * patches * depth) + (8.0 * patches * width);
  return kNanosecondsPerMultiplyAdd * kernels::winograd::kPositions * work;
}

/// The most that a depthwise tile keeps of its input rows.
inline constexpr size_t kMaxRingFloats = 128 << 10;

/// The padded input rows under a depthwise window, for `pixels` outputs in a row.
constexpr double ringFloats(const Window& window, size_t pixels, size_t channels) {
  return ((1.0 * (pixels - 1) * window.x.stride) + window.x.extent()) * window.y.extent() * roundUp(channels, 4);
}

/// The least that a depthwise tile may be cut down to.
inline constexpr size_t kLeastDepthwisePixels = 14;
inline constexpr size_t kLeastDepthwiseChannels = 16;

}  // namespace webnn
