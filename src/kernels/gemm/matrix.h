// Row-major float32 matrices. Strides count elements.
#pragma once

#include <cstddef>
#include <cstdint>

namespace webnn::kernels {

/// A matrix to read, whose size the reader knows.
struct Rows {
  const float* data;
  size_t stride;
};

/// A matrix to write.
struct Matrix {
  float* data;
  size_t stride;
  size_t rows;
  size_t columns;
};

void fillBytes(uint8_t byte, Matrix target);
inline void fillZeros(Matrix target) { fillBytes(0, target); }
void copyRows(Rows source, Matrix target);

}  // namespace webnn::kernels
