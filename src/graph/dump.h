#pragma once

#include <string>

#include "graph/graph.h"

namespace webnn {

/// A line for each node, such as `%4 = Conv(%0, %3, %2) + Add + Clamp : float32[1, 56, 56, 64]`, then the outputs.
std::string dump(const Graph& graph);

}  // namespace webnn
