#include "kernels/gemm/strassen.h"

#include <algorithm>
#include <array>

#include "simd/vec.h"

namespace webnn::kernels {
namespace {

using simd::F32;
using simd::load;
using simd::store;
using simd::unroll;

constexpr size_t kPairWidth = 2 * kPanelWidth;
constexpr size_t kMaxHalfDepth = 256;
constexpr size_t kStripPairs = 2;
constexpr size_t kHalfWidth = kStripPairs * kPanelWidth;
/// How many times the size of a row's results the products that cancel in them may be.
constexpr float kMaxCancellation = 16;

// The sums of a's quarters, the sums of b's quarters for one strip, and the strip's partial results.
constexpr size_t kLeftSize = (kStrassenMaxRows / 2 * kMaxHalfDepth) + 16;
constexpr size_t kRightSize = (kMaxHalfDepth * kHalfWidth) + 16;
constexpr size_t kPartSize = (kStrassenMaxRows / 2 * kHalfWidth) + 16;
enum Part : uint8_t { TopLeft, TopRight, BottomLeft, BottomRight, Shared, Count };
static_assert(((4 * (kLeftSize + kRightSize)) + (Count * kPartSize)) * sizeof(float) <= kStrassenScratchBytes);

[[gnu::noinline]] void sumLeft(Rows a, size_t pairs, size_t half, size_t stride, float* sums) {
  for (; pairs != 0; --pairs, a.data += 2 * a.stride, sums += stride) {
    for (size_t k = 0; k < half; k += 4) {
      const F32 a11 = load(a.data + k);
      const F32 a21 = load(a.data + a.stride + k);
      const F32 bottom = a21 + load(a.data + a.stride + half + k);
      store(sums + k, bottom);
      store(sums + k + kLeftSize, bottom - a11);
      store(sums + k + (2 * kLeftSize), a11 - a21);
      store(sums + k + (3 * kLeftSize), load(a.data + half + k) - (bottom - a11));
    }
  }
}

[[gnu::noinline]] void sumRight(const float* b, size_t panelStride, size_t half, float* sums) {
  const size_t size = half * kPanelWidth;
  for (const float* end = b + size; b != end; b += 4, sums += 4) {
    const F32 b12 = load(b + panelStride);
    const F32 b22 = load(b + panelStride + size);
    const F32 top = b12 - load(b);
    store(sums, top);
    store(sums + kRightSize, b22 - top);
    store(sums + (2 * kRightSize), b22 - b12);
    store(sums + (3 * kRightSize), load(b + size) - (b22 - top));
  }
}

/// Adds up the results of two rows by two panels, and stores them unless they cannot be trusted.
[[gnu::noinline]] bool combine(const float* parts, const Finish& finish, size_t row, size_t column,
                               const Matrix& result) {
  std::array<std::array<F32, 4>, 2> sums;
  F32 cancelling{};
  unroll<2>([&](auto v) {
    const auto part = [&](Part which) { return load(parts + (which * kPartSize) + (4 * v)); };
    const F32 shared = part(Shared);
    const F32 bottom = part(BottomRight);
    sums[0][v] = part(TopLeft);
    sums[0][2 + v] = part(TopRight) + shared;
    sums[1][v] = part(BottomLeft);
    sums[1][2 + v] = bottom + shared;
    cancelling += __builtin_elementwise_abs(shared) + __builtin_elementwise_abs(bottom);
  });
  std::array<F32, 2> margins;
  unroll<2>([&](auto r) {
    F32 size{};
    unroll<4>([&](auto v) { size += __builtin_elementwise_abs(sums[r][v]); });
    margins[r] = (size * simd::constant<kMaxCancellation>()) - cancelling;
  });
  F32 margin = __builtin_shufflevector(margins[0], margins[1], 0, 1, 4, 5) +
               __builtin_shufflevector(margins[0], margins[1], 2, 3, 6, 7);
  margin += __builtin_shufflevector(margin, margin, 1, 0, 3, 2);
  if (!wasm_i32x4_all_true((margin >= 0) & (margin < simd::constant<std::numeric_limits<float>::infinity()>())))
    return false;

  const F32 lowest = simd::splat(finish.lowest);
  const F32 highest = simd::splat(finish.highest);
  if (finish.bias != nullptr)
    unroll<4>([&](auto v) { unroll<2>([&](auto r) { sums[r][v] += load(finish.bias + column + (4 * v)); }); });
  unroll<2>([&](auto r) {
    if (finish.addend.data != nullptr) {
      unroll<4>([&](auto v) {
        sums[r][v] += load(finish.addend.data + ((row + r) * finish.addend.stride) + column + (4 * v));
      });
    }
    float* target = result.data + ((row + r) * result.stride) + column;
    unroll<4>([&](auto v) { store(target + (4 * v), simd::atMost(simd::atLeast(sums[r][v], lowest), highest)); });
  });
  return true;
}

/// `result` has an even number of rows, and whole pairs of panels.
void multiplyRun(Rows a, Panels b, size_t depth, const Finish& finish, const Matrix& result, float* scratch) {
  const size_t half = depth / 2;
  const size_t stride = roundUp(half, 4);
  const size_t rows = result.rows / 2;
  float* left = scratch;
  float* right = left + (4 * kLeftSize);
  float* parts = right + (4 * kRightSize);
  const auto leftQuarter = [&](size_t row, size_t k) {
    return Rows{a.data + (row * a.stride) + (k * half), 2 * a.stride};
  };
  const auto leftSum = [&](size_t index) { return Rows{left + (index * kLeftSize), stride}; };
  const auto rightSum = [&](size_t index) { return Panels::packed(right + (index * kRightSize), half); };
  sumLeft(a, rows, half, stride, left);

  for (size_t column = 0; column < result.columns; column += 2 * kHalfWidth) {
    const size_t width = std::min(kHalfWidth, (result.columns - column) / 2);
    const auto rightQuarter = [&](size_t k, size_t panel) {
      return Panels{b.from(k * half, column + (panel * kPanelWidth)).data, kPanelWidth, 2 * b.panelStride};
    };
    for (size_t at = 0; at < width; at += kPanelWidth)
      sumRight(b.from(0, column + (2 * at)).data, b.panelStride, half, right + (at * half));

    const bool isContiguous = b.panelStride == depth * kPanelWidth;
    Lookahead lookahead(b.from(0, column + (2 * width)).data, isContiguous ? b.end : nullptr, 2 * width * depth,
                        7 * turnsOf(rows, width, half));
    const auto multiply = [&](Part target, Part addend, Rows x, Panels y) {
      const Finish sum{.addend = {addend == Count ? nullptr : parts + (addend * kPartSize), kHalfWidth}};
      gemm(x, y, half, sum, {parts + (target * kPartSize), kHalfWidth, rows, width}, lookahead);
    };
    multiply(TopLeft, Count, leftQuarter(0, 0), rightQuarter(0, 0));
    multiply(TopRight, TopLeft, leftSum(1), rightSum(1));
    multiply(TopLeft, TopLeft, leftQuarter(0, 1), rightQuarter(1, 0));
    multiply(BottomRight, TopRight, leftSum(2), rightSum(2));
    multiply(BottomLeft, BottomRight, leftQuarter(1, 1), rightSum(3));
    multiply(TopRight, TopRight, leftSum(3), rightQuarter(1, 1));
    multiply(Shared, Count, leftSum(0), rightSum(0));

    for (size_t row = 0; row < result.rows; row += 2) {
      for (size_t at = 0; at < width; at += kPanelWidth) {
        const size_t first = column + (2 * at);
        if (combine(parts + (row / 2 * kHalfWidth) + at, finish, row, first, result)) continue;
        gemm(Rows{a.data + (row * a.stride), a.stride}, b.from(0, first), depth, finish.from(row, first),
             {result.data + (row * result.stride) + first, result.stride, 2, kPairWidth});
      }
    }
  }
}

}  // namespace

void strassen(Rows a, Panels b, size_t depth, const Finish& finish, Matrix result, std::byte* scratch) {
  const Matrix paired{result.data, result.stride, roundDown(result.rows, 2), roundDown(result.columns, kPairWidth)};
  const size_t run = roundUp(divideUp(depth, divideUp(depth, 2 * kMaxHalfDepth)), 2);
  for (size_t k = 0; k < depth && paired.rows != 0 && paired.columns != 0; k += run) {
    multiplyRun({a.data + k, a.stride}, b.from(k, 0), std::min(run, depth - k),
                finish.partial(paired, k == 0, k + run >= depth), paired, reinterpret_cast<float*>(scratch));
  }
  const auto plainly = [&](Range rows, Range columns) {
    if (rows.size() == 0 || columns.size() == 0) return;
    gemm(Rows{a.data + (rows.begin * a.stride), a.stride}, b.from(0, columns.begin), depth,
         finish.from(rows.begin, columns.begin),
         {result.data + (rows.begin * result.stride) + columns.begin, result.stride, rows.size(), columns.size()});
  };
  plainly({paired.rows, result.rows}, {0, paired.columns});
  plainly({0, result.rows}, {paired.columns, result.columns});
}

}  // namespace webnn::kernels
