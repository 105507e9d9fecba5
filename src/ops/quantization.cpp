// quantizeLinear and dequantizeLinear.
#include "graph/compose.h"
#include "ops/checks.h"
#include "ops/lowerings.h"

namespace webnn::ops {
namespace {

/// The input, the scale and the zero point, all of one rank.
Result<Values> blockwiseOperands(const Call& call) {
  const Shape& input = call.shapeOf("input");
  const Shape& scale = call.shapeOf("scale");
  TRY(checkShape(call, "zeroPoint", scale));
  // The specification wants the input's rank, but ONNX Runtime gives scalars.
  if (!scale.empty() && scale.size() != input.size()) {
    return fail("scale has shape {}, but must be a scalar or have the rank of input {}", {scale, input});
  }
  const Shape blocks = withRank(scale, input.size());
  for (size_t axis = 0; axis < input.size(); ++axis) {
    if (input[axis] % blocks[axis] != 0) {
      return fail("scale has shape {}, which does not divide input {} into blocks", {scale, input});
    }
  }
  return Values{call.operand("input"), reshape(call.graph, call.operand("scale"), blocks),
                reshape(call.graph, call.operand("zeroPoint"), blocks)};
}

}  // namespace

Result<Values> lowerQuantize(const Call& call, const Operator& /*self*/) {
  const Values operands = TRY(blockwiseOperands(call));
  return Values{call.graph.add(op::Quantize{}, operands, {call.typeOf("zeroPoint").dataType, call.shapeOf("input")})};
}

Result<Values> lowerDequantize(const Call& call, const Operator& /*self*/) {
  const Values operands = TRY(blockwiseOperands(call));
  return Values{call.graph.add(op::Dequantize{}, operands, {call.typeOf("scale").dataType, call.shapeOf("input")})};
}

}  // namespace webnn::ops
