// softmax, and batch, instance and layer normalisation.
#include <algorithm>

#include "graph/compose.h"
#include "ops/axes.h"
#include "ops/checks.h"
#include "ops/lowerings.h"

namespace webnn::ops {
namespace {

/// An operand whose axes stand for `axes` of the input, laid out to broadcast to it.
Result<ValueId> alongAxes(const Call& call, const char* name, const Axes& axes) {
  const Shape& input = call.shapeOf("input");
  TRY(checkShape(call, name, permuted(input, axes)));
  Shape shape(input.size(), 1);
  Axes order = sortedAxes(axes);
  for (uint32_t& axis : order) {
    shape[axis] = input[axis];
    axis = std::ranges::find(axes, axis) - axes.begin();
  }
  return reshape(call.graph, transpose(call.graph, call.operand(name), order), shape);
}

/// `function(x, operand)` if the call has that operand, or else x.
Result<ValueId> applyAlong(const Call& call, Function function, ValueId x, const char* name, const Axes& axes) {
  if (!call.has(name)) return x;
  const ValueId operand = TRY(alongAxes(call, name, axes));
  return apply(call.graph, function, {x, operand});
}

Result<Values> scaleAndShift(const Call& call, ValueId x, const Axes& axes) {
  x = TRY(applyAlong(call, Function::Mul, x, "scale", axes));
  x = TRY(applyAlong(call, Function::Add, x, "bias", axes));
  return Values{x};
}

ValueId normalize(const Call& call, ValueId x, uint32_t beginAxis, uint32_t endAxis) {
  const TensorType& type = call.graph.typeOf(x);
  return call.graph.add(op::Normalize{beginAxis, endAxis, roundTo(type.dataType, {call.number("epsilon")})}, {x}, type);
}

}  // namespace

Result<Values> lowerSoftmax(const Call& call, const Operator& /*self*/) {
  const TensorType& input = call.typeOf("input");
  const uint32_t axis = TRY(axisOf(call, input.shape));
  return Values{call.graph.add(op::Softmax{axis}, {call.operand("input")}, input)};
}

Result<Values> lowerBatchNormalization(const Call& call, const Operator& /*self*/) {
  using enum Function;
  Graph& graph = call.graph;
  const TensorType& input = call.typeOf("input");
  const uint32_t axis = TRY(axisOf(call, input.shape));
  const Axes axes{axis};
  const ValueId centred = TRY(applyAlong(call, Sub, call.operand("input"), "mean", axes));
  const ValueId variance = TRY(alongAxes(call, "variance", axes));
  const ValueId epsilon = scalar(graph, input.dataType, call.number("epsilon"));
  const ValueId deviation = apply(graph, Sqrt, {apply(graph, Add, {variance, epsilon})});
  const ValueId scale = call.has("scale") ? TRY(alongAxes(call, "scale", axes)) : scalar(graph, input.dataType, 1);
  const ValueId scaled = apply(graph, Mul, {centred, apply(graph, Div, {scale, deviation})});
  const ValueId y = TRY(applyAlong(call, Add, scaled, "bias", axes));
  return Values{y};
}

Result<Values> lowerInstanceNormalization(const Call& call, const Operator& /*self*/) {
  const bool channelsFirst = call.is("layout", "nchw");
  const uint32_t height = channelsFirst ? 2 : 1;
  return scaleAndShift(call, normalize(call, call.operand("input"), height, height + 2), {channelsFirst ? 1U : 3U});
}

Result<Values> lowerLayerNormalization(const Call& call, const Operator& /*self*/) {
  const size_t rank = call.typeOf("input").rank();
  const Axes axes = TRY(axesOf(call, "axes", axisRange(std::min<size_t>(rank, 1), rank)));
  const Axes sorted = sortedAxes(axes);
  const ValueId x = call.operand("input");
  if (!sorted.empty() && sorted.back() - sorted.front() < sorted.size()) {
    return scaleAndShift(call, normalize(call, x, sorted.front(), sorted.back() + 1), axes);
  }
  Axes toEnd = otherAxes(axes, rank);
  for (const uint32_t axis : sorted) toEnd.push_back(axis);
  const ValueId y = normalize(call, transpose(call.graph, x, toEnd), rank - axes.size(), rank);
  return scaleAndShift(call, transpose(call.graph, y, inverseOf(toEnd)), axes);
}

}  // namespace webnn::ops
