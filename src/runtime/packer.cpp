#include "runtime/packer.h"

#include <ranges>

#include "base/arithmetic.h"
#include "graph/compose.h"
#include "kernels/gemm/gemm.h"
#include "kernels/winograd/winograd.h"
#include "passes/matching.h"

namespace webnn {
namespace {

using kernels::kPanelWidth;

/// Keeps the search for a shared pack short where a graph takes thousands of slices of one tensor.
constexpr size_t kLatestPacks = 64;

/// A filter with `axis` split in two, the first of size `groups`, and its axes then put in `order`.
ValueId split(Graph& graph, ValueId filter, size_t axis, uint32_t groups, const Axes& order) {
  auto [view, source] = asView(graph, filter);
  Shape shape = graph.shapeOf(filter);
  shape[axis] /= groups;
  const auto at = static_cast<ptrdiff_t>(axis);
  view.strides.insert(view.strides.begin() + at,
                      groups == 1 ? 0 : view.strides[axis] * static_cast<int32_t>(shape[axis]));
  shape.insert(shape.begin() + at, groups);
  return graph.add(op::View{view.offset, permuted(view.strides, order)}, {source},
                   {DataType::Float32, permuted(shape, order)});
}

/// [KH KW C O] as [groups KH KW C O/groups].
ValueId byGroup(Graph& graph, ValueId filter, uint32_t groups) {
  return split(graph, filter, 3, groups, {3, 0, 1, 2, 4});
}

}  // namespace

ValueId Packer::matrices(ValueId id, uint32_t batchAxes) {
  const Shape& shape = graph_.shapeOf(id);
  TensorType type{DataType::Float32, Shape(shape.begin(), shape.begin() + batchAxes)};
  type.shape.push_back(divideUp(shape.back(), kPanelWidth));
  type.shape.push_back(elementCount(shape, batchAxes, shape.size() - 1));
  type.shape.push_back(kPanelWidth);

  const auto [view, source] = asView(graph_, id);
  const ValueId root = unshaped(graph_, source);
  packsOf_.resize(graph_.size());
  for (const ValueId earlier : packsOf_[root] | std::views::reverse | std::views::take(kLatestPacks)) {
    const ValueId other = graph_[earlier].inputs[0];
    const op::View otherView = asView(graph_, other).first;
    const bool sameElements =
        graph_.shapeOf(other) == shape && otherView.offset == view.offset && otherView.strides == view.strides;
    if (sameElements && graph_.typeOf(earlier) == type) return earlier;
  }
  return packsOf_[root].emplace_back(graph_.add(op::Pack{batchAxes}, {id}, type));
}

ValueId Packer::filter(ValueId id, uint32_t groups) { return matrices(byGroup(graph_, id, groups), 1); }

ValueId Packer::transposedFilter(ValueId id, uint32_t groups) {
  return matrices(split(graph_, id, 0, groups, {0, 2, 3, 1, 4}), 1);
}

ValueId Packer::winogradFilter(ValueId id, uint32_t groups) {
  Shape shape = graph_.shapeOf(id);
  const size_t depth = kernels::winograd::sliceDepth(shape[2]);
  shape[2] = roundUp(shape[2], depth);
  const ValueId grouped = byGroup(graph_, padWithZeros(graph_, id, {0, 0, 0, 0}, shape), groups);
  return matrices(split(graph_, grouped, 3, shape[2] / depth, {0, 3, 1, 2, 4, 5}), 2);
}

}  // namespace webnn
