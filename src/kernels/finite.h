#pragma once

#include "simd/vec.h"

namespace webnn::kernels {

/// Algorithms that reorder a sum add up their results and ask this, to learn whether a NaN or an infinity has spread.
WEBNN_INLINE bool allFinite(simd::F32 values) { return wasm_i32x4_all_true(values * 0.0F == 0.0F); }

}  // namespace webnn::kernels
