#include <algorithm>
#include <optional>
#include <utility>

#include "graph/matrix_form.h"
#include "passes/chaining.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace webnn {
namespace {

Node asMap(const Node& node, const op::Elementwise& function) {
  Node map(op::Map{}, {}, node.type);
  Instruction instruction{function.function, node.type.dataType, {}, function.alpha, function.beta};
  for (size_t i = 0; i < node.inputs.size(); ++i) instruction.arguments[i] = operandFor(map, node.inputs[i], 0);
  map.program.push_back(instruction);
  return map;
}

bool takesAsEpilogue(const Graph& graph, const Node& producer, const Node& map) {
  const auto linesUp = [&](ValueId input) { return variationOf(graph.shapeOf(input), producer).has_value(); };
  return producer.is<op::MatMul, op::BlockMatMul, op::Conv, op::ConvTranspose, op::Normalize>() &&
         map.type.dataType == DataType::Float32 && std::ranges::all_of(map.inputs, linesUp);
}

/// Grows the program of an element-wise node backwards, over the values that nothing else reads.
class Fusion {
 public:
  Fusion(const Rewriter& rewriter, const Node& node) : rewriter_(rewriter), node_(node), reads_(node.inputs) {}

  /// `map` with one more of its producers fused in: another Map if there is one, since an epilogue ends the growth.
  std::optional<Node> grow(const Node& map) {
    const Graph& graph = rewriter_.graph;
    for (const bool asEpilogue : {false, true}) {
      for (size_t i = map.inputs.size(); i-- > 0;) {
        const ValueId link = map.inputs[i];
        const Node& producer = graph[link];
        if (!isPrivate(link) || !(asEpilogue ? takesAsEpilogue(graph, producer, map) : producer.is<op::Map>()))
          continue;
        Node fused = chained(producer, map, link);
        if (!fitsProgramLimits(fused)) continue;
        reads_.insert(reads_.end(), producer.inputs.begin(), producer.inputs.end());
        return fused;
      }
    }
    return std::nullopt;
  }

 private:
  /// A smaller or a constant value stays apart, or it would be computed more than once.
  [[nodiscard]] bool isPrivate(ValueId id) const {
    const Node& producer = rewriter_.graph[id];
    return producer.type.shape == node_.type.shape && producer.isConstant == node_.isConstant &&
           std::cmp_equal(std::ranges::count(reads_, id), rewriter_.uses(id));
  }

  const Rewriter& rewriter_;
  const Node& node_;
  /// Every input of every node that has been taken in.
  Values reads_;
};

}  // namespace

void formPrograms(Graph& graph, bool fuse) {
  Rewriter::sweep(graph, [&](Rewriter& rewriter, ValueId id) {
    const auto* function = graph[id].as<op::Elementwise>();
    if (function == nullptr) return id;
    Fusion fusion(rewriter, graph[id]);
    std::optional<Node> node = asMap(graph[id], *function);
    while (fuse && node->is<op::Map>()) {
      std::optional<Node> grown = fusion.grow(*node);
      if (!grown) break;
      node.emplace(*std::move(grown));
    }
    return graph.add(*std::move(node));
  });
}

}  // namespace webnn
