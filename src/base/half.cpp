#include "base/half.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace webnn {
namespace {

constexpr int kFractionBits = 10;
constexpr int kMinExponent = -14;
constexpr uint16_t kSign = 0x8000;
constexpr uint16_t kInfinity = 0x7c00;
constexpr uint16_t kQuietNaN = 0x7e00;
constexpr double kFirstOverflow = 65520;

}  // namespace

uint16_t toHalf(double value) {
  if (std::isnan(value)) return kQuietNaN;
  const uint16_t sign = std::signbit(value) ? kSign : 0;
  const double magnitude = std::abs(value);
  if (magnitude >= kFirstOverflow) return sign | kInfinity;
  const int exponent = std::max(std::ilogb(magnitude), kMinExponent);
  // The significand's leading bit, and a carry out of it, add to the exponent's field.
  const auto significand = static_cast<int>(std::rint(std::ldexp(magnitude, kFractionBits - exponent)));
  return sign | (((exponent - kMinExponent) << kFractionBits) + significand);
}

float fromHalf(uint16_t bits) {
  const int magnitude = bits & (kSign - 1);
  if (magnitude > kInfinity) return std::numeric_limits<float>::quiet_NaN();
  const int binade = std::max((magnitude >> kFractionBits) - 1, 0);
  const auto significand = static_cast<float>(magnitude - (binade << kFractionBits));
  const float value = magnitude == kInfinity ? std::numeric_limits<float>::infinity()
                                             : std::ldexp(significand, binade + kMinExponent - kFractionBits);
  return (bits & kSign) != 0 ? -value : value;
}

}  // namespace webnn
