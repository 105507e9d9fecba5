// IEEE 754 binary16, one value at a time, for constants. Tensors convert through simd/.
#pragma once

#include <cstdint>

namespace webnn {

/// The bits of the nearest float16, ties to even.
uint16_t toHalf(double value);
float fromHalf(uint16_t bits);

}  // namespace webnn
