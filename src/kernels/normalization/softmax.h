#pragma once

#include <cstddef>

namespace webnn::kernels {

/// The softmax of each row. Source and target both have `rowStride` elements from row to row, and may be the same.
void softmaxRows(const float* source, float* target, size_t rows, size_t columns, size_t rowStride);

}  // namespace webnn::kernels
