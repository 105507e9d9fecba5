#pragma once

#include "base/functions.h"
#include "runtime/planner.h"
#include "runtime/steps/lines.h"

namespace webnn {

/// Adds the steps that reduce the dense tensor `x` along `axes`, which are sorted.
void planReduction(Reduction reduction, const Tensor& x, const Axes& axes, Ref result, Planner& planner);

/// Adds a step that reduces each chunk of each line to one value. Means are divided by `divisor`.
void planChunkReduction(Reduction reduction, DataType dataType, const Lines& lines, Ref source, Ref target,
                        Planner& planner, float divisor = 1);

}  // namespace webnn
