// The logistic function and its relatives, each within 4 ULP.
#pragma once

#include <array>
#include <numbers>

#include "simd/exp.h"
#include "simd/log.h"
#include "simd/phases.h"

namespace webnn::simd {

/// 1 / (1 + e⁻ˣ), or x times that. With x = r − n · ln 2 and b = r · coth(r / 2), a polynomial of degree 4, e⁻ˣ is
/// 2ⁿ · (b − r) / (b + r), so one division serves both. Far below zero, where 2ⁿ would overflow, the fraction is eˣ.
template <bool kTimesX>
inline constexpr Phases kLogistic{
    [](F32 x) {
      const F32 bounded = atMost(x, kSplat<kExpIsTame>);
      const auto [n, scale] = nearestPowerOfTwo(bounded, kSplat<-std::numbers::log2e_v<float>>);
      return std::array{scale, multiplyAdd(n, kSplat<kLn2Low>, multiplyAdd(n, kSplat<kLn2High>, bounded))};
    },
    [](std::array<F32, 2> parts, F32 x) {
      const auto [scale, r] = parts;
      const auto times = [&](F32 fraction) { return kTimesX ? x * fraction : fraction; };
      const F32 b = polynomial<2.0F, 0.16666618F, -0.0027659978F>(r * r);
      const F32 result = times((b + r) / multiplyAdd(scale, b - r, b + r));
      if (const auto isTail = x < kSplat<-kExpIsTame>; any(isTail)) [[unlikely]] {
        return select(isTail, times(keep(x > constant<kExpVanishes>(), liftedExp(x))) * constant<kUnlift>(), result);
      }
      return result;
    },
};

inline constexpr auto kSigmoid = kLogistic<false>;
inline constexpr auto kSilu = kLogistic<true>;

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
