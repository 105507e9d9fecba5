// Graph to graph. Each pass has a file of its own, and runtime/compile.cpp gives their order.
#pragma once

#include "graph/graph.h"

namespace webnn {

/// Computes float16 operators in float32, with no rounding from one to the next. Afterwards float16 is only moved,
/// cast, or given to the few functions that work on its bits.
void widenFloat16(Graph& graph);

/// Finds GELU, SiLU, layer norm and RMS norm where they are spelled out in simpler nodes.
void recognizePatterns(Graph& graph);

/// Lets products, convolutions and gathers read quantised constants as they are, in place of their float32 form.
/// `allowsQuads` says that the processor can multiply bytes without widening them.
void keepQuantized(Graph& graph, bool allowsQuads);

/// Turns a transposed convolution with few output channels, whose windows tile the output, into one product with a
/// column for each tap and channel.
void spreadTransposedConvs(Graph& graph);

/// Spells Quantize and Dequantize out in element-wise nodes.
void expandQuantization(Graph& graph);

/// Moves transposes and reshapes past the nodes that can work in any layout. Those that convolutions bring then meet
/// and cancel, and element-wise nodes come to lie next to their producers.
void sinkLayouts(Graph& graph);

/// Turns each Transpose and Slice into a View, or into a Reshape where no element moves. With `merge`, a run of them
/// and of reshapes becomes one View.
void formViews(Graph& graph, bool merge);

/// Turns each Elementwise node into a Map. With `fuse`, chains of them become one Map, or their producer's epilogue.
void formPrograms(Graph& graph, bool fuse);

/// Makes one node of a product, whatever element-wise work follows, a softmax, and a product with that.
void fuseAttention(Graph& graph);

}  // namespace webnn
