// WebNN's MLNumber, a double or a BigInt, and how it is cast to a tensor's type.
#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace webnn::ops {

struct Number {
  /// The nearest double.
  double value = 0;
  /// For a BigInt, its decimal digits and then `n`.
  const char* text = "";
};

/// The nearest value of a floating-point type.
float roundTo(DataType type, Number number);

/// An element of the type. Integers are truncated, saturated and extended to 64 bits, and NaN gives zero.
uint64_t elementBits(DataType type, Number number);

/// Adds a scalar constant that holds `elementBits(type, number)`.
ValueId scalarOf(Graph& graph, DataType type, Number number);

}  // namespace webnn::ops
