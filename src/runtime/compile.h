#pragma once

#include "graph/graph.h"
#include "runtime/options.h"
#include "runtime/plan.h"

namespace webnn {

/// Takes a graph from the builder's primitives to steps.
Schedule compile(Graph graph, const CompileOptions& options);

}  // namespace webnn
