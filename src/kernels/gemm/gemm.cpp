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
using enum Finish::Elements;

/// Longer sums are added up in parts, which keeps them accurate and keeps a block of rows in the first-level cache.
constexpr size_t kMaxDepth = 1024;

struct Product {
  PiecedRows a;
  Panels b;
  size_t depth = 0;
  Finish finish;
  bool clamps = false;
  float* result;
  size_t resultStride;
  /// Takes the place of the result for a last panel that is partial.
  float* spare;
  Lookahead::Leg ahead;
};

template <Finish::Elements kElements>
WEBNN_INLINE F32 accumulate(F32 a, F32 b, F32 sum) {
  if constexpr (kElements == Pairs) return wasm_i32x4_add(wasm_i32x4_dot_i16x8(a, b), sum);
  if constexpr (kElements == Quads) return simd::dotQuads(b, a, sum);
  return simd::multiplyAdd(a, b, sum);
}

/// Multiplies kRows rows by `columns`, which are cut into kPanels shares, a panel of each at a time. Only where there
/// is one share may its last panel be partial. It is short and never inlined, since V8 swaps in optimised code only
/// between calls.
template <size_t kRows, size_t kPanels, size_t kPace = 0, Finish::Elements kElements = Floats>
[[gnu::noinline]] void multiplyPanels(const Product& product, Range columns) {
  constexpr size_t kVectors = 2 * kPanels;
  const size_t depthStride = kPace != 0 ? kPanelWidth : product.b.depthStride;
  const size_t panelStride = product.b.panelStride;
  const volatile uint8_t* ahead = product.ahead.start;
  const size_t share = columns.size() / kPanels;
  const size_t shareStride = share / kPanelWidth * panelStride;
  for (size_t column = columns.begin; column < columns.begin + share; column += kPanelWidth) {
    const auto offsetOf = [&](size_t v) { return (v / 2 * share) + (v % 2 * 4); };
    std::array<std::array<F32, kVectors>, kRows> sums;
    unroll<kVectors>([&](auto v) {
      const F32 start = kElements == Floats ? product.finish.biasAt(column + offsetOf(v)) : F32{};
      unroll<kRows>([&](auto r) { sums[r][v] = start; });
    });

    const float* b = product.b.data + (column / kPanelWidth * panelStride);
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
          unroll<Lookahead::kStreams>(
              [&](auto stream) { std::ignore = uint8_t{streams[stream * Lookahead::kStreamBytes]}; });
        }
        std::array<F32, kVectors> weights;
        unroll<kVectors>([&](auto v) { weights[v] = simd::load(b + (v / 2 * shareStride) + (v % 2 * 4)); });
        unroll<kRows>([&](auto r) {
          const F32 a = simd::splat(rows[r][k]);
          unroll<kVectors>([&](auto v) { sums[r][v] = accumulate<kElements>(a, weights[v], sums[r][v]); });
        });
        b += depthStride;
      } while (++k != 0);
      starts += product.a.stride;
    } while (--pieces != 0);

    if constexpr (kElements == Pairs) {
      unroll<kVectors>([&](auto v) {
        const F32 scale = simd::load(product.finish.scales + column + offsetOf(v));
        const F32 bias = product.finish.biasAt(column + offsetOf(v));
        unroll<kRows>(
            [&](auto r) { sums[r][v] = simd::multiplyAdd(wasm_f32x4_convert_i32x4(sums[r][v]), scale, bias); });
      });
    }
    if (const Rows addend = product.finish.addend; addend.data != nullptr) {
      unroll<kRows>([&](auto r) {
        unroll<kVectors>([&](auto v) {
          const F32 term = simd::load(addend.data + (r * addend.stride) + column + offsetOf(v));
          sums[r][v] = kElements == Quads ? F32(wasm_i32x4_add(sums[r][v], term)) : sums[r][v] + term;
        });
      });
    }
    if (kElements != Quads && product.clamps) {
      const F32 lowest = simd::splat(product.finish.lowest);
      const F32 highest = simd::splat(product.finish.highest);
      unroll<kRows>([&](auto r) {
        unroll<kVectors>([&](auto v) { sums[r][v] = simd::atMost(simd::atLeast(sums[r][v], lowest), highest); });
      });
    }
    const bool isWhole = column + kPanelWidth <= columns.end;
    float* result = isWhole ? product.result + column : product.spare;
    const size_t resultStride = isWhole ? product.resultStride : kPanelWidth;
    unroll<kRows>([&](auto r) {
      unroll<kVectors>([&](auto v) { simd::store(result + (r * resultStride) + offsetOf(v), sums[r][v]); });
    });
  }
}

using Microkernel = void (*)(const Product&, Range);

/// A dot product of pairs takes a register for itself.
constexpr size_t kPairRows = std::min<size_t>(kBlockRows, 5);

template <size_t kCount, size_t kPace, Finish::Elements kElements = Floats>
constexpr auto kByRows = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
  return std::array<Microkernel, kCount>{multiplyPanels<kIndex + 1, 1, (kIndex >= 3 ? kPace : 0), kElements>...};
}(std::make_index_sequence<kCount>{});

WEBNN_INLINE Microkernel microkernelFor(const Product& product, size_t rows) {
  if (product.finish.elements == Pairs) return kByRows<kPairRows, 0, Pairs>[rows - 1];
  if (simd::kRelaxed && product.finish.elements == Quads) return kByRows<kBlockRows, 0, Quads>[rows - 1];
  if (product.ahead.pace == Lookahead::kSlowPace) return kByRows<kBlockRows, Lookahead::kSlowPace>[rows - 1];
  if (product.ahead.pace == Lookahead::kQuickPace) return kByRows<kBlockRows, Lookahead::kQuickPace>[rows - 1];
  return kByRows<kBlockRows, 0>[rows - 1];
}

/// One or two rows need more columns at once, to have enough independent sums. Gives the columns that it has done.
WEBNN_INLINE size_t multiplyFewRows(const Product& product, size_t rows, size_t columns) {
  if (rows > 2 || product.finish.elements != Floats) return 0;
  const size_t group = 4 / rows * kPanelWidth;
  const size_t done = roundDown(columns, group);
  // Packed panels follow each other, so each share is one long run of memory. Others lie side by side.
  const size_t atOnce = product.b.depthStride == kPanelWidth ? done : group;
  for (size_t column = 0; column < done; column += atOnce)
    (rows == 1 ? multiplyPanels<1, 4> : multiplyPanels<2, 2>)(product, {column, column + atOnce});
  return done;
}

/// Takes all rows over the whole of `b`. `product` comes with all but its rows, which are `plain` if that is set.
void multiplyBlocks(Product& product, Rows plain, const Matrix& result, Lookahead& lookahead) {
  // Blocks of nearly one height, so that none is too short to keep the multipliers busy.
  const size_t blocks =
      product.finish.elements == Pairs ? divideUp(result.rows, kPairRows) : divideUp(result.rows, kBlockRows);
  const size_t shortest = result.rows / blocks;
  const size_t taller = result.rows % blocks;
  const size_t turns = turnsOf(kBlockRows, result.columns, product.a.pieces * product.depth);
  const Range partial{roundDown(result.columns, kPanelWidth), result.columns};
  std::array<float, kBlockRows * kPanelWidth> spare;
  product.spare = spare.data();
  std::array<const float*, kBlockRows> starts;
  if (plain.data != nullptr) product.a.starts = starts.data();
  product.clamps = product.finish.lowest != Finish{}.lowest || product.finish.highest != Finish{}.highest;

  for (size_t block = 0; block < blocks; ++block) {
    const size_t rows = shortest + (block < taller ? 1 : 0);
    if (plain.data != nullptr) {
      unroll<kBlockRows>([&](auto r) { starts[r] = plain.data + (r * plain.stride); });
      plain.data += rows * plain.stride;
    }
    product.ahead = lookahead.take(turns);
    microkernelFor(product, rows)(product, {multiplyFewRows(product, rows, result.columns), result.columns});
    if (partial.size() != 0)
      copyRows({spare.data(), kPanelWidth}, {product.result + partial.begin, result.stride, rows, partial.size()});
    if (plain.data == nullptr) product.a.starts += rows;
    product.result += rows * result.stride;
    if (product.finish.addend.data != nullptr) product.finish.addend.data += rows * product.finish.addend.stride;
  }
}

/// Takes a long sum in parts: runs of pieces if `a` has them, and otherwise runs of the columns of `plain`.
[[gnu::noinline]] void multiplyParts(Rows plain, const PiecedRows& a, Panels b, size_t depth, const Finish& finish,
                                     const Matrix& result, Lookahead& lookahead) {
  const bool isPieced = plain.data == nullptr;
  const size_t units = isPieced ? a.pieces : depth;
  const size_t total = a.pieces * depth;
  const size_t partUnits =
      total <= kMaxDepth || finish.elements == Pairs ? units : divideUp(units, divideUp(total, kMaxDepth));
  for (size_t unit = 0; unit < units; unit += partUnits) {
    const size_t count = std::min(partUnits, units - unit);
    Product product{
        .a = isPieced ? PiecedRows{a.starts + (unit * a.stride), a.stride, count} : PiecedRows{nullptr, 0, 1, unit},
        .b = b.from(isPieced ? unit * depth : unit, 0),
        .depth = isPieced ? depth : count,
        .finish = finish.partial(result, unit == 0, unit + count == units),
        .result = result.data,
        .resultStride = result.stride};
    multiplyBlocks(product, plain, result, lookahead);
  }
}

/// Takes large weights a strip at a time, fetching each while the one before is in use.
void multiplyStrips(Rows plain, const PiecedRows& a, Panels b, size_t depth, const Finish& finish,
                    const Matrix& result) {
  const size_t total = a.pieces * depth;
  if (b.end == nullptr || result.rows <= 2) {
    Lookahead none;
    multiplyParts(plain, a, b, depth, finish, result, none);
    return;
  }
  // One block of rows has no time to fetch. It takes a panel at a time, so that a sum in parts reads memory in order.
  const bool fetches = result.rows > kBlockRows;
  const size_t widest = fetches || total <= kMaxDepth ? roundDown(Lookahead::kFloats / total, kPanelWidth) : 0;
  const size_t strips = divideUp(result.columns, std::max(widest, kPanelWidth));
  const size_t width = roundUp(divideUp(result.columns, strips), kPanelWidth);
  for (size_t column = 0; column < result.columns; column += width) {
    const Matrix strip{result.data + column, result.stride, result.rows, std::min(width, result.columns - column)};
    Lookahead lookahead(b.from(0, column + roundUp(strip.columns, kPanelWidth)).data, fetches ? b.end : nullptr,
                        width * total, turnsOf(strip.rows, strip.columns, total));
    multiplyParts(plain, a, b.from(0, column), depth, finish.from(0, column), strip, lookahead);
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
  part.elements = elements;
  part.scales = scales;
  if (last) {
    part.lowest = lowest;
    part.highest = highest;
  }
  return part;
}

void gemm(Rows a, Panels b, size_t depth, const Finish& finish, Matrix result) {
  multiplyStrips(a, {nullptr, 0, 1}, b, depth, finish, result);
}

void gemm(Rows a, Panels b, size_t depth, const Finish& finish, Matrix result, Lookahead& lookahead) {
  multiplyParts(a, {nullptr, 0, 1}, b, depth, finish, result, lookahead);
}

void gemm(PiecedRows a, Panels b, size_t pieceDepth, const Finish& finish, Matrix result) {
  multiplyStrips({}, a, b, pieceDepth, finish, result);
}

}  // namespace webnn::kernels
