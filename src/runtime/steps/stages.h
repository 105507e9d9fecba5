// Turns a program into the stages of a pipeline: picks each instruction's kernels, and shares out the buffers.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/program.h"
#include "kernels/elementwise/pipeline.h"
#include "runtime/step.h"

namespace webnn {

struct Stages {
  std::vector<kernels::Stage> list;
  /// The inputs that the program reads. The pipeline has them in this order from slot 1 on; slot 0 is the produced
  /// value, a float32.
  std::vector<uint32_t> inputs;
  double nanosecondsPerElement = 0;
};

Stages stagesOf(const Program& program, std::span<const Tensor> inputs);

}  // namespace webnn
