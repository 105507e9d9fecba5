// Gathers and scatters. Both copy between a table [outer][entries][inner] and a list [outer][count][inner]; a gather
// reads the table, and a scatter writes it. An index is clamped, and a negative one counts from the end.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/shape.h"

namespace webnn::kernels {

struct Indexing {
  bool scatters;
  /// Whether the indices have the list's shape. Otherwise there is a tuple of them for each of `count`.
  bool perElement;
  /// int32, uint32 or int64.
  DataType indexType;
  size_t elementBytes;
  size_t count;
  size_t inner;
  /// The table's entries form an array with an axis for each index in a tuple.
  size_t tupleSize;
  std::array<uint32_t, kMaxRank> axisSizes;
  size_t entries;
};

/// Copies one box of the list, in order along `items`: where indices repeat, a scatter leaves the last.
void copyIndexed(const Indexing& indexing, Range outer, Range items, Range inner, const std::byte* indices,
                 const std::byte* source, std::byte* target);

}  // namespace webnn::kernels
