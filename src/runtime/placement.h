// Decides where each value lies, so that as few as possible are copied: reshapes and most views read their source in
// place, and producers write straight into the graph's outputs, into concatenations and into transposes.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/graph.h"
#include "runtime/step.h"

namespace webnn {

struct Placement {
  /// For each value.
  std::vector<Tensor> tensors;
  /// For each value, whether its node has work to do.
  std::vector<bool> isComputed;
  /// For each slot. The first slots are the graph's inputs, in order, and then its outputs.
  std::vector<uint64_t> slotBytes;
  /// The graph's inputs, by the ids that their builder gave them.
  Values inputs;
};

/// Without `share`, each value but a reshape has dense memory of its own.
Placement place(const Graph& graph, bool share);

}  // namespace webnn
