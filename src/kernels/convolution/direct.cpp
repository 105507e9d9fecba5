#include "kernels/convolution/direct.h"

#include <algorithm>
#include <cstdint>

#include "base/arithmetic.h"
#include "simd/vec.h"

namespace webnn::kernels {
namespace {

constexpr size_t kMaxPixels = 24 * kBlockRows;
constexpr size_t kTableStride = kMaxPixels + 4;
constexpr size_t kMaxTaps = 64;
/// The length of the row that padding points to.
constexpr size_t kMaxDepth = 8192;
static_assert(((kTableStride * kMaxTaps) + kMaxDepth) * sizeof(float) <= kDirectScratchBytes);

int64_t coordinateOf(const WindowAxis& axis, size_t position, size_t tap) {
  return (int64_t{position} * axis.stride) + (int64_t{tap} * axis.dilation) - axis.padding;
}

bool isInside(int64_t coordinate, size_t size) { return static_cast<uint64_t>(coordinate) < size; }

/// Writes `count` pointers that lie `step` elements apart, and up to three more.
WEBNN_INLINE void point(const float** starts, size_t count, const float* first, size_t step) {
  const size_t bytes = step * sizeof(float);
  auto addresses = (simd::Vec<uint32_t>{0, 1, 2, 3} * uint32_t{bytes}) + reinterpret_cast<uint32_t>(first);
  for (size_t i = 0; i < count; i += 4, addresses += uint32_t{4 * bytes}) {
    simd::store(reinterpret_cast<uint32_t*>(starts + i), addresses);
  }
}

/// Writes, for each of `taps` in turn, where each of `pixels` reads it.
void pointAtWindows(const ConvGeometry& geometry, const float* input, const float* padding, Range pixels, Range taps,
                    const float** starts) {
  const auto& [in, out, window, groups] = geometry;
  for (size_t pixel = pixels.begin; pixel < pixels.end;) {
    const size_t line = pixel / out.width;
    const size_t x = pixel % out.width;
    const size_t count = std::min(out.width - x, pixels.end - pixel);
    for (size_t tap = taps.begin; tap < taps.end; ++tap) {
      const float** run = starts + ((tap - taps.begin) * kTableStride) + (pixel - pixels.begin);
      const int64_t inY = coordinateOf(window.y, line % out.height, tap / window.x.size);
      const int64_t left = coordinateOf(window.x, x, tap % window.x.size);
      Range inside{0, isInside(inY, in.height) ? count : 0};
      const auto isPadding = [&](size_t i) { return !isInside(left + (int64_t{i} * window.x.stride), in.width); };
      while (inside.size() != 0 && isPadding(inside.begin)) ++inside.begin;
      while (inside.size() != 0 && isPadding(inside.end - 1)) --inside.end;
      // Each run may spill into the next, so they are written in order.
      point(run, inside.begin, padding, 0);
      if (inside.size() != 0) {
        const float* first =
            input + in.offsetOf(line / out.height, inY, left + (int64_t{inside.begin} * window.x.stride));
        point(run + inside.begin, inside.size(), first, window.x.stride * in.pixelStride);
      }
      point(run + inside.end, count - inside.end, padding, 0);
    }
    pixel += count;
  }
}

}  // namespace

void convolveDirect(const ConvGeometry& geometry, const float* input, Panels filter, size_t tapDepth, size_t firstPixel,
                    const Finish& finish, Matrix result, std::byte* scratch) {
  const size_t depth = geometry.groupDepth();
  const size_t tapCount = geometry.window.taps();
  auto* padding = reinterpret_cast<float*>(scratch);
  auto* starts = reinterpret_cast<const float**>(padding + kMaxDepth);
  fillBytes(finish.padding, {padding, 0, 1, std::min(depth, kMaxDepth)});

  const size_t tapsAtOnce = depth <= kMaxDepth && depth == tapDepth ? kMaxTaps : 1;
  const size_t pixelsAtOnce = roundUp(divideUp(result.rows, divideUp(result.rows, kMaxPixels)), kBlockRows);
  for (size_t row = 0; row < result.rows; row += pixelsAtOnce) {
    const Matrix block{result.data + (row * result.stride), result.stride, std::min(pixelsAtOnce, result.rows - row),
                       result.columns};
    const Range pixels{firstPixel + row, firstPixel + row + block.rows};
    for (size_t tap = 0; tap < tapCount; tap += tapsAtOnce) {
      const Range taps{tap, std::min(tap + tapsAtOnce, tapCount)};
      for (size_t channel = 0; channel < depth; channel += kMaxDepth) {
        const bool last = taps.end == tapCount && channel + kMaxDepth >= depth;
        pointAtWindows(geometry, input + channel, padding, pixels, taps, starts);
        gemm(PiecedRows{starts, kTableStride, taps.size()}, filter.from((tap * tapDepth) + channel, 0),
             std::min(kMaxDepth, depth - channel), finish.from(row, 0).partial(block, tap + channel == 0, last), block);
      }
    }
  }
}

// Each tap adds a run of input pixels to every `stride`th output pixel, so no multiplication meets a gap.
void convolveTransposed(const ConvGeometry& geometry, const float* input, Panels filter, size_t image, size_t y,
                        size_t x, Matrix result) {
  const auto& [in, out, window, groups] = geometry;
  const size_t depth = geometry.groupDepth();
  const int64_t stride = window.x.stride;
  fillZeros(result);
  for (size_t tapY = 0; tapY < window.y.size; ++tapY) {
    const int64_t reach = int64_t{y} - coordinateOf(window.y, 0, tapY);
    if (reach % window.y.stride != 0 || !isInside(reach / window.y.stride, in.height)) continue;
    for (size_t tapX = 0; tapX < window.x.size; ++tapX) {
      const int64_t origin = coordinateOf(window.x, 0, tapX) - x;
      const auto firstReaching = [&](int64_t target) {
        return static_cast<size_t>(std::clamp<int64_t>((target - origin + stride - 1) / stride, 0, in.width));
      };
      const Range sources{firstReaching(0), firstReaching(result.rows)};
      if (sources.size() == 0) continue;
      const Matrix block{result.data + ((origin + (sources.begin * stride)) * result.stride),
                         sources.size() == 1 ? 0 : result.stride * window.x.stride, sources.size(), result.columns};
      gemm(Rows{input + in.offsetOf(image, reach / window.y.stride, sources.begin), in.pixelStride},
           filter.from(((tapY * window.x.size) + tapX) * depth, 0), depth, {.addend = {block.data, block.stride}},
           block);
    }
  }
}

}  // namespace webnn::kernels
