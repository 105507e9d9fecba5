#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace webnn {

/// What the compiler can leave out, so that tests can compare a graph with its plain self.
enum class Optimization : uint8_t { Patterns, Attention, Quantized, Layout, Views, Fusion, Winograd, Strassen, Bands };

inline constexpr std::array<std::string_view, 9> kOptimizationNames = {
    "patterns", "attention", "quantized", "layout", "views", "fusion", "winograd", "strassen", "bands"};

struct CompileOptions {
  size_t threads = 1;
  /// A bit for each Optimization.
  uint32_t disabled = 0;
  /// If set, receives the graph as text, after each pass.
  std::string* dump = nullptr;

  [[nodiscard]] bool allows(Optimization optimization) const {
    return ((disabled >> std::to_underlying(optimization)) & 1U) == 0;
  }
};

}  // namespace webnn
