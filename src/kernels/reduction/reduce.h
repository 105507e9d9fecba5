#pragma once

#include <cstddef>

#include "base/data_type.h"
#include "base/functions.h"
#include "kernels/reduction/slab.h"

namespace webnn::kernels {

struct ReduceKernel {
  /// Writes a value for each line of the slab.
  void (*run)(const Slab& slab, const void* source, void* target);
  float nanosecondsPerElement;
};

/// For a type that WebNN allows the reduction, but float16. The kernel of Mean gives the sum.
ReduceKernel reduceKernel(Reduction reduction, DataType dataType);

/// In place.
void divide(float* values, size_t count, float divisor);

}  // namespace webnn::kernels
