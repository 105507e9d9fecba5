#include "graph/graph.h"

#include <algorithm>
#include <utility>

namespace webnn {

Node::Node(Operation what, Values from, TensorType result)
    : operation(std::move(what)), inputs(std::move(from)), type(std::move(result)) {}
Node::Node(const Node& other) = default;
Node::Node(Node&& other) noexcept = default;
Node::~Node() = default;

bool Node::is(Function function) const {
  const auto* elementwise = as<op::Elementwise>();
  return elementwise != nullptr && elementwise->function == function;
}

ValueId Graph::add(Node node) {
  node.isConstant =
      !node.is<op::Input>() && std::ranges::all_of(node.inputs, [&](ValueId id) { return nodes_[id].isConstant; });
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

void Graph::truncate(size_t size) {
  while (nodes_.size() > size) nodes_.pop_back();
}

const Node& Graph::operator[](ValueId id) const { return nodes_[id]; }
Node& Graph::operator[](ValueId id) { return nodes_[id]; }

std::vector<uint32_t> Graph::useCounts() const {
  std::vector<uint32_t> counts(size());
  for (const Node& node : nodes_) {
    for (const ValueId input : node.inputs) ++counts[input];
  }
  for (const ValueId output : outputs) ++counts[output];
  return counts;
}

}  // namespace webnn
