#pragma once

#include <cstdint>
#include <vector>

namespace webnn {

/// Lays blocks out in one stretch of memory, given the order in which they are born and die.
class ArenaLayout {
 public:
  /// The offset of a new block, in the smallest gap that holds it.
  uint64_t take(uint64_t bytes);
  void giveBack(uint64_t offset, uint64_t bytes);

  [[nodiscard]] uint64_t size() const { return size_; }

 private:
  struct Gap {
    uint64_t begin;
    uint64_t end;
  };

  /// In order, and never touching.
  std::vector<Gap> gaps_;
  uint64_t size_ = 0;
};

}  // namespace webnn
