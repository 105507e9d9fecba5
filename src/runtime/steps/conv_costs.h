// Rough times and sizes, by which algorithms and tiles are chosen.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/window.h"
#include "kernels/winograd/winograd.h"
#include "runtime/steps/product_tiling.h"

namespace webnn {

/// The products, and the transforms of the filter, the input and the output, each in multiply-adds' worth.
constexpr double winogradNanoseconds(size_t side, size_t patches, size_t depth, size_t columns) {
  const double width = roundUp(columns, kernels::kPanelWidth);
  const double transforms = side == 4 ? 1 : 1.3;
  const double work =
      (patches * depth * width) + (transforms * ((2.5 * depth * width) + (5.0 * patches * (depth + width))));
  return kNanosecondsPerMultiplyAdd * (side + 2) * (side + 2) * work;
}

/// The side of the patches that take the least time on this output, and that time.
struct WinogradChoice {
  size_t side;
  double nanoseconds;
};

inline WinogradChoice bestPatches(const kernels::Images& output, size_t depth, size_t columns) {
  const auto with = [&](size_t side) {
    constexpr size_t kTileFloats = 1 << 18;
    const size_t patches = kernels::winograd::Patching(output, side).count();
    const size_t fitting =
        kTileFloats / ((side + 2) * (side + 2)) / (std::min<size_t>(depth, 128) + std::min<size_t>(columns, 128));
    const size_t atOnce = std::min(patches, fitting);
    return WinogradChoice{side, winogradNanoseconds(side, atOnce, depth, columns) * patches / atOnce};
  };
  return std::ranges::min(with(4), with(5), {}, &WinogradChoice::nanoseconds);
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
