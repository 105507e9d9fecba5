// The ways in which copyStrided runs its two innermost loops.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/movement/bytes.h"

namespace webnn::kernels {

/// A loop whose strides count bytes.
struct ByteLoop {
  ptrdiff_t size = 1;
  ptrdiff_t source = 0;
  ptrdiff_t target = 0;
};

/// How to assemble a vector of the target: from each of some vectors of the source, pick some bytes.
struct Shuffle {
  /// The number of columns that the vector holds.
  size_t columns;
  size_t terms;
  std::array<ptrdiff_t, kVectorBytes> offsets;
  std::array<Bytes, kVectorBytes> picks;
};

/// Rows and columns of cells, each of which is contiguous in the target.
struct Plane {
  ByteLoop rows;
  ByteLoop columns;
  size_t cellBytes;
  const Shuffle* shuffle;
};

using PlaneCopy = void (*)(const Plane& plane, const std::byte* source, std::byte* target);

/// Copies a cell at a time. Cells are contiguous in the source too.
void copyCells(const Plane& plane, const std::byte* source, std::byte* target);

/// For cells of 1, 2, 4 or 8 bytes that are adjacent down a column in the source, and along a row in the target.
/// Rows and columns are at least a vector long.
void transposeCells(const Plane& plane, const std::byte* source, std::byte* target);

/// For small cells in any order, by the plane's shuffle.
void shuffleCells(const Plane& plane, const std::byte* source, std::byte* target);

}  // namespace webnn::kernels
