// float16 to float32, exactly, and back, to the nearest with ties to even. No step computes on a subnormal number that
// was not given, which some processors are slow at.
#pragma once

#include "simd/convert.h"

namespace webnn::simd {

/// float16 values, as their bits.
using Halves = Vec<int16_t>;

inline constexpr int16_t kHalfOne = 0x3c00;
inline constexpr int16_t kHalfInfinity = 0x7c00;

/// How many more bits of fraction a float32 has.
inline constexpr int kExtraFractionBits = 13;

/// The first four lanes.
WEBNN_INLINE F32 fromHalves(Halves halves) {
  const U32 bits = as<uint32_t>(widen(halves));
  // With the bits above the exponent set, the largest exponent stays the largest; the product mends the others.
  const F32 normal = as<float>((bits << kExtraFractionBits) | kSplat<0xf000'0000U>) * kSplat<-0x1p-112F>;
  // A subnormal has been given a leading one that it should not have. Taking it off makes any other number larger.
  const F32 magnitude = atMost(normal, multiplyAdd(normal, kSplat<2.0F>, kSplat<-0x1p-14F>));
  return flipSigns(magnitude, bits);
}

WEBNN_INLINE Halves toHalves(F32 first, F32 second) {
  // Adding 2¹³ times a number's binade rounds it to float16's precision, and leaves its significand in the low bits.
  // The sum's exponent, moved down and added to that, completes the float16; the addend's low bits cancel the bias.
  const auto magnitude = [](F32 x) {
    // 2¹⁶ gives the bits of ∞. Only a NaN passes that bound, and then the second gives the bits of a quiet NaN.
    const I32 bounded = min(as<int32_t>(atMost(abs(x), kSplat<0x1p16F>)), as<int32_t>(kSplat<0x1.8p16F>));
    const I32 binade = max(bounded & as<int32_t>(kSplat<kInfinity>), as<int32_t>(kSplat<0x1p-14F>));
    const I32 sum = as<int32_t>(as<float>(bounded) + as<float>(binade + kSplat<(kExtraFractionBits << 23) + 0x800>));
    return (sum + (sum >> kExtraFractionBits)) & kSplat<0xffff>;
  };
  const auto pack = [](I32 a, I32 b) { return as<int16_t>(wasm_i16x8_narrow_i32x4(a, b)); };
  const Halves signs = pack(as<int32_t>(first), as<int32_t>(second)) & kSplat<int16_t{INT16_MIN}>;

  return pack(magnitude(first), magnitude(second)) | signs;
}

}  // namespace webnn::simd
