#include "passes/quantized_value.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "graph/compose.h"

namespace webnn {
namespace {

constexpr size_t kMaxLookThrough = 8;

/// The shape of the scale after a reshape from `from` to `to`, if each new axis is still whole blocks.
std::optional<Shape> blocksAfterReshape(const Shape& from, const Shape& blocks, const Shape& to) {
  struct Run {
    uint32_t size;
    bool changesScale;
  };
  std::vector<Run> runs;
  for (size_t axis = 0; axis < from.size(); ++axis) {
    for (const Run run : {Run{blocks[axis], true}, Run{from[axis] / blocks[axis], false}}) {
      if (!runs.empty() && runs.back().changesScale == run.changesScale) {
        runs.back().size *= run.size;
      } else if (run.size > 1) {
        runs.push_back(run);
      }
    }
  }

  Shape result(to.size(), 1);
  auto run = runs.begin();
  for (size_t axis = 0; axis < to.size(); ++axis) {
    for (uint32_t wanted = to[axis]; wanted > 1;) {
      const uint32_t taken = std::min(wanted, run->size);
      const bool insideBlock = wanted * result[axis] != to[axis];
      if (wanted % taken != 0 || run->size % taken != 0 || (run->changesScale && insideBlock)) return std::nullopt;
      if (run->changesScale) result[axis] *= taken;
      wanted /= taken;
      run->size /= taken;
      if (run->size == 1) ++run;
    }
  }
  return result;
}

}  // namespace

ValueId unpacked(Graph& graph, ValueId codes) {
  const TensorType& type = graph.typeOf(codes);
  if (bitsOf(type.dataType) != 4) return codes;
  return graph.add(op::Nibbles{}, {codes}, {isUnsigned(type.dataType) ? DataType::Uint8 : DataType::Int8, type.shape});
}

std::optional<QuantizedValue> asQuantized(Graph& graph, ValueId id) {
  Values moves;
  for (; graph[id].is<op::Reshape, op::Transpose>() && moves.size() < kMaxLookThrough; id = graph[id].inputs[0])
    moves.push_back(id);
  const Node& source = graph[id];
  if (!source.is<op::Dequantize>() || bitsOf(graph.dataTypeOf(source.inputs[0])) > 8) return std::nullopt;

  QuantizedValue value{source.inputs[0], source.inputs[1], unpacked(graph, source.inputs[2]),
                       bitsOf(graph.dataTypeOf(source.inputs[0]))};
  for (const ValueId move : std::views::reverse(moves)) {
    if (const auto* order = graph[move].as<op::Transpose>()) {
      for (ValueId* part : {&value.codes, &value.scale, &value.zeroPoint})
        *part = transpose(graph, unpacked(graph, *part), order->permutation);
      continue;
    }
    const auto blocks = blocksAfterReshape(graph.shapeOf(value.codes), graph.shapeOf(value.scale), graph.shapeOf(move));
    if (!blocks) return std::nullopt;
    value.codes = reshape(graph, value.codes, graph.shapeOf(move));
    value.scale = reshape(graph, value.scale, *blocks);
    value.zeroPoint = reshape(graph, value.zeroPoint, *blocks);
  }
  return value;
}

}  // namespace webnn
