// xʸ = 2^(y · log₂ x), with the logarithm and the product in double precision. Within 2 ULP. Zeros, infinities, NaN and
// negative bases give what IEEE 754 says.
#pragma once

#include <numbers>

#include "simd/exp.h"
#include "simd/log.h"
#include "simd/phases.h"

namespace webnn::simd {

/// xʸ for any arguments, given 2^(y · log₂ |x|).
WEBNN_INLINE F32 mendPower(F32 magnitude, F32 x, F32 y) {
  const auto isWhole = [](F32 v) { return __builtin_elementwise_trunc(v) == v; };
  const auto isOdd = isWhole(y) & ~isWhole(y * constant<0.5F>());
  const auto isComplex = (x < 0) & (x > constant<-kInfinity>()) & ~isWhole(y);
  const auto isOne = (y == 0) | (x == constant<1.0F>()) | ((x == constant<-1.0F>()) & isWhole(y));
  const F32 result = flipSigns(select(isOne, constant<1.0F>(), magnitude), keep(isOdd, x));
  return as<float>(as<int32_t>(result) | isComplex);
}

inline constexpr Phases kPow{
    [](F32 x, F32 /*y*/) {
      Factored base = factorNormal(x);
      if (any(isIrregular(x))) [[unlikely]]
        base = factorAny(abs(x));
      const auto logarithmOf = [](F64 exponent, F64 excess) {
        const F64 s = excess / (excess + kSplat<2.0>);
        const F64 series = polynomial<2.8853900817901597, 0.9617966732576041, 0.5770835998722657, 0.4116718762071717,
                                      0.3407449742787568>(s * s);
        return multiplyAdd(series, s, exponent);
      };
      const Doubles exponent = toDoubles(base.exponent);
      const Doubles excess = toDoubles(base.mantissa - kSplat<1.0F>);
      return Doubles{logarithmOf(exponent.low, excess.low), logarithmOf(exponent.high, excess.high)};
    },
    [](Doubles logarithm, F32 x, F32 y) {
      const F64 rounder = kSplat<kDoubleRounder + kExponentBias>;
      const auto bounded = [](F64 t) {
        return __builtin_wasm_pmin_f64x2(__builtin_wasm_pmax_f64x2(t, kSplat<-160.0>), kSplat<160.0>);
      };
      const auto fractionOf = [&](F64 t) { return t - ((t + rounder) - rounder); };
      const Doubles exponent = toDoubles(y);
      const F64 low = bounded(logarithm.low * exponent.low);
      const F64 high = bounded(logarithm.high * exponent.high);
      const U32 biased = as<uint32_t>(lowWords(low + rounder, high + rounder));
      const F32 remainder = toFloats(fractionOf(low), fractionOf(high)) * kSplat<std::numbers::ln2_v<float>>;
      const F32 magnitude = valueOfAnySize({as<float>(biased << kFractionBits), expm1NearZero(remainder)},
                                           biased - kSplat<uint32_t{kExponentBias}>);
      // Every product of zero and infinity, and every NaN, has made the remainder NaN.
      if (any(as<int32_t>(x) >> 31 | (remainder != remainder))) [[unlikely]]
        return mendPower(magnitude, x, y);
      return magnitude;
    },
};

}  // namespace webnn::simd
