#include "runtime/selection.h"

#include <utility>

#include "base/arithmetic.h"
#include "graph/compose.h"
#include "kernels/gemm/gemm.h"
#include "passes/rewriter.h"
#include "runtime/packer.h"
#include "runtime/steps/conv_costs.h"

namespace webnn {
namespace {

using kernels::kPanelWidth;
using Algorithm = op::Conv::Algorithm;

/// A dot product is one long sum, whose error grows with it.
constexpr size_t kMaxDotDepth = 1 << 14;
/// Keeps the tensors that are made here within the size that validation allows.
constexpr double kMaxCopyElements = 1 << 28;
constexpr size_t kShallowChannels = 16;
/// Narrow rows make short products, and small tensors stay in cache by themselves.
constexpr size_t kPixelsWorthStreaming = 20;
constexpr size_t kFloatsWorthStreaming = 32 << 10;

bool isDepthwise(const op::Conv& conv, const Shape& input, const Shape& output) {
  // A channel multiplier takes a copy of the input with as many channels as the output.
  const bool copyFits = input[3] == output[3] || 1.0 * elementCount(input, 0, 3) * output[3] <= kMaxCopyElements;
  return conv.groups > 1 && conv.groups == input[3] && copyFits && fitsInRing(conv.window, kLeastDepthwiseChannels);
}

/// Whether to read the pixels under a row of the window as one, from a padded copy of about the input's size.
bool isShallow(const op::Conv& conv, const Shape& input, const Shape& output) {
  const WindowAxis& x = conv.window.x;
  const double width = input[2] + (2.0 * x.size);
  const bool isLightlyPadded = x.padding < x.size && ((output[2] - 1.0) * x.stride) + x.size <= width;
  return conv.groups == 1 && input[3] < kShallowChannels && x.size > 1 && x.dilation == 1 && x.stride <= x.size &&
         isLightlyPadded && width * input[0] * input[1] * input[3] * x.size <= kMaxCopyElements;
}

/// Small convolutions stay direct whatever they would gain, which keeps them within WebNN's per-element tolerances.
bool winogradPays(const op::Conv& conv, size_t depth, const Shape& output) {
  constexpr size_t kLeastChannels = 8;
  constexpr double kLeastMultiplyAdds = 1e6;
  const size_t taps = conv.window.x.size;
  const auto isPlain = [&](const WindowAxis& axis) {
    return axis.size == taps && axis.stride == 1 && axis.dilation == 1;
  };
  const size_t columns = output[3] / conv.groups;
  const kernels::Images images{output[0], output[1], output[2], output[3], 0, 0, 0, 0};
  const double multiplyAdds = 1.0 * taps * taps * elementCount(output, 0, 3) * depth * roundUp(columns, kPanelWidth);
  return isPlain(conv.window.y) && isPlain(conv.window.x) && depth >= kLeastChannels &&
         multiplyAdds * conv.groups >= kLeastMultiplyAdds &&
         bestPatches(images, taps, depth, columns).nanoseconds < 0.8 * kNanosecondsPerMultiplyAdd * multiplyAdds;
}

/// A depthwise convolution with a channel multiplier is a plain one on such an input.
ValueId withChannelsRepeated(Graph& graph, ValueId images, uint32_t channels) {
  Shape shape = graph.shapeOf(images);
  if (shape[3] == channels) return images;
  auto [view, source] = asView(graph, images);
  Shape repeated = shape;
  repeated.push_back(channels / shape[3]);
  view.strides.push_back(0);
  shape[3] = channels;
  return reshape(graph, graph.add(view, {source}, {DataType::Float32, repeated}), shape);
}

/// With few channels, as in a network's first layer, the pixels under a row of the window are adjacent in memory,
/// and are better read as one deep pixel. These overlap, so nothing is copied but for the padding.
ValueId withWindowAsChannels(Graph& graph, ValueId images, WindowAxis window, uint32_t outputWidth) {
  Shape shape = graph.shapeOf(images);
  const uint32_t width = std::max(shape[2] + window.padding, ((outputWidth - 1) * window.stride) + window.size);
  shape[2] = width;
  images = padWithZeros(graph, images, {0, 0, window.padding, 0}, shape);
  Strides strides = denseStrides(shape);
  strides[2] *= static_cast<int32_t>(window.stride);
  return graph.add(op::View{0, strides}, {images},
                   {DataType::Float32, {shape[0], shape[1], outputWidth, window.size * shape[3]}});
}

class Selection {
 public:
  Selection(Graph& graph, const CompileOptions& options) : graph_(graph), options_(options), packer_(graph) {}

  ValueId select(const Rewriter& rewriter, ValueId id) {
    if (!graph_[id].is<op::MatMul, op::Conv, op::ConvTranspose>()) return id;
    Node node = graph_[id];
    if (auto* product = std::get_if<op::MatMul>(&node.operation)) {
      selectProduct(*product, node);
    } else if (auto* conv = std::get_if<op::Conv>(&node.operation)) {
      if (conv->algorithm == Algorithm::OfPairs || conv->algorithm == Algorithm::OfQuads) return id;
      selectConv(*conv, node);
      if (options_.allows(Optimization::Bands)) streamInput(rewriter, *conv, node);
    } else {
      const uint32_t groups = node.as<op::ConvTranspose>()->groups;
      node.inputs[1] = packer_.transposedFilter(node.inputs[1], groups);
    }
    return graph_.add(std::move(node));
  }

 private:
  void selectProduct(op::MatMul& product, Node& node) {
    const size_t rank = node.type.rank();
    const size_t columns = node.type.shape.back();
    const ValueId b = node.inputs[1];
    const size_t depth = graph_.shapeOf(node.inputs[0]).back();
    const Strides strides = asView(graph_, b).first.strides;
    const size_t rows = node.type.count() / columns / elementCount(graph_.shapeOf(b), 0, rank - 2);
    const bool paysToPack = columns > kPanelWidth && (graph_[b].isConstant || rows >= kRowsWorthPacking);
    using enum op::MatMul::Algorithm;
    if (!paysToPack && strides[rank - 2] == 1 && strides.back() >= 0 && depth <= kMaxDotDepth &&
        (columns == 1 || rows < kRowsWorthPacking)) {
      product.algorithm = ByColumns;
    } else if (paysToPack || (columns > 1 && strides.back() != 1)) {
      product.algorithm = strassenPays(rows, columns, depth) ? Strassen : Packed;
      node.inputs[1] = packer_.matrices(b, rank - 2);
    }
  }

  /// Below these sizes its sums cost more than the product that it saves. Past this depth its tiles run too long.
  [[nodiscard]] bool strassenPays(size_t rows, size_t columns, size_t depth) const {
    const bool isLarge = rows >= 96 && columns >= 128 && depth >= 256;
    return options_.allows(Optimization::Strassen) && isLarge && depth % 2 == 0 && depth <= 8192;
  }

  void selectConv(op::Conv& conv, Node& node) {
    const size_t depth = graph_.shapeOf(node.inputs[1])[2];
    const Shape& input = graph_.shapeOf(node.inputs[0]);
    if (isDepthwise(conv, input, node.type.shape)) {
      conv.algorithm = Algorithm::Depthwise;
      node.inputs[0] = withChannelsRepeated(graph_, node.inputs[0], node.type.shape[3]);
      conv.groups = node.type.shape[3];
      return;
    }
    if (options_.allows(Optimization::Winograd) && winogradPays(conv, depth, node.type.shape)) {
      conv.algorithm = Algorithm::Winograd;
      node.inputs[1] = packer_.winogradFilter(node.inputs[1], conv.groups);
      return;
    }
    node.inputs[1] = packer_.filter(node.inputs[1], conv.groups);
    if (conv.groups == 1 && conv.window.taps() == 1 &&
        strassenPays(elementCount(node.type.shape, 0, 3), node.type.shape[3], depth)) {
      conv.algorithm = Algorithm::Strassen;
    } else if (isShallow(conv, input, node.type.shape)) {
      node.inputs[0] =
          withWindowAsChannels(graph_, node.inputs[0], std::exchange(conv.window.x, {}), node.type.shape[2]);
    }
  }

  /// Lets a depthwise convolution take in the product before it, and a pointwise one the depthwise one before it.
  void streamInput(const Rewriter& rewriter, const op::Conv& conv, const Node& node) {
    Node& source = graph_[node.inputs[0]];
    auto* producer = std::get_if<op::Conv>(&source.operation);
    if (producer == nullptr || rewriter.uses(node.inputs[0]) != 1 || source.isConstant) return;
    const Shape& shape = source.type.shape;
    if (shape[2] < kPixelsWorthStreaming || shape[1] * shape[2] * shape[3] < kFloatsWorthStreaming) return;
    const auto isProduct = [](const op::Conv& other) {
      return other.algorithm == Algorithm::Gemm && other.groups == 1;
    };
    if (conv.algorithm == Algorithm::Depthwise) {
      const auto* earlier = graph_[source.inputs[0]].as<op::Conv>();
      producer->streamed = isProduct(*producer) && (earlier == nullptr || !earlier->streamed);
    } else if (producer->algorithm == Algorithm::Depthwise) {
      const bool isPointwise = isProduct(conv) && conv.window == Window{} &&
                               node.type.count() / node.type.shape[3] == source.type.count() / shape[3];
      producer->streamed = isPointwise && fitsInRing(producer->window, shape[3]);
    }
  }

  Graph& graph_;
  const CompileOptions& options_;
  Packer packer_;
};

}  // namespace

void selectAlgorithms(Graph& graph, const CompileOptions& options) {
  Selection selection(graph, options);
  Rewriter::sweep(graph, [&](Rewriter& rewriter, ValueId id) { return selection.select(rewriter, id); });
}

}  // namespace webnn
