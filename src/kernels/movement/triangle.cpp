#include "kernels/movement/triangle.h"

#include <algorithm>

#include "kernels/movement/bytes.h"

namespace webnn::kernels {

void copyTriangle(const Triangle& triangle, Range matrices, Range rows, Range columns, const std::byte* source,
                  std::byte* target) {
  const auto [height, width, elementBytes, upper, diagonal] = triangle;
  const size_t length = columns.size() * elementBytes;
  const size_t matrixBytes = height * width * elementBytes;
  // Enough matrices to share the work of finding the diagonal, and few enough to stay in cache from row to row.
  const size_t batch = divideUp(8 << 10, matrixBytes);
  const Bytes keepBefore = simd::splat<uint8_t>(upper ? 0 : 0xff);
  for (size_t first = matrices.begin; first < matrices.end; first += batch) {
    const size_t count = std::min(batch, matrices.end - first);
    for (size_t row = rows.begin; row < rows.end; ++row) {
      // The row changes between zeros and data at byte `edge`, in the vector that starts at `mixed`.
      const int64_t edgeColumn = int64_t{diagonal} + row + (upper ? 0 : 1) - columns.begin;
      const size_t edge = std::clamp<int64_t>(edgeColumn, 0, columns.size()) * elementBytes;
      const size_t mixed = roundDown(edge, kVectorBytes);
      const Bytes keepMixed = keepBefore ^ Bytes(kByteIndices >= simd::splat<uint8_t>(edge - mixed));
      size_t start = first * matrixBytes + (row * width + columns.begin) * elementBytes;
      for (size_t matrix = 0; matrix < count; ++matrix, start += matrixBytes) {
        const auto masked = [&](size_t at, Bytes keep) { return loadBytes(source + start + at) & keep; };
        size_t i = 0;
        for (; i < mixed; i += kVectorBytes) storeBytes(target + start + i, masked(i, keepBefore));
        Bytes keep = keepMixed;
        for (; i + kVectorBytes <= length; i += kVectorBytes, keep = ~keepBefore) {
          storeBytes(target + start + i, masked(i, keep));
        }
        storeBytes(target + start + i, masked(i, keep), length - i);
      }
    }
  }
}

}  // namespace webnn::kernels
