// Reductions, argMin, argMax and cumulativeSum.
#include "graph/compose.h"
#include "ops/axes.h"
#include "ops/checks.h"
#include "ops/lowerings.h"

namespace webnn::ops {
namespace {

/// Takes the reduced axes out of x, unless the call keeps them.
ValueId dropAxes(const Call& call, ValueId x, const Axes& axes) {
  if (call.flag("keepDimensions")) return x;
  const Shape& shape = call.graph.shapeOf(x);
  return reshape(call.graph, x, permuted(shape, otherAxes(axes, shape.size())));
}

}  // namespace

Result<Values> lowerReduce(const Call& call, const Operator& self) {
  TensorType type = call.typeOf("input");
  const Axes axes = sortedAxes(TRY(axesOf(call, "axes", axisRange(0, type.rank()))));
  for (const uint32_t axis : axes) type.shape[axis] = 1;
  ValueId y = call.graph.add(op::Reduce{self.reduction, axes}, {call.operand("input")}, type);
  if (self.function) y = apply(call.graph, *self.function, {y});
  return Values{dropAxes(call, y, axes)};
}

Result<Values> lowerArgReduce(const Call& call, const Operator& self) {
  TensorType type{*dataTypeNamed(call.word("outputDataType")), call.shapeOf("input")};
  const uint32_t axis = TRY(axisOf(call, type.shape));
  if ((self.tensors.back().dataTypes & setOf(type.dataType)) == 0) {
    return fail("outputDataType is {}, but must be int32 or int64", {type.dataType});
  }
  type.shape[axis] = 1;
  const op::ArgReduce reduce{self.reduction == Reduction::Max, axis};
  return Values{dropAxes(call, call.graph.add(reduce, {call.operand("input")}, type), {axis})};
}

Result<Values> lowerCumulativeSum(const Call& call, const Operator& /*self*/) {
  const TensorType& input = call.typeOf("input");
  const uint32_t axis = TRY(axisOf(call, input.shape));
  const op::CumulativeSum sum{axis, call.flag("exclusive"), call.flag("reversed")};
  return Values{call.graph.add(sum, {call.operand("input")}, input)};
}

}  // namespace webnn::ops
