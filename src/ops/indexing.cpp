// Gathers and scatters.
#include <utility>

#include "ops/checks.h"
#include "ops/lowerings.h"

namespace webnn::ops {
namespace {

/// The first `headAxes` dimensions of `head`, and then those of `tail` from `tailStart` on.
Shape joined(Shape head, size_t headAxes, const Shape& tail, size_t tailStart) {
  head.resize(headAxes);
  for (size_t axis = tailStart; axis < tail.size(); ++axis) head.push_back(tail[axis]);
  return head;
}

/// The axis along which single elements are indexed. Along the others, the indices match the input.
Result<uint32_t> elementsAxis(const Call& call) {
  Shape expected = call.shapeOf("input");
  const uint32_t axis = TRY(axisOf(call, expected));
  const Shape& indices = call.shapeOf("indices");
  if (axis < indices.size()) expected[axis] = indices[axis];
  TRY(checkShape(call, "indices", expected));
  return axis;
}

/// The shape of all the slices that tuples of indices select.
Result<Shape> slicesShape(const Call& call) {
  const Shape& input = call.shapeOf("input");
  const Shape& indices = call.shapeOf("indices");
  if (indices.back() > input.size()) {
    return fail("the last dimension of indices {} is greater than the rank of input {}", {indices, input});
  }
  return joined(indices, indices.size() - 1, input, indices.back());
}

Result<Values> addGather(const Call& call, Operation gather, const Shape& shape) {
  return Values{call.graph.add(std::move(gather), {call.operand("input"), call.operand("indices")},
                               {call.typeOf("input").dataType, shape})};
}

Result<Values> addScatter(const Call& call, Operation scatter, const Shape& updatesShape) {
  TRY(checkShape(call, "updates", updatesShape));
  return Values{call.graph.add(std::move(scatter),
                               {call.operand("input"), call.operand("indices"), call.operand("updates")},
                               call.typeOf("input"))};
}

}  // namespace

Result<Values> lowerGather(const Call& call, const Operator& /*self*/) {
  const Shape& input = call.shapeOf("input");
  const uint32_t axis = TRY(axisOf(call, input));
  const Shape head = joined(input, axis, call.shapeOf("indices"), 0);
  return addGather(call, op::Gather{axis}, joined(head, head.size(), input, axis + 1));
}

Result<Values> lowerGatherElements(const Call& call, const Operator& /*self*/) {
  const uint32_t axis = TRY(elementsAxis(call));
  return addGather(call, op::GatherElements{axis}, call.shapeOf("indices"));
}

Result<Values> lowerGatherNd(const Call& call, const Operator& /*self*/) {
  const Shape shape = TRY(slicesShape(call));
  return addGather(call, op::GatherNd{}, shape);
}

Result<Values> lowerScatterElements(const Call& call, const Operator& /*self*/) {
  const uint32_t axis = TRY(elementsAxis(call));
  return addScatter(call, op::ScatterElements{axis}, call.shapeOf("indices"));
}

Result<Values> lowerScatterNd(const Call& call, const Operator& /*self*/) {
  const Shape shape = TRY(slicesShape(call));
  return addScatter(call, op::ScatterNd{}, shape);
}

}  // namespace webnn::ops
