#include "kernels/elementwise/nibbles.h"

#include "simd/convert.h"

namespace webnn::kernels {

using simd::as;
using simd::kSplat;

void unpackNibbles(const uint8_t* source, uint8_t* target, size_t count, bool isSigned) {
  const simd::U8 signBit = simd::splat<uint8_t>(isSigned ? 8 : 0);
  for (size_t i = 0; i < count; i += 16) {
    const auto pairs = simd::widen(simd::load(source + (i / 2)));
    const simd::U8 nibbles = as<uint8_t>(pairs | (pairs << 4)) & kSplat<uint8_t{0xf}>;
    simd::storeFirst(target + i, (nibbles ^ signBit) - signBit, count - i);
  }
}

void packNibbles(const uint8_t* source, uint8_t* target, size_t count) {
  const auto joined = [&](size_t first) {
    const auto pairs = as<uint16_t>(simd::load(source + first) & kSplat<uint8_t{0xf}>);
    return as<int32_t>((pairs | (pairs >> 4)) & kSplat<uint16_t{0xff}>);
  };
  const size_t bytes = count / 2;
  for (size_t i = 0; i < bytes; i += 16) {
    simd::storeFirst(target + i, as<uint8_t>(wasm_u8x16_narrow_i16x8(joined(2 * i), joined((2 * i) + 16))), bytes - i);
  }
  if (count % 2 != 0) target[count / 2] = source[count - 1] & 0xf;
}

}  // namespace webnn::kernels
