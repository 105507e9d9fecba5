// Masks, comparisons and moves between lanes, for vectors of any element type.
#pragma once

#include <limits>
#include <type_traits>

#include "simd/vec.h"

namespace webnn::simd {

using U8 = Vec<uint8_t>;
using U32 = Vec<uint32_t>;
using F64 = Vec<double>;

template <typename V>
using LaneOf = std::remove_cvref_t<decltype(V{}[0])>;

/// The unsigned integer of `kBytes` bytes.
template <size_t kBytes>
using Unsigned =
    std::conditional_t<kBytes == 1, uint8_t,
                       std::conditional_t<kBytes == 2, uint16_t, std::conditional_t<kBytes == 4, uint32_t, uint64_t>>>;

/// A vector constant for a loop to keep in a register. Being weak, it is loaded once in front of the loop, where a
/// literal would be rebuilt at each use.
template <auto kValue>
[[gnu::weak]] extern constinit const Vec<decltype(kValue)> kSplat = kValue - Vec<decltype(kValue)>{};

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// The same bits, as lanes of `T`.
template <typename T>
WEBNN_INLINE Vec<T> as(auto vector) {
  return std::bit_cast<Vec<T>>(vector);
}

/// `mask ? a : b`, where each lane of the mask is all ones or all zeros.
template <typename V>
WEBNN_INLINE V select(auto mask, V a, V b) {
#ifdef __wasm_relaxed_simd__
  return std::bit_cast<V>(wasm_i8x16_relaxed_laneselect(as<int32_t>(a), as<int32_t>(b), as<int32_t>(mask)));
#else
  return std::bit_cast<V>(wasm_v128_bitselect(as<int32_t>(a), as<int32_t>(b), as<int32_t>(mask)));
#endif
}

/// `mask ? x : 0`
template <typename V>
WEBNN_INLINE V keep(auto mask, V x) {
  return std::bit_cast<V>(as<int32_t>(x) & as<int32_t>(mask));
}

/// One bit for each byte of a mask.
WEBNN_INLINE uint32_t byteBits(auto mask) { return wasm_i8x16_bitmask(as<int32_t>(mask)); }

WEBNN_INLINE bool any(auto mask) { return byteBits(mask) != 0; }

/// A mask of the first `count` lanes: from none to all of them.
template <typename T>
WEBNN_INLINE auto firstLanes(size_t count) {
  return Vec<int8_t>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} < splat<int8_t>(count * sizeof(T));
}

/// `a < b`. WebAssembly has no such comparison of unsigned 64-bit lanes.
template <typename V>
WEBNN_INLINE auto less(V a, V b) {
  if constexpr (std::is_same_v<LaneOf<V>, uint64_t>) {
    const V top = kSplat<uint64_t{1} << 63>;
    return as<int64_t>(a ^ top) < as<int64_t>(b ^ top);
  } else {
    return a < b;
  }
}

/// A NaN in either argument comes through.
template <typename V>
WEBNN_INLINE V max(V a, V b) {
  if constexpr (std::is_same_v<V, F32>)
    return __builtin_wasm_max_f32x4(a, b);
  else if constexpr (sizeof(a[0]) == 8)
    return select(less(a, b), b, a);
  else
    return __builtin_elementwise_max(a, b);
}

template <typename V>
WEBNN_INLINE V min(V a, V b) {
  if constexpr (std::is_same_v<V, F32>)
    return __builtin_wasm_min_f32x4(a, b);
  else if constexpr (sizeof(a[0]) == 8)
    return select(less(a, b), a, b);
  else
    return __builtin_elementwise_min(a, b);
}

template <typename V>
WEBNN_INLINE V abs(V x) {
  return __builtin_elementwise_abs(x);
}

/// A NaN in `x` comes through.
WEBNN_INLINE F32 clamp(F32 x, F32 floor, F32 ceiling) { return atMost(atLeast(x, floor), ceiling); }

/// `x`, negated in the lanes where the top bit of `signs` is set.
WEBNN_INLINE F32 flipSigns(F32 x, auto signs) {
  return as<float>(as<uint32_t>(x) ^ (as<uint32_t>(signs) & kSplat<0x8000'0000U>));
}

/// Lane `i` of the result is lane `i + kShift` of `x`, or of `fill` where `x` has no such lane.
template <int kShift, typename V>
WEBNN_INLINE V shiftLanes(V x, V fill) {
  constexpr int kBytes = kShift * int{sizeof(x[0])};
  return [&]<int... kByte>(std::integer_sequence<int, kByte...>) {
    return std::bit_cast<V>(__builtin_shufflevector(as<uint8_t>(x), as<uint8_t>(fill), ((kByte + kBytes) & 31)...));
  }(std::make_integer_sequence<int, 16>{});
}

/// Combines all the lanes, and gives the outcome in each. `combine` commutes.
template <size_t kBytes = 8, typename V>
WEBNN_INLINE V acrossLanes(V x, auto combine) {
  if constexpr (kBytes * kLanes<LaneOf<V>> < sizeof(V)) {
    return x;
  } else {
    const auto partners = [&]<size_t... kByte>(std::index_sequence<kByte...>) {
      return __builtin_shufflevector(as<uint8_t>(x), as<uint8_t>(x), (kByte ^ kBytes)...);
    }(std::make_index_sequence<16>{});
    return acrossLanes<kBytes / 2>(combine(x, std::bit_cast<V>(partners)), combine);
  }
}

}  // namespace webnn::simd
