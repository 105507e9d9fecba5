// The logistic function and its relatives, each within 4 ULP.
#pragma once

#include <array>
#include <numbers>

#include "simd/exp.h"
#include "simd/log.h"
#include "simd/phases.h"

namespace webnn::simd {

/// factor / (1 + e⁻ˣ). With x = r − n · ln 2 and b = r · coth(r / 2), a polynomial of degree 4, e⁻ˣ is
/// 2ⁿ · (b − r) / (b + r), so one division serves both. Far below zero, where 2ⁿ would overflow, it is factor · eˣ.
WEBNN_INLINE F32 timesSigmoid(F32 factor, F32 x) {
  const F32 bounded = atMost(x, kSplat<kExpIsTame>);
  const auto [n, scale] = nearestPowerOfTwo(bounded, kSplat<-std::numbers::log2e_v<float>>);
  const F32 r = multiplyAdd(n, kSplat<kLn2Low>, multiplyAdd(n, kSplat<kLn2High>, bounded));
  const F32 b = polynomial<2.0F, 0.16666618F, -0.0027659978F>(r * r);
  const F32 quotient = factor * ((b + r) / multiplyAdd(scale, b - r, b + r));
  if (const auto isTail = x < kSplat<-kExpIsTame>; any(isTail)) [[unlikely]] {
    const F32 tail = keep(x > constant<kExpVanishes>(), liftedExp(x));
    return select(isTail, factor * tail * constant<kUnlift>(), quotient);
  }
  return quotient;
}

WEBNN_INLINE F32 sigmoid(F32 x) { return timesSigmoid(kSplat<1.0F>, x); }

WEBNN_INLINE F32 silu(F32 x) { return timesSigmoid(x, x); }

/// ln(1 + eˣ) = max(x, 0) + ln(1 + e^−|x|)
inline constexpr Phases kSoftplus{
    [](F32 x) { return liftedExp(-abs(x)) * kSplat<kUnlift>; },
    [](F32 power, F32 x) { return atLeast(x, F32{}) + log1p(power); },
};

/// With x = (n + r) · ln 2 / 2, s = 2ⁿ and t = tanh(r · ln 2 / 2), a polynomial of degree 5, the addition formula gives
/// tanh x = (t · (1 + s) − (1 − s)) / ((1 + s) − t · (1 − s)). Near zero that is t itself, and far out exactly ±1.
inline constexpr Phases kTanh{
    [](F32 x) {
      const F32 y = clamp(x * kSplat<2 * std::numbers::log2e_v<float>>, kSplat<-30.0F>, kSplat<30.0F>);
      const F32 rounder = kSplat<kFloatRounder + kExponentBias>;
      const F32 rounded = y + rounder;
      const F32 r = y - (rounded - rounder);
      return std::array{as<float>(as<uint32_t>(rounded) << kFractionBits),
                        r * polynomial<0.3465736F, -0.0138751045F, 0.00065532385F>(r * r)};
    },
    [](std::array<F32, 2> parts, F32 /*x*/) {
      const auto [s, t] = parts;
      const F32 sum = kSplat<1.0F> + s;
      const F32 difference = kSplat<1.0F> - s;
      // A zero keeps its sign through the subtraction, as it would not through an addition of s − 1.
      return ((t * sum) - difference) / subtractProduct(sum, t, difference);
    },
};

}  // namespace webnn::simd
