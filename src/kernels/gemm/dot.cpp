#include "kernels/gemm/dot.h"

#include <algorithm>
#include <array>

#include "simd/vec.h"

namespace webnn::kernels {
namespace {

using simd::F32;
using simd::unroll;

constexpr size_t kColumns = 4;
/// The rows of `b` that all rows of `a` pass over before the next are taken up.
constexpr size_t kStripFloats = 4 << 10;

/// Lane `i` is the sum of the lanes of `sums[i]`.
WEBNN_INLINE F32 addAcross(const std::array<F32, kColumns>& sums) {
  const auto fold = [](F32 a, F32 b) {
    return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
  };
  return fold(fold(sums[0], sums[1]), fold(sums[2], sums[3]));
}

template <size_t kRows>
[[gnu::noinline]] void dot(Rows a, Rows b, size_t depth, const Matrix& result) {
  const size_t whole = depth & ~size_t{3};
  const simd::I32 inTail = simd::I32{0, 1, 2, 3} < static_cast<int32_t>(depth - whole);
  for (size_t column = 0; column < result.columns; column += kColumns) {
    std::array<const float*, kColumns> others;
    unroll<kColumns>([&](auto c) { others[c] = b.data + (std::min(column + c, result.columns - 1) * b.stride); });
    std::array<std::array<F32, kColumns>, kRows> sums{};
    const auto add = [&](size_t k, auto load) __attribute__((always_inline)) {
      std::array<F32, kRows> left;
      unroll<kRows>([&](auto r) { left[r] = load(a.data + (r * a.stride) + k); });
      unroll<kColumns>([&](auto c) {
        const F32 right = load(others[c] + k);
        unroll<kRows>([&](auto r) { sums[r][c] = simd::multiplyAdd(left[r], right, sums[r][c]); });
      });
    };
    for (size_t k = 0; k != whole; k += 4) add(k, [](const float* at) { return simd::load(at); });
    if (whole != depth) add(whole, [&](const float* at) { return inTail ? simd::load(at) : F32{}; });
    unroll<kRows>([&](auto r) {
      simd::storeFirst(result.data + (r * result.stride) + column, addAcross(sums[r]), result.columns - column);
    });
  }
}

}  // namespace

void dotRows(Rows a, Rows b, size_t depth, Matrix result) {
  // One column is better computed as one row, if that lies the same in memory.
  if (result.columns == 1 && result.stride == 1) {
    std::swap(a, b);
    std::swap(result.rows, result.columns);
  }
  const size_t stripWidth = kColumns * (1 + (kStripFloats / kColumns / depth));
  for (size_t column = 0; column < result.columns; column += stripWidth) {
    for (size_t row = 0; row < result.rows; row += 2) {
      const Matrix part{result.data + (row * result.stride) + column, result.stride, 2,
                        std::min(stripWidth, result.columns - column)};
      (row + 1 == result.rows ? dot<1> : dot<2>)({a.data + (row * a.stride), a.stride},
                                                 {b.data + (column * b.stride), b.stride}, depth, part);
    }
  }
}

}  // namespace webnn::kernels
