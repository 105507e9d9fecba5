// Rough times and sizes, by which algorithms and tiles are chosen.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "base/arithmetic.h"
#include "base/window.h"
#include "kernels/winograd/winograd.h"
#include "runtime/steps/product_tiling.h"

namespace webnn {

/// The products, and the transforms of the filter, the input and the output, each in multiply-adds' worth.
constexpr double winogradNanoseconds(kernels::winograd::Form form, size_t patches, size_t depth, size_t columns) {
  const double width = roundUp(columns, kernels::kPanelWidth);
  const double transforms = form.points() == 6 ? 1 : 1.3;
  const double filter = form.taps * form.taps / 3.6 * depth * width;
  const double work = (patches * depth * width) + (transforms * (filter + (5.0 * patches * (depth + width))));
  return kNanosecondsPerMultiplyAdd * form.points() * form.points() * work;
}

struct WinogradChoice {
  kernels::winograd::Form form{};
  double nanoseconds = std::numeric_limits<double>::infinity();
};

/// The patches that take the least time on this output. That time is infinite if none is for so many taps a side.
inline WinogradChoice bestPatches(const kernels::Images& output, size_t taps, size_t depth, size_t columns) {
  constexpr size_t kTileFloats = 1 << 18;
  WinogradChoice best;
  for (const auto form : kernels::winograd::kForms) {
    if (form.taps != taps) continue;
    const size_t patches = kernels::winograd::Patching(output, form).count();
    const size_t fitting =
        kTileFloats / (form.points() * form.points()) / (std::min<size_t>(depth, 128) + std::min<size_t>(columns, 128));
    const size_t atOnce = std::min(patches, fitting);
    const double nanoseconds = winogradNanoseconds(form, atOnce, depth, columns) * patches / atOnce;
    if (nanoseconds < best.nanoseconds) best = {form, nanoseconds};
  }
  return best;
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

constexpr bool fitsInRing(const Window& window, size_t channels) {
  return ringFloats(window, kLeastDepthwisePixels, channels) <= kMaxRingFloats;
}

}  // namespace webnn
