// Ways to look at a node by what it means, whichever way it was written.
#pragma once

#include <optional>

#include "graph/graph.h"

namespace webnn {

/// What `id` reshapes, or `id` itself.
ValueId unshaped(const Graph& graph, ValueId id);

/// The value of a floating-point constant whose elements are all one element, however it was cast or broadcast.
std::optional<float> scalarValue(const Graph& graph, ValueId id);

/// Whether `id` is such a constant, and exactly `value`.
bool isScalar(const Graph& graph, ValueId id, double value);

/// Calls `match(a, b)` on the arguments of `id` if it is `function`, in each order, and gives the first match.
template <typename Match>
std::optional<ValueId> eitherOrder(const Graph& graph, ValueId id, Function function, Match match) {
  const Node& node = graph[id];
  if (!node.is(function)) return std::nullopt;
  const std::optional<ValueId> first = match(node.inputs[0], node.inputs[1]);
  return first ? first : match(node.inputs[1], node.inputs[0]);
}

/// `factor · base`.
struct Scaled {
  ValueId base;
  double factor = 1;
  /// The relative error of the factor, from the precision of the constants that went into it.
  double error = 0;

  [[nodiscard]] bool hasFactor(double value) const;
};

/// Peels one multiplication or division by a scalar off `id`, if it has one.
Scaled asScaled(const Graph& graph, ValueId id);

}  // namespace webnn
