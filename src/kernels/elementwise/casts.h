// Conversions between the types of 8 bits or more. Floats truncate and saturate on the way to integers, with NaN as 0;
// integers keep their low bits; all else rounds once, to the nearest.
#pragma once

#include "base/data_type.h"
#include "kernels/elementwise/functions.h"

namespace webnn::kernels {

/// The type to cast to first: `to` itself, or a 32-bit type from which one more cast gets there.
DataType firstStopOfCast(DataType from, DataType to);

/// For a cast that has no stop on the way.
ElementwiseKernel castKernel(DataType from, DataType to);

}  // namespace webnn::kernels
