// Pooling along one axis: [outer][inputSize][inner] to [outer][outputSize][inner]. Two of these pool an image in either
// layout, at a cost that grows with the window's height plus its width.
#pragma once

#include <cstddef>

#include "base/arithmetic.h"
#include "base/data_type.h"
#include "base/window.h"
#include "kernels/pooling/fold.h"

namespace webnn::kernels {

struct Slide {
  Folding folding;
  DataType dataType;
  WindowAxis window;
  size_t inputSize;
  size_t innerBytes;
  /// A Quotient divides by this times the number of taps that fall on the input.
  double divisorPerTap;
};

/// Makes the outputs at `places`, `bytes` of each, for `rows` of the outer axis. `source` is at the start of an input
/// row and `target` at the first output, both moved on to the first byte wanted. Padding takes no part in a window.
void slideWindow(const Slide& slide, size_t rows, Range places, size_t bytes, const std::byte* source,
                 std::byte* target, size_t targetRowBytes);

}  // namespace webnn::kernels
