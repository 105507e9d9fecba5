#include "runtime/placement.h"

#include <algorithm>
#include <utility>

namespace webnn {
namespace {

/// How regular a tensor's strides are. Each kind includes those before it.
enum class Spacing : uint8_t {
  Dense,
  Matrix,     ///< Dense along the last axis, with one distance between all its rows.
  Rows,       ///< Dense along the last axis, and forwards along the others.
  Broadcast,  ///< As Rows, or repeating along the last axis.
  Any,
};

Spacing spacingOf(const Shape& shape, const Strides& strides) {
  if (shape.empty()) return Spacing::Dense;
  if (std::ranges::min(strides) < 0 || (shape.back() > 1 && strides.back() > 1)) return Spacing::Any;
  if (shape.back() > 1 && strides.back() == 0) return Spacing::Broadcast;
  int64_t rowStride = 0;
  int64_t rows = 1;
  for (size_t axis = shape.size() - 1; axis-- > 0; rows *= shape[axis]) {
    if (shape[axis] == 1) continue;
    if (rows == 1) rowStride = strides[axis];
    if (strides[axis] != rowStride * rows) return Spacing::Rows;
  }
  return rows == 1 || rowStride == shape.back() ? Spacing::Dense : Spacing::Matrix;
}

Spacing spacingRead(const Node& node, size_t input) {
  if (node.is<op::Pack, op::Concat>()) return Spacing::Any;
  if (node.is<op::Map>()) return Spacing::Broadcast;
  if (node.is<op::Attention>() && input < 3) return input == 1 ? Spacing::Any : Spacing::Rows;
  if (const auto* product = node.as<op::MatMul>(); product != nullptr && input < 2) {
    return input == 1 && product->algorithm == op::MatMul::Algorithm::ByColumns ? Spacing::Any : Spacing::Rows;
  }
  if (node.is<op::Conv, op::ConvTranspose>() && input == 0) return Spacing::Rows;
  return Spacing::Dense;
}

Spacing spacingWritten(const Node& node) {
  if (node.is<op::Map, op::MatMul, op::Attention, op::View, op::Concat>()) return Spacing::Rows;
  return node.is<op::Conv, op::ConvTranspose>() ? Spacing::Matrix : Spacing::Dense;
}

class Placer {
 public:
  Placer(const Graph& graph, bool share)
      : graph_(graph),
        share_(share),
        uses_(graph.useCounts()),
        tolerated_(graph.size(), Spacing::Any),
        isPlaced_(graph.size()) {
    result_.tensors.resize(graph.size());
    result_.isComputed.resize(graph.size());
  }

  Placement run() && {
    for (ValueId id = 0; id < graph_.size(); ++id) survey(id);
    for (const ValueId output : graph_.outputs) offer(output, inNewSlot(graph_.typeOf(output)));
    for (ValueId id = graph_.size(); id-- > 0;) placeFromUsers(id);
    for (ValueId id = 0; id < graph_.size(); ++id) {
      if (!isPlaced_[id]) placeOnSource(id);
    }
    return std::move(result_);
  }

 private:
  Tensor inNewSlot(const TensorType& type) {
    result_.slotBytes.push_back(type.byteLength());
    return {type, {.slot = static_cast<uint32_t>(result_.slotBytes.size() - 1)}, denseStrides(type.shape)};
  }

  void assign(ValueId id, Tensor tensor) {
    result_.tensors[id] = std::move(tensor);
    isPlaced_[id] = true;
  }

  void survey(ValueId id) {
    const Node& node = graph_[id];
    if (const auto* input = node.as<op::Input>()) {
      result_.inputs.push_back(input->origin);
      assign(id, inNewSlot(node.type));
    }
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      Spacing& tolerated = tolerated_[node.inputs[i]];
      tolerated = std::min(tolerated, spacingRead(node, i));
    }
  }

  /// Has `id` computed straight into `target`, if it can be.
  bool offer(ValueId id, const Tensor& target) {
    const Spacing spacing = spacingOf(target.shape, target.strides);
    if (spacing == Spacing::Dense && graph_[id].is<op::Reshape>()) id = graph_[id].inputs[0];
    const Node& node = graph_[id];
    if (isPlaced_[id] || node.isConstant || node.is<op::Reshape>()) return false;
    if (spacing > std::min(tolerated_[id], spacingWritten(node))) return false;
    assign(id, {node.type, target.ref, spacing == Spacing::Dense ? denseStrides(node.type.shape) : target.strides});
    return true;
  }

  /// Has the source of a view that only permutes its axes computed in the permuted order.
  bool offerPermuted(const Node& node, const op::View& view, const Tensor& target) {
    const ValueId source = node.inputs[0];
    Tensor tensor{graph_.typeOf(source), target.ref, denseStrides(graph_.shapeOf(source))};
    if (uses_[source] != 1 || tensor.count() != target.count()) return false;
    for (size_t axis = 0; axis < tensor.rank(); ++axis) {
      if (tensor.shape[axis] == 1) continue;
      size_t match = 0;
      const auto matches = [&] {
        return view.strides[match] == tensor.strides[axis] && target.shape[match] == tensor.shape[axis];
      };
      while (match < target.rank() && !matches()) ++match;
      if (match == target.rank()) return false;
      tensor.strides[axis] = target.strides[match];
    }
    tolerated_[source] = Spacing::Any;
    return offer(source, tensor);
  }

  void placeFromUsers(ValueId id) {
    const Node& node = graph_[id];
    const auto* view = node.as<op::View>();
    if (node.is<op::Reshape, op::Input>()) return;
    if (!isPlaced_[id]) {
      const bool readInPlace = share_ && view != nullptr && spacingOf(node.type.shape, view->strides) <= tolerated_[id];
      if (readInPlace) return;
      assign(id, inNewSlot(node.type));
    }
    const Tensor& tensor = result_.tensors[id];
    const bool isWrittenBySource = share_ && view != nullptr && offerPermuted(node, *view, tensor);
    result_.isComputed[id] = !node.is<op::Constant>() && !isWrittenBySource;
    if (const auto* concat = node.as<op::Concat>(); concat != nullptr && share_) {
      uint32_t start = 0;
      for (const ValueId part : node.inputs) {
        offer(part, tensor.part(graph_.shapeOf(part), concat->axis, start));
        start += graph_.shapeOf(part)[concat->axis];
      }
    }
  }

  /// For a reshape or a view, whose source is dense.
  void placeOnSource(ValueId id) {
    const Node& node = graph_[id];
    Tensor tensor{node.type, result_.tensors[node.inputs[0]].ref, denseStrides(node.type.shape)};
    if (const auto* view = node.as<op::View>()) {
      tensor.ref.byteOffset += view->offset * bytesOf(tensor.dataType);
      if (spacingOf(tensor.shape, view->strides) != Spacing::Dense) tensor.strides = view->strides;
    }
    assign(id, std::move(tensor));
  }

  const Graph& graph_;
  bool share_;
  std::vector<uint32_t> uses_;
  /// For each value, the least regular strides that all of its users can read.
  std::vector<Spacing> tolerated_;
  std::vector<bool> isPlaced_;
  Placement result_;
};

}  // namespace

Placement place(const Graph& graph, bool share) { return Placer(graph, share).run(); }

}  // namespace webnn
