// Moves bytes, whatever they mean. memcpy and memset are of no use here: on shared memory, engines run them a word or
// even a byte at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "simd/lanes.h"

namespace webnn::kernels {

using Bytes = simd::U8;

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

/// Loops handle this many vectors in a turn, since the engine's check for interrupts costs as much as a short body.
inline constexpr size_t kWays = 4;

/// Copies a run of any length.
WEBNN_INLINE void copyRun(const std::byte* source, std::byte* target, size_t size) {
  if (size < kVectorBytes) {
    storeBytes(target, loadBytes(source), size);
    return;
  }
  const auto copyAt = [&](size_t at) { storeBytes(target + at, loadBytes(source + at)); };
  const size_t last = size - kVectorBytes;
  size_t at = 0;
  for (; at + (kWays - 1) * kVectorBytes < last; at += kWays * kVectorBytes) {
    simd::unroll<kWays>([&](auto way) { copyAt(at + way * kVectorBytes); });
  }
  for (; at < last; at += kVectorBytes) copyAt(at);
  copyAt(last);
}

/// Calls `loop(copy)`, where `copy(source, target)` is the quickest way to copy runs of `size` bytes: one move of a
/// `Word`, two that overlap, or the way of a wider word.
template <typename Word = uint8_t>
WEBNN_INLINE void withRunCopier(size_t size, auto&& loop) {
  constexpr size_t kWord = sizeof(Word);
  const auto move = [](const std::byte* source, std::byte* target) {
    Word word;
    std::memcpy(&word, source, kWord);
    std::memcpy(target, &word, kWord);
  };
  if (kWord < kVectorBytes && size == kWord) {
    loop(move);
  } else if (kWord > 1 && size < 2 * kWord + (kWord == kVectorBytes ? 1 : 0)) {
    loop([move, last = size - kWord](const std::byte* source, std::byte* target) {
      move(source, target);
      move(source + last, target + last);
    });
  } else if constexpr (kWord < kVectorBytes) {
    withRunCopier<std::conditional_t<kWord == 8, Bytes, simd::Unsigned<2 * kWord>>>(size, loop);
  } else {
    loop([size](const std::byte* source, std::byte* target) { copyRun(source, target, size); });
  }
}

}  // namespace webnn::kernels
