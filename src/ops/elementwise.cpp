// Element-wise operators.
#include <cmath>
#include <limits>
#include <utility>

#include "graph/compose.h"
#include "ops/checks.h"
#include "ops/lowerings.h"

namespace webnn::ops {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// One of clamp's bounds. If it is absent or NaN, that side is `open`.
Number boundOf(const Call& call, const char* name, double open) {
  return call.has(name) && !std::isnan(call.number(name)) ? call.items(name)[0] : Number{open};
}

bool isOrdered(DataType type, Number low, Number high) {
  if (isFloat(type)) return roundTo(type, low) <= roundTo(type, high);
  const uint64_t signFlip = isUnsigned(type) ? 0 : uint64_t{1} << 63U;
  return (elementBits(type, low) ^ signFlip) <= (elementBits(type, high) ^ signFlip);
}

ValueId clamp(Graph& graph, ValueId x, Number low, Number high) {
  const DataType type = graph.dataTypeOf(x);
  if (isFloat(type)) return apply(graph, {Function::Clamp, roundTo(type, low), roundTo(type, high)}, {x});
  if (low.value != -kInfinity) x = apply(graph, Function::Max, {x, scalarOf(graph, type, low)});
  if (high.value != kInfinity) x = apply(graph, Function::Min, {x, scalarOf(graph, type, high)});
  return x;
}

}  // namespace

Result<Values> lowerFunction(const Call& call, const Operator& self) {
  Values arguments(self.tensors.size() - 1);
  Shape shape;
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = call.operand(self.tensors[i].name);
    shape = TRY(broadcastTogether(shape, call.graph.shapeOf(arguments[i])));
  }
  const DataType type = call.graph.dataTypeOf(arguments[0]);
  const op::Elementwise function{*self.function, roundTo(type, {call.number("alpha")}),
                                 roundTo(type, {call.number("beta")})};
  return Values{apply(call.graph, function, std::move(arguments))};
}

Result<Values> lowerCast(const Call& call, const Operator& self) {
  const DataType type = *dataTypeNamed(call.word("dataType"));
  if ((self.dataTypes & setOf(type)) == 0) return fail("dataType is {}, but must have 8 bits or more", {type});
  return Values{cast(call.graph, call.operand("input"), type)};
}

Result<Values> lowerClamp(const Call& call, const Operator& /*self*/) {
  const Number low = boundOf(call, "minValue", -kInfinity);
  const Number high = boundOf(call, "maxValue", kInfinity);
  if (!isOrdered(call.typeOf("input").dataType, low, high)) {
    return fail("minValue {} is greater than maxValue {}", {low.value, high.value});
  }
  return Values{clamp(call.graph, call.operand("input"), low, high)};
}

Result<Values> lowerRelu(const Call& call, const Operator& /*self*/) {
  return Values{clamp(call.graph, call.operand("input"), {0}, {kInfinity})};
}

}  // namespace webnn::ops
