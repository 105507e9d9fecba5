// The error function, and GELU by way of its complement.
#pragma once

#include <array>
#include <numbers>

#include "simd/exp.h"
#include "simd/phases.h"

namespace webnn::simd {

/// erf |x| = −expm1(ln erfc |x|), where the logarithm is a polynomial of degree 8. Within 3 ULP.
inline constexpr Phases kErf{
    [](F32 x) {
      const F32 a = atMost(abs(x), kSplat<3.93F>);
      const F32 series = polynomial<-0.12837921F, -0.63661623F, -0.10281726F, 0.019332368F, -0.00022355853F,
                                    -0.0012372021F, 0.00037539323F, -3.9894105e-05F>(a, a * a);
      return (a * series) - a;
    },
    [](F32 logarithm, F32 x) { return flipSigns(abs(expm1(logarithm)), x); },
};

/// x · Φ(x) = max(x, 0) − a · Φ(−a), with a = |x|. The tail Φ(−a) is exp(−a²/2) / (√(2π) · a + P(a) / Q(a)), with P and
/// Q of degree 4, so it never cancels. Within 4 ULP.
inline constexpr Phases kGelu{
    [](F32 x) {
      const F32 a = atMost(abs(x), kSplat<14.5F>);
      // Q starts with 1 and P with 2. Adding those last saves two roundings.
      const F32 square = a * a;
      const F32 aq = multiplyAdd(polynomial<0.9131191F, 0.39384368F, 0.09057482F, 0.009633025F>(a, square), square, a);
      const F32 p = a * polynomial<0.9153804F, 0.22918661F, 0.024034759F, 2.4597095e-06F>(a, square);
      const F32 ratio = aq / (multiplyAdd(aq, kSplat<2.5066283F>, p) + kSplat<2.0F>);
      // The rounding of a² would cost up to 64 ULP, so a is split into a head, whose square is exact, and the rest.
      const F32 head = keep(kSplat<0xffff'f000U>, a);
      return std::array{ratio, head * head, (a - head) * (a + head)};
    },
    [](std::array<F32, 3> parts, F32 x) {
      const auto [ratio, headSquare, rest] = parts;
      const auto [n, scale] = nearestPowerOfTwo<64>(headSquare + rest, kSplat<-std::numbers::log2e_v<float> / 2>);
      const F32 twiceRemainder =
          multiplyAdd(n, kSplat<2 * kLn2High>, headSquare) + multiplyAdd(n, kSplat<2 * kLn2Low>, rest);
      const F32 tail = Exponential{scale * ratio, expm1NearZero(twiceRemainder * kSplat<-0.5F>)}.value();
      // A product in place of max(x, 0) gives NaN at −∞, as the formula does.
      return subtractProduct(x * keep(x > 0, kSplat<1.0F>), tail, kSplat<kUnlift>);
    },
};

}  // namespace webnn::simd
