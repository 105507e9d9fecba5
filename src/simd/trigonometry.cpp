#include "simd/trigonometry.h"

#include <array>
#include <bit>
#include <cstdint>
#include <numbers>

namespace webnn::simd {
namespace {

/// The binary digits of 1 / 2π, from 32 places before the point.
constexpr std::array<uint32_t, 8> kTurnsInRadian = {0,           0x28be'60db, 0x9391'054a, 0x7f09'd5f4,
                                                    0x7d4d'3770, 0x36d8'a566, 0x4f10'e410, 0x7f94'58ea};

/// The 32 digits that follow the given place after the point.
uint64_t digitsAfter(int place) {
  const int word = (place + 32) / 32;
  const uint64_t pair = (uint64_t{kTurnsInRadian[word]} << 32) | kTurnsInRadian[word + 1];
  return (pair << ((place + 32) % 32)) >> 32;
}

/// What is left of a huge angle after its whole turns, in units of 2⁻⁶⁴ turns. The angle is an integer times a power of
/// two, so the digits of 1 / 2π up to that power's place make only whole turns, and are skipped (Payne and Hanek).
uint64_t phaseOf(float angle) {
  const auto bits = std::bit_cast<int32_t>(angle);
  const int place = (bits >> kFractionBits) - kExponentBias - kFractionBits;
  const uint64_t integer = (bits & ((1 << kFractionBits) - 1)) | (1 << kFractionBits);
  return ((integer * digitsAfter(place)) << 32) + (integer * digitsAfter(place + 32)) +
         ((integer * digitsAfter(place + 64)) >> 32);
}

}  // namespace

void reduceHugeAngles(F32 x, int periodsInPi, bool addsHalfPeriod, ReducedAngle& angle) {
  // In these units the top bit counts periods.
  constexpr uint64_t kHalfPeriod = uint64_t{1} << 62;
  const double unit = std::numbers::pi * 0x1p-64 / periodsInPi;
  for (size_t lane = 0; lane < kLanes<float>; ++lane) {
    if (x[lane] < kHugeAngle || !(x[lane] < kInfinity)) continue;
    const uint64_t phase = (phaseOf(x[lane]) * periodsInPi) + (addsHalfPeriod ? kHalfPeriod : 0);
    angle.remainder[lane] = static_cast<float>(static_cast<double>(static_cast<int64_t>(phase << 1)) * unit);
    angle.isOdd[lane] = (phase + kHalfPeriod) >> 32;
  }
}

}  // namespace webnn::simd
