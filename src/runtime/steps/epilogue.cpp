#include "runtime/steps/epilogue.h"

#include <array>

#include "graph/matrix_form.h"
#include "kernels/elementwise/pipeline.h"

namespace webnn {

Epilogue::Epilogue(const Planner& planner, const Program& program) : stages_(stagesOf(program, planner.inputs())) {
  const Shape& shape = planner.node().type.shape;
  for (const uint32_t index : stages_.inputs) {
    const Tensor& input = planner.input(index);
    const size_t bytes = bytesOf(input.dataType);
    const auto [byRow, byColumn] = variationOf(input.shape, planner.node()).value_or(Variation{});
    const size_t rowLength = byColumn ? elementCount(shape, firstColumnAxis(planner.node()), shape.size()) : 1;
    inputs_.push_back({input.ref, byRow ? rowLength * bytes : 0, byColumn ? bytes : 0});
  }
}

void Epilogue::apply(const Frame& frame, float* block, size_t rowStride, Range rows, Range columns) const {
  if (empty() || rows.size() == 0 || columns.size() == 0) return;
  std::array<kernels::Operand, kernels::kPipelineInputs> storage;
  kernels::Operand* const operands = storage.data();
  operands[0] = {reinterpret_cast<std::byte*>(block), static_cast<ptrdiff_t>(rowStride * sizeof(float)), sizeof(float)};
  size_t count = 1;
  for (const Input& input : inputs_) {
    operands[count++] = {frame.at(input.ref) + (rows.begin * input.rowStride) + (columns.begin * input.columnStride),
                         static_cast<ptrdiff_t>(input.rowStride), static_cast<ptrdiff_t>(input.columnStride)};
  }
  kernels::runPipeline(stages_.list, {operands, count}, operands[0], rows.size(), columns.size());
}

}  // namespace webnn
