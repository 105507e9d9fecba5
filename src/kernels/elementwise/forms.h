// Makes a kernel of a functor on vectors, for each form that a functor can have.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "base/arithmetic.h"
#include "kernels/elementwise/sweep.h"
#include "simd/convert.h"

namespace webnn::kernels {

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

/// The kernel for a float32 functor of (a, b, c).
template <typename Functor>
[[gnu::flatten]] void ternary(const Block& block) {
  sweep<float, simd::kLanes<float>, true, float, float, float>(
      block, [](auto& a, auto& b, auto& c) { return Functor{}(a.take(), b.take(), c.take()); });
}

/// The kernel for a functor that gives a mask, of (x) or (a, b). It writes a byte of 0 or 1 for each lane.
template <typename T, typename Functor>
[[gnu::flatten]] void predicate(const Block& block) {
  const auto next = [](auto&... readers) {
    const auto mask = [&] { return simd::as<int32_t>(Functor{}(readers.take()...)); };
    if constexpr (sizeof(T) == 1) {
      return -simd::as<int8_t>(mask());
    } else if constexpr (sizeof(T) == 2) {
      const simd::I32 first = mask();
      return -simd::as<int8_t>(wasm_i8x16_narrow_i16x8(first, mask()));
    } else if constexpr (sizeof(T) == 4) {
      return -simd::narrow<int8_t>(mask);
    } else {
      // Each lane has given two bytes.
      const auto pairs = simd::as<int32_t>(simd::narrow<int8_t>(mask));
      return -simd::as<int8_t>(wasm_i8x16_narrow_i16x8(pairs, pairs));
    }
  };
  constexpr size_t kCount = sizeof(T) == 8 ? 8 : 16;
  if constexpr (std::is_invocable_v<Functor, simd::Vec<T>>)
    sweep<uint8_t, kCount, false, T>(block, next);
  else
    sweep<uint8_t, kCount, false, T, T>(block, next);
}

/// `a > b` is `b < a`.
template <BlockKernel kKernel>
void swapped(const Block& block) {
  Block mirror = block;
  std::swap(mirror.arguments[0], mirror.arguments[1]);
  [[clang::noinline]] kKernel(mirror);
}

}  // namespace webnn::kernels
