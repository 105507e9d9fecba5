// What an element-wise kernel is given: a block of rows and columns, and where each operand's elements lie.
#pragma once

#include <array>
#include <cstddef>

namespace webnn::kernels {

/// Strides count bytes. The column stride is the size of an element, or zero for an argument that has one value a row.
struct Operand {
  std::byte* data;
  ptrdiff_t rowStride;
  ptrdiff_t columnStride;
};

/// It is never empty. The result may be the very elements of an argument, and otherwise overlaps none.
struct Block {
  size_t rows;
  size_t columns;
  Operand result;
  std::array<Operand, 3> arguments;
  float alpha;
  float beta;
};

using BlockKernel = void (*)(const Block& block);

}  // namespace webnn::kernels
