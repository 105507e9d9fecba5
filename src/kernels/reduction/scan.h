// Cumulative sums.
#pragma once

#include "base/data_type.h"
#include "kernels/reduction/slab.h"

namespace webnn::kernels {

struct Scan {
  /// Whether an element is left out of its own sum.
  bool exclusive;
  bool reversed;
};

/// Adds to each line's sums its value in `bases`, unless that is null. Source and target may be the same.
using ScanKernel = void (*)(const Slab& slab, Scan scan, const void* source, const void* bases, void* target);

/// For float32, and the integers of 32 and 64 bits.
ScanKernel scanKernel(DataType dataType);

}  // namespace webnn::kernels
