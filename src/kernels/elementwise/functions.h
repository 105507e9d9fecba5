// Finds the kernel for an element-wise function.
#pragma once

#include "base/data_type.h"
#include "base/functions.h"
#include "kernels/elementwise/block.h"

namespace webnn::kernels {

struct ElementwiseKernel {
  BlockKernel run;
  float nanosecondsPerElement;
};

/// For any function but Cast, and a type that WebNN allows it. That is the type of the last argument. It is float16
/// only where `worksOnHalves`.
ElementwiseKernel functionKernel(Function function, DataType dataType);

/// The float32 kernel for `outer(inner(a, b), c)`, or null. It rounds as the two do, and its outer function commutes.
BlockKernel pairKernel(Function inner, Function outer);

}  // namespace webnn::kernels
