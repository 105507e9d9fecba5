#include <algorithm>
#include <optional>

#include "graph/compose.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace webnn {
namespace {

/// The transpose that follows a convolution of a channels-first graph.
bool leavesChannelsLast(const Axes& permutation) { return permutation == Axes{0, 3, 1, 2}; }

/// `operation` as it reads on the input of a transpose, if it can work there as well.
std::optional<Operation> beforeTranspose(const Node& node, const Axes& permutation) {
  const Axes inverse = inverseOf(permutation);
  if (node.is<op::Elementwise>()) return node.operation;
  if (const auto* concat = node.as<op::Concat>()) return op::Concat{permutation[concat->axis]};
  if (!leavesChannelsLast(permutation)) return std::nullopt;

  if (const auto* pad = node.as<op::Pad>()) return op::Pad{pad->mode, permuted(pad->before, inverse)};
  if (const auto* slice = node.as<op::Slice>()) {
    return op::Slice{permuted(slice->starts, inverse), permuted(slice->steps, inverse)};
  }
  if (const auto* reduce = node.as<op::Reduce>()) {
    Axes axes;
    for (uint32_t axis = 0; axis < inverse.size(); ++axis) {
      if (std::ranges::contains(reduce->axes, inverse[axis])) axes.push_back(axis);
    }
    return op::Reduce{reduce->reduction, axes};
  }
  if (const auto* pool = node.as<op::Pool>(); pool != nullptr && pool->axis == 2) {
    return op::Pool{pool->pooling, pool->window, 1};
  }
  if (const auto* resample = node.as<op::Resample>(); resample != nullptr && resample->axes[0] == 2) {
    return op::Resample{resample->linear, {1, 2}};
  }
  if (const auto* norm = node.as<op::Normalize>(); norm != nullptr && norm->beginAxis == 2 && norm->endAxis == 4) {
    return op::Normalize{1, 3, norm->epsilon, norm->centred};
  }
  if (const auto* norm = node.as<op::Normalize>(); norm != nullptr && norm->beginAxis == 1 && norm->endAxis == 2) {
    return op::Normalize{3, 4, norm->epsilon, norm->centred};
  }
  return std::nullopt;
}

/// Whether transposing `input` back costs less than the transpose that it saves.
bool isCheapToTransposeBack(const Graph& graph, ValueId input, const Node& user, const Axes& permutation) {
  const Node& node = graph[input];
  const auto* transpose = node.as<op::Transpose>();
  if (node.isConstant || (transpose != nullptr && transpose->permutation == permutation)) return true;
  return leavesChannelsLast(permutation) || (user.is<op::Elementwise>() && node.type.count() < user.type.count());
}

ValueId sinkTranspose(Graph& graph, ValueId id, const Axes& permutation) {
  const Node& node = graph[id];
  const auto isCheap = [&](ValueId input) { return isCheapToTransposeBack(graph, input, node, permutation); };
  const std::optional<Operation> operation = beforeTranspose(node, permutation);
  if (!operation || !std::ranges::all_of(node.inputs, isCheap)) return id;

  const Axes inverse = inverseOf(permutation);
  Values inputs = node.inputs;
  for (ValueId& input : inputs) {
    const Shape& shape = graph.shapeOf(input);
    if (!shape.empty()) input = transpose(graph, reshape(graph, input, withRank(shape, inverse.size())), inverse);
  }
  const ValueId moved = graph.add(Node(*operation, inputs, {node.type.dataType, permuted(node.type.shape, inverse)}));
  return transpose(graph, moved, permutation);
}

/// Runs an element-wise node in `shape`, which has as many elements as its own.
ValueId sinkReshape(Graph& graph, ValueId id, const Shape& shape) {
  const Node& node = graph[id];
  if (shape.empty()) return id;
  Values inputs = node.inputs;
  for (ValueId& input : inputs) {
    const TensorType& type = graph.typeOf(input);
    if (type.count() == 1) {
      input = reshape(graph, input, {});
    } else if (type.count() == node.type.count()) {
      input = reshape(graph, input, shape);
    } else if (type.count() == shape.back() && type.shape.back() == shape.back()) {
      input = reshape(graph, input, {shape.back()});
    } else {
      return id;
    }
  }
  return reshape(graph, rebuild(graph, id, inputs, {node.type.dataType, shape}), node.type.shape);
}

bool gainsFromNeighbours(const Node& node) {
  return node.is<op::MatMul, op::BlockMatMul, op::Conv, op::Normalize, op::Elementwise>();
}

ValueId sink(Graph& graph, ValueId id) {
  const Node& node = graph[id];
  if (const auto* own = node.as<op::Transpose>(); own != nullptr && graph[node.inputs[0]].is<op::Transpose>()) {
    return transpose(graph, node.inputs[0], own->permutation);
  }
  for (const ValueId input : node.inputs) {
    const Node& source = graph[input];
    if (source.isConstant || (node.is<op::Elementwise>() && source.type.shape != node.type.shape)) continue;
    ValueId moved = id;
    if (const auto* transpose = source.as<op::Transpose>()) {
      moved = sinkTranspose(graph, id, transpose->permutation);
    } else if (source.is<op::Reshape>() && node.is<op::Elementwise>() && gainsFromNeighbours(graph[source.inputs[0]])) {
      moved = sinkReshape(graph, id, graph.shapeOf(source.inputs[0]));
    }
    if (moved != id) return moved;
  }
  return id;
}

}  // namespace

void sinkLayouts(Graph& graph) {
  Rewriter::sweep(graph, [&](Rewriter& /*rewriter*/, ValueId id) { return sink(graph, id); });
}

}  // namespace webnn
