#include "kernels/convolution/winograd.h"

#include <algorithm>
#include <array>

#include "kernels/convolution/direct.h"
#include "simd/vec.h"

namespace webnn::kernels::winograd {
namespace {

using simd::constant;
using simd::F32;
using simd::load;
using simd::multiplyAdd;
using simd::store;
using simd::unroll;

// The polynomials are evaluated at 0, ±a, ±b and infinity. These lose a third of the bits that ±1 and ±2 do.
constexpr float kA = 0.625F;
constexpr float kB = 1.5F;
constexpr float kA2 = kA * kA;
constexpr float kB2 = kB * kB;
constexpr size_t kPoints = 6;

constexpr size_t kMaxSliceDepth = 128;
constexpr size_t kMaxStripPatches = 8;
constexpr size_t kMaxStripPixels = (kMaxStripPatches * kPatchSide) + 2;
/// Channels that a transform takes from one pass to the next, so that they stay in the first-level cache.
constexpr size_t kPassChannels = 32;
/// Output channels of the filter that are transformed at once.
constexpr size_t kSliceColumns = 2 * kPanelWidth;
/// Keeps the positions from falling on the same cache sets.
constexpr size_t kStagger = 16;

/// The scratch memory: a workspace, then a matrix for each position of the sums, then the same of the input.
struct Layout {
  static constexpr size_t kFilterStride = (kMaxSliceDepth * kSliceColumns) + kStagger;
  static constexpr size_t kWorkspaceFloats = kDirectScratchBytes / sizeof(float);
  static_assert(kPoints * std::max(kFilterStride, kMaxStripPixels * kPassChannels) <= kWorkspaceFloats);

  Layout(size_t patches, size_t depth, size_t columns)
      : inputRow(roundUp(depth, 4)),
        inputStride((patches * inputRow) + kStagger),
        sumRow(roundUp(columns, kPanelWidth)),
        sumStride((patches * sumRow) + kStagger) {}

  [[nodiscard]] size_t inputOffset() const { return kWorkspaceFloats + (kPositions * sumStride); }

  size_t inputRow;
  size_t inputStride;
  size_t sumRow;
  size_t sumStride;
};

using Points = std::array<F32, kPoints>;

WEBNN_INLINE Points evaluateInput(const Points& d) {
  const F32 evenA = multiplyAdd(d[2], constant<-kB2>(), d[4]);
  const F32 oddA = multiplyAdd(d[1], constant<-kB2>(), d[3]);
  const F32 evenB = multiplyAdd(d[2], constant<-kA2>(), d[4]);
  const F32 oddB = multiplyAdd(d[1], constant<-kA2>(), d[3]);
  const F32 scaledA = oddA * constant<kA>();
  const F32 scaledB = oddB * constant<kB>();
  return {multiplyAdd(d[0], constant<kA2 * kB2>(), multiplyAdd(d[2], constant<-kA2>(), evenA)),
          evenA + scaledA,
          evenA - scaledA,
          evenB + scaledB,
          evenB - scaledB,
          multiplyAdd(oddA, constant<-kA2>(), multiplyAdd(d[3], constant<-kB2>(), d[5]))};
}

/// The Lagrange denominators are divided out here, which keeps the filter's transform short.
WEBNN_INLINE std::array<F32, kPatchSide> interpolate(const Points& m) {
  constexpr float kOverA = 1 / (2 * kA2 * (kA2 - kB2));
  constexpr float kOverB = 1 / (2 * kB2 * (kB2 - kA2));
  const F32 evenA = (m[1] + m[2]) * constant<kOverA>();
  const F32 evenB = (m[3] + m[4]) * constant<kOverB>();
  const F32 oddA = (m[1] - m[2]) * constant<kOverA * kA>();
  const F32 oddB = (m[3] - m[4]) * constant<kOverB * kB>();
  return {multiplyAdd(m[0], constant<1 / (kA2 * kB2)>(), evenA + evenB), oddA + oddB,
          multiplyAdd(evenA, constant<kA2>(), evenB * constant<kB2>()),
          multiplyAdd(oddA, constant<kA2>(), multiplyAdd(oddB, constant<kB2>(), m[5]))};
}

constexpr size_t kPassRow = kMaxStripPixels * kPassChannels;
alignas(16) constexpr std::array<float, kPassChannels> kZeros{};

/// Transforms down the columns of a strip. A row outside the image is null.
[[gnu::noinline]] void transformColumns(const std::array<const float*, kPoints>& rows, size_t pixelStride, size_t pixels,
                                        size_t channels, float* pass) {
  for (size_t pixel = 0; pixel != pixels; ++pixel, pass += kPassChannels) {
    std::array<const float*, kPoints> sources;
    unroll<kPoints>([&](auto i) { sources[i] = rows[i] != nullptr ? rows[i] + (pixel * pixelStride) : kZeros.data(); });
    for (size_t channel = 0; channel < channels; channel += 4) {
      Points d;
      unroll<kPoints>([&](auto i) { d[i] = load(sources[i] + channel); });
      const Points v = evaluateInput(d);
      unroll<kPoints>([&](auto i) { store(pass + channel + (i * kPassRow), v[i]); });
    }
  }
}

/// Transforms along one of the six rows that `transformColumns` left, patch by patch.
[[gnu::noinline]] void transformRow(const float* pass, size_t patches, size_t channels, const Layout& layout, float* target) {
  const size_t stride = layout.inputStride;
  for (size_t patch = 0; patch != patches; ++patch, pass += kPatchSide * kPassChannels, target += layout.inputRow) {
    for (size_t channel = 0; channel < channels; channel += 4) {
      Points d;
      unroll<kPoints>([&](auto i) { d[i] = load(pass + channel + (i * kPassChannels)); });
      const Points v = evaluateInput(d);
      unroll<kPoints>([&](auto i) { store(target + channel + (i * stride), v[i]); });
    }
  }
}

void transformStrip(const ConvGeometry& geometry, const float* input, const Strip& strip, size_t depth,
                    const Layout& layout, float* pass, float* target) {
  const Images& in = geometry.input;
  const size_t pixels = (strip.patches() * kPatchSide) + 2;
  const int64_t left = int64_t{strip.x} - geometry.window.x.padding;
  const Range inside = overlap(left, pixels, in.width);
  for (const Range outside : {Range{0, inside.begin}, Range{inside.end, pixels}}) {
    fillZeros({pass + (outside.begin * kPassChannels), kPassRow, kPoints, outside.size() * kPassChannels});
  }
  for (size_t channel = 0; channel < depth; channel += kPassChannels) {
    const size_t channels = std::min(kPassChannels, depth - channel);
    std::array<const float*, kPoints> rows{};
    for (size_t i = 0; i < kPoints && inside.size() != 0; ++i) {
      const size_t y = strip.y + i - geometry.window.y.padding;
      if (y < in.height) rows[i] = input + in.offsetOf(strip.image, y, left + inside.begin) + channel;
    }
    transformColumns(rows, in.pixelStride, inside.size(), channels, pass + (inside.begin * kPassChannels));
    for (size_t i = 0; i < kPoints; ++i) {
      transformRow(pass + (i * kPassRow), strip.patches(), channels, layout, target + (i * kPoints * layout.inputStride) + channel);
    }
  }
}

/// Gives one panel of the filter at the six positions of one row. `valueAt(tap)` has gone down that tap's column.
WEBNN_INLINE void evaluateFilter(const float* taps, size_t tapStride, size_t depth, float* target, auto valueAt) {
  const F32 a = constant<kA>();
  const F32 b = constant<kB>();
  const F32 a2 = constant<kA2>();
  const F32 b2 = constant<kB2>();
  for (const float* end = target + (depth * kPanelWidth); target != end; target += 4, taps += 4) {
    const std::array g = {valueAt(taps), valueAt(taps + tapStride), valueAt(taps + (2 * tapStride))};
    const F32 evenA = multiplyAdd(g[2], a2, g[0]);
    const F32 evenB = multiplyAdd(g[2], b2, g[0]);
    const F32 oddA = g[1] * a;
    const F32 oddB = g[1] * b;
    const Points u = {g[0], evenA + oddA, evenA - oddA, evenB + oddB, evenB - oddB, g[2]};
    unroll<kPoints>([&](auto i) { store(target + (i * Layout::kFilterStride), u[i]); });
  }
}

[[gnu::noinline]] void transformFilter(const float* taps, size_t tapStride, size_t depth, size_t row, float* target) {
  const size_t rowStride = 3 * tapStride;
  if (row == 0 || row == kPoints - 1) {
    evaluateFilter(row == 0 ? taps : taps + (2 * rowStride), tapStride, depth, target, [](const float* tap) { return load(tap); });
    return;
  }
  const F32 point = simd::splat(std::array{kA, -kA, kB, -kB}[row - 1]);
  evaluateFilter(taps, tapStride, depth, target, [&](const float* tap) {
    return multiplyAdd(multiplyAdd(load(tap + (2 * rowStride)), point, load(tap + rowStride)), point, load(tap));
  });
}

constexpr size_t kPatchRow = kPoints * kPassChannels;

/// Interpolates down the six columns of one patch.
[[gnu::noinline]] void interpolateColumns(const float* sums, size_t stride, size_t channels, float* pass) {
  const size_t rowStride = kPoints * stride;
  for (size_t column = 0; column != kPoints; ++column, sums += stride, pass += kPassChannels) {
    for (size_t channel = 0; channel < channels; channel += 4) {
      Points m;
      unroll<kPoints>([&](auto i) { m[i] = load(sums + channel + (i * rowStride)); });
      const auto y = interpolate(m);
      unroll<kPatchSide>([&](auto i) { store(pass + channel + (i * kPatchRow), y[i]); });
    }
  }
}

/// Interpolates along the rows of one patch, and returns a sum of the values, which is finite only if they all are.
template <bool kWhole>
[[gnu::noinline]] F32 interpolateRows(const float* pass, const Finish& finish, size_t rowStride, size_t height, Matrix row) {
  const F32 lowest = simd::splat(finish.lowest);
  const F32 highest = simd::splat(finish.highest);
  const float* biases = finish.bias != nullptr ? finish.bias : kZeros.data();
  F32 total{};
  for (; height != 0; --height, pass += kPatchRow, row.data += rowStride) {
    for (size_t channel = 0; channel < row.columns; channel += 4) {
      Points m;
      unroll<kPoints>([&](auto i) { m[i] = load(pass + channel + (i * kPassChannels)); });
      const auto y = interpolate(m);
      // The middle two draw on nothing that the outer two do not.
      total += y[0] + y[3];
      const F32 bias = load(biases + channel);
      unroll<kPatchSide>([&](auto i) {
        const F32 value = simd::atMost(simd::atLeast(y[i] + bias, lowest), highest);
        float* target = row.data + (i * row.stride) + channel;
        if (kWhole) {
          store(target, value);
        } else if (i < row.rows) {
          simd::storeFirst(target, value, row.columns - channel);
        }
      });
    }
  }
  return total;
}

}  // namespace

size_t patchCount(const Images& output) {
  return output.count * divideUp(output.height, kPatchSide) * divideUp(output.width, kPatchSide);
}

Strip firstStrip(const Images& output, Range patches) {
  const size_t across = divideUp(output.width, kPatchSide);
  const size_t down = divideUp(output.height, kPatchSide);
  const size_t row = patches.begin / across;
  const size_t y = row % down * kPatchSide;
  const size_t x = patches.begin % across * kPatchSide;
  return {row / down, y, x, std::min(kPatchSide, output.height - y),
          std::min(std::min(patches.size(), kMaxStripPatches) * kPatchSide, output.width - x)};
}

size_t sliceDepth(size_t channels) { return std::min(channels, roundUp(divideUp(channels, divideUp(channels, kMaxSliceDepth)), 4)); }

size_t scratchBytes(size_t patches, size_t inputChannels, size_t outputChannels) {
  const Layout layout(patches, sliceDepth(inputChannels), outputChannels);
  return (layout.inputOffset() + (kPositions * layout.inputStride)) * sizeof(float);
}

void multiply(const ConvGeometry& geometry, const float* input, Panels filter, Range patches, size_t columns,
              std::byte* scratch) {
  const size_t channels = geometry.groupDepth();
  const size_t slice = sliceDepth(channels);
  const Layout layout(patches.size(), slice, columns);
  auto* workspace = reinterpret_cast<float*>(scratch);
  float* sums = workspace + Layout::kWorkspaceFloats;
  float* transformed = workspace + layout.inputOffset();

  for (size_t channel = 0; channel < channels; channel += slice) {
    const size_t depth = std::min(slice, channels - channel);
    for (size_t patch = patches.begin; patch < patches.end;) {
      const Strip strip = firstStrip(geometry.output, {patch, patches.end});
      transformStrip(geometry, input + channel, strip, depth, layout, workspace,
                     transformed + ((patch - patches.begin) * layout.inputRow));
      patch += strip.patches();
    }
    for (size_t column = 0; column < layout.sumRow; column += kSliceColumns) {
      const size_t width = std::min(kSliceColumns, layout.sumRow - column);
      for (size_t row = 0; row < kPoints; ++row) {
        for (size_t panel = 0; panel < width; panel += kPanelWidth) {
          transformFilter(filter.from(channel, column + panel).data, channels * kPanelWidth, depth, row, workspace + (panel * depth));
        }
        for (size_t i = 0; i < kPoints; ++i) {
          const size_t position = (row * kPoints) + i;
          const Matrix result{sums + (position * layout.sumStride) + column, layout.sumRow, patches.size(), width};
          gemm(Rows{transformed + (position * layout.inputStride), layout.inputRow},
               Panels::packed(workspace + (i * Layout::kFilterStride), depth), depth,
               {.addend = {channel == 0 ? nullptr : result.data, result.stride}}, result);
        }
      }
    }
  }
}

bool finishStrip(const Images& output, const Strip& strip, size_t index, size_t count, size_t columns,
                 const Finish& finish, float* result, std::byte* scratch) {
  const Layout layout(count, 0, columns);
  auto* pass = reinterpret_cast<float*>(scratch);
  const float* sums = pass + Layout::kWorkspaceFloats + (index * layout.sumRow);
  F32 total{};
  for (size_t x = 0; x < strip.width; x += kPatchSide, sums += layout.sumRow) {
    for (size_t column = 0; column < columns; column += kPassChannels) {
      const Matrix row{result + (x * output.pixelStride) + column, output.pixelStride, std::min(kPatchSide, strip.width - x),
                       std::min(kPassChannels, columns - column)};
      interpolateColumns(sums + column, layout.sumStride, row.columns, pass);
      const auto rows = row.rows == kPatchSide && row.columns % 4 == 0 ? interpolateRows<true> : interpolateRows<false>;
      total += rows(pass, finish.from(0, column), output.rowStride, strip.height, row);
    }
  }
  return wasm_i32x4_all_true(total - total == 0);
}

}  // namespace webnn::kernels::winograd
