// MLGraphBuilder and opSupportLimits() for JavaScript. A builder is the address of a Graph.
#include "ops/builder.h"

#include <emscripten/bind.h>

#include <cstdlib>
#include <new>
#include <vector>

#include "bindings/exchange.h"
#include "ops/checks.h"
#include "ops/operator.h"

namespace webnn::bindings {
namespace {

const char* textOf(const Json& json) { return json.get_ref<const Json::string_t&>().c_str(); }

/// A string is a member of an enumeration, or spells a number that JSON cannot hold.
ops::Number numberOf(const Json& json) {
  if (json.is_string()) return {std::strtod(textOf(json), nullptr), textOf(json)};
  return {json.is_boolean() ? static_cast<double>(json.get<bool>()) : json.get<double>()};
}

DataType dataTypeOf(const Json& descriptor) { return *dataTypeNamed(textOf(descriptor["dataType"])); }

TensorType typeOf(const Json& descriptor) {
  TensorType type{dataTypeOf(descriptor), {}};
  for (const Json& dimension : descriptor["shape"])
    type.shape.push_back(static_cast<uint32_t>(numberOf(dimension).value));
  return type;
}

/// The result borrows the request's strings.
std::vector<ops::Call::Argument> argumentsOf(const Json& request) {
  const Json& operands = request["operands"];
  const Json& options = request["options"];
  std::vector<ops::Call::Argument> arguments(operands.size() + options.size());
  auto argument = arguments.begin();
  for (const Json* members : {&operands, &options}) {
    for (const auto& [name, value] : members->get_ref<const Json::object_t&>()) {
      *argument = {name.c_str(), std::vector<ops::Number>(value.size()), value.is_array()};
      for (size_t i = 0; i < value.size(); ++i) argument->items[i] = numberOf(value.is_array() ? value[i] : value);
      ++argument;
    }
  }
  return arguments;
}

Json describe(const Graph& graph, const Values& values) {
  Json reply;
  Json& operands = reply["operands"];
  for (const ValueId id : values) {
    Json& operand = operands[operands.size()];
    operand["id"] = id;
    operand["dataType"] = nameOf(graph.dataTypeOf(id));
    operand["shape"] = graph.shapeOf(id);
  }
  return reply;
}

Json describe(ops::DataTypes dataTypes, uint32_t minRank, uint32_t maxRank) {
  Json limits;
  for (size_t index = 0; index < kDataTypeCount; ++index) {
    const auto type = static_cast<DataType>(index);
    if ((dataTypes & ops::setOf(type)) != 0) limits["dataTypes"].push_back(nameOf(type));
  }
  limits["rankRange"]["min"] = minRank;
  limits["rankRange"]["max"] = maxRank;
  return limits;
}

Address limits() {
  return serve(0, [](const Json& /*request*/) -> Result<Json> {
    Json reply;
    reply["preferredInputLayout"] = "nchw";
    reply["maxTensorByteLength"] = ops::kMaxSize;
    for (const char* role : {"input", "constant", "output"}) reply[role] = describe(ops::kAllTypes, 0, kMaxRank);
    for (const ops::Operator& entry : ops::allOperators()) {
      for (const ops::TensorLimits& tensor : entry.tensors) {
        reply[entry.name][tensor.name] = describe(entry.dataTypesOf(tensor), tensor.minRank, tensor.maxRank);
      }
    }
    return reply;
  });
}

Address measure(Address text) {
  return serve(text, [](const Json& request) -> Result<Json> {
    const TensorType type = typeOf(request);
    TRY(ops::checkDescriptor("the tensor", type));
    Json reply;
    reply["byteLength"] = static_cast<uint32_t>(type.byteLength());
    return reply;
  });
}

Address createBuilder() { return addressOf(new (std::nothrow) Graph); }

void destroyBuilder(Address builder) { delete pointerAt<Graph>(builder); }

/// Serves a request that adds nodes. They stay only if the caller gets to hear of them.
Address extend(Address builder, Address text, Address data, Result<Json> (*add)(Graph&, const Json&, Address)) {
  Graph& graph = *pointerAt<Graph>(builder);
  const size_t size = graph.size();
  bool added = false;
  const Address reply = serve(text, [&](const Json& request) {
    Result<Json> result = add(graph, request, data);
    added = result.has_value();
    return result;
  });
  if (!added || reply == 0) graph.truncate(size);
  return reply;
}

Address addInput(Address builder, Address text) {
  return extend(builder, text, 0, [](Graph& graph, const Json& request, Address /*data*/) -> Result<Json> {
    return describe(graph, TRY(ops::addInput(graph, typeOf(request))));
  });
}

Address addConstant(Address builder, Address text, Address block) {
  return extend(builder, text, block, [](Graph& graph, const Json& request, Address data) -> Result<Json> {
    return describe(graph, TRY(ops::addConstant(graph, typeOf(request), Buffer::share(pointerAt<std::byte>(data)))));
  });
}

Address addScalar(Address builder, Address text) {
  return extend(builder, text, 0, [](Graph& graph, const Json& request, Address /*data*/) -> Result<Json> {
    return describe(graph, TRY(ops::addScalar(graph, dataTypeOf(request), numberOf(request["value"]))));
  });
}

Address addOperator(Address builder, Address text) {
  return extend(builder, text, 0, [](Graph& graph, const Json& request, Address /*data*/) -> Result<Json> {
    const std::vector<ops::Call::Argument> arguments = argumentsOf(request);
    const ops::Outputs outputs = TRY(ops::addOperator(textOf(request["op"]), {graph, arguments}));
    Json reply = describe(graph, outputs.values);
    reply["elementwise"] = outputs.elementwise;
    return reply;
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(builder) {
  emscripten::function("limits", limits);
  emscripten::function("measure", measure);
  emscripten::function("createBuilder", createBuilder);
  emscripten::function("destroyBuilder", destroyBuilder);
  emscripten::function("addInput", addInput);
  emscripten::function("addConstant", addConstant);
  emscripten::function("addScalar", addScalar);
  emscripten::function("addOperator", addOperator);
}

}  // namespace webnn::bindings
