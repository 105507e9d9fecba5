// A thin vector type over wasm_simd128.h. Arithmetic, comparisons and `mask ? a : b` are the compiler's own operators.
#pragma once

#include <wasm_simd128.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#define WEBNN_INLINE [[gnu::always_inline]] inline

namespace webnn::simd {

#ifdef __wasm_relaxed_simd__
inline constexpr bool kRelaxed = true;
#else
inline constexpr bool kRelaxed = false;
#endif

template <typename T>
using Vec = T __attribute__((vector_size(16)));

template <typename T>
inline constexpr size_t kLanes = 16 / sizeof(T);

using F32 = Vec<float>;
using I32 = Vec<int32_t>;

template <typename T>
WEBNN_INLINE Vec<T> load(const T* source) {
  return std::bit_cast<Vec<T>>(wasm_v128_load(source));
}

template <typename T>
WEBNN_INLINE void store(T* target, Vec<T> value) {
  wasm_v128_store(target, std::bit_cast<v128_t>(value));
}

/// Stores the first `count` lanes: from none to all of them.
template <typename T>
WEBNN_INLINE void storeFirst(T* target, Vec<T> value, size_t count) {
  if (count >= kLanes<T>) return store(target, value);
  auto bits = std::bit_cast<v128_t>(value);
  auto* bytes = reinterpret_cast<std::byte*>(target);
  const size_t length = count * sizeof(T);
  if ((length & 8) != 0) {
    wasm_v128_store64_lane(bytes, bits, 0);
    bits = wasm_i64x2_shuffle(bits, bits, 1, 1);
    bytes += 8;
  }
  if (sizeof(T) <= 4 && (length & 4) != 0) {
    wasm_v128_store32_lane(bytes, bits, 0);
    bits = wasm_u64x2_shr(bits, 32);
    bytes += 4;
  }
  if (sizeof(T) <= 2 && (length & 2) != 0) {
    wasm_v128_store16_lane(bytes, bits, 0);
    bits = wasm_u64x2_shr(bits, 16);
    bytes += 2;
  }
  if (sizeof(T) == 1 && (length & 1) != 0) wasm_v128_store8_lane(bytes, bits, 0);
}

template <typename T>
WEBNN_INLINE Vec<T> splat(T value) {
  return value - Vec<T>{};
}

/// A vector constant, read from memory at each use. V8 would rebuild a literal inside the loop, in four instructions.
template <auto kValue>
WEBNN_INLINE auto constant() {
  using V = Vec<decltype(kValue)>;
  static constinit const volatile V kStored = kValue - V{};
  return V{kStored};
}

/// a · b + c. The relaxed build rounds once where the processor can; the plain build rounds twice.
WEBNN_INLINE F32 multiplyAdd(F32 a, F32 b, F32 c) {
#ifdef __wasm_relaxed_simd__
  return __builtin_wasm_relaxed_madd_f32x4(a, b, c);
#else
  return (a * b) + c;
#endif
}

/// Adds to each lane of `sums` the four products of its bytes in `a`, which are signed, and in `b`. What bytes of `b`
/// over 127 give depends on the processor. Only the relaxed build has it.
WEBNN_INLINE I32 dotQuads([[maybe_unused]] I32 a, [[maybe_unused]] I32 b, [[maybe_unused]] I32 sums) {
#ifdef __wasm_relaxed_simd__
  return wasm_i32x4_relaxed_dot_i8x16_i7x16_add(a, b, sums);
#else
  __builtin_trap();
#endif
}

/// `x < floor ? floor : x`, in one instruction. A NaN in `x` comes through; one in `floor` does not.
WEBNN_INLINE F32 atLeast(F32 x, F32 floor) { return __builtin_wasm_pmax_f32x4(x, floor); }

/// `ceiling < x ? ceiling : x`, in one instruction. A NaN in `x` comes through; one in `ceiling` does not.
WEBNN_INLINE F32 atMost(F32 x, F32 ceiling) { return __builtin_wasm_pmin_f32x4(x, ceiling); }

/// Calls `body(i)` for each `i` below `kCount`, unrolled, with `i` a compile-time constant. Arrays that are indexed
/// only so stay in registers.
template <size_t kCount>
WEBNN_INLINE void unroll(auto&& body) {
  [&]<size_t... kIndex>(std::index_sequence<kIndex...>) __attribute__((always_inline)) {
    [[clang::always_inline]] (body(std::integral_constant<size_t, kIndex>{}), ...);
  }(std::make_index_sequence<kCount>{});
}

}  // namespace webnn::simd
