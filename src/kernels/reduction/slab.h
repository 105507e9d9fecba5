#pragma once

#include <cstddef>

namespace webnn::kernels {

inline constexpr size_t kWidestSlab = 1024;

/// Lines of elements, for a kernel to work along: `count` groups, one after another, of `width` lines side by side.
/// Element `i` of line `j` in group `g` is at `(g · length + i) · stride + j`; a value for that line at `g · stride +
/// j`. With a stride of 1, a line is contiguous. There is more than one group only if `width` is the whole stride.
struct Slab {
  size_t count;
  size_t length;
  size_t width;
  size_t stride;
};

}  // namespace webnn::kernels
