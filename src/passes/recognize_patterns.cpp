// An intermediate value that something else reads stays in the graph for that reader, so sharing is never a hazard.
#include <numbers>
#include <optional>

#include "graph/compose.h"
#include "passes/matching.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace webnn {
namespace {

using enum Function;
using Match = std::optional<ValueId>;

/// x · sigmoid(x)
Match silu(Graph& graph, ValueId id) {
  return eitherOrder(graph, id, Mul, [&](ValueId x, ValueId gate) -> Match {
    if (!graph[gate].is(Sigmoid) || graph[gate].inputs[0] != x) return std::nullopt;
    return apply(graph, Silu, {x});
  });
}

/// x · (1 + erf(x / √2)) / 2, with the half on either factor or on the product.
Match gelu(Graph& graph, ValueId id) {
  const Scaled product = asScaled(graph, id);
  return eitherOrder(graph, product.base, Mul, [&](ValueId left, ValueId right) {
    const Scaled gate = asScaled(graph, right);
    return eitherOrder(graph, gate.base, Add, [&](ValueId erf, ValueId one) -> Match {
      if (!graph[erf].is(Erf) || !isScalar(graph, one, 1)) return std::nullopt;
      const Scaled argument = asScaled(graph, graph[erf].inputs[0]);
      const Scaled x = left == argument.base ? Scaled{left} : asScaled(graph, left);
      const bool matches = x.base == argument.base && argument.hasFactor(1 / std::numbers::sqrt2) &&
                           product.factor * gate.factor * x.factor == 0.5;
      return matches ? Match(apply(graph, Gelu, {x.base})) : std::nullopt;
    });
  });
}

/// The reduction, if `id` is a mean over adjacent axes that keeps them.
const Node* meanAt(const Graph& graph, ValueId id) {
  const Node& node = graph[id];
  const auto* reduce = node.as<op::Reduce>();
  if (reduce == nullptr || reduce->reduction != Reduction::Mean || reduce->axes.empty()) return nullptr;
  return reduce->axes.back() - reduce->axes.front() + 1 == reduce->axes.size() ? &node : nullptr;
}

/// Whether the two are one value, or one difference written twice.
bool areSame(const Graph& graph, ValueId a, ValueId b) {
  return a == b || (graph[a].is(Sub) && graph[b].is(Sub) && graph[a].inputs == graph[b].inputs);
}

bool isSquareOf(const Graph& graph, ValueId id, ValueId x) {
  const Node& node = graph[id];
  if (!node.is(Mul) && !node.is(Pow)) return false;
  return node.type == graph.typeOf(x) && areSame(graph, node.inputs[0], x) &&
         (node.is(Mul) ? areSame(graph, node.inputs[1], x) : isScalar(graph, node.inputs[1], 2));
}

/// `deviation / sqrt(spread)`, where spread is mean(deviation²) + epsilon.
Match normalization(Graph& graph, ValueId deviation, ValueId spread) {
  return eitherOrder(graph, spread, Add, [&](ValueId variance, ValueId addend) -> Match {
    const Node* mean = meanAt(graph, variance);
    const std::optional<float> epsilon = scalarValue(graph, addend);
    if (mean == nullptr || !epsilon || !isSquareOf(graph, mean->inputs[0], deviation)) return std::nullopt;
    const Axes& axes = mean->as<op::Reduce>()->axes;
    op::Normalize normalize{axes.front(), axes.back() + 1, *epsilon, false};
    ValueId x = deviation;
    if (const Node& difference = graph[deviation]; difference.is(Sub)) {
      const Node* centre = meanAt(graph, difference.inputs[1]);
      normalize.centred =
          centre != nullptr && centre->inputs[0] == difference.inputs[0] && centre->as<op::Reduce>()->axes == axes;
      if (normalize.centred) x = difference.inputs[0];
    }
    return graph.add(normalize, {x}, graph.typeOf(x));
  });
}

Match radicandOf(const Graph& graph, ValueId id) {
  const Node& node = graph[id];
  if (node.is(Sqrt) || (node.is(Pow) && isScalar(graph, node.inputs[1], 0.5))) return node.inputs[0];
  return std::nullopt;
}

/// Layer norm and RMS norm, without their scale and bias.
Match norm(Graph& graph, ValueId id) {
  if (const Node& node = graph[id]; node.is(Div)) {
    const Match spread = radicandOf(graph, node.inputs[1]);
    return spread ? normalization(graph, node.inputs[0], *spread) : std::nullopt;
  }
  return eitherOrder(graph, id, Mul, [&](ValueId deviation, ValueId factor) {
    const Node& node = graph[factor];
    Match spread;
    if (node.is(Pow) && isScalar(graph, node.inputs[1], -0.5)) spread = node.inputs[0];
    if (node.is(Reciprocal) || (node.is(Div) && isScalar(graph, node.inputs[0], 1)))
      spread = radicandOf(graph, node.inputs.back());
    return spread ? normalization(graph, deviation, *spread) : std::nullopt;
  });
}

}  // namespace

void recognizePatterns(Graph& graph) {
  Rewriter::sweep(graph, [&](Rewriter& /*rewriter*/, ValueId id) {
    const Node& node = graph[id];
    // A reduction that drops its axes and a reshape that puts them back.
    if (node.is<op::Reshape>() && graph.typeOf(unshaped(graph, node.inputs[0])) == node.type)
      return unshaped(graph, node.inputs[0]);
    if (!node.is<op::Elementwise>() || node.type.dataType != DataType::Float32) return id;
    for (const auto pattern : {silu, gelu, norm}) {
      // The types differ where a constant of the pattern also broadcasts the result.
      if (const Match match = pattern(graph, id); match && graph.typeOf(*match) == node.type) return *match;
    }
    return id;
  });
}

}  // namespace webnn
