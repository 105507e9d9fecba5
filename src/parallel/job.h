#pragma once

#include <cstddef>

namespace webnn::parallel {

/// Bytes that each thread has to itself for the length of a tile, aligned to 64.
inline constexpr size_t kScratchBytes = 2 << 20;

/// Steps that run in order, each made of one or more tiles that run in any order, on any thread.
class Job {
 public:
  [[nodiscard]] virtual size_t stepCount() const = 0;
  [[nodiscard]] virtual size_t tileCount(size_t step) const = 0;
  /// A rough time for one tile.
  [[nodiscard]] virtual double tileNanoseconds(size_t step) const = 0;
  virtual void runTile(size_t step, size_t tile, std::byte* scratch) const = 0;

 protected:
  ~Job() = default;
};

}  // namespace webnn::parallel
