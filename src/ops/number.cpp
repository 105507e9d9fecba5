#include "ops/number.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <string_view>
#include <utility>

#include "base/half.h"

namespace webnn::ops {
namespace {

constexpr uint64_t kLargest = std::numeric_limits<uint64_t>::max();

bool isBigInt(Number number) { return std::string_view(number.text).ends_with('n'); }

uint64_t saturatedMagnitude(Number number) {
  if (isBigInt(number)) return std::strtoull(number.text + (number.value < 0 ? 1 : 0), nullptr, 10);
  if (std::isnan(number.value)) return 0;
  const double magnitude = std::abs(number.value);
  return magnitude < 0x1p64 ? static_cast<uint64_t>(magnitude) : kLargest;
}

}  // namespace

float roundTo(DataType type, Number number) {
  if (type == DataType::Float16) return fromHalf(toHalf(number.value));
  // By way of a double, a BigInt would be rounded twice.
  return isBigInt(number) ? std::strtof(number.text, nullptr) : static_cast<float>(number.value);
}

uint64_t elementBits(DataType type, Number number) {
  if (type == DataType::Float16) return toHalf(number.value);
  if (type == DataType::Float32) return std::bit_cast<uint32_t>(roundTo(type, number));
  const uint64_t magnitude = saturatedMagnitude(number);
  const uint64_t allOnes = kLargest >> (64 - bitsOf(type));
  if (isUnsigned(type)) return number.value < 0 ? 0 : std::min(magnitude, allOnes);
  const uint64_t highest = allOnes / 2;
  return number.value < 0 ? -std::min(magnitude, highest + 1) : std::min(magnitude, highest);
}

ValueId scalarOf(Graph& graph, DataType type, Number number) {
  const uint64_t bits = elementBits(type, number) & (kLargest >> (64 - bitsOf(type)));
  Buffer data(sizeof bits);
  std::memcpy(data.data(), &bits, sizeof bits);
  return graph.add(op::Constant{std::move(data)}, {}, {type, {}});
}

}  // namespace webnn::ops
