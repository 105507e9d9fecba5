#include "runtime/selection.h"

#include <utility>
#include <vector>

#include "base/arithmetic.h"
#include "graph/compose.h"
#include "kernels/gemm/gemm.h"
#include "passes/rewriter.h"

namespace webnn {
namespace {

using kernels::kPanelWidth;

/// With fewer rows than this, a matrix that changes at each run is read where it lies.
constexpr size_t kRowsWorthPacking = 4 * kernels::kBlockRows;

/// `id` as a view, which it may be already.
std::pair<op::View, ValueId> asView(const Graph& graph, ValueId id) {
  if (const auto* view = graph[id].as<op::View>()) return {*view, graph[id].inputs[0]};
  return {op::View{0, denseStrides(graph.shapeOf(id))}, id};
}

class Selection {
 public:
  Selection(Graph& graph, const CompileOptions& options) : graph_(graph), options_(options) {}

  void select(ValueId id, Node& node) {
    if (auto* product = std::get_if<op::MatMul>(&node.operation)) {
      const size_t rank = node.type.rank();
      const ValueId b = node.inputs[1];
      const bool isRowMajor = node.type.shape.back() == 1 || asView(graph_, b).first.strides.back() == 1;
      const size_t rows = node.type.count() / node.type.shape.back() / elementCount(graph_.shapeOf(b), 0, rank - 2);
      product->packed = graph_[b].isConstant ? node.type.shape.back() >= kPanelWidth || !isRowMajor
                                             : !isRowMajor || rows >= kRowsWorthPacking;
      if (product->packed) node.inputs[1] = packed(b, rank - 2, kPanelWidth);
    } else if (const auto* conv = node.as<op::Conv>()) {
      node.inputs[1] = packed(byGroup(node.inputs[1], 3, conv->groups, {3, 0, 1, 2, 4}), 1, kPanelWidth);
    } else if (const auto* transposed = node.as<op::ConvTranspose>()) {
      node.inputs[1] = packed(byGroup(node.inputs[1], 0, transposed->groups, {0, 2, 3, 1, 4}), 1, kPanelWidth);
    }
    (void)id; (void)options_;
  }

 private:
  /// A filter with `axis` split into groups, and its five axes then put in `order`.
  ValueId byGroup(ValueId filter, size_t axis, uint32_t groups, const Axes& order) {
    auto [view, source] = asView(graph_, filter);
    Shape shape = graph_.shapeOf(filter);
    shape[axis] /= groups;
    const auto at = static_cast<ptrdiff_t>(axis);
    view.strides.insert(view.strides.begin() + at, groups == 1 ? 0 : view.strides[axis] * static_cast<int32_t>(shape[axis]));
    shape.insert(shape.begin() + at, groups);
    return graph_.add(op::View{view.offset, permuted(view.strides, order)}, {source},
                      {DataType::Float32, permuted(shape, order)});
  }

  /// Weights that several nodes share are packed once.
  ValueId packed(ValueId matrices, uint32_t batchAxes, uint32_t width) {
    const Shape& shape = graph_.shapeOf(matrices);
    TensorType type{DataType::Float32, Shape(shape.begin(), shape.begin() + batchAxes)};
    type.shape.push_back(divideUp(shape.back(), width));
    type.shape.push_back(elementCount(shape, batchAxes, shape.size() - 1));
    type.shape.push_back(width);

    const auto [view, source] = asView(graph_, matrices);
    const ValueId root = graph_[source].is<op::Reshape>() ? graph_[source].inputs[0] : source;
    packsOf_.resize(graph_.size());
    for (const ValueId earlier : packsOf_[root]) {
      const ValueId other = graph_[earlier].inputs[0];
      const op::View otherView = asView(graph_, other).first;
      const bool sameElements = graph_.shapeOf(other) == shape && otherView.offset == view.offset && otherView.strides == view.strides;
      if (sameElements && graph_.typeOf(earlier) == type) return earlier;
    }
    return packsOf_[root].emplace_back(graph_.add(op::Pack{batchAxes, width}, {matrices}, type));
  }

  Graph& graph_;
  const CompileOptions& options_;
  std::vector<Values> packsOf_;
};

}  // namespace

void selectAlgorithms(Graph& graph, const CompileOptions& options) {
  Selection selection(graph, options);
  Rewriter::sweep(graph, [&](Rewriter& /*rewriter*/, ValueId id) {
    if (!graph[id].is<op::MatMul, op::Conv, op::ConvTranspose>()) return id;
    Node node = graph[id];
    selection.select(id, node);
    return graph.add(std::move(node));
  });
}

}  // namespace webnn
