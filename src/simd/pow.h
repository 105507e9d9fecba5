// xʸ = 2^(y · log₂ x), with the logarithm and the product in double precision. Within 2 ULP. Zeros, infinities, NaN and
// negative bases give what IEEE 754 says.
#pragma once

#include <numbers>

#include "simd/exp.h"
#include "simd/log.h"

namespace webnn::simd {

WEBNN_INLINE F32 powOfFactored(Factored base, F32 y) {
  struct Split {
    F64 rounded;
    F64 remainder;
  };
  const auto split = [](F64 exponent, F64 mantissa, F64 power) {
    const F64 s = (mantissa - kSplat<1.0>) / (mantissa + kSplat<1.0>);
    const F64 series = polynomial<2.8853900817901597, 0.9617966732576041, 0.5770835998722657, 0.4116718762071717,
                                  0.3407449742787568>(s * s);
    const F64 product = multiplyAdd(series, s, exponent) * power;
    const F64 t = __builtin_wasm_pmin_f64x2(__builtin_wasm_pmax_f64x2(product, kSplat<-160.0>), kSplat<160.0>);
    const F64 rounder = kSplat<kDoubleRounder + kExponentBias>;
    const F64 rounded = t + rounder;
    return Split{rounded, t - (rounded - rounder)};
  };
  const Doubles exponent = toDoubles(base.exponent);
  const Doubles mantissa = toDoubles(base.mantissa);
  const Doubles power = toDoubles(y);
  const Split low = split(exponent.low, mantissa.low, power.low);
  const Split high = split(exponent.high, mantissa.high, power.high);

  const U32 biased = as<uint32_t>(lowWords(low.rounded, high.rounded));
  const F32 excess = expm1NearZero(toFloats(low.remainder, high.remainder) * kSplat<std::numbers::ln2_v<float>>);
  return valueOfAnySize({as<float>(biased << kFractionBits), excess}, biased - kSplat<uint32_t{kExponentBias}>);
}

WEBNN_INLINE F32 pow(F32 x, F32 y) {
  Factored base = factorNormal(x);
  const bool isSpecial = any(isIrregular(x) | ~(abs(y) < kSplat<kInfinity>));
  if (isSpecial) [[unlikely]] base = factorAny(abs(x));
  const F32 magnitude = powOfFactored(base, y);
  if (!isSpecial) [[likely]] return magnitude;

  const auto isWhole = [](F32 v) { return __builtin_elementwise_trunc(v) == v; };
  const auto isOdd = isWhole(y) & ~isWhole(y * constant<0.5F>());
  const auto isComplex = (x < 0) & (x > constant<-kInfinity>()) & ~isWhole(y);
  const auto isOne = (y == 0) | (abs(x) == constant<1.0F>());
  const F32 result = flipSigns(select(isOne, constant<1.0F>(), magnitude), keep(isOdd, x));
  return as<float>(as<int32_t>(result) | isComplex);
}

}  // namespace webnn::simd
