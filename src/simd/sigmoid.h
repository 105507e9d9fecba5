// The logistic function and its relatives, each within 4 ULP.
#pragma once

#include "simd/exp.h"
#include "simd/log.h"

namespace webnn::simd {

/// factor / (1 + e⁻ˣ). Far below zero that is factor · eˣ, which goes on where e⁻ˣ would overflow.
WEBNN_INLINE F32 timesSigmoid(F32 factor, F32 x) {
  const F32 tame = kSplat<kExpIsTame>;
  const auto [scale, excess] = exponential(atLeast(-x, kSplat<-kExpIsTame>));
  const F32 quotient = factor / multiplyAdd(scale, excess, scale + kSplat<1.0F>);
  if (const auto isTail = -x > tame; any(isTail)) [[unlikely]] {
    const F32 tail = keep(x > constant<kExpVanishes>(), liftedExp(x));
    return select(isTail, factor * tail * constant<kUnlift>(), quotient);
  }
  return quotient;
}

WEBNN_INLINE F32 sigmoid(F32 x) { return timesSigmoid(kSplat<1.0F>, x); }

WEBNN_INLINE F32 silu(F32 x) { return timesSigmoid(x, x); }

/// ln(1 + eˣ) = max(x, 0) + ln(1 + e^−|x|)
WEBNN_INLINE F32 softplus(F32 x) { return atLeast(x, F32{}) + log1p(liftedExp(-abs(x)) * kSplat<kUnlift>); }

/// With x = n · ln 2 / 2 + r, s = 2ⁿ and t = tanh r, a polynomial of degree 5, the addition formula gives
/// tanh x = (t · (1 + s) − (1 − s)) / ((1 + s) − t · (1 − s)). Near zero that is t itself, and far out exactly ±1.
WEBNN_INLINE F32 tanh(F32 x) {
  x = clamp(x, kSplat<-10.0F>, kSplat<10.0F>);
  const auto [n, s] = nearestPowerOfTwo(x, kSplat<2 * std::numbers::log2e_v<float>>);
  const F32 r = multiplyAdd(n, kSplat<-std::numbers::ln2_v<float> / 2>, x);
  const F32 t = r * polynomial<1.0F, -0.33331272F, 0.13110562F>(r * r);
  const F32 sum = s + kSplat<1.0F>;
  // A zero keeps its sign through the subtraction, as it would not through an addition of s − 1.
  const F32 difference = kSplat<1.0F> - s;
  return ((t * sum) - difference) / subtractProduct(sum, t, difference);
}

}  // namespace webnn::simd
