#pragma once

#include <cstdint>
#include <optional>

#include "graph/graph.h"

namespace webnn {

/// A value as the operands of a Dequantize that would give it. The zero point has 8 bits; the codes have 4 or 8.
struct QuantizedValue {
  ValueId codes;
  ValueId scale;
  ValueId zeroPoint;
  /// The bits that the codes were stored in, even if they have been unpacked since.
  uint32_t bits;
};

/// Sees `id` as quantised, if it is a Dequantize of 4 or 8 bits under any transposes and reshapes that keep its blocks
/// whole. Those are applied to the operands instead, in new nodes.
std::optional<QuantizedValue> asQuantized(Graph& graph, ValueId id);

/// `codes` with a byte for each element.
ValueId unpacked(Graph& graph, ValueId codes);

}  // namespace webnn
