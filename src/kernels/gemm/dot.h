#pragma once

#include <cstddef>

#include "kernels/gemm/matrix.h"

namespace webnn::kernels {

/// The dot product of each row of `a` with each row of `b`, which is `a` times the transpose of `b`.
/// It reads `b` where it lies, and so suits an `a` with too few rows to pay for packing.
void dotRows(Rows a, Rows b, size_t depth, Matrix result);

}  // namespace webnn::kernels
