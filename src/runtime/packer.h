#pragma once

#include <cstdint>
#include <vector>

#include "graph/graph.h"

namespace webnn {

/// Adds the Pack nodes that lay weights out for the kernels. Weights that several nodes share are packed once.
class Packer {
 public:
  explicit Packer(Graph& graph) : graph_(graph) {}

  ValueId matrices(ValueId id, uint32_t batchAxes);
  /// A matrix for each group, with a row for each tap and input channel.
  ValueId filter(ValueId id, uint32_t groups);
  ValueId transposedFilter(ValueId id, uint32_t groups);
  /// A matrix for each group and slice of the input channels.
  ValueId winogradFilter(ValueId id, uint32_t groups);

 private:
  Graph& graph_;
  /// For each value, the Pack nodes that read it, through whatever view.
  std::vector<Values> packsOf_;
};

}  // namespace webnn
