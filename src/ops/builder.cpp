#include "ops/builder.h"

#include <string>
#include <utility>

#include "ops/checks.h"
#include "ops/lowerings.h"

namespace webnn::ops {
namespace {

Result<Values> addSource(Graph& graph, const char* what, Node node) {
  TRY(checkDescriptor(what, node.type));
  TRY(checkRoom(graph, 1));
  return Values{graph.add(std::move(node))};
}

std::string namesOf(DataTypes types) {
  std::string names;
  for (size_t index = 0; index < kDataTypeCount; ++index) {
    const auto type = static_cast<DataType>(index);
    if ((types & setOf(type)) != 0) names += format(names.empty() ? "{}" : ", {}", {type});
  }
  return names;
}

Result<> checkOperands(const Call& call, const Operator& self) {
  const TensorType* first = nullptr;
  const char* firstName = nullptr;
  for (const TensorLimits& limits : self.tensors) {
    for (const ValueId operand : call.integers(limits.name)) {
      const TensorType& type = call.graph.typeOf(operand);
      const DataTypes allowed = self.dataTypesOf(limits);
      if ((allowed & setOf(type.dataType)) == 0) {
        return fail("{} is {}, but its data type must be one of: {}", {limits.name, type, namesOf(allowed)});
      }
      if (type.rank() < limits.minRank || type.rank() > limits.maxRank) {
        const bool tooLow = type.rank() < limits.minRank;
        const char* bound = tooLow ? "at least " : "at most ";
        return fail("{} is {}, but its rank must be {}{}",
                    {limits.name, type, limits.minRank == limits.maxRank ? "" : bound,
                     tooLow ? limits.minRank : limits.maxRank});
      }
      if (limits.dataTypes != 0) continue;
      if (first == nullptr) {
        first = &type;
        firstName = limits.name;
      } else if (type.dataType != first->dataType) {
        return fail("{} is {} and {} is {}, but their data types must match", {firstName, *first, limits.name, type});
      }
    }
  }
  return {};
}

Result<Outputs> lower(const Operator& self, const Call& call) {
  Graph& graph = call.graph;
  const size_t firstNew = graph.size();
  TRY(checkOperands(call, self));
  Values outputs = TRY(self.lower(call, self));
  for (ValueId& output : outputs) {
    TRY(checkDescriptor("the output", graph.typeOf(output)));
    if (output < firstNew) output = graph.add(op::Reshape{}, {output}, graph.typeOf(output));
  }
  for (size_t id = firstNew; id < graph.size(); ++id) TRY(checkSize("an intermediate result", graph.typeOf(id)));
  TRY(checkRoom(graph, 0));
  const bool byElement =
      self.lower == lowerFunction || self.lower == lowerCast || self.lower == lowerClamp || self.lower == lowerRelu;
  const bool elementwise = byElement && graph[outputs[0]].is<op::Elementwise>();
  return Outputs{std::move(outputs), elementwise};
}

}  // namespace

Result<Values> addInput(Graph& graph, const TensorType& type) {
  return addSource(graph, "the input", Node(op::Input{}, {}, type));
}

Result<Values> addConstant(Graph& graph, const TensorType& type, Buffer data) {
  return addSource(graph, "the constant", Node(op::Constant{std::move(data)}, {}, type));
}

Result<Values> addScalar(Graph& graph, DataType dataType, Number value) {
  TRY(checkRoom(graph, 1));
  return Values{scalarOf(graph, dataType, value)};
}

Result<Outputs> addOperator(std::string_view name, const Call& call) {
  for (const Operator& candidate : allOperators()) {
    if (name != candidate.name) continue;
    Result<Outputs> outputs = lower(candidate, call);
    if (!outputs) return fail("{}: {}", {name, outputs.error().message});
    return outputs;
  }
  return fail("there is no operator named {}", {name});
}

}  // namespace webnn::ops
