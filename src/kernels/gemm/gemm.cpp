#include "kernels/gemm/gemm.h"

#include <algorithm>
#include <array>

#include "base/arithmetic.h"
#include "simd/vec.h"

namespace webnn::kernels {
namespace {

using simd::F32;
using simd::unroll;

/// Longer sums are added up in parts, which keeps them accurate and keeps a block of rows in the first-level cache.
constexpr size_t kMaxDepth = 1024;

struct Product {
  PiecedRows a;
  Panels b;
  size_t depth;
  Finish finish;
  bool clamps;
  float* result;
  size_t resultStride;
};

/// Multiplies kRows rows by `count` groups of kPanels whole panels.
/// It is short and never inlined, since V8 swaps in optimised code only between calls.
template <size_t kRows, size_t kPanels>
[[gnu::noinline]] void multiplyPanels(const Product& product, size_t count) {
  constexpr size_t kVectors = 2 * kPanels;
  const size_t depthStride = product.b.depthStride;
  const size_t panelStride = product.b.panelStride;
  for (size_t group = 0; group < count; ++group) {
    const size_t column = group * kPanels * kPanelWidth;
    std::array<std::array<F32, kVectors>, kRows> sums;
    unroll<kVectors>([&](auto v) {
      const F32 bias = product.finish.bias != nullptr ? simd::load(product.finish.bias + column + (4 * v)) : F32{};
      unroll<kRows>([&](auto r) { sums[r][v] = bias; });
    });

    const float* b = product.b.data + (group * kPanels * panelStride);
    const float* const* starts = product.a.starts;
    size_t pieces = product.a.pieces;
    do {
      std::array<const float*, kRows> rows;
      unroll<kRows>([&](auto r) { rows[r] = starts[r]; });
      size_t k = product.a.offset;
      const size_t end = k + product.depth;
      do {
        std::array<F32, kVectors> weights;
        unroll<kVectors>([&](auto v) { weights[v] = simd::load(b + (v / 2 * panelStride) + (v % 2 * 4)); });
        unroll<kRows>([&](auto r) {
          const F32 a = simd::splat(rows[r][k]);
          unroll<kVectors>([&](auto v) { sums[r][v] = simd::multiplyAdd(a, weights[v], sums[r][v]); });
        });
        b += depthStride;
      } while (++k != end);
      starts += product.a.stride;
    } while (--pieces != 0);

    if (const Rows addend = product.finish.addend; addend.data != nullptr) {
      unroll<kRows>([&](auto r) {
        unroll<kVectors>([&](auto v) { sums[r][v] += simd::load(addend.data + (r * addend.stride) + column + (4 * v)); });
      });
    }
    if (product.clamps) {
      const F32 lowest = simd::splat(product.finish.lowest);
      const F32 highest = simd::splat(product.finish.highest);
      unroll<kRows>([&](auto r) {
        unroll<kVectors>([&](auto v) { sums[r][v] = simd::atMost(simd::atLeast(sums[r][v], lowest), highest); });
      });
    }
    float* result = product.result + column;
    const size_t resultStride = product.resultStride;
    unroll<kRows>([&](auto r) {
      unroll<kVectors>([&](auto v) { simd::store(result + (r * resultStride) + (4 * v), sums[r][v]); });
    });
  }
}

using Microkernel = void (*)(const Product&, size_t);

constexpr auto kByRows = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
  return std::array<Microkernel, kBlockRows>{multiplyPanels<kIndex + 1, 1>...};
}(std::make_index_sequence<kBlockRows>{});

Product fromColumn(Product product, size_t column) {
  product.b = product.b.from(0, column);
  product.finish = product.finish.from(0, column);
  product.result += column;
  return product;
}

/// The columns that do not fill a panel go through a buffer.
[[gnu::noinline]] void multiplyPartialPanel(Product product, size_t rows, size_t columns) {
  std::array<float, kBlockRows * kPanelWidth> buffer;
  float* result = std::exchange(product.result, buffer.data());
  const size_t stride = std::exchange(product.resultStride, kPanelWidth);
  kByRows[rows - 1](product, 1);
  copyRows({buffer.data(), kPanelWidth}, {result, stride, rows, columns});
}

[[gnu::noinline]] void multiplyRows(const Product& product, size_t rows, size_t columns) {
  // One or two rows need more columns at once, to have enough independent sums.
  size_t done = 0;
  if (rows == 1) {
    done = roundDown(columns, 4 * kPanelWidth);
    multiplyPanels<1, 4>(product, columns / (4 * kPanelWidth));
  } else if (rows == 2) {
    done = roundDown(columns, 2 * kPanelWidth);
    multiplyPanels<2, 2>(product, columns / (2 * kPanelWidth));
  }
  const size_t panels = (columns - done) / kPanelWidth;
  if (done == 0) {
    kByRows[rows - 1](product, panels);
  } else if (panels != 0) {
    kByRows[rows - 1](fromColumn(product, done), panels);
  }
  if (const size_t rest = columns % kPanelWidth; rest != 0) {
    multiplyPartialPanel(fromColumn(product, columns - rest), rows, rest);
  }
}

/// Cuts the result into blocks of rows of nearly one size, so that none is too short to keep the multipliers busy.
/// `pointTo(row)` gives each block's left-hand rows.
WEBNN_INLINE void multiply(Panels b, size_t depth, const Finish& finish, Matrix result, auto pointTo) {
  const bool clamps = finish.lowest != Finish{}.lowest || finish.highest != Finish{}.highest;
  Product product{{}, b, depth, finish, clamps, result.data, result.stride};
  const size_t blocks = divideUp(result.rows, kBlockRows);
  const size_t shortest = result.rows / blocks;
  const size_t longer = result.rows % blocks;
  for (size_t block = 0, row = 0; block < blocks; ++block) {
    const size_t rows = shortest + (block < longer ? 1 : 0);
    product.a = pointTo(row);
    multiplyRows(product, rows, result.columns);
    row += rows;
    product.result += rows * result.stride;
    if (finish.addend.data != nullptr) product.finish.addend.data += rows * finish.addend.stride;
  }
}

}  // namespace

Finish Finish::from(size_t row, size_t column) const {
  Finish moved = *this;
  if (bias != nullptr) moved.bias += column;
  if (addend.data != nullptr) moved.addend.data += (row * addend.stride) + column;
  return moved;
}

Finish Finish::partial(const Matrix& result, bool first, bool last) const {
  Finish part = first ? Finish{.bias = bias, .addend = addend} : Finish{.addend = {result.data, result.stride}};
  if (last) {
    part.lowest = lowest;
    part.highest = highest;
  }
  return part;
}

void gemm(Rows a, Panels b, size_t depth, const Finish& finish, Matrix result) {
  std::array<const float*, kBlockRows> starts;
  const size_t partDepth = divideUp(depth, divideUp(depth, kMaxDepth));
  for (size_t k = 0; k < depth; k += partDepth) {
    const Finish part = finish.partial(result, k == 0, k + partDepth >= depth);
    multiply(b.from(k, 0), std::min(partDepth, depth - k), part, result, [&](size_t row) {
      unroll<kBlockRows>([&](auto r) { starts[r] = a.data + ((row + r) * a.stride); });
      return PiecedRows{starts.data(), 0, 1, k};
    });
  }
}

void gemm(PiecedRows a, Panels b, size_t pieceDepth, const Finish& finish, Matrix result) {
  const size_t partPieces = divideUp(a.pieces, divideUp(a.pieces * pieceDepth, kMaxDepth));
  for (size_t piece = 0; piece < a.pieces; piece += partPieces) {
    const size_t pieces = std::min(partPieces, a.pieces - piece);
    const Finish part = finish.partial(result, piece == 0, piece + pieces == a.pieces);
    multiply(b.from(piece * pieceDepth, 0), pieceDepth, part, result,
             [&](size_t row) { return PiecedRows{a.starts + (piece * a.stride) + row, a.stride, pieces, a.offset}; });
  }
}

}  // namespace webnn::kernels
