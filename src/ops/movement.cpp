// Operators that rearrange elements, in a way that does not depend on any tensor's data.
#include <algorithm>
#include <utility>

#include "graph/compose.h"
#include "ops/checks.h"
#include "ops/lowerings.h"

namespace webnn::ops {
namespace {

Result<> checkPartCount(const char* name, size_t count) {
  if (count >= 1 && count <= kMaxParts) return {};
  return fail("{} makes {} parts, but must make from 1 to {}", {name, count, kMaxParts});
}

Result<Shape> newShapeOf(const Call& call) {
  TensorType type{call.typeOf("input").dataType, call.integers("newShape")};
  TRY(checkDescriptor("the output", type));
  return std::move(type.shape);
}

}  // namespace

Result<Values> lowerIdentity(const Call& call, const Operator& /*self*/) { return Values{call.operand("input")}; }

Result<Values> lowerReshape(const Call& call, const Operator& /*self*/) {
  const Shape& input = call.shapeOf("input");
  const Shape shape = TRY(newShapeOf(call));
  if (elementCount(shape) != elementCount(input)) {
    return fail("newShape {} has {} elements, but input {} has {}",
                {shape, elementCount(shape), input, elementCount(input)});
  }
  return Values{reshape(call.graph, call.operand("input"), shape)};
}

Result<Values> lowerTranspose(const Call& call, const Operator& /*self*/) {
  const size_t rank = call.typeOf("input").rank();
  Axes reversed = axisRange(0, rank);
  std::ranges::reverse(reversed);
  TRY(listOf(call, "permutation", rank, 0));
  const Axes permutation = TRY(axesOf(call, "permutation", reversed));
  return Values{transpose(call.graph, call.operand("input"), permutation)};
}

Result<Values> lowerSlice(const Call& call, const Operator& /*self*/) {
  const TensorType& input = call.typeOf("input");
  const Shape starts = TRY(listOf(call, "starts", input.rank(), 0));
  const Shape sizes = TRY(listOf(call, "sizes", input.rank(), 1));
  const Shape strides = TRY(listOf(call, "strides", input.rank(), 1));
  TensorType output = input;
  Strides steps(input.rank());
  for (size_t axis = 0; axis < input.rank(); ++axis) {
    if (uint64_t{starts[axis]} + sizes[axis] > input.shape[axis]) {
      return fail("starts {} and sizes {} reach past the end of input {}", {starts, sizes, input.shape});
    }
    output.shape[axis] = ((sizes[axis] - 1) / strides[axis]) + 1;
    steps[axis] = output.shape[axis] == 1 ? 1 : static_cast<int32_t>(strides[axis]);
  }
  return Values{call.graph.add(op::Slice{starts, steps}, {call.operand("input")}, output)};
}

Result<Values> lowerSplit(const Call& call, const Operator& /*self*/) {
  const Shape& input = call.shapeOf("input");
  const uint32_t axis = TRY(axisOf(call, input));
  const bool isEven = !call.isList("splits");
  const size_t count = isEven ? call.integer("splits") : call.items("splits").size();
  TRY(checkPartCount("splits", count));
  if (isEven && input[axis] % count != 0) {
    return fail("splits is {}, which does not divide axis {} of input {}", {count, axis, input});
  }
  Shape sizes(count, input[axis] / count);
  if (!isEven) sizes = TRY(listOf(call, "splits", count, 1));
  uint64_t total = 0;
  for (const uint32_t size : sizes) total += size;
  if (total != input[axis]) return fail("splits add up to {}, which is not axis {} of input {}", {total, axis, input});

  Values parts(count);
  for (size_t part = 0, start = 0; part < count; start += sizes[part++]) {
    parts[part] = sliceAlong(call.graph, call.operand("input"), axis, start, sizes[part]);
  }
  return parts;
}

Result<Values> lowerReverse(const Call& call, const Operator& /*self*/) {
  const TensorType& input = call.typeOf("input");
  const Axes axes = TRY(axesOf(call, "axes", axisRange(0, input.rank())));
  op::Slice slice{Shape(input.rank()), Strides(input.rank(), 1)};
  for (const uint32_t axis : axes) {
    slice.starts[axis] = input.shape[axis] - 1;
    slice.steps[axis] = -1;
  }
  return Values{call.graph.add(std::move(slice), {call.operand("input")}, input)};
}

Result<Values> lowerExpand(const Call& call, const Operator& /*self*/) {
  const Shape shape = TRY(newShapeOf(call));
  TRY(checkBroadcastsTo(call, "input", shape));
  return Values{expand(call.graph, call.operand("input"), shape)};
}

Result<Values> lowerTile(const Call& call, const Operator& /*self*/) {
  Shape shape = call.shapeOf("input");
  const Shape repetitions = TRY(listOf(call, "repetitions", shape.size(), 1));
  // Each axis gets one in front of it, along which the input repeats.
  Shape once(2 * shape.size(), 1);
  Shape repeated = once;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    repeated[2 * axis] = repetitions[axis];
    repeated[(2 * axis) + 1] = once[(2 * axis) + 1] = shape[axis];
    shape[axis] = TRY(outputDimension(int64_t{shape[axis]} * repetitions[axis]));
  }
  Graph& graph = call.graph;
  return Values{reshape(graph, expand(graph, reshape(graph, call.operand("input"), once), repeated), shape)};
}

Result<Values> lowerConcat(const Call& call, const Operator& /*self*/) {
  const Values parts = call.integers("inputs");
  TRY(checkPartCount("inputs", parts.size()));
  const Shape& first = call.graph.shapeOf(parts[0]);
  const uint32_t axis = TRY(axisOf(call, first));
  Shape expected = first;
  int64_t total = 0;
  for (const ValueId part : parts) {
    const Shape& shape = call.graph.shapeOf(part);
    if (axis < shape.size()) expected[axis] = shape[axis];
    if (shape != expected)
      return fail("inputs have shapes {} and {}, but only axis {} may differ", {first, shape, axis});
    total += shape[axis];
  }
  TRY(outputDimension(total));
  return Values{concat(call.graph, parts, axis)};
}

Result<Values> lowerPad(const Call& call, const Operator& /*self*/) {
  using enum op::Pad::Mode;
  const TensorType& input = call.typeOf("input");
  const Shape before = TRY(listOf(call, "beginningPadding", input.rank(), 0));
  const Shape after = TRY(listOf(call, "endingPadding", input.rank(), 0));
  op::Pad::Mode mode = call.is("mode", "edge") ? Edge : Constant;
  if (call.is("mode", "reflection")) mode = Reflection;
  TensorType output = input;
  for (size_t axis = 0; axis < input.rank(); ++axis) {
    if (mode == Reflection && std::max(before[axis], after[axis]) >= input.shape[axis]) {
      return fail("to reflect, beginningPadding {} and endingPadding {} must be less than input {}",
                  {before, after, input.shape});
    }
    output.shape[axis] = TRY(outputDimension(int64_t{input.shape[axis]} + before[axis] + after[axis]));
  }
  if (output.shape == input.shape) return Values{call.operand("input")};
  const ValueId value = scalarOf(call.graph, input.dataType, call.items("value")[0]);
  return Values{call.graph.add(op::Pad{mode, before}, {call.operand("input"), value}, output)};
}

Result<Values> lowerTriangular(const Call& call, const Operator& /*self*/) {
  const op::Triangular triangular{call.flag("upper"), static_cast<int32_t>(call.number("diagonal"))};
  return Values{call.graph.add(triangular, {call.operand("input")}, call.typeOf("input"))};
}

}  // namespace webnn::ops
