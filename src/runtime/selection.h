#pragma once

#include "graph/graph.h"
#include "runtime/options.h"

namespace webnn {

/// Picks each product's and convolution's algorithm by its shape, and packs its weights as that algorithm needs.
void selectAlgorithms(Graph& graph, const CompileOptions& options);

}  // namespace webnn
