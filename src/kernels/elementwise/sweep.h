// The one loop over a block, from which every element-wise kernel is made.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "base/arithmetic.h"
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

/// A block's alpha and beta, in every lane.
struct Parameters {
  simd::F32 alpha;
  simd::F32 beta;
};

/// The kernel for a functor from vectors of `T` to one of the same width: of (x), (x, parameters) or (a, b).
template <typename T, typename Functor, bool kUnrolls = false>
[[gnu::flatten]] void lanewise(const Block& block) {
  using V = simd::Vec<T>;
  constexpr size_t kCount = simd::kLanes<T>;
  if constexpr (std::is_invocable_v<Functor, V>) {
    sweep<T, kCount, kUnrolls, T>(block, [](auto& x) { return Functor{}(x.take()); });
  } else if constexpr (std::is_invocable_v<Functor, V, V>) {
    sweep<T, kCount, kUnrolls, T, T>(block, [](auto& a, auto& b) { return Functor{}(a.take(), b.take()); });
  } else {
    const Parameters parameters{simd::splat(block.alpha), simd::splat(block.beta)};
    sweep<T, kCount, kUnrolls, T>(block, [&](auto& x) { return Functor{}(x.take(), parameters); });
  }
}

/// The kernel for a float32 function in phases, with an index for each of its arguments.
template <typename Phases, size_t... kIndex>
[[gnu::flatten]] void phased(const Block& block) {
  constexpr size_t kCount = simd::kLanes<float>;
  constexpr size_t kStrip = 64;
  constexpr Phases kFunction{};
  std::array<simd::F32, sizeof...(kIndex)> spares;
  for (size_t row = 0; row < block.rows; ++row) {
    std::array early{readerOf<float>(block.arguments[kIndex], row, spares[kIndex])...};
    std::array late = early;
    auto* target = rowOf<float>(block.result, row);
    for (auto left = static_cast<ptrdiff_t>(block.columns); left > 0;) {
      std::array<decltype(kFunction.first(early[kIndex].take()...)), kStrip> states;
      const auto strip = std::span(states).first(std::min(kStrip, divideUp(left, kCount)));
      for (auto& state : strip) state = kFunction.first(early[kIndex].take()...);
      for (const auto& state : strip) {
        simd::storeFirst(target, kFunction.second(state, late[kIndex].take()...), left);
        target += kCount;
        left -= kCount;
      }
    }
  }
}

}  // namespace webnn::kernels
