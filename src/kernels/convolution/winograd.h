// Winograd's F(4×4, 3×3), for 3×3 filters at stride 1: 36 multiplications for a patch of 16 outputs, in place of 144.
//
// The filter stays as the direct algorithm packs it, and is transformed a slice at a time, just before use. That costs
// as much as two more patches, and saves storing it and reading it at four times the size.
#pragma once

#include <cstddef>

#include "base/arithmetic.h"
#include "kernels/convolution/geometry.h"
#include "kernels/gemm/gemm.h"

namespace webnn::kernels::winograd {

inline constexpr size_t kPatchSide = 4;
inline constexpr size_t kPositions = 36;

/// A run of patches in one row of patches, in pixels of the output.
struct Strip {
  size_t image;
  size_t y;
  size_t x;
  size_t height;
  size_t width;

  [[nodiscard, gnu::always_inline]] size_t patches() const { return divideUp(width, kPatchSide); }
};

size_t patchCount(const Images& output);

/// The strip that starts with the first of `patches`, which are numbered row by row, and takes in some more of them.
Strip firstStrip(const Images& output, Range patches);

/// The input channels that are multiplied in one go.
size_t sliceDepth(size_t channels);

size_t scratchBytes(size_t patches, size_t inputChannels, size_t outputChannels);

/// Leaves in `scratch` the transformed sums of `patches`, for `columns` output channels that `filter` starts at.
void multiply(const ConvGeometry& geometry, const float* input, Panels filter, Range patches, size_t columns,
              std::byte* scratch);

/// Turns the sums of `strip`, which starts with the patch at `index` of the `count` that were multiplied, into pixels.
/// `result` points at its first. Returns false if any is not finite: the transforms spread a NaN or an infinity over
/// the whole patch, so the strip must then be computed directly. That may use the first kDirectScratchBytes of scratch.
bool finishStrip(const Images& output, const Strip& strip, size_t index, size_t count, size_t columns,
                 const Finish& finish, float* result, std::byte* scratch);

}  // namespace webnn::kernels::winograd
