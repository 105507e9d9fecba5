#include <cmath>

#include "graph/compose.h"
#include "passes/passes.h"
#include "passes/quantized_value.h"
#include "passes/rewriter.h"

namespace webnn {
namespace {

using enum DataType;

/// A Quantize or Dequantize node's operands, with each axis split in two so that blocks become plain broadcasting.
struct Blockwise {
  ValueId x;
  ValueId scale;
  ValueId zeroPoint;
};

Blockwise splitIntoBlocks(Graph& graph, const Node& node) {
  const Shape& blocks = graph.shapeOf(node.inputs[1]);
  Shape whole;
  Shape parameters;
  for (size_t axis = 0; axis < blocks.size(); ++axis) {
    const uint32_t blockSize = node.type.shape[axis] / blocks[axis];
    if (blocks[axis] > 1 && blockSize > 1) {
      whole.push_back(blocks[axis]);
      parameters.push_back(blocks[axis]);
    }
    whole.push_back(blockSize > 1 ? blockSize : blocks[axis]);
    parameters.push_back(blockSize > 1 ? 1 : blocks[axis]);
  }
  return {.x = reshape(graph, unpacked(graph, node.inputs[0]), whole),
          .scale = reshape(graph, node.inputs[1], parameters),
          .zeroPoint = reshape(graph, unpacked(graph, node.inputs[2]), parameters)};
}

/// A type that holds sums and differences of `integer` exactly.
DataType roomFor(DataType integer) { return bitsOf(integer) < 32 ? Float32 : Int64; }

ValueId dequantize(Graph& graph, const Blockwise& operands) {
  const DataType room = roomFor(graph.dataTypeOf(operands.x));
  const ValueId steps =
      apply(graph, Function::Sub, {cast(graph, operands.x, room), cast(graph, operands.zeroPoint, room)});
  return apply(graph, Function::Mul, {cast(graph, steps, Float32), operands.scale});
}

ValueId quantize(Graph& graph, const Blockwise& operands, DataType target) {
  const double span = std::ldexp(1, static_cast<int>(bitsOf(target)));
  const double lowest = isUnsigned(target) ? 0 : -span / 2;
  const double highest = lowest + span - 1;
  const auto clamp = [&](ValueId x, double low, double high) {
    return apply(graph, {Function::Clamp, static_cast<float>(low), static_cast<float>(high)}, {x});
  };

  const DataType room = roomFor(target);
  const ValueId zeroPoint = cast(graph, operands.zeroPoint, room);
  ValueId level = apply(graph, Function::Quantize,
                        {operands.x, operands.scale, room == Float32 ? zeroPoint : scalar(graph, Float32, 0)});
  if (room == Int64) {
    level = apply(graph, Function::Add, {cast(graph, clamp(level, -span, span), Int64), zeroPoint});
    level = apply(graph, Function::Max, {level, scalar(graph, Int64, lowest)});
    level = apply(graph, Function::Min, {level, scalar(graph, Int64, highest)});
  }
  // A cast from float32 saturates by itself.
  if (bitsOf(target) != 4) return cast(graph, level, target);
  const ValueId bytes = cast(graph, clamp(level, lowest, highest), isUnsigned(target) ? Uint8 : Int8);
  return graph.add(op::Nibbles{}, {bytes}, {target, graph.shapeOf(bytes)});
}

}  // namespace

void expandQuantization(Graph& graph) {
  Rewriter::sweep(graph, [&](Rewriter& /*rewriter*/, ValueId id) {
    const Node& node = graph[id];
    if (!node.is<op::Quantize, op::Dequantize>()) return id;
    const Blockwise operands = splitIntoBlocks(graph, node);
    const ValueId result =
        node.is<op::Quantize>() ? quantize(graph, operands, node.type.dataType) : dequantize(graph, operands);
    return reshape(graph, result, node.type.shape);
  });
}

}  // namespace webnn
