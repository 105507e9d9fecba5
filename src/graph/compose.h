// Adds common nodes to a graph, working out their types. Arguments must already be valid.
// Where a node would change nothing, the result is its input.
#pragma once

#include <utility>

#include "graph/graph.h"

namespace webnn {

/// The shape that both broadcast to. They must be compatible.
Shape broadcastShape(const Shape& a, const Shape& b);

/// A scalar constant of a floating-point type, or of an integer type that holds `value` exactly.
ValueId scalar(Graph& graph, DataType dataType, double value);

/// Any function but Cast.
ValueId apply(Graph& graph, op::Elementwise function, Values arguments);
ValueId apply(Graph& graph, Function function, Values arguments);

ValueId cast(Graph& graph, ValueId x, DataType dataType);
ValueId reshape(Graph& graph, ValueId x, Shape shape);
ValueId transpose(Graph& graph, ValueId x, const Axes& permutation);

/// `size` items from `start` on, along one axis.
ValueId sliceAlong(Graph& graph, ValueId x, uint32_t axis, uint32_t start, uint32_t size);

/// Broadcasts x to `shape`.
ValueId expand(Graph& graph, ValueId x, const Shape& shape);

/// x within zeros, `before` of them ahead along each axis, in a tensor of `shape`.
ValueId padWithZeros(Graph& graph, ValueId x, const Shape& before, const Shape& shape);

ValueId concat(Graph& graph, Values parts, uint32_t axis);

/// The product of matrices of rank 2 or more, whose leading axes broadcast.
ValueId matMul(Graph& graph, ValueId a, ValueId b);

/// `id` as a view, which it may be already, and the value that it is a view of.
std::pair<op::View, ValueId> asView(const Graph& graph, ValueId id);

}  // namespace webnn
