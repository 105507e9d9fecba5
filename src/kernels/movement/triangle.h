#pragma once

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"

namespace webnn::kernels {

/// A stack of matrices, and the side of a diagonal to keep. The diagonal is kept too.
struct Triangle {
  size_t rows;
  size_t columns;
  size_t elementBytes;
  bool upper;
  int32_t diagonal;
};

/// Copies the part of some matrices that lies in the triangle, and writes zeros to the rest.
void copyTriangle(const Triangle& triangle, Range matrices, Range rows, Range columns, const std::byte* source,
                  std::byte* target);

}  // namespace webnn::kernels
