#include "kernels/convolution/depthwise.h"

#include <algorithm>
#include <array>

#include "base/arithmetic.h"
#include "simd/vec.h"

namespace webnn::kernels {
namespace {

using simd::F32;
using simd::unroll;

/// With a row of up to seven weights and one input, these sums fill the vector registers.
constexpr size_t kSlidingPixels = 7;
constexpr size_t kGeneralPixels = 4;

WEBNN_INLINE F32 clamped(F32 sum, const Finish& finish) {
  return simd::atMost(simd::atLeast(sum, simd::splat(finish.lowest)), simd::splat(finish.highest));
}

/// Computes kSlidingPixels pixels from `x` on, in four channels or more.
/// Each input is loaded once, and goes into every sum whose window covers it.
template <size_t kTaps, size_t kStride>
[[gnu::noinline]] void slide(const DepthwiseRow& row, const Finish& finish, const Matrix& result, size_t x) {
  const size_t pixelStride = row.pixelStride;
  const size_t tapStride = row.tapStride;
  const size_t start = x * kStride * pixelStride;
  for (size_t next = 0; next < result.columns; next += 4) {
    const size_t channel = std::min(next, result.columns - 4);
    std::array<F32, kSlidingPixels> sums;
    const F32 bias = finish.biasAt(channel);
    unroll<kSlidingPixels>([&](auto pixel) { sums[pixel] = bias; });

    const float* tap = row.weights + channel;
    for (size_t y = 0; y != row.rowCount; ++y) {
      std::array<F32, kTaps> weights;
      unroll<kTaps>([&](auto t) {
        weights[t] = simd::load(tap);
        tap += tapStride;
      });
      const float* input = row.rows[y] + start + channel;
      unroll<((kSlidingPixels - 1) * kStride) + kTaps>([&](auto column) {
        const F32 value = simd::load(input);
        input += pixelStride;
        unroll<kSlidingPixels>([&](auto pixel) {
          if constexpr (column >= pixel * kStride && column < (pixel * kStride) + kTaps) {
            sums[pixel] = simd::multiplyAdd(value, weights[column - (pixel * kStride)], sums[pixel]);
          }
        });
      });
    }

    const Finish bounds{.lowest = finish.lowest, .highest = finish.highest};
    const size_t stride = result.stride;
    float* output = result.data + (x * stride) + channel;
    unroll<kSlidingPixels>([&](auto pixel) { simd::store(output + (pixel * stride), clamped(sums[pixel], bounds)); });
  }
}

/// Computes up to kGeneralPixels pixels for any window, adding taps in the same order as `slide`.
[[gnu::noinline]] void gather(const DepthwiseRow& row, const Finish& finish, const Matrix& result, Range pixels) {
  std::array<size_t, kGeneralPixels> starts;
  unroll<kGeneralPixels>([&](auto pixel) {
    starts[pixel] = std::min(pixels.begin + pixel, pixels.end - 1) * row.window.stride * row.pixelStride;
  });
  const size_t step = row.window.dilation * row.pixelStride;
  for (size_t channel = 0; channel < result.columns; channel += 4) {
    std::array<F32, kGeneralPixels> sums;
    const F32 bias = finish.biasAt(channel);
    unroll<kGeneralPixels>([&](auto pixel) { sums[pixel] = bias; });
    const float* tap = row.weights + channel;
    for (size_t y = 0; y != row.rowCount; ++y) {
      const float* input = row.rows[y] + channel;
      for (size_t t = 0; t != row.window.size; ++t, tap += row.tapStride, input += step) {
        const F32 weight = simd::load(tap);
        unroll<kGeneralPixels>([&](auto pixel) {
          sums[pixel] = simd::multiplyAdd(simd::load(input + starts[pixel]), weight, sums[pixel]);
        });
      }
    }
    unroll<kGeneralPixels>([&](auto pixel) {
      if (pixel >= pixels.size()) return;
      float* output = result.data + ((pixels.begin + pixel) * result.stride) + channel;
      simd::storeFirst(output, clamped(sums[pixel], finish), result.columns - channel);
    });
  }
}

auto slidingKernelFor(const WindowAxis& window) -> decltype(&slide<3, 1>) {
  if (window.dilation != 1 || window.stride > 2) return nullptr;
  if (window.size == 3) return window.stride == 1 ? slide<3, 1> : slide<3, 2>;
  if (window.size == 5) return window.stride == 1 ? slide<5, 1> : slide<5, 2>;
  return window.size == 7 && window.stride == 1 ? slide<7, 1> : nullptr;
}

}  // namespace

void convolveDepthwise(const DepthwiseRow& row, const Finish& finish, Matrix result) {
  const auto kernel = slidingKernelFor(row.window);
  size_t x = 0;
  if (kernel != nullptr && result.rows >= kSlidingPixels && result.columns >= 4) {
    // A last block of pixels or channels that would run over moves back, and computes a few of them twice.
    for (; x + kGeneralPixels < result.rows; x += kSlidingPixels)
      kernel(row, finish, result, std::min(x, result.rows - kSlidingPixels));
  }
  for (; x < result.rows; x += kGeneralPixels)
    gather(row, finish, result, {x, std::min(x + kGeneralPixels, result.rows)});
}

}  // namespace webnn::kernels
