// Depthwise convolution, a row of output at a time, from input rows that already hold their padding.
#pragma once

#include <cstddef>

#include "base/window.h"
#include "kernels/gemm/gemm.h"

namespace webnn::kernels {

struct DepthwiseRow {
  /// The input rows under the window that lie inside the image. There may be none.
  const float* const* rows;
  size_t rowCount;
  size_t pixelStride;
  /// The weights of the first of those rows, with `tapStride` between taps.
  const float* weights;
  size_t tapStride;
  WindowAxis window;
};

/// `result` has a row for each pixel and a column for each channel. `finish` has no addend.
void convolveDepthwise(const DepthwiseRow& row, const Finish& finish, Matrix result);

}  // namespace webnn::kernels
