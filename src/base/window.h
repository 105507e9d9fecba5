#pragma once

#include <cstdint>

namespace webnn {

/// How a filter or a pooling window moves along one axis. Output `o` reads, at tap `t`, the input at
/// `o · stride + t · dilation − padding`. The padding at the far end follows from the output's size.
struct WindowAxis {
  uint32_t size = 1;
  uint32_t stride = 1;
  uint32_t dilation = 1;
  uint32_t padding = 0;

  /// The distance from the first tap to the last, both included.
  [[nodiscard]] constexpr uint64_t extent() const { return (uint64_t{size - 1} * dilation) + 1; }

  bool operator==(const WindowAxis&) const = default;
};

struct Window {
  WindowAxis y;
  WindowAxis x;

  [[nodiscard]] constexpr uint32_t taps() const { return y.size * x.size; }

  bool operator==(const Window&) const = default;
};

}  // namespace webnn
