// GRU and LSTM, unrolled. A cell is a layer with one step and no axis for steps or directions.
//
// The web-platform-tests allow a few ULP on sums that cancel, so the order in which biases are added matters.

#include <array>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>

#include "graph/compose.h"
#include "ops/checks.h"
#include "ops/lowerings.h"

namespace webnn::ops {
namespace {

using enum Function;

/// No fewer than either kind of layer makes.
constexpr uint64_t kNodesPerStep = 32;

/// The sizes of a layer, and the parts of its operands.
struct Layer {
  const Call& call;
  Graph& graph;
  bool isCell;
  uint32_t steps;
  uint32_t directions;
  uint32_t batch;
  uint32_t hidden;

  [[nodiscard]] const char* hiddenState() const { return isCell ? "hiddenState" : "initialHiddenState"; }
  [[nodiscard]] const char* cellState() const { return isCell ? "cellState" : "initialCellState"; }

  /// The shape of an operand that has `shape` for each direction.
  [[nodiscard]] Shape perDirection(Shape shape) const {
    if (!isCell) shape.insert(shape.begin(), 1, directions);
    return shape;
  }

  [[nodiscard]] ValueId operand(const char* name, uint32_t direction) const {
    if (isCell) return call.operand(name);
    const Shape& shape = call.shapeOf(name);
    return reshape(graph, sliceAlong(graph, call.operand(name), 0, direction, 1),
                   Shape(shape.begin() + 1, shape.end()));
  }

  /// The part of x for `count` gates from `first` on.
  [[nodiscard]] ValueId gates(ValueId x, uint32_t axis, uint32_t first, uint32_t count = 1) const {
    return sliceAlong(graph, x, axis, first * hidden, count * hidden);
  }

  [[nodiscard]] ValueId initialState(const char* name, uint32_t direction) const {
    if (call.has(name)) return operand(name, direction);
    return expand(graph, scalar(graph, call.typeOf("input").dataType, 0), {batch, hidden});
  }

  /// The activation at `index`. By default the first is a sigmoid, and the others are tanh.
  [[nodiscard]] ValueId activate(size_t index, ValueId x) const {
    const std::span<const Number> chosen = call.items("activations");
    const char* fallback = index == 0 ? "sigmoid" : "tanh";
    const std::string_view name = chosen.empty() ? fallback : chosen[index].text;
    if (name == "relu") return apply(graph, {Clamp, 0, std::numeric_limits<float>::infinity()}, {x});
    return apply(graph, name == "tanh" ? Tanh : Sigmoid, {x});
  }

  [[nodiscard]] ValueId add(ValueId a, ValueId b) const { return apply(graph, Add, {a, b}); }
  [[nodiscard]] ValueId mul(ValueId a, ValueId b) const { return apply(graph, Mul, {a, b}); }
};

Result<Layer> layerOf(const Call& call, uint32_t gateCount, size_t activationCount) {
  const Shape& input = call.shapeOf("input");
  const bool isCell = input.size() == 2;
  const uint32_t steps = isCell ? 1 : call.integer("steps");
  const uint32_t directions = !isCell && call.is("direction", "both") ? 2 : 1;
  const uint32_t hidden = call.integer("hiddenSize");
  const Layer layer{call, call.graph, isCell, steps, directions, input[input.size() - 2], hidden};

  if (!isCell && steps != input[0]) return fail("steps is {}, but input {} has {}", {steps, input, input[0]});
  const uint32_t maxHidden = kMaxSize / (2 * gateCount);
  if (hidden == 0 || hidden > maxHidden) return fail("hiddenSize is {}, but must be from 1 to {}", {hidden, maxHidden});
  const uint32_t rows = gateCount * hidden;
  TRY(checkShape(call, "weight", layer.perDirection({rows, input.back()})));
  TRY(checkShape(call, "recurrentWeight", layer.perDirection({rows, hidden})));
  for (const char* name : {"bias", "recurrentBias"}) TRY(checkShape(call, name, layer.perDirection({rows})));
  TRY(checkShape(call, "peepholeWeight", layer.perDirection({3 * hidden})));
  for (const char* name : {layer.hiddenState(), layer.cellState()}) {
    TRY(checkShape(call, name, layer.perDirection({layer.batch, hidden})));
  }
  if (call.has("activations")) TRY(listOf(call, "activations", activationCount, 0));
  TRY(checkRoom(call.graph, kNodesPerStep * steps * directions));
  return layer;
}

/// What some adjacent gates of one direction need at every step.
struct Gates {
  /// The input's share of the gates, with its bias: a row for each step and each item of the batch.
  ValueId fromInput;
  /// Transposed, to multiply the hidden state.
  ValueId recurrentWeight;
  std::optional<ValueId> recurrentBias;
};

/// If the layer `joinsBiases`, the recurrent bias is added once, with the other one.
Gates gatesOf(const Layer& layer, uint32_t direction, uint32_t first, uint32_t count, bool joinsBiases) {
  Graph& graph = layer.graph;
  const Call& call = layer.call;
  const auto part = [&](const char* name) { return layer.gates(layer.operand(name, direction), 0, first, count); };
  const ValueId rows = reshape(graph, call.operand("input"), {layer.steps * layer.batch, call.shapeOf("input").back()});
  Gates gates{matMul(graph, rows, transpose(graph, part("weight"), {1, 0})),
              transpose(graph, part("recurrentWeight"), {1, 0}), std::nullopt};
  if (call.has("recurrentBias")) gates.recurrentBias = part("recurrentBias");
  if (call.has("bias")) {
    ValueId bias = part("bias");
    if (joinsBiases && gates.recurrentBias) bias = layer.add(bias, *std::exchange(gates.recurrentBias, std::nullopt));
    gates.fromInput = layer.add(gates.fromInput, bias);
  }
  return gates;
}

/// The gates before their activation. A `factor` scales the hidden state's share.
ValueId gateSums(const Layer& layer, const Gates& gates, uint32_t time, ValueId state,
                 std::optional<ValueId> factor = std::nullopt) {
  const ValueId fromInput = sliceAlong(layer.graph, gates.fromInput, 0, time * layer.batch, layer.batch);
  ValueId fromState = matMul(layer.graph, state, gates.recurrentWeight);
  if (gates.recurrentBias) fromState = layer.add(fromState, *gates.recurrentBias);
  if (factor) fromState = layer.mul(fromState, *factor);
  return layer.add(fromState, fromInput);
}

/// Collects the states that the steps of each direction make, and joins them into the operator's outputs.
class States {
 public:
  explicit States(const Layer& layer)
      : layer_(layer), sequence_(size_t{layer.steps} * layer.directions), hidden_(layer.directions) {}

  /// The place in the input that a direction has reached after `step` steps.
  [[nodiscard]] uint32_t timeOf(uint32_t direction, uint32_t step) const {
    const bool backward = direction == 1 || (!layer_.isCell && layer_.call.is("direction", "backward"));
    return backward ? layer_.steps - 1 - step : step;
  }

  void setHidden(uint32_t direction, uint32_t time, ValueId state) {
    hidden_[direction] = sequence_[(time * layer_.directions) + direction] = state;
  }
  void addLastCell(ValueId state) { cells_.push_back(state); }

  [[nodiscard]] Values outputs() const {
    Shape shape = layer_.perDirection({layer_.batch, layer_.hidden});
    Values outputs{join(hidden_, shape)};
    if (!cells_.empty()) outputs.push_back(join(cells_, shape));
    if (layer_.call.flag("returnSequence")) {
      shape.insert(shape.begin(), 1, layer_.steps);
      outputs.push_back(join(sequence_, shape));
    }
    return outputs;
  }

 private:
  [[nodiscard]] ValueId join(const Values& states, const Shape& shape) const {
    return reshape(layer_.graph, concat(layer_.graph, states, 0), shape);
  }

  const Layer& layer_;
  Values sequence_;
  Values hidden_;
  Values cells_;
};

/// The place of a gate in the weights, by its letter in the layout's name.
uint32_t placeOf(const Call& call, char gate) {
  const char* layout = call.word("layout");
  return std::strchr(layout, gate) - layout;
}

}  // namespace

Result<Values> lowerGru(const Call& call, const Operator& /*self*/) {
  const Layer layer = TRY(layerOf(call, 3, 2));
  Graph& graph = call.graph;
  const bool resetAfter = call.flag("resetAfter");
  const ValueId one = scalar(graph, call.typeOf("input").dataType, 1);
  States states(layer);
  for (uint32_t direction = 0; direction < layer.directions; ++direction) {
    const Gates updateAndReset = gatesOf(layer, direction, 0, 2, false);
    const Gates candidate = gatesOf(layer, direction, 2, 1, false);
    ValueId hidden = layer.initialState(layer.hiddenState(), direction);
    for (uint32_t step = 0; step < layer.steps; ++step) {
      const uint32_t time = states.timeOf(direction, step);
      const ValueId both = layer.activate(0, gateSums(layer, updateAndReset, time, hidden));
      const ValueId update = layer.gates(both, 1, placeOf(call, 'z'));
      const ValueId reset = layer.gates(both, 1, placeOf(call, 'r'));
      const ValueId sum = resetAfter ? gateSums(layer, candidate, time, hidden, reset)
                                     : gateSums(layer, candidate, time, layer.mul(reset, hidden));
      const ValueId fresh = layer.mul(layer.activate(1, sum), apply(graph, Sub, {one, update}));
      hidden = layer.add(fresh, layer.mul(update, hidden));
      states.setHidden(direction, time, hidden);
    }
  }
  return states.outputs();
}

Result<Values> lowerLstm(const Call& call, const Operator& /*self*/) {
  const Layer layer = TRY(layerOf(call, 4, 3));
  const bool hasPeepholes = call.has("peepholeWeight");
  States states(layer);
  for (uint32_t direction = 0; direction < layer.directions; ++direction) {
    const Gates gates = gatesOf(layer, direction, 0, 4, true);
    // The input, output and forget gates, in the order of their peepholes.
    constexpr std::array kPeeping = {'i', 'o', 'f'};
    std::array<ValueId, kPeeping.size()> peepholes{};
    for (uint32_t i = 0; hasPeepholes && i < peepholes.size(); ++i) {
      peepholes[i] = layer.gates(layer.operand("peepholeWeight", direction), 0, i);
    }

    ValueId hidden = layer.initialState(layer.hiddenState(), direction);
    ValueId cell = layer.initialState(layer.cellState(), direction);
    for (uint32_t step = 0; step < layer.steps; ++step) {
      const uint32_t time = states.timeOf(direction, step);
      const ValueId sums = gateSums(layer, gates, time, hidden);
      std::array<ValueId, kPeeping.size()> opened{};
      for (size_t i = 0; i < opened.size(); ++i) {
        const ValueId sum = layer.gates(sums, 1, placeOf(call, kPeeping[i]));
        opened[i] = layer.activate(0, hasPeepholes ? layer.add(sum, layer.mul(cell, peepholes[i])) : sum);
      }
      const auto [input, output, forget] = opened;
      const ValueId fresh = layer.mul(input, layer.activate(1, layer.gates(sums, 1, placeOf(call, 'g'))));
      cell = layer.add(layer.mul(forget, cell), fresh);
      hidden = layer.mul(output, layer.activate(2, cell));
      states.setHidden(direction, time, hidden);
    }
    states.addLastCell(cell);
  }
  return states.outputs();
}

}  // namespace webnn::ops
