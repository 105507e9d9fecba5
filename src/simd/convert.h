// Vectors from one width of lane to another.
#pragma once

#include <array>
#include <type_traits>

#include "simd/lanes.h"

namespace webnn::simd {

/// The first half of the lanes of an integer vector, each twice as wide.
template <typename V>
WEBNN_INLINE auto widen(V x) {
  using Lane = LaneOf<V>;
  using Wide = std::conditional_t<std::is_signed_v<Lane>, std::make_signed_t<Unsigned<2 * sizeof(Lane)>>,
                                  Unsigned<2 * sizeof(Lane)>>;
  return [&]<size_t... kLane>(std::index_sequence<kLane...>) {
    return __builtin_convertvector(__builtin_shufflevector(x, x, kLane...), Vec<Wide>);
  }(std::make_index_sequence<kLanes<Wide>>{});
}

/// The low 32 bits of each 64-bit lane of two vectors.
WEBNN_INLINE I32 lowWords(auto first, auto second) {
  return __builtin_shufflevector(as<int32_t>(first), as<int32_t>(second), 0, 2, 4, 6);
}

/// The sixteen integers of four calls to `next`, as `Byte`, which is int8_t or uint8_t. Those out of its range
/// saturate.
template <typename Byte>
WEBNN_INLINE Vec<Byte> narrow(auto next) {
  const std::array<I32, 4> words = {next(), next(), next(), next()};
  const v128_t first = wasm_i16x8_narrow_i32x4(words[0], words[1]);
  const v128_t second = wasm_i16x8_narrow_i32x4(words[2], words[3]);
  return as<Byte>(std::is_signed_v<Byte> ? wasm_i8x16_narrow_i16x8(first, second)
                                         : wasm_u8x16_narrow_i16x8(first, second));
}

WEBNN_INLINE F32 toFloats(auto integers) { return __builtin_convertvector(integers, F32); }

/// Rounds towards zero. Lanes that int32 cannot hold give any value.
WEBNN_INLINE I32 truncateInRange(F32 x) {
#ifdef __wasm_relaxed_simd__
  return wasm_i32x4_relaxed_trunc_f32x4(as<int32_t>(x));
#else
  return wasm_i32x4_trunc_sat_f32x4(as<int32_t>(x));
#endif
}

/// Four lanes in double precision.
struct Doubles {
  F64 low;
  F64 high;
};

template <typename V>
WEBNN_INLINE Doubles toDoubles(V x) {
  const auto firstTwo = [](V lanes) {
    if constexpr (std::is_same_v<V, F32>)
      return as<double>(wasm_f64x2_promote_low_f32x4(as<int32_t>(lanes)));
    else
      return __builtin_convertvector(__builtin_shufflevector(lanes, lanes, 0, 1), F64);
  };
  return {firstTwo(x), firstTwo(as<LaneOf<V>>(wasm_i64x2_shuffle(as<int32_t>(x), as<int32_t>(x), 1, 1)))};
}

WEBNN_INLINE F32 toFloats(F64 low, F64 high) {
  return as<float>(wasm_i64x2_shuffle(wasm_f32x4_demote_f64x2_zero(as<int32_t>(low)),
                                      wasm_f32x4_demote_f64x2_zero(as<int32_t>(high)), 0, 2));
}

}  // namespace webnn::simd
