// Joining and parting the programs of nodes.
#pragma once

#include <cstddef>

#include "graph/graph.h"

namespace webnn {

/// The argument that reads `value`, which becomes an input unless it is one already, at `firstOperand` or later.
Argument operandFor(Node& node, ValueId value, size_t firstOperand);

/// `producer`, followed by the program of `user`. That reads the producer as its input `link`, or as its produced
/// value.
Node chained(Node producer, const Node& user, ValueId link);

bool fitsProgramLimits(const Node& node);

}  // namespace webnn
