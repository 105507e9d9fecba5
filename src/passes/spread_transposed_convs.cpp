#include "graph/compose.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace webnn {
namespace {

/// With fewer channels than this, a product for each tap leaves most of its lanes empty.
constexpr uint32_t kFewChannels = 8;

bool tiles(const WindowAxis& window, uint32_t input, uint32_t output) {
  return window == WindowAxis{window.size, window.size, 1, 0} && uint64_t{input} * window.size == output;
}

}  // namespace

void spreadTransposedConvs(Graph& graph) {
  Rewriter::sweep(graph, [&](Rewriter& /*rewriter*/, ValueId id) {
    const Node& node = graph[id];
    const auto* conv = node.as<op::ConvTranspose>();
    if (conv == nullptr) return id;
    const Shape& in = graph.shapeOf(node.inputs[0]);
    const Shape& out = node.type.shape;
    const auto& [y, x] = conv->window;
    if (conv->groups != 1 || out[3] >= kFewChannels || !tiles(y, in[1], out[1]) || !tiles(x, in[2], out[2])) return id;
    const ValueId product =
        matMul(graph, node.inputs[0], reshape(graph, node.inputs[1], {in[3], y.size * x.size * out[3]}));
    const ValueId patches = reshape(graph, product, {in[0] * in[1], in[2], y.size, x.size * out[3]});
    return reshape(graph, transpose(graph, patches, {0, 2, 1, 3}), out);
  });
}

}  // namespace webnn
