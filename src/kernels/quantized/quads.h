// An integer product on the 8-bit codes themselves, four neighbours in depth to a 32-bit element. The zero points come
// out of the finished sums: Σ (a − za)(w − zw) = Σ a·w − zw · Σ a − za · Σ (w − zw).
#pragma once

#include <cstdint>

#include "kernels/gemm/gemm.h"

namespace webnn::kernels {

/// Whether `Finish::Elements::Quads` can be used. WebAssembly promises its dot product of bytes for 7-bit operands
/// only, and beyond that just the same answer each time. With x86's VNNI, that answer is exact for signed by unsigned
/// bytes.
bool multipliesQuadsExactly();

/// The terms of the formula above, from a block's first row and column on.
struct QuadTerms {
  int32_t inputZeroPoint;
  /// Σ a for each row. It may be null if every zw is zero.
  const int32_t* rowSums;
  /// zw + 128 for each column.
  const uint8_t* zeroPoints;
  /// Σ (w − zw) for each column.
  const int32_t* columnSums;
  const float* scales;
};

/// Turns the int32 sums in `block` into floats, with the bias and the bounds of `finish`.
void dequantizeSums(const QuadTerms& terms, const Finish& finish, Matrix block);

}  // namespace webnn::kernels
