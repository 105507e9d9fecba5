#include "kernels/gemm/gemm.h"

#include <algorithm>
#include <array>

#include "base/arithmetic.h"
#include "kernels/opaque.h"
#include "simd/vec.h"

namespace webnn::kernels {
namespace {

using simd::F32;
using simd::unroll;

/// Longer sums are added up in parts, which keeps them accurate and keeps a block of rows in the first-level cache.
constexpr size_t kMaxDepth = 1024;

// WebAssembly has no prefetch, and weights that come from main memory arrive too slowly for a few rows. So all rows
// pass over one strip of weights, and meanwhile the microkernel reads a byte at each turn from each quarter of the next.
// Four such streams keep the processor's own prefetcher far enough ahead.
constexpr size_t kStreams = 4;
constexpr size_t kStreamBytes = 16 << 10;
constexpr size_t kStripFloats = kStreams * kStreamBytes / sizeof(float);
/// Bytes for each turn. The slow pace takes eight blocks of rows to cross a strip, and the quick one two.
constexpr size_t kSlowPace = 1;
constexpr size_t kQuickPace = 4;

struct Product {
  PiecedRows a;
  Panels b;
  size_t depth = 0;
  Finish finish;
  bool clamps = false;
  float* result;
  size_t resultStride;
  /// Where the first stream stands, and how it moves. The pace is zero if there is no looking ahead.
  const volatile uint8_t* ahead = nullptr;
  size_t pace = 0;
};

template <bool kInteger>
WEBNN_INLINE F32 accumulate(F32 a, F32 b, F32 sum) {
  if constexpr (kInteger) return wasm_i32x4_add(wasm_i32x4_dot_i16x8(a, b), sum);
  return simd::multiplyAdd(a, b, sum);
}

/// Multiplies kRows rows by `count` groups of kPanels whole panels.
/// It is short and never inlined, since V8 swaps in optimised code only between calls.
template <size_t kRows, size_t kPanels, size_t kPace = 0, bool kInteger = false>
[[gnu::noinline]] void multiplyPanels(const Product& product, size_t count) {
  constexpr size_t kVectors = 2 * kPanels;
  const size_t depthStride = kPace != 0 ? kPanelWidth : product.b.depthStride;
  const size_t panelStride = product.b.panelStride;
  const volatile uint8_t* ahead = product.ahead;
  for (size_t group = 0; group < count; ++group) {
    const size_t column = group * kPanels * kPanelWidth;
    std::array<std::array<F32, kVectors>, kRows> sums;
    unroll<kVectors>([&](auto v) {
      const F32 start = kInteger ? F32{} : product.finish.biasAt(column + (4 * v));
      unroll<kRows>([&](auto r) { sums[r][v] = start; });
    });

    const float* b = product.b.data + (group * kPanels * panelStride);
    const float* const* starts = product.a.starts;
    size_t pieces = product.a.pieces;
    do {
      // Counting up to zero saves a register, and V8 has none to spare.
      auto k = -static_cast<ptrdiff_t>(product.depth);
      std::array<const float*, kRows> rows;
      unroll<kRows>([&](auto r) { rows[r] = starts[r] + product.a.offset + product.depth; });
      ahead += kPace * product.depth;
      do {
        k = opaque(k);  // Or each address would get a counter of its own.
        if constexpr (kPace != 0) {
          const volatile uint8_t* streams = ahead + (k * ptrdiff_t{kPace});
          unroll<kStreams>([&](auto stream) { std::ignore = uint8_t{streams[stream * kStreamBytes]}; });
        }
        std::array<F32, kVectors> weights;
        unroll<kVectors>([&](auto v) { weights[v] = simd::load(b + (v / 2 * panelStride) + (v % 2 * 4)); });
        unroll<kRows>([&](auto r) {
          const F32 a = simd::splat(rows[r][k]);
          unroll<kVectors>([&](auto v) { sums[r][v] = accumulate<kInteger>(a, weights[v], sums[r][v]); });
        });
        b += depthStride;
      } while (++k != 0);
      starts += product.a.stride;
    } while (--pieces != 0);

    if constexpr (kInteger) {
      unroll<kVectors>([&](auto v) {
        const F32 scale = simd::load(product.finish.scales + column + (4 * v));
        const F32 bias = product.finish.biasAt(column + (4 * v));
        unroll<kRows>([&](auto r) { sums[r][v] = simd::multiplyAdd(wasm_f32x4_convert_i32x4(sums[r][v]), scale, bias); });
      });
    }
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

/// A dot product takes a register for itself.
constexpr size_t kIntegerRows = std::min<size_t>(kBlockRows, 5);

template <size_t kCount, size_t kPace, bool kInteger = false>
constexpr auto kByRows = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
  return std::array<Microkernel, kCount>{multiplyPanels<kIndex + 1, 1, kIndex >= 3 ? kPace : 0, kInteger>...};
}(std::make_index_sequence<kCount>{});

WEBNN_INLINE Microkernel microkernelFor(const Product& product, size_t rows) {
  if (product.finish.scales != nullptr) return kByRows<kIntegerRows, 0, true>[rows - 1];
  if (product.pace == 0) return kByRows<kBlockRows, 0>[rows - 1];
  return (product.pace == kSlowPace ? kByRows<kBlockRows, kSlowPace> : kByRows<kBlockRows, kQuickPace>)[rows - 1];
}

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
  product.pace = 0;
  microkernelFor(product, rows)(product, 1);
  copyRows({buffer.data(), kPanelWidth}, {result, stride, rows, columns});
}

[[gnu::noinline]] void multiplyRows(const Product& product, size_t rows, size_t columns) {
  // One or two rows need more columns at once, to have enough independent sums.
  size_t done = 0;
  const bool isFloat = product.finish.scales == nullptr;
  if (isFloat && rows == 1) {
    done = roundDown(columns, 4 * kPanelWidth);
    multiplyPanels<1, 4>(product, columns / (4 * kPanelWidth));
  } else if (isFloat && rows == 2) {
    done = roundDown(columns, 2 * kPanelWidth);
    multiplyPanels<2, 2>(product, columns / (2 * kPanelWidth));
  }
  const size_t panels = (columns - done) / kPanelWidth;
  if (done == 0) {
    microkernelFor(product, rows)(product, panels);
  } else if (panels != 0) {
    microkernelFor(product, rows)(fromColumn(product, done), panels);
  }
  if (const size_t rest = columns % kPanelWidth; rest != 0) {
    multiplyPartialPanel(fromColumn(product, columns - rest), rows, rest);
  }
}

/// Runs the microkernel over a product whose depth is `units` pieces or single columns of a, each `unitDepth` deep.
/// `pointTo(row, units)` gives the left-hand rows of a block.
WEBNN_INLINE void multiply(Panels b, size_t units, size_t unitDepth, const Finish& finish, Matrix result, auto pointTo) {
  // Blocks of nearly one height, so that none is too short to keep the multipliers busy.
  const size_t blocks = finish.scales != nullptr ? divideUp(result.rows, kIntegerRows) : divideUp(result.rows, kBlockRows);
  const size_t shortest = result.rows / blocks;
  const size_t taller = result.rows % blocks;
  const size_t depth = units * unitDepth;
  const size_t partUnits = depth <= kMaxDepth || finish.scales != nullptr ? units : divideUp(units, divideUp(depth, kMaxDepth));
  const bool looksAhead = b.end != nullptr && blocks > 1;
  const size_t stripWidth = looksAhead ? std::max(roundDown(kStripFloats / depth, kPanelWidth), kPanelWidth) : result.columns;

  for (size_t column = 0; column < result.columns; column += stripWidth) {
    const Matrix strip{result.data + column, result.stride, result.rows, std::min(stripWidth, result.columns - column)};
    const size_t pace = blocks * strip.columns * depth * kSlowPace / kPanelWidth >= kStreamBytes ? kSlowPace : kQuickPace;
    const float* next = b.from(0, column + roundUp(strip.columns, kPanelWidth)).data;
    size_t crossed = 0;
    for (size_t unit = 0; unit < units; unit += partUnits) {
      const Range part{unit, std::min(unit + partUnits, units)};
      Product product{.b = b.from(unit * unitDepth, column),
                      .finish = finish.from(0, column).partial(strip, unit == 0, part.end == units),
                      .result = strip.data,
                      .resultStride = strip.stride};
      product.clamps = product.finish.lowest != Finish{}.lowest || product.finish.highest != Finish{}.highest;
      for (size_t block = 0, row = 0; block < blocks; ++block) {
        const size_t rows = shortest + (block < taller ? 1 : 0);
        product.a = pointTo(row, part);
        product.depth = unitDepth * part.size() / product.a.pieces;
        const size_t advance = pace * unitDepth * part.size() * (strip.columns / kPanelWidth);
        product.pace = 0;
        if (looksAhead && crossed < kStreamBytes) {
          const size_t reach = ((kStreams - 1) * kStreamBytes) + crossed + advance;
          const ptrdiff_t spare = (b.end - next) * static_cast<ptrdiff_t>(sizeof(float)) - static_cast<ptrdiff_t>(reach);
          product.ahead = reinterpret_cast<const uint8_t*>(next) + crossed + std::min<ptrdiff_t>(spare, 0);
          product.pace = b.end > next && reach <= 2 * kStripFloats * sizeof(float) ? pace : 0;
          crossed += advance;
        }
        multiplyRows(product, rows, strip.columns);
        row += rows;
        product.result += rows * strip.stride;
        if (product.finish.addend.data != nullptr) product.finish.addend.data += rows * product.finish.addend.stride;
      }
    }
  }
}

}  // namespace

Finish Finish::from(size_t row, size_t column) const {
  Finish moved = *this;
  if (scales != nullptr) moved.scales += column;
  if (bias != nullptr) moved.bias += column;
  if (addend.data != nullptr) moved.addend.data += (row * addend.stride) + column;
  return moved;
}

Finish Finish::partial(const Matrix& result, bool first, bool last) const {
  Finish part = first ? Finish{.bias = bias, .addend = addend} : Finish{.addend = {result.data, result.stride}};
  part.scales = scales;
  if (last) {
    part.lowest = lowest;
    part.highest = highest;
  }
  return part;
}

void gemm(Rows a, Panels b, size_t depth, const Finish& finish, Matrix result) {
  std::array<const float*, kBlockRows> starts;
  multiply(b, depth, 1, finish, result, [&](size_t row, Range part) {
    unroll<kBlockRows>([&](auto r) { starts[r] = a.data + ((row + r) * a.stride); });
    return PiecedRows{starts.data(), 0, 1, part.begin};
  });
}

void gemm(PiecedRows a, Panels b, size_t pieceDepth, const Finish& finish, Matrix result) {
  multiply(b, a.pieces, pieceDepth, finish, result, [&](size_t row, Range part) {
    return PiecedRows{a.starts + (part.begin * a.stride) + row, a.stride, part.size(), a.offset};
  });
}

}  // namespace webnn::kernels
