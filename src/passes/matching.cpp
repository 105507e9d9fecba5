#include "passes/matching.h"

#include <cmath>
#include <cstring>

#include "base/half.h"

namespace webnn {
namespace {

constexpr double kFloat32Error = 2e-7;
constexpr double kFloat16Error = 5e-4;
/// Keeps matching linear on a long run of casts.
constexpr size_t kMaxLookThrough = 8;

struct Scalar {
  float value;
  double error;
};

std::optional<Scalar> scalarAt(const Graph& graph, ValueId id) {
  bool narrowed = false;
  for (size_t depth = 0; depth < kMaxLookThrough; ++depth) {
    const Node& node = graph[id];
    if (!node.isConstant || !isFloat(node.type.dataType)) break;
    narrowed |= node.type.dataType == DataType::Float16;
    if (const auto* constant = node.as<op::Constant>(); constant != nullptr && node.type.count() == 1) {
      float value = 0;
      uint16_t half = 0;
      if (node.type.dataType == DataType::Float16) {
        std::memcpy(&half, constant->data.data(), sizeof half);
      } else {
        std::memcpy(&value, constant->data.data(), sizeof value);
        half = toHalf(value);
      }
      return narrowed ? Scalar{fromHalf(half), kFloat16Error} : Scalar{value, kFloat32Error};
    }
    if (!node.is<op::Reshape, op::Transpose, op::Slice>() && !node.is(Function::Cast)) break;
    id = node.inputs[0];
  }
  return std::nullopt;
}

}  // namespace

ValueId unshaped(const Graph& graph, ValueId id) { return graph[id].is<op::Reshape>() ? graph[id].inputs[0] : id; }

std::optional<float> scalarValue(const Graph& graph, ValueId id) {
  return scalarAt(graph, id).transform([](Scalar scalar) { return scalar.value; });
}

bool isScalar(const Graph& graph, ValueId id, double value) { return scalarValue(graph, id) == value; }

bool Scaled::hasFactor(double value) const { return std::abs(factor - value) <= error * value; }

Scaled asScaled(const Graph& graph, ValueId id) {
  const Node& node = graph[id];
  if (node.is(Function::Linear) && node.as<op::Elementwise>()->beta == 0) {
    return {node.inputs[0], node.as<op::Elementwise>()->alpha, kFloat32Error};
  }
  const bool divides = node.is(Function::Div);
  if (!divides && !node.is(Function::Mul)) return {id};
  for (size_t side = divides ? 1 : 0; side < 2; ++side) {
    if (const auto scalar = scalarAt(graph, node.inputs[side])) {
      return {node.inputs[1 - side], divides ? 1.0 / scalar->value : scalar->value, scalar->error};
    }
  }
  return {id};
}

}  // namespace webnn
