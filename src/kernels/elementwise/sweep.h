// How element-wise kernels read their arguments and walk a block.
#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

#include "kernels/elementwise/block.h"
#include "simd/lanes.h"

namespace webnn::kernels {

/// Reads along one row of an argument.
template <typename T>
class Reader {
 public:
  /// `spare` is room for the vector that stands for a row of one value.
  WEBNN_INLINE Reader(const T* row, ptrdiff_t columnStride, simd::Vec<T>& spare)
      : next_(reinterpret_cast<const std::byte*>(row)), stride_(columnStride) {
    if (columnStride != 0) return;
    spare = simd::splat(*row);
    next_ = reinterpret_cast<const std::byte*>(&spare);
  }

  /// A vector that starts with the next `kCount` elements.
  template <size_t kCount = simd::kLanes<T>>
  WEBNN_INLINE simd::Vec<T> take() {
    return simd::load(reinterpret_cast<const T*>(std::exchange(next_, next_ + (stride_ * kCount))));
  }

 private:
  const std::byte* next_;
  ptrdiff_t stride_;
};

template <typename T>
WEBNN_INLINE T* rowOf(const Operand& operand, size_t row) {
  return reinterpret_cast<T*>(operand.data + (static_cast<ptrdiff_t>(row) * operand.rowStride));
}

template <typename T>
WEBNN_INLINE Reader<T> readerOf(const Operand& operand, size_t row, simd::Vec<T>& spare) {
  return {rowOf<T>(operand, row), operand.columnStride, spare};
}

/// Fills the block's result, `kCount` elements at a time, with the first lanes of `next(readers…)`. That may take up to
/// 64 bytes from each reader. Unrolling pays where `next` is but a few instructions.
template <typename Result, size_t kCount, bool kUnrolls, typename... Arguments>
WEBNN_INLINE void sweep(const Block& block, auto next) {
  [&]<size_t... kIndex>(std::index_sequence<kIndex...>) __attribute__((always_inline)) {
    std::tuple<simd::Vec<Arguments>...> spares;
    for (size_t row = 0; row < block.rows; ++row) {
      std::tuple readers{readerOf<Arguments>(block.arguments[kIndex], row, std::get<kIndex>(spares))...};
      const auto nextValues = [&] { return simd::as<Result>(next(std::get<kIndex>(readers)...)); };
      auto* target = rowOf<Result>(block.result, row);
      size_t left = block.columns;
      for (; kUnrolls && left > 4 * kCount; left -= 4 * kCount, target += 4 * kCount) {
        simd::unroll<4>([&](auto i) { simd::store(target + (i * kCount), nextValues()); });
      }
      for (;; left -= kCount, target += kCount) {
        const auto values = nextValues();
        if (left <= kCount) {
          simd::storeFirst(target, values, left);
          break;
        }
        simd::storeFirst(target, values, kCount);
      }
    }
  }(std::index_sequence_for<Arguments...>{});
}

}  // namespace webnn::kernels
