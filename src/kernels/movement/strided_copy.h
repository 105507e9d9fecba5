// The one engine for copies that rearrange: transposes, slices, reversals, broadcasts, concatenation and padding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace webnn::kernels {

/// One level of a loop nest. Strides count elements.
struct CopyLoop {
  uint32_t size;
  int32_t sourceStride;
  int32_t targetStride;
};

/// Copies elements of 1, 2, 4 or 8 bytes along `loops`, the outermost first; with no loops, one element. It writes only
/// the elements that it is asked to, and none of them is one that it reads. It is fastest when loops that could be
/// merged are, the innermost is contiguous in the target, and either that or the next is contiguous in the source.
void copyStrided(std::span<const CopyLoop> loops, size_t elementBytes, const std::byte* source, std::byte* target);

}  // namespace webnn::kernels
