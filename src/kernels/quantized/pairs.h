// Makes the operands of an integer product: 8-bit codes less their zero point, as int16, two neighbours in depth to a
// 32-bit element. Zero padding, strides and panels then work just as they do for float32.
#pragma once

#include <cstddef>
#include <cstdint>

namespace webnn::kernels {

void pairValues(const uint8_t* codes, uint8_t zeroPoint, bool isSigned, size_t count, int16_t* target);

/// `panels` packed panels of `pairs` rows, each with eight zero points.
void pairWeights(const uint8_t* codes, const uint8_t* zeroPoints, size_t panels, size_t pairs, int16_t* target);

}  // namespace webnn::kernels
