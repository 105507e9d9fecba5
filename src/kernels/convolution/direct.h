// Convolution as one product: a row for each output pixel, made of pointers to the input pixels under its window.
#pragma once

#include <cstddef>

#include "kernels/convolution/geometry.h"
#include "kernels/gemm/gemm.h"

namespace webnn::kernels {

inline constexpr size_t kDirectScratchBytes = 96 << 10;

/// Computes `result`: the output pixels from `firstPixel` on, in the channels of one group that `filter` starts at.
/// `input` points at that group's first channel, and its channels are adjacent. The filter has `tapDepth` rows for a
/// tap.
void convolveDirect(const ConvGeometry& geometry, const float* input, Panels filter, size_t tapDepth, size_t firstPixel,
                    const Finish& finish, Matrix result, std::byte* scratch);

/// Computes `result`, which is row `y` of output image `image` of a transposed convolution, from pixel `x` on.
void convolveTransposed(const ConvGeometry& geometry, const float* input, Panels filter, size_t image, size_t y,
                        size_t x, Matrix result);

}  // namespace webnn::kernels
