#include "kernels/winograd/winograd.h"

#include <algorithm>
#include <array>

#include "kernels/convolution/direct.h"
#include "kernels/finite.h"
#include "kernels/winograd/scheme.h"
#include "simd/vec.h"

namespace webnn::kernels::winograd {
namespace {

using simd::F32;
using simd::load;
using simd::store;
using simd::unroll;

constexpr size_t kMaxPoints = 7;
constexpr size_t kMaxSliceDepth = 128;
constexpr size_t kMaxStripPatches = 6;
/// Channels that a transform takes from its first pass to its second, so that they stay in the first-level cache.
constexpr size_t kPassChannels = 32;
/// Output channels of the filter that are transformed at once.
constexpr size_t kSliceColumns = 2 * kPanelWidth;
/// Keeps the positions from falling on the same cache sets.
constexpr size_t kStagger = 16;

// The workspace holds a strip of the input between passes, or a row of positions of the filter, or a patch of the
// output between passes. These are the distances between its rows.
constexpr size_t kStripRow = (((kMaxStripPatches * (kMaxPoints - 2)) + 2) * kPassChannels) + kStagger;
constexpr size_t kFilterRow = (kMaxSliceDepth * kSliceColumns) + kStagger;
constexpr size_t kPatchRow = kMaxPoints * kPassChannels;
constexpr size_t kWorkspaceFloats = kDirectScratchBytes / sizeof(float);
static_assert(kMaxPoints * std::max(kStripRow, kFilterRow) <= kWorkspaceFloats);

alignas(16) constexpr std::array<float, kPassChannels> kZeroChannels{};

/// A matrix for each position, with a row for each patch.
struct Positions {
  Positions(size_t patches, size_t channels)
      : rowStride(roundUp(channels, kPanelWidth)), stride((patches * rowStride) + kStagger) {}

  size_t rowStride;
  size_t stride;
};

/// Transforms down the columns of a strip. A row outside the image is null.
template <typename S>
[[gnu::noinline]] void transformColumns(const float* const* rows, size_t pixelStride, size_t pixels, size_t channels,
                                        float* pass) {
  for (size_t pixel = 0; pixel != pixels; ++pixel, pass += kPassChannels) {
    std::array<const float*, S::kPoints> sources;
    unroll<S::kPoints>(
        [&](auto i) { sources[i] = rows[i] != nullptr ? rows[i] + (pixel * pixelStride) : kZeroChannels.data(); });
    for (size_t channel = 0; channel < channels; channel += 4) {
      typename S::Values inputs;
      unroll<S::kPoints>([&](auto i) { inputs[i] = load(sources[i] + channel); });
      S::evaluateInput(inputs, [&](size_t point, F32 value) { store(pass + channel + (point * kStripRow), value); });
    }
  }
}

/// Transforms along one of the rows that `transformColumns` left, patch by patch.
template <typename S>
[[gnu::noinline]] void transformRow(const float* pass, size_t patches, size_t channels, Positions layout,
                                    float* target) {
  for (size_t patch = 0; patch != patches; ++patch, pass += S::kSide * kPassChannels, target += layout.rowStride) {
    for (size_t channel = 0; channel < channels; channel += 4) {
      typename S::Values inputs;
      unroll<S::kPoints>([&](auto i) { inputs[i] = load(pass + channel + (i * kPassChannels)); });
      S::evaluateInput(inputs,
                       [&](size_t point, F32 value) { store(target + channel + (point * layout.stride), value); });
    }
  }
}

/// Gives one panel of the filter at the positions of one row.
template <typename S>
[[gnu::noinline]] void transformFilter(const float* taps, size_t tapStride, size_t depth, size_t row, float* target) {
  const size_t rowStride = S::kTaps * tapStride;
  const typename S::Powers powers;
  const auto transform = [&](auto downColumn) __attribute__((always_inline)) {
    for (const float* end = target + (depth * kPanelWidth); target != end; target += 4, taps += 4) {
      std::array<F32, S::kTaps> columns;
      unroll<S::kTaps>([&](auto i) { columns[i] = downColumn(taps + (i * tapStride)); });
      S::evaluateFilter(powers, columns, [&](size_t point, F32 value) { store(target + (point * kFilterRow), value); });
    }
  };
  if (row >= S::kInfinity) {
    if (row == S::kInfinity) taps += (S::kTaps - 1) * rowStride;
    transform([](const float* tap) { return load(tap); });
    return;
  }
  const F32 point = simd::splat(static_cast<float>(row % 2 == 0 ? S::kRoots[row / 2] : -S::kRoots[row / 2]));
  transform([&](const float* tap) {
    return S::template horner<S::kTaps>(point, [&](size_t i) { return load(tap + (i * rowStride)); });
  });
}

/// Interpolates down the columns of one patch.
template <typename S>
[[gnu::noinline]] void interpolateColumns(const float* sums, size_t stride, size_t channels, float* pass) {
  const size_t rowStride = S::kPoints * stride;
  for (size_t column = 0; column != S::kPoints; ++column, sums += stride, pass += kPassChannels) {
    for (size_t channel = 0; channel < channels; channel += 4) {
      typename S::Values products;
      unroll<S::kPoints>([&](auto i) { products[i] = load(sums + channel + (i * rowStride)); });
      S::interpolate(products, [&](size_t index, F32 value) { store(pass + channel + (index * kPatchRow), value); });
    }
  }
}

/// Interpolates along one row of a patch, into all of its pixels and whole vectors of channels.
/// Returns a sum of the values, which is finite only if they all are.
template <typename S>
[[gnu::noinline]] F32 interpolateRow(const float* pass, const Finish& finish, const Matrix& pixels) {
  const F32 lowest = simd::splat(finish.lowest);
  const F32 highest = simd::splat(finish.highest);
  const float* biases = finish.bias != nullptr ? finish.bias : kZeroChannels.data();
  const auto [target, stride, rows, channels] = pixels;
  F32 total{};
  for (size_t channel = 0; channel < channels; channel += 4) {
    typename S::Values products;
    unroll<S::kPoints>([&](auto i) { products[i] = load(pass + channel + (i * kPassChannels)); });
    const F32 bias = load(biases + channel);
    S::interpolate(products, [&](size_t index, F32 value) {
      // Between them the two outer pixels draw on every product.
      if (index == 0 || index + 1 == S::kSide) total += value;
      store(target + (index * stride) + channel, simd::atMost(simd::atLeast(value + bias, lowest), highest));
    });
  }
  return total;
}

struct Transforms {
  using Any = Scheme<4, 3>;

  decltype(&transformColumns<Any>) inputColumns;
  decltype(&transformRow<Any>) inputRow;
  decltype(&transformFilter<Any>) filter;
  decltype(&interpolateColumns<Any>) outputColumns;
  decltype(&interpolateRow<Any>) outputRow;
};

template <Form kForm, typename S = Scheme<kForm.side, kForm.taps>>
constexpr Transforms kTransforms = {transformColumns<S>, transformRow<S>, transformFilter<S>, interpolateColumns<S>,
                                    interpolateRow<S>};

const Transforms& transformsFor(Form form) {
  static constexpr std::array kBySide = {kTransforms<kForms[0]>, kTransforms<kForms[1]>, kTransforms<kForms[2]>};
  return kBySide[form.side - kForms[0].side];
}

void transformStrip(Form form, const ConvGeometry& geometry, const float* input, const Strip& strip, size_t depth,
                    Positions layout, float* pass, float* target) {
  const Transforms& transforms = transformsFor(form);
  const Images& in = geometry.input;
  const size_t points = form.points();
  const size_t pixels = (strip.patches * form.side) + form.taps - 1;
  const int64_t left = int64_t{strip.x} - geometry.window.x.padding;
  const Range inside = overlap(left, pixels, in.width);
  for (const Range outside : {Range{0, inside.begin}, Range{inside.end, pixels}}) {
    fillZeros({pass + (outside.begin * kPassChannels), kStripRow, points, outside.size() * kPassChannels});
  }
  for (size_t channel = 0; channel < depth; channel += kPassChannels) {
    const size_t channels = std::min(kPassChannels, depth - channel);
    std::array<const float*, kMaxPoints> rows{};
    for (size_t i = 0; i < points && inside.size() != 0; ++i) {
      const size_t y = strip.y + i - geometry.window.y.padding;
      if (y < in.height) rows[i] = input + in.offsetOf(strip.image, y, left + inside.begin) + channel;
    }
    transforms.inputColumns(rows.data(), in.pixelStride, inside.size(), channels,
                            pass + (inside.begin * kPassChannels));
    for (size_t i = 0; i < points; ++i) {
      transforms.inputRow(pass + (i * kStripRow), strip.patches, channels, layout,
                          target + (i * points * layout.stride) + channel);
    }
  }
}

}  // namespace

size_t sliceDepth(size_t channels) {
  return channels <= kMaxSliceDepth ? channels : roundUp(divideUp(channels, divideUp(channels, kMaxSliceDepth)), 4);
}

Strip Patching::firstStrip(Range patches) const {
  const size_t side = form.side;
  const size_t row = patches.begin / across;
  const size_t column = patches.begin % across;
  const size_t length = std::min({patches.size(), kMaxStripPatches, across - column});
  const size_t y = row % down * side;
  const size_t x = column * side;
  return {row / down, y, x, std::min(side, output.height - y), std::min(length * side, output.width - x), length};
}

size_t scratchBytes(Form form, size_t patches, size_t inputChannels, size_t outputChannels) {
  const size_t perPosition =
      Positions(patches, outputChannels).stride + Positions(patches, sliceDepth(inputChannels)).stride;
  return (kWorkspaceFloats + (form.points() * form.points() * perPosition)) * sizeof(float);
}

void multiply(const Tile& tile, const ConvGeometry& geometry, const float* input, Panels filter, size_t sliceStride) {
  const Transforms& transforms = transformsFor(tile.patching.form);
  const size_t points = tile.patching.form.points();
  const size_t channels = geometry.groupDepth();
  const size_t slice = sliceDepth(channels);
  const Positions sumLayout(tile.patches.size(), tile.columns);
  const Positions inputLayout(tile.patches.size(), slice);
  auto* workspace = reinterpret_cast<float*>(tile.scratch);
  float* sums = workspace + kWorkspaceFloats;
  float* inputs = sums + (points * points * sumLayout.stride);

  for (size_t channel = 0; channel < channels; channel += slice) {
    const size_t depth = std::min(slice, channels - channel);
    for (size_t patch = tile.patches.begin; patch < tile.patches.end;) {
      const Strip strip = tile.patching.firstStrip({patch, tile.patches.end});
      transformStrip(tile.patching.form, geometry, input + channel, strip, depth, inputLayout, workspace,
                     inputs + ((patch - tile.patches.begin) * inputLayout.rowStride));
      patch += strip.patches;
    }
    const float* taps = filter.data + (channel / slice * sliceStride);
    for (size_t column = 0; column < sumLayout.rowStride; column += kSliceColumns) {
      const size_t width = std::min(kSliceColumns, sumLayout.rowStride - column);
      const size_t size = width / kPanelWidth * filter.panelStride;
      const bool endsSlice = column + width == sumLayout.rowStride && channel + slice < channels;
      const float* next = endsSlice ? filter.data + (((channel / slice) + 1) * sliceStride) : taps + size;
      Lookahead lookahead(next, filter.end, size, points * points * turnsOf(tile.patches.size(), width, depth));
      for (size_t row = 0; row < points; ++row) {
        for (size_t panel = 0; panel * kPanelWidth < width; ++panel) {
          transforms.filter(taps + (panel * filter.panelStride), slice * kPanelWidth, depth, row,
                            workspace + (panel * kPanelWidth * depth));
        }
        for (size_t i = 0; i < points; ++i) {
          const size_t position = (row * points) + i;
          const Matrix result{sums + (position * sumLayout.stride) + column, sumLayout.rowStride, tile.patches.size(),
                              width};
          gemm(Rows{inputs + (position * inputLayout.stride), inputLayout.rowStride},
               Panels::packed(workspace + (i * kFilterRow), depth), depth,
               {.addend = {channel == 0 ? nullptr : result.data, result.stride}}, result, lookahead);
        }
      }
      taps += size;
    }
  }
}

uint32_t finishStrip(const Tile& tile, const Strip& strip, size_t patch, const Finish& finish, float* result) {
  const size_t side = tile.patching.form.side;
  const Transforms& transforms = transformsFor(tile.patching.form);
  const Images& output = tile.patching.output;
  const Positions layout(tile.patches.size(), tile.columns);
  auto* pass = reinterpret_cast<float*>(tile.scratch);
  const float* sums = pass + kWorkspaceFloats + ((patch - tile.patches.begin) * layout.rowStride);
  uint32_t failures = 0;
  for (size_t index = 0; index < strip.patches; ++index, sums += layout.rowStride) {
    F32 total{};
    for (size_t column = 0; column < tile.columns; column += kPassChannels) {
      Matrix pixels{result + (index * side * output.pixelStride) + column, output.pixelStride,
                    std::min(side, strip.width - (index * side)), std::min(kPassChannels, tile.columns - column)};
      const Matrix buffer{pass + (kMaxPoints * kPatchRow), kPassChannels, side, pixels.columns};
      const bool isWhole = pixels.rows == side && pixels.columns % 4 == 0;
      const Finish part = finish.from(0, column);
      transforms.outputColumns(sums + column, layout.stride, pixels.columns, pass);
      for (size_t y = 0; y < strip.height; ++y, pixels.data += output.rowStride) {
        total += transforms.outputRow(pass + (y * kPatchRow), part, isWhole ? pixels : buffer);
        if (!isWhole) copyRows({buffer.data, buffer.stride}, pixels);
      }
    }
    if (!allFinite(total)) failures |= 1U << index;
  }
  return failures;
}

}  // namespace webnn::kernels::winograd
