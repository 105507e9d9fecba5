#include "graph/dump.h"

#include <array>

#include "base/text.h"

namespace webnn {
namespace {

#define WEBNN_NAME(name) #name
constexpr std::array kOperationNames = {WEBNN_OPERATIONS(WEBNN_NAME)};
#undef WEBNN_NAME

std::string listed(const Values& values) {
  std::string text;
  for (const ValueId id : values) text += format(text.empty() ? "%{}" : ", %{}", {id});
  return text;
}

}  // namespace

std::string dump(const Graph& graph) {
  std::string text;
  for (ValueId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    const auto* elementwise = node.as<op::Elementwise>();
    const std::string_view name =
        elementwise != nullptr ? nameOf(elementwise->function) : kOperationNames[node.operation.index()];
    text += format("%{} = {}({})", {id, name, listed(node.inputs)});
    for (const Instruction& instruction : node.program) text += format(" + {}", {nameOf(instruction.function)});
    text += format(" : {}\n", {node.type});
  }
  return text += format("return {}\n", {listed(graph.outputs)});
}

}  // namespace webnn
