#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/arithmetic.h"
#include "graph/graph.h"
#include "runtime/step.h"

namespace webnn {

/// Items dealt into tiles of one size; the last may be short.
struct Tiling {
  size_t items = 1;
  size_t itemsPerTile = 1;

  /// The fewest tiles of about `most` items or fewer, as equal as multiples of `granule` allow.
  static Tiling evenly(size_t items, size_t most, size_t granule = 1);

  [[nodiscard, gnu::always_inline]] size_t tiles() const { return divideUp(items, itemsPerTile); }
  [[nodiscard, gnu::always_inline]] Range operator[](size_t tile) const {
    const size_t begin = tile * itemsPerTile;
    return {begin, begin + std::min(itemsPerTile, items - begin)};
  }
};

/// What the code that turns one node into steps is given. The steps outlive it, so they copy what they need.
class Planner {
 public:
  Planner(const Node& node, std::vector<Tensor> inputs, Tensor output, size_t threads, uint32_t firstFreeSlot);

  [[nodiscard]] const Node& node() const { return node_; }
  [[nodiscard]] const std::vector<Tensor>& inputs() const { return inputs_; }
  [[nodiscard]] const Tensor& input(size_t index) const { return inputs_[index]; }
  [[nodiscard]] const Tensor& output() const { return output_; }

  /// The planner of the node that computes input 0, if that is streamed into this one; otherwise null.
  [[nodiscard]] const Planner* producer() const { return producer_.get(); }
  void streamFrom(Planner producer) { producer_ = std::make_unique<Planner>(std::move(producer)); }

  /// The size of tiles may follow the thread count, but no result may: never let tiling change the order of a sum.
  [[nodiscard]] size_t threads() const { return threads_; }

  /// Tiles that are long enough to be worth claiming, short enough to stop between, and enough for every thread.
  /// Each but the last holds a multiple of `granule` items.
  [[nodiscard]] Tiling split(size_t items, double nanosecondsPerItem, size_t granule = 1) const;

  /// Memory of any content that lasts through this node's steps.
  Ref temporary(uint64_t bytes);

  /// Steps run in the order in which they are added.
  void add(Step step);

  [[nodiscard]] std::vector<Step>& steps() { return steps_; }
  [[nodiscard]] const std::vector<uint64_t>& temporaryBytes() const { return temporaryBytes_; }

 private:
  const Node& node_;
  std::vector<Tensor> inputs_;
  Tensor output_;
  std::unique_ptr<Planner> producer_;
  size_t threads_;
  uint32_t firstFreeSlot_;
  std::vector<Step> steps_;
  std::vector<uint64_t> temporaryBytes_;
};

}  // namespace webnn
