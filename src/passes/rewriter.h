// What every pass is made of: one sweep over the graph in order, in time linear in its size and with no recursion.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "graph/graph.h"

namespace webnn {

class Rewriter {
 public:
  /// Returns the value that takes the place of `id`, which may be `id` itself or one that it has added to the graph.
  /// The node's inputs have been rewritten already.
  using Rule = std::function<ValueId(Rewriter& rewriter, ValueId id)>;

  /// Applies `rule` to each node, and then drops the nodes that no output needs. Ids change.
  static void sweep(Graph& graph, const Rule& rule);

  /// Drops the nodes that no output needs.
  static void prune(Graph& graph);

  Graph& graph;

  /// How many inputs of live nodes and outputs of the graph the value is.
  [[nodiscard]] uint32_t uses(ValueId id) const { return uses_[id]; }

 private:
  explicit Rewriter(Graph& subject);

  void addUses(ValueId id, int32_t count);
  void compact();

  std::vector<uint32_t> uses_;
  /// For each of the original nodes, what stands for it.
  Values replacements_;
};

/// A node like `id`, with other inputs and another type.
ValueId rebuild(Graph& graph, ValueId id, Values inputs, TensorType type);

}  // namespace webnn
