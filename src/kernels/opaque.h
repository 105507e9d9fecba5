#pragma once

#include "simd/vec.h"

namespace webnn::kernels {

/// Hides what the compiler knows of a value, at no cost, where it would use that to make code that V8 runs slowly.
template <typename T>
WEBNN_INLINE T opaque(T value) {
  asm("" : "+r"(value));
  return value;
}

}  // namespace webnn::kernels
