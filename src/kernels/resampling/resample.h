// Resizes two axes of a tensor, seen as [images][height][layers][width][pixel], with half-pixel centres.
#pragma once

#include <cstddef>

#include "base/arithmetic.h"

namespace webnn::kernels {

struct Resampling {
  struct Axis {
    size_t input;
    size_t output;
  };
  /// Linear takes float32. Nearest only moves bytes.
  bool linear;
  Axis height;
  Axis width;
  size_t layers;
  size_t pixelBytes;
};

/// A part of the output. If it has only some bytes of a pixel, it has one column.
struct ResampledBox {
  Range images;
  Range layers;
  Range rows;
  Range columns;
  Range bytes;
};

inline constexpr size_t kMaxResampledColumns = 4096;
inline constexpr size_t kMaxResampledRowBytes = 128 << 10;
inline constexpr size_t kResamplingScratchBytes = 1 << 20;

void resample(const Resampling& resampling, const ResampledBox& box, const std::byte* source, std::byte* target,
              std::byte* scratch);

}  // namespace webnn::kernels
