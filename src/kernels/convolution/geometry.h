#pragma once

#include <cstddef>

#include "base/window.h"

namespace webnn::kernels {

/// A batch of channels-last images. Strides count elements.
struct Images {
  size_t count;
  size_t height;
  size_t width;
  size_t channels;
  size_t imageStride;
  size_t rowStride;
  size_t pixelStride;
  size_t channelStride;

  [[nodiscard, gnu::always_inline]] size_t pixels() const { return count * height * width; }
  [[nodiscard, gnu::always_inline]] size_t offsetOf(size_t image, size_t y, size_t x) const {
    return (image * imageStride) + (y * rowStride) + (x * pixelStride);
  }
};

/// The output's pixels are evenly spaced, so that they are the rows of a matrix.
struct ConvGeometry {
  Images input;
  Images output;
  Window window;
  size_t groups;

  [[nodiscard, gnu::always_inline]] size_t groupDepth() const { return input.channels / groups; }
  [[nodiscard, gnu::always_inline]] size_t groupWidth() const { return output.channels / groups; }
};

}  // namespace webnn::kernels
