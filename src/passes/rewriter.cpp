#include "passes/rewriter.h"

#include <limits>
#include <utility>

namespace webnn {

Rewriter::Rewriter(Graph& subject) : graph(subject), replacements_(axisRange(0, subject.size())) {
  for (const ValueId output : graph.outputs) addUses(output, 1);
}

void Rewriter::prune(Graph& graph) { Rewriter(graph).compact(); }

void Rewriter::sweep(Graph& graph, const Rule& rule) {
  Rewriter rewriter(graph);
  const size_t size = graph.size();
  for (ValueId id = 0; id < size; ++id) {
    for (ValueId& input : graph[id].inputs) input = rewriter.replacements_[input];
    const ValueId replacement = rule(rewriter, id);
    if (replacement == id) continue;
    const auto uses = static_cast<int32_t>(rewriter.uses(id));
    rewriter.addUses(replacement, uses);
    rewriter.addUses(id, -uses);
    rewriter.replacements_[id] = replacement;
  }
  if (rewriter.replacements_ != axisRange(0, graph.size())) rewriter.compact();
}

/// A node that comes alive starts to use its inputs, and one that dies stops.
void Rewriter::addUses(ValueId id, int32_t count) {
  uses_.resize(graph.size());
  for (Values pending = {id}; !pending.empty(); count = count > 0 ? 1 : -1) {
    const ValueId next = pending.back();
    pending.pop_back();
    const bool wasDead = uses_[next] == 0;
    uses_[next] += count;
    if (wasDead || uses_[next] == 0)
      pending.insert(pending.end(), graph[next].inputs.begin(), graph[next].inputs.end());
  }
}

/// Keeps the caller's order of operators, which tends to hold little memory. New nodes go just before their first use.
void Rewriter::compact() {
  constexpr ValueId kUnplaced = std::numeric_limits<ValueId>::max();
  Values placed(graph.size(), kUnplaced);
  Graph ordered;
  Values pending;
  for (const ValueId root : replacements_) {
    if (uses_[root] != 0) pending.push_back(root);
    while (!pending.empty()) {
      const ValueId id = pending.back();
      const size_t depth = pending.size();
      Node& node = graph[id];
      if (placed[id] == kUnplaced) {
        for (const ValueId input : node.inputs) {
          if (placed[input] == kUnplaced) pending.push_back(input);
        }
        if (pending.size() > depth) continue;
        for (ValueId& input : node.inputs) input = placed[input];
        placed[id] = ordered.add(std::move(node));
      }
      pending.pop_back();
    }
  }
  for (const ValueId output : graph.outputs) ordered.outputs.push_back(placed[replacements_[output]]);
  graph = std::move(ordered);
}

ValueId rebuild(Graph& graph, ValueId id, Values inputs, TensorType type) {
  Node node = graph[id];
  node.inputs = std::move(inputs);
  node.type = std::move(type);
  return graph.add(std::move(node));
}

}  // namespace webnn
