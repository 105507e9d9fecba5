#include "kernels/gemm/matrix.h"

#include "simd/vec.h"

namespace webnn::kernels {
namespace {

WEBNN_INLINE void fill(Matrix target, auto valueAt) {
  for (size_t row = 0; row != target.rows; ++row, target.data += target.stride) {
    size_t column = 0;
    for (; column + 16 <= target.columns; column += 16) {
      simd::unroll<4>([&](auto v) { simd::store(target.data + column + (4 * v), valueAt(row, column + (4 * v))); });
    }
    for (; column < target.columns; column += 4) {
      simd::storeFirst(target.data + column, valueAt(row, column), target.columns - column);
    }
  }
}

}  // namespace

void fillBytes(uint8_t byte, Matrix target) {
  const auto value = std::bit_cast<simd::F32>(simd::splat(byte));
  fill(target, [=](size_t /*row*/, size_t /*column*/) { return value; });
}

void copyRows(Rows source, Matrix target) {
  fill(target, [=](size_t row, size_t column) { return simd::load(source.data + (row * source.stride) + column); });
}

}  // namespace webnn::kernels
