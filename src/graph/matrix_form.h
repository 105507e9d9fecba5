// A node with an epilogue makes its result as a matrix, a block at a time. These say how it and its operands line up.
#pragma once

#include <cstddef>
#include <optional>

#include "graph/graph.h"

namespace webnn {

/// The first of the axes that run along a row of the node's result; the axes before it count the rows.
size_t firstColumnAxis(const Node& node);

/// Which way a broadcast operand changes across the matrix. It is dense along each way that it does.
struct Variation {
  bool byRow;
  bool byColumn;
};

/// Nothing, if the operand repeats along only some of the row axes or some of the column axes.
std::optional<Variation> variationOf(const Shape& operand, const Node& node);

}  // namespace webnn
