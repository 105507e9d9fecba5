#pragma once

#include <span>
#include <string>

#include "graph/program.h"
#include "runtime/planner.h"

namespace webnn {

/// Adds a step that runs a program of inputs alone. They broadcast to the output, and all may have any strides. The
/// output may be the very elements of an input.
void planProgram(std::string name, const Program& program, std::span<const Tensor> inputs, const Tensor& output,
                 Planner& planner);

/// An instruction whose arguments are a program's inputs at the given indices.
Instruction onInputs(Function function, DataType dataType, uint8_t first, uint8_t second = 0);

}  // namespace webnn
