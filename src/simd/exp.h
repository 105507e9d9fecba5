// The exponential. With n the integer nearest x / ln 2, eˣ = 2ⁿ · eʳ, where |r| ≤ ln 2 / 2 and eʳ − 1 is a polynomial
// of degree 6. exp and expm1 are within 2 ULP.
#pragma once

#include <numbers>

#include "simd/polynomial.h"

namespace webnn::simd {

/// ln 2 in two parts. The first is so short that its product with any exponent is exact.
inline constexpr float kLn2High = 0x1.62e4p-1F;
inline constexpr auto kLn2Low = static_cast<float>(std::numbers::ln2 - kLn2High);

/// Below this, eˣ rounds to zero even when it is multiplied by x.
inline constexpr float kExpVanishes = -110;

/// eʳ − 1 for |r| ≤ ln 2 / 2.
WEBNN_INLINE F32 expm1NearZero(F32 r) {
  const F32 square = r * r;
  return multiplyAdd(polynomial<0.49999997F, 0.16666545F, 0.041667446F, 0.008366452F, 0.0013869681F>(r, square), square,
                     r);
}

struct PowerOfTwo {
  F32 exponent;
  /// 2 to the power of the exponent plus an offset. It is valid where that is a normal number.
  F32 value;
};

/// The power of two whose exponent is the integer nearest x · factor.
template <int kOffset = 0>
WEBNN_INLINE PowerOfTwo nearestPowerOfTwo(F32 x, F32 factor) {
  const F32 rounder = kSplat<kFloatRounder + kExponentBias + kOffset>;
  const F32 rounded = multiplyAdd(x, factor, rounder);
  return {rounded - rounder, as<float>(as<uint32_t>(rounded) << kFractionBits)};
}

/// The number scale · (1 + excess).
struct Exponential {
  F32 scale;
  F32 excess;

  [[nodiscard]] WEBNN_INLINE F32 value() const { return multiplyAdd(scale, excess, scale); }
};

/// eˣ · 2^kOffset, where that is a normal number. An offset lets a caller carry a tiny eˣ at full precision.
template <int kOffset = 0>
WEBNN_INLINE Exponential exponential(F32 x) {
  const auto [n, scale] = nearestPowerOfTwo<kOffset>(x, kSplat<std::numbers::log2e_v<float>>);
  return {scale, expm1NearZero(subtractProduct(subtractProduct(x, n, kSplat<kLn2High>), n, kSplat<kLn2Low>))};
}

/// eˣ · 2⁶⁴ for x ≤ 0. It is never subnormal or zero; `kUnlift` brings it back down.
WEBNN_INLINE F32 liftedExp(F32 x) { return exponential<64>(atLeast(x, kSplat<kExpVanishes>)).value(); }
inline constexpr float kUnlift = 0x1p-64F;

/// The value of an exponential whose scale may have left the normal range: downwards in the lanes where the top bit of
/// `signs` is set, and upwards in the others. Scaling in two steps lets it overflow, or round once to a subnormal.
WEBNN_INLINE F32 valueOfAnySize(Exponential power, auto signs) {
  const U32 lift = ((as<uint32_t>(signs) >> 31) << (kFractionBits + 7)) - kSplat<64U << kFractionBits>;
  power.scale = as<float>(as<uint32_t>(power.scale) + lift);
  return power.value() * as<float>(as<uint32_t>(kSplat<1.0F>) - lift);
}

/// Up to this size, eˣ needs no care for overflow or underflow.
inline constexpr float kExpIsTame = 64;

WEBNN_INLINE F32 exp(F32 x) {
  if (any(abs(x) > kSplat<kExpIsTame>)) [[unlikely]] {
    return valueOfAnySize(exponential(clamp(x, constant<kExpVanishes>(), constant<-kExpVanishes>())), x);
  }
  return exponential(x).value();
}

/// eˣ − 1 for x from −kExpIsTame to 0.
WEBNN_INLINE F32 expm1(F32 x) {
  const auto [scale, excess] = exponential(x);
  return multiplyAdd(scale, excess, scale - kSplat<1.0F>);
}

}  // namespace webnn::simd
