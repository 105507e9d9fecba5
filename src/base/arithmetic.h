#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace webnn {

[[gnu::always_inline]] constexpr size_t divideUp(size_t value, size_t divisor) {
  return (value / divisor) + (value % divisor != 0 ? 1 : 0);
}
[[gnu::always_inline]] constexpr size_t roundUp(size_t value, size_t multiple) {
  return divideUp(value, multiple) * multiple;
}
constexpr size_t roundDown(size_t value, size_t multiple) { return value / multiple * multiple; }

/// A product that stays at the largest value once it overflows, so that one comparison at the end checks a size.
constexpr uint64_t saturatingProduct(uint64_t a, uint64_t b) {
  constexpr uint64_t kLargest = std::numeric_limits<uint64_t>::max();
  return b != 0 && a > kLargest / b ? kLargest : a * b;
}

/// The indices from `begin` up to, but not including, `end`.
struct Range {
  size_t begin = 0;
  size_t end = 0;

  [[nodiscard, gnu::always_inline]] constexpr size_t size() const { return end - begin; }
};

/// Which of the `length` places from `start` on lie inside `0` to `size`, counted from `start`.
constexpr Range overlap(int64_t start, size_t length, size_t size) {
  return {static_cast<size_t>(std::clamp<int64_t>(-start, 0, length)),
          static_cast<size_t>(std::clamp<int64_t>(size - start, 0, length))};
}

}  // namespace webnn
