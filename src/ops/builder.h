// The calls of MLGraphBuilder, on a graph. Each validates, and then adds nodes. After a failure the graph may hold
// nodes that nothing uses, for the caller to drop.
#pragma once

#include <string_view>

#include "base/buffer.h"
#include "base/error.h"
#include "ops/call.h"

namespace webnn::ops {

Result<Values> addInput(Graph& graph, const TensorType& type);
Result<Values> addConstant(Graph& graph, const TensorType& type, Buffer data);
Result<Values> addScalar(Graph& graph, DataType dataType, Number value);

struct Outputs {
  /// New nodes, never inputs or constants.
  Values values;
  /// Whether each element depends only on the operands' elements at its place.
  bool elementwise = false;
};

Result<Outputs> addOperator(std::string_view name, const Call& call);

}  // namespace webnn::ops
