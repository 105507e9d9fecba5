// The error function, and GELU by way of its complement.
#pragma once

#include "simd/exp.h"

namespace webnn::simd {

/// erf |x| = −expm1(ln erfc |x|), where the logarithm is a polynomial of degree 9. Within 3 ULP.
WEBNN_INLINE F32 erf(F32 x) {
  const F32 a = atMost(abs(x), kSplat<3.93F>);
  const F32 series = polynomial<-0.12837921F, -0.63661623F, -0.10281726F, 0.019332368F, -0.00022355853F,
                                -0.0012372021F, 0.00037539323F, -3.9894105e-05F>(a);
  return flipSigns(abs(expm1((a * series) - a)), x);
}

/// x · Φ(x) = max(x, 0) − a · Φ(−a), with a = |x|. The tail Φ(−a) is exp(−a²/2) / (√(2π) · a + P(a) / Q(a)), with P and
/// Q of degrees 3 and 4, so it never cancels. Within 4 ULP.
WEBNN_INLINE F32 gelu(F32 x) {
  const F32 a = atMost(abs(x), kSplat<14.5F>);

  // The rounding of a² would cost up to 64 ULP, so a is split into a head, whose square is exact, and the rest.
  const F32 head = keep(kSplat<0xffff'f000U>, a);
  const F32 headSquare = head * head;
  const auto [n, scale] = nearestPowerOfTwo<64>(a * a, kSplat<-std::numbers::log2e_v<float> / 2>);
  const F32 reduced = multiplyAdd(a - head, a + head, multiplyAdd(n, kSplat<2 * kLn2High>, headSquare));
  const F32 excess = expm1NearZero(multiplyAdd(n, kSplat<2 * kLn2Low>, reduced) * kSplat<-0.5F>);

  const F32 aq = a * polynomial<1.0F, 0.9525999F, 0.4251697F, 0.101706095F, 0.011432392F>(a);
  const F32 p = polynomial<2.0F, 0.9943443F, 0.25585327F, 0.028632073F>(a);
  const F32 tail = Exponential{scale * (aq / multiplyAdd(aq, kSplat<2.5066283F>, p)), excess}.value();
  // A product in place of max(x, 0) gives NaN at −∞, as the formula does.
  return subtractProduct(x * keep(x > 0, kSplat<1.0F>), tail, kSplat<kUnlift>);
}

}  // namespace webnn::simd
