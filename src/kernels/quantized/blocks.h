// Products of float32 rows with weights that stay in 4 or 8 bits, laid out as op::QuantizedWeights says.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"

namespace webnn::kernels {

struct BlockWeights {
  const uint32_t* words;
  const uint8_t* zeroPoints;
  const float* scales;
  size_t bits;
  size_t blockSize;
  size_t blocks;

  [[nodiscard, gnu::always_inline]] size_t depth() const { return blocks * blockSize; }
};

/// Writes rows `depth` of `panels` as packed float32 panels. The rows start and end at multiples of eight, or at the
/// end.
void decodeBlocks(const BlockWeights& weights, Range panels, Range depth, float* target);

/// The floats that `prepareRow` writes.
size_t preparedRowSize(const BlockWeights& weights);

/// Puts the `length` values of `row` in the form that `multiplyRow` reads.
void prepareRow(const BlockWeights& weights, const float* row, size_t length, float* prepared);

/// Multiplies one row by `panels`, straight from the codes, and writes whole panels. Returns false if a result is not
/// finite: zero points are taken out after the sums, which would turn an infinity into a NaN.
bool multiplyRow(const BlockWeights& weights, const float* prepared, Range panels, float* result);

}  // namespace webnn::kernels
