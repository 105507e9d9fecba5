// The packing of weights is itself written as nodes, which are constant and so run once, when the graph is built.
#include <optional>
#include <vector>

#include "base/arithmetic.h"
#include "graph/compose.h"
#include "passes/matching.h"
#include "passes/passes.h"
#include "passes/quantized_value.h"
#include "passes/rewriter.h"

namespace webnn {
namespace {

using enum DataType;
using op::QuantizedWeights;

/// [K N] to [N/8 K/run 8 run], padded with zeros.
ValueId inPanels(Graph& graph, ValueId matrix, uint32_t run, uint32_t depthMultiple) {
  constexpr uint32_t kWidth = QuantizedWeights::kPanelWidth;
  const uint32_t depth = roundUp(graph.shapeOf(matrix)[0], depthMultiple);
  const uint32_t columns = roundUp(graph.shapeOf(matrix)[1], kWidth);
  matrix = padWithZeros(graph, matrix, {0, 0}, {depth, columns});
  return transpose(graph, reshape(graph, matrix, {depth / run, run, columns / kWidth, kWidth}), {2, 0, 3, 1});
}

/// Moves signed codes up to start from zero. Their zero points move with them.
ValueId unsignedCodes(Graph& graph, ValueId codes, uint32_t bits) {
  codes = unpacked(graph, codes);
  if (graph.dataTypeOf(codes) == Uint8) return codes;
  return apply(graph, Function::Add, {cast(graph, codes, Uint8), scalar(graph, Uint8, 1U << (bits - 1))});
}

/// A scale or a zero point with a column for each of `columns`.
ValueId forEachColumn(Graph& graph, ValueId blocks, uint32_t columns) {
  const Shape& shape = graph.shapeOf(blocks);
  const ValueId repeated =
      expand(graph, reshape(graph, blocks, {shape[0], shape[1], 1}), {shape[0], shape[1], columns / shape[1]});
  return reshape(graph, repeated, {shape[0], columns});
}

/// The same rows of the codes, and of their scales.
std::optional<ValueId> gatherCodes(Graph& graph, ValueId id, uint32_t axis) {
  const Node& node = graph[id];
  const auto table = graph[node.inputs[0]].isConstant ? asQuantized(graph, node.inputs[0]) : std::nullopt;
  if (!table) return std::nullopt;
  const TensorType& codes = graph.typeOf(table->codes);
  const uint32_t blocks = graph.shapeOf(table->scale)[axis];
  const bool splitsBytes = bitsOf(codes.dataType) == 4 && (axis + 1 == codes.rank() || codes.shape.back() % 2 != 0);
  if (splitsBytes || (blocks != 1 && blocks != codes.shape[axis])) return std::nullopt;

  const Shape& indices = graph.shapeOf(node.inputs[1]);
  Values operands = {table->codes, table->scale, table->zeroPoint};
  for (ValueId& operand : operands) {
    TensorType type = graph.typeOf(operand);
    const bool varies = type.shape[axis] == codes.shape[axis];
    const Shape middle = varies ? indices : Shape(indices.size(), 1);
    type.shape.insert(type.shape.erase(type.shape.begin() + axis), middle.begin(), middle.end());
    operand = varies ? rebuild(graph, id, {operand, node.inputs[1]}, type) : reshape(graph, operand, type.shape);
  }
  return graph.add(op::Dequantize{}, operands, node.type);
}

class Products {
 public:
  Products(Graph& graph, bool allowsQuads) : graph_(graph), allowsQuads_(allowsQuads) {}

  std::optional<ValueId> rewrite(ValueId id) {
    const Node& node = graph_[id];
    const auto* conv = node.as<op::Conv>();
    const TensorType& right = graph_.typeOf(node.inputs[1]);
    const uint32_t columns = right.shape.back();
    const uint32_t depth = right.count() / columns;
    const uint32_t channels = graph_.shapeOf(node.inputs[0]).back();
    if (!graph_[node.inputs[1]].isConstant || (conv != nullptr ? conv->groups != 1 : depth != channels))
      return std::nullopt;
    const auto weights = asQuantized(graph_, reshape(graph_, node.inputs[1], {depth, columns}));
    if (!weights) return std::nullopt;
    const uint32_t blocks = graph_.shapeOf(weights->scale)[0];

    const auto x = asQuantized(graph_, node.inputs[0]);
    const bool isInteger = x && graph_.typeOf(x->scale).count() == 1 && weights->bits == 8 && blocks == 1 &&
                           channels % 2 == 0 && channels >= kLeastIntegerChannels &&
                           depth <= QuantizedWeights::kMaxIntegerDepth;
    if (isInteger) return integerProduct(node, *x, *weights);

    const uint32_t run = 32 / weights->bits;
    if (conv != nullptr || (blocks != 1 && depth / blocks % run != 0) || depth > QuantizedWeights::kMaxDepth)
      return std::nullopt;
    const uint32_t blockSize = blocks == 1 ? roundUp(depth, QuantizedWeights::kDepthMultiple) : depth / blocks;
    const Packed packed = pack(node.inputs[1], *weights, {run, blockSize});
    return graph_.add(op::BlockMatMul{weights->bits, blockSize},
                      {node.inputs[0], packed.codes, packed.zeroPoints, packed.scales}, node.type);
  }

 private:
  /// Shallower convolutions are faster in float32, and their weights are small.
  static constexpr uint32_t kLeastIntegerChannels = 8;

  /// Their column sums are taken through an int32 copy, which must stay within the size that validation allows.
  static constexpr uint32_t kMostWeightsInQuads = 1 << 28;

  struct Form {
    uint32_t run = 0;
    uint32_t depthMultiple = 0;
    bool isQuads = false;

    bool operator==(const Form&) const = default;
  };

  struct Packed {
    Form form;
    uint32_t columns = 0;
    ValueId codes = 0;
    ValueId zeroPoints = 0;
    ValueId scales = 0;
    /// Only for quads: the sum of each column's codes, less their zero point.
    ValueId columnSums = 0;
  };

  /// Weights that several nodes share are packed once.
  Packed pack(ValueId source, const QuantizedValue& weights, Form form) {
    const uint32_t columns = graph_.shapeOf(source).back();
    packed_.resize(graph_.size());
    Packed& packed = packed_[unshaped(graph_, source)];
    if (packed.form == form && packed.columns == columns) return packed;
    const auto parameter = [&](ValueId blocks) {
      return inPanels(graph_, forEachColumn(graph_, blocks, columns), 1, 1);
    };
    ValueId codes = unsignedCodes(graph_, weights.codes, weights.bits);
    const ValueId zeroPoints = unsignedCodes(graph_, weights.zeroPoint, weights.bits);
    packed = {form, columns, 0, parameter(zeroPoints), parameter(weights.scale)};
    if (form.isQuads) {
      const ValueId zeros = cast(graph_, forEachColumn(graph_, zeroPoints, columns), Int32);
      const ValueId centred = apply(graph_, Function::Sub, {cast(graph_, codes, Int32), zeros});
      packed.columnSums = graph_.add(op::Reduce{Reduction::Sum, {0}}, {centred}, {Int32, {1, columns}});
      codes = apply(graph_, Function::Sub, {codes, scalar(graph_, Uint8, 128)});
    }
    packed.codes = inPanels(graph_, codes, form.run, form.depthMultiple);
    if (weights.bits == 4)
      packed.codes = graph_.add(op::Nibbles{}, {packed.codes}, {Uint4, graph_.shapeOf(packed.codes)});
    return packed;
  }

  /// A product of matrices is the convolution of one row of pixels with a filter of one tap.
  ValueId integerProduct(const Node& node, const QuantizedValue& x, const QuantizedValue& weights) {
    const auto asImage = [&](const TensorType& type) {
      return node.is<op::Conv>()
                 ? type.shape
                 : Shape{1, 1, static_cast<uint32_t>(type.count() / type.shape.back()), type.shape.back()};
    };
    TensorType words{Int32, asImage(graph_.typeOf(x.codes))};
    const bool isQuads =
        allowsQuads_ && words.shape[3] % 4 == 0 && graph_.typeOf(weights.codes).count() <= kMostWeightsInQuads;
    const uint32_t run = isQuads ? 4 : 2;
    words.shape[3] /= run;
    const Packed packed = pack(node.inputs[1], weights, {run, run, isQuads});
    const ValueId input = isQuads ? graph_.add(op::Quads{}, {unsignedCodes(graph_, x.codes, x.bits)}, words)
                                  : graph_.add(op::Pairs{}, {unpacked(graph_, x.codes), x.zeroPoint}, words);
    Values inputs{input, packed.codes, packed.zeroPoints,
                  apply(graph_, Function::Mul, {packed.scales, reshape(graph_, x.scale, {})})};
    if (isQuads) inputs.insert(inputs.end(), {packed.columnSums, unsignedCodes(graph_, x.zeroPoint, x.bits)});

    using enum op::Conv::Algorithm;
    const op::Conv conv{node.is<op::Conv>() ? node.as<op::Conv>()->window : Window{}, 1, isQuads ? OfQuads : OfPairs};
    return reshape(graph_, graph_.add(conv, inputs, {Float32, asImage(node.type)}), node.type.shape);
  }

  Graph& graph_;
  bool allowsQuads_;
  std::vector<Packed> packed_;
};

}  // namespace

void keepQuantized(Graph& graph, bool allowsQuads) {
  Products products(graph, allowsQuads);
  Rewriter::sweep(graph, [&](Rewriter& /*rewriter*/, ValueId id) {
    const Node& node = graph[id];
    if (node.isConstant) return id;
    if (const auto* gather = node.as<op::Gather>()) return gatherCodes(graph, id, gather->axis).value_or(id);
    return node.is<op::MatMul, op::Conv>() ? products.rewrite(id).value_or(id) : id;
  });
}

}  // namespace webnn
