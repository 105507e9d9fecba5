#include <algorithm>
#include <vector>

#include "graph/compose.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace webnn {
namespace {

/// Whether a node can take float16 as it is: it moves elements, or reads only their bits.
bool takesHalves(const Node& node) {
  if (const auto* elementwise = node.as<op::Elementwise>()) return worksOnHalves(elementwise->function);
  const auto* resample = node.as<op::Resample>();
  return node.is<op::Reshape, op::Transpose, op::Slice, op::Concat, op::Pad, op::Triangular, op::Gather,
                 op::GatherElements, op::GatherNd, op::ScatterElements, op::ScatterNd>() ||
         (resample != nullptr && !resample->linear);
}

/// Whether the last bit of an input can decide the result. Such a node must see the float16 value itself.
bool isDiscontinuous(const Node& node) {
  using enum Function;
  return !isFloat(node.type.dataType) || node.is(Floor) || node.is(Ceil) || node.is(RoundEven) || node.is(Sign);
}

class Widening {
 public:
  explicit Widening(Graph& graph) : graph_(graph) {}

  ValueId rewrite(ValueId id) {
    const Node& node = graph_[id];
    const auto isHalf = [&](ValueId input) { return graph_.dataTypeOf(input) == DataType::Float16; };
    if (node.is(Function::Cast) || std::ranges::none_of(node.inputs, isHalf)) return id;
    if (takesHalves(node)) {
      // Stored float16, such as a table or a cache, is cheaper to use as it is.
      const auto isStored = [&](ValueId input) {
        return isHalf(input) && formsOf(input).unrounded == kNone && graph_.typeOf(input).count() > 1;
      };
      if (std::ranges::any_of(node.inputs, isStored)) return id;
    }

    Values inputs = node.inputs;
    for (ValueId& input : inputs) {
      if (isHalf(input)) input = widen(input, isDiscontinuous(node));
    }
    if (!isHalf(id)) return rebuild(graph_, id, inputs, node.type);
    const ValueId wide = rebuild(graph_, id, inputs, {DataType::Float32, node.type.shape});
    const ValueId narrow = cast(graph_, wide, DataType::Float16);
    formsOf(narrow).unrounded = wide;
    return narrow;
  }

 private:
  static constexpr ValueId kNone = -1;

  /// The float32 forms of a float16 value.
  struct Forms {
    ValueId unrounded = kNone;
    ValueId exact = kNone;
  };

  Forms& formsOf(ValueId id) {
    forms_.resize(graph_.size());
    return forms_[id];
  }

  ValueId widen(ValueId id, bool exactly) {
    Forms& forms = formsOf(id);
    if (!exactly && forms.unrounded != kNone) return forms.unrounded;
    if (forms.exact == kNone) forms.exact = cast(graph_, id, DataType::Float32);
    return forms.exact;
  }

  Graph& graph_;
  std::vector<Forms> forms_;
};

}  // namespace

void widenFloat16(Graph& graph) {
  Widening widening(graph);
  Rewriter::sweep(graph, [&](Rewriter& /*rewriter*/, ValueId id) { return widening.rewrite(id); });
}

}  // namespace webnn
