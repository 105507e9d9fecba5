// The logarithm. With x = 2ⁿ · m and m within a factor of √2 of 1, ln x = n · ln 2 + 2 · atanh((m − 1) / (m + 1)), and
// atanh is a polynomial of degree 9. log and log1p are within 2 ULP.
#pragma once

#include <limits>
#include <numbers>

#include "simd/convert.h"
#include "simd/polynomial.h"

namespace webnn::simd {

/// The number 2^exponent · mantissa, with a mantissa from √½ to √2.
struct Factored {
  F32 exponent;
  F32 mantissa;
};

WEBNN_INLINE Factored factorNormal(F32 x) {
  const U32 lowest = as<uint32_t>(kSplat<std::numbers::sqrt2_v<float> / 2>);
  const U32 above = as<uint32_t>(x) - lowest;
  return {toFloats(as<int32_t>(above) >> kFractionBits), as<float>((above & kSplat<(1U << kFractionBits) - 1>)+lowest)};
}

/// The lanes that hold anything but a positive normal number.
WEBNN_INLINE auto isIrregular(F32 x) {
  // The addition takes infinities, NaN and negative numbers below zero, or round to the smallest values.
  return as<int32_t>(as<uint32_t>(x) + kSplat<1U << kFractionBits>) < kSplat<2 << kFractionBits>;
}

/// The exponent is −∞ for zero, ∞ for ∞, and NaN for NaN and below zero.
WEBNN_INLINE Factored factorAny(F32 x) {
  const auto isTiny = x < constant<std::numeric_limits<float>::min()>();
  auto [exponent, mantissa] = factorNormal(select(isTiny, x * constant<0x1p24F>(), x));
  exponent -= keep(isTiny, constant<24.0F>());
  exponent = select(x < constant<kInfinity>(), exponent, x);
  exponent = select(x == 0, constant<-kInfinity>(), exponent);
  return {as<float>(as<int32_t>(exponent) | (x < 0)), mantissa};
}

/// ln(1 + x) for x from −0.5 to 1.
WEBNN_INLINE F32 log1p(F32 x) {
  // 2s = x − s · x, so the leading term is x itself, and the error of the division barely counts.
  const F32 s = x / (x + kSplat<2.0F>);
  const F32 square = s * s;
  const F32 series = polynomial<0.6666641F, 0.4002175F, 0.27998212F, 0.2802943F>(square);
  return subtractProduct(x, s, subtractProduct(x, square, series));
}

WEBNN_INLINE F32 log(F32 x) {
  Factored factors = factorNormal(x);
  if (any(isIrregular(x))) [[unlikely]]
    factors = factorAny(x);
  return multiplyAdd(factors.exponent, kSplat<std::numbers::ln2_v<float>>, log1p(factors.mantissa - kSplat<1.0F>));
}

}  // namespace webnn::simd
