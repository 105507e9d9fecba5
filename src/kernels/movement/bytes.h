// Moves bytes, whatever they mean. memcpy and memset are of no use here: on shared memory, engines run them a word or
// even a byte at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "simd/vec.h"

namespace webnn::kernels {

using Bytes = simd::Vec<uint8_t>;

inline constexpr size_t kVectorBytes = sizeof(Bytes);
inline constexpr Bytes kByteIndices = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
/// The index that makes `pickBytes` give zero.
inline constexpr uint8_t kNoByte = 0x80;

WEBNN_INLINE Bytes loadBytes(const std::byte* source) { return simd::load(reinterpret_cast<const uint8_t*>(source)); }

WEBNN_INLINE void storeBytes(std::byte* target, Bytes value) { simd::store(reinterpret_cast<uint8_t*>(target), value); }

/// Stores `count` bytes, or the whole vector if that is less.
WEBNN_INLINE void storeBytes(std::byte* target, Bytes value, size_t count) {
  simd::storeFirst(reinterpret_cast<uint8_t*>(target), value, count);
}

/// Byte `i` of the result is byte `indices[i]` of `value`. Other indices than 0 to 15 and kNoByte give any byte.
WEBNN_INLINE Bytes pickBytes(Bytes value, Bytes indices) {
#ifdef __wasm_relaxed_simd__
  return Bytes(wasm_i8x16_relaxed_swizzle(v128_t(value), v128_t(indices)));
#else
  return Bytes(wasm_i8x16_swizzle(v128_t(value), v128_t(indices)));
#endif
}

/// Copies kSize bytes, or `size` if kSize is zero.
template <size_t kSize = 0>
WEBNN_INLINE void copyRun(const std::byte* source, std::byte* target, size_t size) {
  if constexpr (kSize != 0) {
    std::memcpy(target, source, kSize);
  } else if (size < kVectorBytes) {
    storeBytes(target, loadBytes(source), size);
  } else {
    const size_t last = size - kVectorBytes;
    size_t i = 0;
    for (; i + 3 * kVectorBytes < last; i += 4 * kVectorBytes) {
      simd::unroll<4>(
          [&](auto k) { storeBytes(target + i + k * kVectorBytes, loadBytes(source + i + k * kVectorBytes)); });
    }
    for (; i < last; i += kVectorBytes) storeBytes(target + i, loadBytes(source + i));
    storeBytes(target + last, loadBytes(source + last));
  }
}

/// Calls `body.operator()<kSize>()`, where kSize is `size` if one instruction moves that many bytes, or else zero.
WEBNN_INLINE void withRunSize(size_t size, auto&& body) {
  switch (size) {
    case 1: return body.template operator()<1>();
    case 2: return body.template operator()<2>();
    case 4: return body.template operator()<4>();
    case 8: return body.template operator()<8>();
    default: return body.template operator()<0>();
  }
}

}  // namespace webnn::kernels
