// Products of float32 matrices. Each element is summed in the same order however the product is cut into blocks.
// Strides count elements.
#pragma once

#include <cstddef>
#include <limits>

#include "base/arithmetic.h"
#include "kernels/gemm/lookahead.h"
#include "kernels/gemm/matrix.h"
#include "simd/vec.h"

namespace webnn::kernels {

/// Columns in a panel of the right-hand matrix.
inline constexpr size_t kPanelWidth = 8;

/// Rows that the microkernel takes at once. V8 has 15 vector registers, and an unfused multiply needs one of them.
inline constexpr size_t kBlockRows = simd::kRelaxed ? 6 : 4;

/// A left-hand matrix whose rows come in pieces of one length: piece `p` of row `r` starts at
/// `starts[p · stride + r] + offset`. A convolution points them at its input, and so needs no im2col copy.
struct PiecedRows {
  const float* const* starts;
  size_t stride;
  size_t pieces;
  size_t offset = 0;
};

/// The right-hand matrix, in panels of kPanelWidth columns. The last panel is read whole, even where it is partial.
struct Panels {
  const float* data;
  size_t depthStride;
  size_t panelStride;
  /// The end of the packed weights that the panels are part of, if those after them are worth fetching early.
  const float* end = nullptr;

  /// `size` counts the floats of the weights that start here. Small ones are not worth fetching early.
  [[gnu::always_inline]] static Panels packed(const float* data, size_t depth, size_t size = 0) {
    return {data, kPanelWidth, depth * kPanelWidth, size > Lookahead::kFloats ? data + size : nullptr};
  }
  [[gnu::always_inline]] static Panels rowMajor(const float* data, size_t rowStride) {
    return {data, rowStride, kPanelWidth};
  }
  /// What is left from `depth` and from `column`, a multiple of kPanelWidth, on.
  [[nodiscard, gnu::always_inline]] Panels from(size_t depth, size_t column) const {
    return {data + (depth * depthStride) + (column / kPanelWidth * panelStride), depthStride, panelStride, end};
  }
};

/// What is done to sums while they are in registers: `clamp(bias[column] + sum + addend[row][column])`.
struct Finish {
  /// What the 32 bits of an element of either matrix hold. Integer products are summed exactly.
  enum class Elements : uint8_t {
    Floats,
    /// Two int16. A sum is multiplied by the scale of its column.
    Pairs,
    /// Four bytes, unsigned on the left and signed on the right. The addend and the result are int32, and there is no
    /// bias or bound.
    Quads,
  };

  Elements elements = Elements::Floats;
  /// Each byte of a convolution's padding.
  uint8_t padding = 0;
  /// For pairs.
  const float* scales = nullptr;
  const float* bias = nullptr;
  /// It may be the result itself.
  Rows addend = {nullptr, 0};
  float lowest = -std::numeric_limits<float>::infinity();
  float highest = std::numeric_limits<float>::infinity();

  [[nodiscard]] WEBNN_INLINE simd::F32 biasAt(size_t column) const {
    return bias != nullptr ? simd::load(bias + column) : simd::F32{};
  }

  /// For the block that starts at `row` and `column`.
  [[nodiscard]] Finish from(size_t row, size_t column) const;
  /// For one of several products that add up in `result`: the first adds, and the last clamps.
  [[nodiscard]] Finish partial(const Matrix& result, bool first, bool last) const;
};

/// The turns that the microkernel makes in a product.
constexpr size_t turnsOf(size_t rows, size_t columns, size_t depth) {
  return divideUp(rows, kBlockRows) * divideUp(columns, kPanelWidth) * depth;
}

void gemm(Rows a, Panels b, size_t depth, const Finish& finish, Matrix result);
/// Fetches what the caller will need next as it goes.
void gemm(Rows a, Panels b, size_t depth, const Finish& finish, Matrix result, Lookahead& lookahead);
void gemm(PiecedRows a, Panels b, size_t pieceDepth, const Finish& finish, Matrix result);

}  // namespace webnn::kernels
