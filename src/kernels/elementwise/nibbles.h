// Between 4-bit integers, two to a byte with the low nibble first, and 8-bit ones.
#pragma once

#include <cstddef>
#include <cstdint>

namespace webnn::kernels {

void unpackNibbles(const uint8_t* source, uint8_t* target, size_t count, bool isSigned);

/// Keeps the low four bits of each element. After an odd count, the last byte's high nibble is zero.
void packNibbles(const uint8_t* source, uint8_t* target, size_t count);

}  // namespace webnn::kernels
