// matmul and gemm.
#include "graph/compose.h"
#include "ops/checks.h"
#include "ops/lowerings.h"

namespace webnn::ops {
namespace {

Result<ValueId> multiply(Graph& graph, ValueId a, ValueId b) {
  const Shape& left = graph.shapeOf(a);
  const Shape& right = graph.shapeOf(b);
  const uint32_t rows = right[right.size() - 2];
  if (left.back() != rows) return fail("a {} has {} columns, but b {} has {} rows", {left, left.back(), right, rows});
  if (!broadcastTogether(Shape(left.begin(), left.end() - 2), Shape(right.begin(), right.end() - 2))) {
    return fail("the leading axes of a {} and b {} do not broadcast together", {left, right});
  }
  return matMul(graph, a, b);
}

ValueId transposedIf(const Call& call, const char* flag, const char* name) {
  return call.flag(flag) ? transpose(call.graph, call.operand(name), {1, 0}) : call.operand(name);
}

ValueId scaledBy(const Call& call, const char* factor, ValueId x) {
  if (call.number(factor) == 1) return x;
  return apply(call.graph, Function::Mul, {x, scalar(call.graph, call.graph.dataTypeOf(x), call.number(factor))});
}

}  // namespace

Result<Values> lowerMatMul(const Call& call, const Operator& /*self*/) {
  const ValueId product = TRY(multiply(call.graph, call.operand("a"), call.operand("b")));
  return Values{product};
}

Result<Values> lowerGemm(const Call& call, const Operator& /*self*/) {
  const ValueId a = transposedIf(call, "aTranspose", "a");
  const ValueId b = transposedIf(call, "bTranspose", "b");
  // The addend comes first, so that it is there when the product is made.
  const ValueId addend = call.has("c") ? scaledBy(call, "beta", call.operand("c")) : 0;
  const ValueId product = scaledBy(call, "alpha", TRY(multiply(call.graph, a, b)));
  if (!call.has("c")) return Values{product};
  TRY(checkBroadcastsTo(call, "c", call.graph.shapeOf(product)));
  return Values{apply(call.graph, Function::Add, {product, addend})};
}

}  // namespace webnn::ops
