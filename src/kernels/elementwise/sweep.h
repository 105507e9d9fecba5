// The one loop over a block, from which every element-wise kernel is made.
#pragma once

#include <array>
#include <cstddef>
#include <tuple>
#include <type_traits>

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

/// Fills the block's result, `kCount` elements at a time, with the first lanes of `next(readers…)`. That may take up to
/// 64 bytes from each reader.
template <typename Result, size_t kCount, typename... Arguments>
WEBNN_INLINE void sweep(const Block& block, auto next) {
  [&]<size_t... kIndex>(std::index_sequence<kIndex...>) __attribute__((always_inline)) {
    std::tuple<simd::Vec<Arguments>...> spares;
    for (ptrdiff_t row = 0; row != static_cast<ptrdiff_t>(block.rows); ++row) {
      const auto start = [&](const Operand& operand) { return operand.data + (row * operand.rowStride); };
      std::tuple readers{Reader(reinterpret_cast<const Arguments*>(start(block.arguments[kIndex])),
                                block.arguments[kIndex].columnStride, std::get<kIndex>(spares))...};
      auto* target = reinterpret_cast<Result*>(start(block.result));
      for (size_t left = block.columns;; left -= kCount, target += kCount) {
        const auto values = simd::as<Result>(next(std::get<kIndex>(readers)...));
        if (left <= kCount) {
          simd::storeFirst(target, values, left);
          break;
        }
        simd::storeFirst(target, values, kCount);
      }
    }
  }(std::index_sequence_for<Arguments...>{});
}

/// A block's alpha and beta, in every lane.
struct Parameters {
  simd::F32 alpha;
  simd::F32 beta;
};

/// The kernel for a functor from vectors of `T` to one of the same width: of (x), (x, parameters) or (a, b).
template <typename T, typename Functor>
[[gnu::flatten]] void lanewise(const Block& block) {
  using V = simd::Vec<T>;
  constexpr size_t kCount = simd::kLanes<T>;
  if constexpr (std::is_invocable_v<Functor, V>) {
    sweep<T, kCount, T>(block, [](auto& x) { return Functor{}(x.take()); });
  } else if constexpr (std::is_invocable_v<Functor, V, V>) {
    sweep<T, kCount, T, T>(block, [](auto& a, auto& b) { return Functor{}(a.take(), b.take()); });
  } else {
    const Parameters parameters{simd::splat(block.alpha), simd::splat(block.beta)};
    sweep<T, kCount, T>(block, [&](auto& x) { return Functor{}(x.take(), parameters); });
  }
}

}  // namespace webnn::kernels
