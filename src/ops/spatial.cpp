// Operators over images: convolutions, pooling and resampling.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "base/arithmetic.h"
#include "graph/compose.h"
#include "ops/checks.h"
#include "ops/lowerings.h"

namespace webnn::ops {
namespace {

/// A window, and the padding at both ends together, for the height and then the width.
struct PaddedWindow {
  std::array<WindowAxis, 2> axes;
  std::array<int64_t, 2> padding;

  [[nodiscard]] Window window() const { return {axes[0], axes[1]}; }
};

Result<PaddedWindow> windowOf(const Call& call, const uint32_t* sizes) {
  const Shape padding = TRY(listOf(call, "padding", 4, 0));
  const Shape strides = TRY(listOf(call, "strides", 2, 1));
  const Shape dilations = TRY(listOf(call, "dilations", 2, 1));
  PaddedWindow window{};
  for (size_t i = 0; i < 2; ++i) {
    window.axes[i] = {sizes[i], strides[i], dilations[i], padding[2 * i]};
    window.padding[i] = int64_t{padding[2 * i]} + padding[(2 * i) + 1];
    if (window.axes[i].extent() > std::numeric_limits<uint32_t>::max()) {
      return fail("a window of {} with dilation {} spans too many elements", {sizes[i], dilations[i]});
    }
  }
  return window;
}

/// The number of places that the window takes along one axis. The last one `overhangs`, if the size rounds up.
Result<uint32_t> placesAlong(const PaddedWindow& window, size_t i, uint32_t inputSize, bool overhangs) {
  const WindowAxis& axis = window.axes[i];
  const int64_t padded = inputSize + window.padding[i];
  const auto extent = static_cast<int64_t>(axis.extent());
  if (extent > padded) return fail("the window spans {} elements, but the padded input has {}", {extent, padded});
  return outputDimension(((padded - extent + (overhangs ? axis.stride - 1 : 0)) / axis.stride) + 1);
}

/// Transposes between layouts that are spelled as in WebNN, a letter for each axis.
ValueId relayout(Graph& graph, ValueId x, const char* from, const char* to) {
  Axes permutation(4);
  for (size_t axis = 0; axis < 4; ++axis) permutation[axis] = std::strchr(from, to[axis]) - from;
  return transpose(graph, x, permutation);
}

/// What both kinds of convolution start from, with the input channels last.
struct Convolution {
  ValueId input;
  ValueId filter;
  uint32_t groups;
  PaddedWindow window;
};

Result<Convolution> convolutionOf(const Call& call, const char* filterLayout) {
  Graph& graph = call.graph;
  const ValueId input = relayout(graph, call.operand("input"), call.word("inputLayout"), "nhwc");
  const ValueId filter = relayout(graph, call.operand("filter"), call.word("filterLayout"), filterLayout);
  const uint32_t groups = call.integer("groups");
  if (groups == 0) return fail("groups is 0, but must be at least 1");
  const size_t heightAxis = std::strchr(filterLayout, 'h') - filterLayout;
  const PaddedWindow window = TRY(windowOf(call, &graph.shapeOf(filter)[heightAxis]));
  return Convolution{input, filter, groups, window};
}

Result<> checkInputChannels(const Call& call, uint32_t ofFilter, uint32_t expected) {
  if (ofFilter == expected) return {};
  return fail("filter {} in layout {} has {} input channels, but must have {}",
              {call.shapeOf("filter"), call.word("filterLayout"), ofFilter, expected});
}

Result<> checkGroups(uint32_t groups, uint32_t channels, const char* side) {
  if (channels % groups == 0) return {};
  return fail("groups is {}, which does not divide the {} {} channels", {groups, channels, side});
}

/// Adds zeros along an axis of x, up to a multiple of `groups`.
ValueId inWholeGroups(Graph& graph, ValueId x, size_t axis, uint32_t groups) {
  TensorType type = graph.typeOf(x);
  if (type.shape[axis] % groups == 0) return x;
  type.shape[axis] = roundUp(type.shape[axis], groups);
  return graph.add(op::Pad{op::Pad::Mode::Constant, Shape(type.rank())}, {x, scalar(graph, type.dataType, 0)}, type);
}

/// Adds the node and its bias, and goes back to the input's layout.
Result<Values> addConvolution(const Call& call, Operation operation, const Convolution& conv, const Shape& shape) {
  Graph& graph = call.graph;
  TRY(checkShape(call, "bias", {shape[3]}));
  ValueId y = graph.add(std::move(operation), {conv.input, conv.filter}, {graph.dataTypeOf(conv.input), shape});
  if (call.has("bias")) y = apply(graph, Function::Add, {y, call.operand("bias")});
  return Values{relayout(graph, y, "nhwc", call.word("inputLayout"))};
}

}  // namespace

Result<Values> lowerConv(const Call& call, const Operator& /*self*/) {
  const Convolution conv = TRY(convolutionOf(call, "hwio"));
  const Shape& filter = call.graph.shapeOf(conv.filter);
  Shape shape = call.graph.shapeOf(conv.input);
  TRY(checkGroups(conv.groups, shape[3], "input"));
  TRY(checkInputChannels(call, filter[2], shape[3] / conv.groups));
  shape[3] = filter[3];
  TRY(checkGroups(conv.groups, shape[3], "output"));
  for (size_t i = 0; i < 2; ++i) shape[1 + i] = TRY(placesAlong(conv.window, i, shape[1 + i], false));
  return addConvolution(call, op::Conv{conv.window.window(), conv.groups}, conv, shape);
}

Result<Values> lowerConvTranspose(const Call& call, const Operator& /*self*/) {
  Convolution conv = TRY(convolutionOf(call, "ihwo"));
  const Shape& filter = call.graph.shapeOf(conv.filter);
  Shape shape = call.graph.shapeOf(conv.input);
  TRY(checkInputChannels(call, filter[0], shape[3]));
  shape[3] = TRY(outputDimension(int64_t{filter[3]} * conv.groups));
  const Shape outputPadding = TRY(listOf(call, "outputPadding", 2, 0));
  const Shape outputSizes = TRY(listOf(call, "outputSizes", 2, 1));
  for (size_t i = 0; i < 2; ++i) {
    const WindowAxis& axis = conv.window.axes[i];
    const int64_t least =
        (int64_t{shape[1 + i] - 1} * axis.stride) + static_cast<int64_t>(axis.extent()) - conv.window.padding[i];
    int64_t size = least + outputPadding[i];
    if (call.has("outputSizes")) {
      size = outputSizes[i];
      if (size < least || size - least >= axis.stride) {
        return fail("outputSizes holds {}, but that must be from {} to {}", {size, least, least + axis.stride - 1});
      }
    } else if (outputPadding[i] >= axis.stride) {
      return fail("outputPadding holds {}, but that must be less than the stride, {}", {outputPadding[i], axis.stride});
    }
    shape[1 + i] = TRY(outputDimension(size));
  }
  // Here WebNN lets the input's channels fall short of whole groups.
  conv.input = inWholeGroups(call.graph, conv.input, 3, conv.groups);
  conv.filter = inWholeGroups(call.graph, conv.filter, 0, conv.groups);
  return addConvolution(call, op::ConvTranspose{conv.window.window(), conv.groups}, conv, shape);
}

Result<Values> lowerPool(const Call& call, const Operator& self) {
  const TensorType& input = call.typeOf("input");
  const uint32_t axis = call.is("layout", "nchw") ? 2 : 1;
  const Shape dimensions = TRY(listOf(call, "windowDimensions", 2, 1));
  const PaddedWindow window =
      TRY(windowOf(call, call.has("windowDimensions") ? dimensions.data() : &input.shape[axis]));
  const auto placesOf = [&](bool overhangs) -> Result<Shape> {
    Shape places(2);
    for (size_t i = 0; i < 2; ++i) places[i] = TRY(placesAlong(window, i, input.shape[axis + i], overhangs));
    return places;
  };
  Shape sizes = TRY(placesOf(call.is("outputShapeRounding", "ceil")));
  if (call.has("outputSizes")) {
    sizes = TRY(listOf(call, "outputSizes", 2, 1));
    const Shape floor = TRY(placesOf(false));
    const Shape ceil = TRY(placesOf(true));
    if (sizes != floor && sizes != ceil) return fail("outputSizes is {}, but must be {} or {}", {sizes, floor, ceil});
  }
  TensorType output = input;
  std::ranges::copy(sizes, &output.shape[axis]);
  return Values{call.graph.add(op::Pool{self.pooling, window.window(), axis}, {call.operand("input")}, output)};
}

Result<Values> lowerResample(const Call& call, const Operator& /*self*/) {
  Graph& graph = call.graph;
  const TensorType& input = call.typeOf("input");
  TRY(listOf(call, "axes", 2, 0));
  const Axes axes = TRY(axesOf(call, "axes", {2, 3}));
  const Shape sizes = TRY(listOf(call, "sizes", 2, 1));
  const std::span<const Number> scales = call.items("scales");
  if (call.has("scales") && scales.size() != 2) return fail("scales has {} items, but must have 2", {scales.size()});
  Shape shape = input.shape;
  for (size_t i = 0; i < 2; ++i) {
    const double scale = scales.empty() ? 1 : scales[i].value;
    if (scale <= 0) return fail("scales holds {}, but that must be greater than 0", {scale});
    const double scaled = std::min(shape[axes[i]] * scale, 0x1p62);
    shape[axes[i]] = TRY(outputDimension(call.has("sizes") ? sizes[i] : static_cast<int64_t>(scaled)));
  }

  const op::Resample resample{.linear = call.is("mode", "linear"),
                              .axes = {std::min(axes[0], axes[1]), std::max(axes[0], axes[1])}};
  const ValueId x = call.operand("input");
  if (isFloat(input.dataType) || !resample.linear) return Values{graph.add(resample, {x}, {input.dataType, shape})};
  const ValueId blended = graph.add(resample, {cast(graph, x, DataType::Float32)}, {DataType::Float32, shape});
  return Values{cast(graph, apply(graph, Function::RoundEven, {blended}), input.dataType)};
}

}  // namespace webnn::ops
