// Winograd's algorithm for 3×3 and 5×5 filters at stride 1. Under a 3×3 filter, a patch of 4×4 outputs takes 36
// multiplications in place of 144, and one of 5×5 takes 49 in place of 225, as does one of 3×3 under a 5×5 filter. Each
// of those positions is a matrix product over patches and channels.
//
// The filter is stored as it came, and transformed a slice at a time, just before use. That costs as much as a few more
// patches, and saves holding it and reading it at up to five times the size.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "kernels/convolution/geometry.h"
#include "kernels/gemm/gemm.h"

namespace webnn::kernels::winograd {

/// The filter is packed in slices of this many input channels, as [slices panels taps depth kPanelWidth].
size_t sliceDepth(size_t channels);

/// The sides of a patch of outputs and of the filter.
struct Form {
  size_t side;
  size_t taps;

  /// The side of the patch's input, and of its transform.
  [[nodiscard]] constexpr size_t points() const { return side + taps - 1; }
};

/// Each side is one more than the last.
inline constexpr std::array<Form, 3> kForms = {{{3, 5}, {4, 3}, {5, 3}}};

/// A run of patches in one row of patches. Its place and size are in pixels of the output.
struct Strip {
  size_t image;
  size_t y;
  size_t x;
  size_t height;
  size_t width;
  size_t patches;
};

/// The output cut into patches, which are numbered row by row.
struct Patching {
  Patching(const Images& images, Form patch)
      : output(images),
        form(patch),
        across(divideUp(images.width, form.side)),
        down(divideUp(images.height, form.side)) {}

  [[nodiscard]] size_t count() const { return output.count * down * across; }
  /// The strip that starts with the first of `patches`, and takes in some more of them.
  [[nodiscard]] Strip firstStrip(Range patches) const;

  Images output;
  Form form;
  size_t across;
  size_t down;
};

size_t scratchBytes(Form form, size_t patches, size_t inputChannels, size_t outputChannels);

/// Some patches in some output channels, worked on in `scratch`.
struct Tile {
  const Patching& patching;
  Range patches;
  size_t columns;
  std::byte* scratch;
};

/// Leaves the tile's transformed sums in its scratch memory. `filter` is the first slice, from the tile's first column
/// on.
void multiply(const Tile& tile, const ConvGeometry& geometry, const float* input, Panels filter, size_t sliceStride);

/// Turns the sums of `strip`, which starts with `patch`, into the pixels from `result` on. Returns a bit for each patch
/// that is not all finite: the transforms spread a NaN or an infinity over a patch, so it must then be computed
/// directly. That may use the first kDirectScratchBytes of scratch.
uint32_t finishStrip(const Tile& tile, const Strip& strip, size_t patch, const Finish& finish, float* result);

}  // namespace webnn::kernels::winograd
