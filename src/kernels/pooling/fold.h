// The inner loop of pooling: each element of the target folds some evenly spaced elements of the source into one.
#pragma once

#include <cstddef>

#include "base/data_type.h"
#include "kernels/movement/bytes.h"

namespace webnn::kernels {

enum class Folding : uint8_t { Sum, Quotient, SumOfSquares, RootOfSum, Max };

/// All distances count bytes.
struct Fold {
  struct Loop {
    size_t size;
    size_t source;
    size_t target;
  };
  Loop rows;
  Loop runs;
  /// The length of a run in the target.
  size_t runBytes;
  /// Along a run, a vector that is folded from the source gives `targetStep` bytes, which `picks` moves to its front.
  size_t sourceStep = kVectorBytes;
  size_t targetStep = kVectorBytes;
  Bytes picks = kByteIndices;
  /// With no taps, there is one run to a row, and the result is zero.
  size_t taps;
  size_t tapStride;
  /// For a Quotient, what the sum is divided by.
  float divisor;
};

using FoldKernel = void (*)(const Fold& fold, const std::byte* source, std::byte* target);

/// Max takes any type of 8, 32 or 64 bits, and lets NaN through. The others take float32.
FoldKernel foldKernelFor(Folding folding, DataType type, size_t taps);

}  // namespace webnn::kernels
