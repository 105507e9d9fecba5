#include "graph/compose.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "base/half.h"

namespace webnn {
namespace {

bool givesTruth(Function function) {
  using enum Function;
  constexpr std::array kTests = {IsNaN, IsInfinite, Equal, NotEqual, Greater, GreaterOrEqual, Lesser, LesserOrEqual};
  return std::ranges::contains(kTests, function);
}

uint64_t bitsFor(DataType dataType, double value) {
  if (dataType == DataType::Float32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  if (dataType == DataType::Float16) return toHalf(value);
  return static_cast<int64_t>(value);
}

}  // namespace

Shape broadcastShape(const Shape& a, const Shape& b) {
  Shape shape = withRank(a, std::max(a.size(), b.size()));
  const size_t lead = shape.size() - b.size();
  for (size_t axis = 0; axis < b.size(); ++axis) shape[lead + axis] = std::max(shape[lead + axis], b[axis]);
  return shape;
}

ValueId scalar(Graph& graph, DataType dataType, double value) {
  const uint64_t bits = bitsFor(dataType, value);
  Buffer data(sizeof bits);
  std::memcpy(data.data(), &bits, sizeof bits);
  return graph.add(op::Constant{std::move(data)}, {}, {dataType, {}});
}

ValueId apply(Graph& graph, op::Elementwise function, Values arguments) {
  TensorType type{givesTruth(function.function) ? DataType::Uint8 : graph.dataTypeOf(arguments.back()), {}};
  for (const ValueId argument : arguments) type.shape = broadcastShape(type.shape, graph.shapeOf(argument));
  return graph.add(function, std::move(arguments), std::move(type));
}

ValueId apply(Graph& graph, Function function, Values arguments) {
  return apply(graph, op::Elementwise{function}, std::move(arguments));
}

ValueId cast(Graph& graph, ValueId x, DataType dataType) {
  if (graph.dataTypeOf(x) == dataType) return x;
  return graph.add(op::Elementwise{Function::Cast}, {x}, {dataType, graph.shapeOf(x)});
}

ValueId reshape(Graph& graph, ValueId x, Shape shape) {
  if (graph[x].is<op::Reshape>()) x = graph[x].inputs[0];
  if (graph.shapeOf(x) == shape) return x;
  return graph.add(op::Reshape{}, {x}, {graph.dataTypeOf(x), std::move(shape)});
}

ValueId transpose(Graph& graph, ValueId x, const Axes& permutation) {
  Axes combined = permutation;
  if (const auto* earlier = graph[x].as<op::Transpose>()) {
    combined = permuted(earlier->permutation, permutation);
    x = graph[x].inputs[0];
  }
  if (std::ranges::is_sorted(combined)) return x;
  return graph.add(op::Transpose{combined}, {x}, {graph.dataTypeOf(x), permuted(graph.shapeOf(x), combined)});
}

ValueId sliceAlong(Graph& graph, ValueId x, uint32_t axis, uint32_t start, uint32_t size) {
  TensorType type = graph.typeOf(x);
  if (std::exchange(type.shape[axis], size) == size) return x;
  op::Slice slice{Shape(type.rank()), Strides(type.rank(), 1)};
  slice.starts[axis] = start;
  return graph.add(std::move(slice), {x}, std::move(type));
}

ValueId expand(Graph& graph, ValueId x, const Shape& shape) {
  x = reshape(graph, x, withRank(graph.shapeOf(x), shape.size()));
  if (graph.shapeOf(x) == shape) return x;
  op::Slice slice{Shape(shape.size()), Strides(shape.size())};
  for (size_t axis = 0; axis < shape.size(); ++axis) slice.steps[axis] = graph.shapeOf(x)[axis] == shape[axis] ? 1 : 0;
  return graph.add(std::move(slice), {x}, {graph.dataTypeOf(x), shape});
}

ValueId padWithZeros(Graph& graph, ValueId x, const Shape& before, const Shape& shape) {
  if (graph.shapeOf(x) == shape) return x;
  const DataType dataType = graph.dataTypeOf(x);
  return graph.add(op::Pad{op::Pad::Mode::Constant, before}, {x, scalar(graph, dataType, 0)}, {dataType, shape});
}

ValueId concat(Graph& graph, Values parts, uint32_t axis) {
  if (parts.size() == 1) return parts[0];
  TensorType type = graph.typeOf(parts[0]);
  type.shape[axis] = 0;
  for (const ValueId part : parts) type.shape[axis] += graph.shapeOf(part)[axis];
  return graph.add(op::Concat{axis}, std::move(parts), std::move(type));
}

ValueId matMul(Graph& graph, ValueId a, ValueId b) {
  const size_t rank = std::max(graph.typeOf(a).rank(), graph.typeOf(b).rank());
  const Shape left = withRank(graph.shapeOf(a), rank);
  const Shape right = withRank(graph.shapeOf(b), rank);
  Shape shape = broadcastShape(left, right);
  shape[rank - 2] = left[rank - 2];
  shape[rank - 1] = right[rank - 1];
  return graph.add(op::MatMul{}, {reshape(graph, a, left), reshape(graph, b, right)},
                   {graph.dataTypeOf(a), std::move(shape)});
}

std::pair<op::View, ValueId> asView(const Graph& graph, ValueId id) {
  if (const auto* view = graph[id].as<op::View>()) return {*view, graph[id].inputs[0]};
  return {op::View{0, denseStrides(graph.shapeOf(id))}, id};
}

}  // namespace webnn
