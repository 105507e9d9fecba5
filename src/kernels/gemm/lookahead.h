// WebAssembly has no prefetch, and weights that come from main memory arrive too slowly for a product of few rows. So
// while one part of the weights is multiplied, the microkernel reads a byte at each turn from each quarter of the next.
// Four such streams keep the processor's own prefetcher far enough ahead.
#pragma once

#include <cstddef>
#include <cstdint>

namespace webnn::kernels {

class Lookahead {
 public:
  static constexpr size_t kStreams = 4;
  static constexpr size_t kStreamBytes = 24 << 10;
  /// What the streams cover when each has reached the start of the next.
  static constexpr size_t kFloats = kStreams * kStreamBytes / sizeof(float);
  /// Bytes for each turn.
  static constexpr size_t kSlowPace = 1;
  static constexpr size_t kQuickPace = 4;

  struct Leg {
    const volatile uint8_t* start = nullptr;
    /// Zero if there is nothing to read.
    size_t pace = 0;
  };

  Lookahead() = default;

  /// Fetches about `floats` from `next` on in the course of `turns`, and reads nothing from `end` on, which may be
  /// null.
  Lookahead(const float* next, const float* end, size_t floats, size_t turns) {
    if (end == nullptr || end - next <= static_cast<ptrdiff_t>(kFloats / kStreams)) return;
    const size_t bytes = (floats > kFloats ? floats : kFloats) * sizeof(float);
    const auto* first = reinterpret_cast<const uint8_t*>(next);
    // The streams move back where the weights end, since they keep their distance.
    limit_ = reinterpret_cast<const uint8_t*>(end) - kSpread;
    position_ = first + bytes - kSpread > limit_ ? limit_ - kStreamBytes : first;
    goal_ = position_ + bytes - kSpread;
    pace_ = turns * kSlowPace >= bytes - kSpread ? kSlowPace : kQuickPace;
  }

  /// The reads for a call of the microkernel that makes `turns`.
  [[gnu::always_inline]] Leg take(size_t turns) {
    if (position_ >= goal_ || static_cast<size_t>(limit_ - position_) < turns * pace_) return {};
    position_ += turns * pace_;
    return {position_ - (turns * pace_), pace_};
  }

 private:
  static constexpr size_t kSpread = (kStreams - 1) * kStreamBytes;

  /// All three are for the first stream.
  const uint8_t* position_ = nullptr;
  const uint8_t* goal_ = nullptr;
  const uint8_t* limit_ = nullptr;
  size_t pace_ = 0;
};

}  // namespace webnn::kernels
