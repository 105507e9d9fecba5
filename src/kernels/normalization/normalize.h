#pragma once

#include <cstddef>

namespace webnn::kernels {

/// (x − mean) / sqrt(variance + epsilon) along each of some dense rows. If they are not `centred`, the mean is taken as
/// zero. Source and target may be the same.
void normalizeRows(const float* source, float* target, size_t rows, size_t columns, float epsilon, bool centred);

}  // namespace webnn::kernels
