#pragma once

#include <cstddef>

#include "graph/graph.h"
#include "runtime/placement.h"
#include "runtime/plan.h"

namespace webnn {

/// Turns each node into steps, and works out when each slot's memory is needed.
Schedule schedule(const Graph& graph, const Placement& placement, size_t threads);

}  // namespace webnn
