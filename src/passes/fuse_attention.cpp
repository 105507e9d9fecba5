#include <optional>

#include "graph/compose.h"
#include "passes/chaining.h"
#include "passes/matching.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace webnn {
namespace {

bool haveSameMatrices(const Shape& a, const Shape& b) {
  return a.size() >= 2 && b.size() >= 2 && a.back() == b.back() && a[a.size() - 2] == b[b.size() - 2];
}

/// `id`, or what it only regroups the batches of, provided that nothing else reads either.
std::optional<ValueId> privateSource(const Rewriter& rewriter, ValueId id) {
  const ValueId source = unshaped(rewriter.graph, id);
  const bool isPrivate = rewriter.uses(id) == 1 && rewriter.uses(source) == 1 && !rewriter.graph[source].isConstant;
  if (!isPrivate || !haveSameMatrices(rewriter.graph.shapeOf(source), rewriter.graph.shapeOf(id))) return std::nullopt;
  return source;
}

/// An operand of `product` with a matrix for each of the product's, and with no copy where heads are repeated.
ValueId forEachBatch(Graph& graph, ValueId operand, const Node& product) {
  Shape shape = graph.shapeOf(operand);
  const size_t batchAxes = shape.size() - 2;
  if (elementCount(shape, 0, batchAxes) == elementCount(product.type.shape, 0, batchAxes)) {
    const ValueId source = unshaped(graph, operand);
    return haveSameMatrices(graph.shapeOf(source), shape) ? source : operand;
  }
  auto [view, source] = asView(graph, operand);
  for (size_t axis = 0; axis < batchAxes; ++axis) {
    if (std::exchange(shape[axis], product.type.shape[axis]) == 1) view.strides[axis] = 0;
  }
  return graph.add(view, {source}, {DataType::Float32, shape});
}

/// The product of queries and keys behind `id`, with all that is done to it on the way as its program.
std::optional<Node> scoresAt(const Rewriter& rewriter, ValueId id) {
  const Graph& graph = rewriter.graph;
  const Node& node = graph[id];
  if (node.is<op::MatMul>()) return node;
  if (!node.is<op::Map>()) return std::nullopt;
  for (const ValueId input : node.inputs) {
    const Node& product = graph[input];
    if (product.is<op::MatMul>() && product.type == node.type && privateSource(rewriter, input))
      return chained(product, node, input);
  }
  return std::nullopt;
}

ValueId fuse(Rewriter& rewriter, ValueId id) {
  Graph& graph = rewriter.graph;
  const Node& mixing = graph[id];
  const auto weights = mixing.is<op::MatMul>() ? privateSource(rewriter, mixing.inputs[0]) : std::nullopt;
  const auto* softmax = weights ? graph[*weights].as<op::Softmax>() : nullptr;
  if (softmax == nullptr || softmax->axis + 1 != graph.typeOf(*weights).rank()) return id;
  const auto logits = privateSource(rewriter, graph[*weights].inputs[0]);
  const std::optional<Node> scores = logits ? scoresAt(rewriter, *logits) : std::nullopt;
  if (!scores) return id;

  const size_t keys = scores->type.shape.back();
  const size_t width = mixing.type.shape.back();
  const bool oneRowEach = scores->type.count() / keys == mixing.type.count() / width;
  if (!oneRowEach || keys > op::Attention::kMaxKeys ||
      std::max<size_t>(width, graph.shapeOf(scores->inputs[0]).back()) > op::Attention::kMaxWidth)
    return id;

  const Values operands = {forEachBatch(graph, scores->inputs[0], *scores),
                           forEachBatch(graph, scores->inputs[1], *scores),
                           forEachBatch(graph, mixing.inputs[1], mixing)};
  const Node attention = chained(Node(op::Attention{scores->type.shape}, operands, mixing.type), *scores, id);
  if (!fitsProgramLimits(attention)) return id;
  const ValueId mixed = graph.add(attention);
  return mixing.program.empty() ? mixed : graph.add(chained(Node(op::Map{}, {mixed}, mixing.type), mixing, id));
}

}  // namespace

void fuseAttention(Graph& graph) { Rewriter::sweep(graph, fuse); }

}  // namespace webnn
