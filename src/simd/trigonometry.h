// Sine, cosine and tangent. An angle is reduced in double precision, or, when it is huge, with the bits of 1/π; what is
// left meets a polynomial or a ratio of two. Sine and cosine are within 3 ULP, and the tangent within 4.
#pragma once

#include <numbers>

#include "simd/convert.h"
#include "simd/phases.h"
#include "simd/polynomial.h"

namespace webnn::simd {

/// An angle as count · period + remainder, where the remainder is at most half the period in size.
struct ReducedAngle {
  F32 remainder;
  /// The top bit is set where the count is odd.
  U32 isOdd;
};

/// From this size on, the count times the head of π is no longer exact in a double.
inline constexpr float kHugeAngle = 0x1p20F;

/// Replaces the lanes of `angle` where x is huge. The parameters are those of `reduceAngle`.
void reduceHugeAngles(F32 x, int periodsInPi, bool addsHalfPeriod, ReducedAngle& angle);

/// Reduces x ≥ 0, plus half a period if so asked, by a period of π / kPeriodsInPi.
template <int kPeriodsInPi, bool kAddsHalfPeriod>
WEBNN_INLINE ReducedAngle reduceAngle(F32 x) {
  constexpr double kPiHigh = 0x1.921fb544p+1;
  constexpr double kPiLow = 0x1.0b4611a626331p-33;
  const auto reduce = [](F64& angle) {
    const F64 frequency = kSplat<kPeriodsInPi * std::numbers::inv_pi>;
    const F64 rounder = kSplat<kDoubleRounder>;
    const F64 rounded =
        kAddsHalfPeriod ? multiplyAdd(angle, frequency, kSplat<0.5>) + rounder : multiplyAdd(angle, frequency, rounder);
    const F64 periods = kAddsHalfPeriod ? (rounded - rounder) - kSplat<0.5> : rounded - rounder;
    angle = multiplyAdd(periods, kSplat<-kPiHigh / kPeriodsInPi>, angle);
    angle = multiplyAdd(periods, kSplat<-kPiLow / kPeriodsInPi>, angle);
    return rounded;
  };
  auto [low, high] = toDoubles(x);
  const U32 count = as<uint32_t>(lowWords(reduce(low), reduce(high)));
  const ReducedAngle angle{toFloats(low, high), count << 31};
  if (any(x >= kSplat<kHugeAngle>)) [[unlikely]] {
    ReducedAngle mended = angle;
    reduceHugeAngles(x, kPeriodsInPi, kAddsHalfPeriod, mended);
    return mended;
  }
  return angle;
}

/// The sine of an angle that was reduced by π.
WEBNN_INLINE F32 sinOfReduced(ReducedAngle angle) {
  const F32 r = angle.remainder;
  const F32 square = r * r;
  const F32 series = polynomial<-0.1666666F, 0.008333069F, -0.00019809777F, 2.6060957e-06F>(square);
  return flipSigns(clamp(multiplyAdd(series, square * r, r), kSplat<-1.0F>, kSplat<1.0F>), angle.isOdd);
}

inline constexpr Phases kSin{
    [](F32 x) { return reduceAngle<1, false>(abs(x)); },
    [](ReducedAngle angle, F32 x) { return sinOfReduced({angle.remainder, angle.isOdd ^ as<uint32_t>(x)}); },
};

inline constexpr Phases kCos{
    [](F32 x) { return reduceAngle<1, true>(abs(x)); },
    [](ReducedAngle angle, F32 /*x*/) { return sinOfReduced(angle); },
};

inline constexpr Phases kTan{
    [](F32 x) { return reduceAngle<2, false>(abs(x)); },
    [](ReducedAngle angle, F32 x) {
      const auto [r, isOdd] = angle;
      const F32 square = r * r;
      const F32 numerator = multiplyAdd(square * kSplat<-0.09578044F>, r, r);
      const F32 denominator = polynomial<1.0F, -0.42911428F, 0.009709208F>(square);
      // tan(r + π/2) = −1 / tan r
      const I32 inverts = as<int32_t>(isOdd) >> 31;
      const F32 ratio = select(inverts, denominator, numerator) / select(inverts, numerator, denominator);
      return flipSigns(ratio, as<uint32_t>(x) ^ isOdd);
    },
};

}  // namespace webnn::simd
