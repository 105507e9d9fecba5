#include <algorithm>
#include <optional>
#include <vector>

#include "graph/compose.h"
#include "passes/matching.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace webnn {
namespace {

struct Loop {
  uint32_t size;
  int32_t stride;
};
using Loops = std::vector<Loop>;

/// Where each element of a value lies in `base`. An axis that is several of the base's axes in one has several loops,
/// the outermost first; an axis of size 1 has none.
struct Addressing {
  ValueId base;
  uint32_t offset = 0;
  std::vector<Loops> axes;
};

/// Appends a loop, joining it to the one before where the two walk as one.
void append(Loops& loops, Loop loop) {
  if (loop.size == 1) return;
  if (!loops.empty() && loops.back().stride == int64_t{loop.stride} * loop.size) {
    loops.back() = {loops.back().size * loop.size, loop.stride};
  } else {
    loops.push_back(loop);
  }
}

/// Shares `loops` out among the axes of `shape`. It fails where an axis would end in the middle of a loop's turn.
std::optional<std::vector<Loops>> alongAxes(Loops loops, const Shape& shape) {
  std::vector<Loops> axes(shape.size());
  for (size_t axis = shape.size(); axis-- > 0;) {
    for (uint32_t wanted = shape[axis]; wanted > 1;) {
      Loop& inner = loops.back();
      const uint32_t taken = std::min(wanted, inner.size);
      if (wanted % taken != 0 || inner.size % taken != 0) return std::nullopt;
      axes[axis].insert(axes[axis].begin(), {taken, inner.stride});
      wanted /= taken;
      if (taken == inner.size) {
        loops.pop_back();
      } else {
        inner = {inner.size / taken, inner.stride * static_cast<int32_t>(taken)};
      }
    }
  }
  return axes;
}

Addressing asStored(const Graph& graph, ValueId id) {
  const TensorType& type = graph.typeOf(id);
  const ValueId base = unshaped(graph, id);
  return {.base = base,
          .axes = alongAxes({{static_cast<uint32_t>(type.count()), 1}}, type.shape).value_or(std::vector<Loops>{})};
}

/// `id` in terms of what lies behind it, if it is a view or a reshaped view.
std::optional<Addressing> throughView(const Graph& graph, ValueId id) {
  const Node& node = graph[unshaped(graph, id)];
  const auto* view = node.as<op::View>();
  if (view == nullptr) return std::nullopt;
  Loops loops;
  for (size_t axis = 0; axis < node.type.rank(); ++axis) append(loops, {node.type.shape[axis], view->strides[axis]});
  auto axes = alongAxes(loops, graph.shapeOf(id));
  if (!axes) return std::nullopt;
  return Addressing{.base = node.inputs[0], .offset = view->offset, .axes = *std::move(axes)};
}

/// Applies a slice, unless it cuts an axis that has several loops.
bool cut(Addressing& source, const Shape& sourceShape, const op::Slice& slice, const Shape& shape) {
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    Loops& loops = source.axes[axis];
    if (shape[axis] == sourceShape[axis] && slice.steps[axis] == 1) continue;
    if (loops.size() > 1) return false;
    const int32_t stride = loops.empty() ? 0 : loops[0].stride;
    source.offset += slice.starts[axis] * stride;
    loops.clear();
    if (shape[axis] > 1) loops.push_back({shape[axis], stride * slice.steps[axis]});
  }
  return true;
}

ValueId addView(Graph& graph, const Addressing& source, const TensorType& type) {
  Loops joined;
  op::View view{.offset = source.offset};
  Shape shape;
  for (const Loops& loops : source.axes) {
    for (const Loop loop : loops.empty() ? Loops{{1, 0}} : loops) {
      append(joined, loop);
      shape.push_back(loop.size);
      view.strides.push_back(loop.stride);
    }
  }
  const bool inOrder = joined.empty() || (joined.size() == 1 && joined[0].stride == 1);
  if (inOrder && type.count() == graph.typeOf(source.base).count()) return reshape(graph, source.base, type.shape);
  return reshape(graph, graph.add(view, {source.base}, {type.dataType, shape}), type.shape);
}

size_t rankOf(const Addressing& addressing) {
  size_t rank = 0;
  for (const Loops& loops : addressing.axes) rank += std::max<size_t>(loops.size(), 1);
  return rank;
}

/// The node's result, given its input.
std::optional<Addressing> follow(const Graph& graph, const Node& node, Addressing input) {
  if (const auto* transpose = node.as<op::Transpose>()) {
    input.axes = permuted(input.axes, transpose->permutation);
  } else if (!cut(input, graph.shapeOf(node.inputs[0]), *node.as<op::Slice>(), node.type.shape)) {
    return std::nullopt;
  }
  return input;
}

ValueId formView(Graph& graph, ValueId id, bool merge) {
  const Node& node = graph[id];
  if (node.is<op::Reshape>()) {
    const ValueId flattened =
        graph[node.inputs[0]].is<op::Reshape>() ? reshape(graph, node.inputs[0], node.type.shape) : id;
    const auto merged = merge ? throughView(graph, flattened) : std::nullopt;
    return merged && rankOf(*merged) == node.type.rank() ? addView(graph, *merged, node.type) : flattened;
  }
  if (!node.is<op::Transpose, op::Slice>()) return id;
  auto result = merge ? throughView(graph, node.inputs[0]) : std::nullopt;
  if (result) result = follow(graph, node, *std::move(result));
  if (!result || rankOf(*result) > kMaxInternalRank) result = follow(graph, node, asStored(graph, node.inputs[0]));
  return result ? addView(graph, *result, node.type) : id;
}

}  // namespace

void formViews(Graph& graph, bool merge) {
  Rewriter::sweep(graph, [&](Rewriter& /*rewriter*/, ValueId id) { return formView(graph, id, merge); });
}

}  // namespace webnn
