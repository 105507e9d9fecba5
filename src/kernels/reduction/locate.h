// Finds where lines hold given values.
#pragma once

#include <cstdint>

#include "base/data_type.h"
#include "kernels/reduction/slab.h"

namespace webnn::kernels {

/// For each line, writes `start` plus the first position of its wanted value, which must be there. NaN matches NaN.
/// Lines that are not contiguous have at most 256 elements.
using LocateKernel = void (*)(const Slab& slab, const void* source, const void* wanted, uint32_t start,
                              uint32_t* positions);

LocateKernel locateKernel(DataType dataType);

/// Replaces each line's position with the element that the line has there.
void lookUp(const Slab& slab, const uint32_t* source, uint32_t* positions);

}  // namespace webnn::kernels
