#include "runtime/scheduling.h"

#include <algorithm>
#include <utility>
#include <variant>

#include "runtime/arena.h"
#include "runtime/planner.h"
#include "runtime/steps/steps.h"

namespace webnn {
namespace {

void plan(const op::View& view, Planner& planner) {
  Tensor source{planner.output(), planner.input(0).ref, view.strides};
  source.ref.byteOffset += view.offset * bytesOf(source.dataType);
  planCopy(source, planner.output(), planner);
}

/// Copies the parts that were not computed in place.
void plan(const op::Concat& concat, Planner& planner) {
  uint32_t start = 0;
  for (const Tensor& part : planner.inputs()) {
    const Tensor target = planner.output().part(part.shape, concat.axis, start);
    if (part.ref != target.ref) planCopy(part, target, planner);
    start += part.shape[concat.axis];
  }
}

/// A 4-bit tensor as uint8, so that it can be moved: either `flat`, or with its last axis, which is even, halved.
Tensor inWholeBytes(Tensor tensor, bool flat) {
  if (bitsOf(tensor.dataType) != 4) return tensor;
  if (flat) tensor.shape = {static_cast<uint32_t>(tensor.count())};
  tensor.shape.back() = divideUp(tensor.shape.back(), 2);
  return {{DataType::Uint8, tensor.shape}, tensor.ref, denseStrides(tensor.shape)};
}

bool isStreamed(const Node& node) {
  const auto* conv = node.as<op::Conv>();
  return conv != nullptr && conv->streamed;
}

class Scheduler {
 public:
  Scheduler(const Graph& graph, const Placement& placement, size_t threads)
      : graph_(graph),
        placement_(placement),
        threads_(threads),
        boundSlots_(placement.inputs.size() + graph.outputs.size()) {
    schedule_.inputs = placement.inputs;
    for (const uint64_t bytes : placement.slotBytes) schedule_.slots.push_back({.bytes = bytes});
  }

  Schedule run() && {
    for (ValueId id = 0; id < graph_.size(); ++id) {
      const Node& node = graph_[id];
      if (const auto* constant = node.as<op::Constant>()) schedule_.slots[slotOf(id)].buffer = constant->data;
      if (!placement_.isComputed[id] || isStreamed(node)) continue;
      Planner planner = plannerFor(id);
      std::visit(
          [&](const auto& operation) {
            if constexpr (requires { plan(operation, planner); }) plan(operation, planner);
          },
          node.operation);
      take(planner, node.isConstant);
    }
    for (size_t index = 0; index < graph_.outputs.size(); ++index) copyOut(index);
    allocate();
    return std::move(schedule_);
  }

 private:
  /// The steps of one node, by the slots that they touch.
  struct Task {
    bool isConstant;
    std::vector<uint32_t> slots;
  };

  [[nodiscard]] uint32_t slotOf(ValueId id) const { return placement_.tensors[id].ref.slot; }

  // The recursion is shallow: at most two nodes are streamed in a row.
  [[nodiscard]] Planner plannerFor(ValueId id) const {
    const Node& node = graph_[id];
    const auto tensorOf = [&](ValueId value) {
      return node.is<op::Gather>() ? inWholeBytes(placement_.tensors[value], false) : placement_.tensors[value];
    };
    std::vector<Tensor> inputs;
    inputs.reserve(node.inputs.size());
    for (const ValueId input : node.inputs) inputs.push_back(tensorOf(input));
    Planner planner(node, std::move(inputs), tensorOf(id), threads_, schedule_.slots.size());
    if (isStreamed(graph_[node.inputs[0]])) planner.streamFrom(plannerFor(node.inputs[0]));
    return planner;
  }

  void take(Planner& planner, bool isConstant) {
    Task task{isConstant, {planner.output().ref.slot}};
    for (const Planner* part = &planner; part != nullptr; part = part->producer()) {
      for (const Tensor& input : std::span(part->inputs()).subspan(part->producer() != nullptr ? 1 : 0)) {
        task.slots.push_back(input.ref.slot);
      }
    }
    for (const uint64_t bytes : planner.temporaryBytes()) {
      task.slots.push_back(schedule_.slots.size());
      schedule_.slots.push_back({.bytes = bytes});
    }
    tasks_.push_back(std::move(task));
    std::vector<Step>& steps = isConstant ? schedule_.stages.emplace_back().steps : schedule_.steps;
    for (Step& step : planner.steps()) steps.push_back(std::move(step));
  }

  /// Fills an output that could not be computed in place: it is an input, a constant or another output.
  void copyOut(size_t index) {
    const ValueId id = graph_.outputs[index];
    const Ref ref{.slot = static_cast<uint32_t>(placement_.inputs.size() + index)};
    const Tensor source = inWholeBytes(placement_.tensors[id], true);
    if (source.ref == ref) return;
    const Node copy(op::Reshape{}, {id}, source);
    Planner planner(copy, {source}, {source, ref, denseStrides(source.shape)}, threads_, schedule_.slots.size());
    planCopy(source, planner.output(), planner);
    take(planner, false);
  }

  /// A slot lives from the first task that touches it to the last, but a constant that a run reads lives for good.
  void allocate() {
    struct Life {
      size_t lastTask = 0;
      bool isBorn = false;
      bool isConstant = false;
      bool isReadByRuns = false;
      uint64_t offset = 0;
    };
    std::vector<Life> lives(schedule_.slots.size());
    for (size_t time = 0; time < tasks_.size(); ++time) {
      std::erase_if(tasks_[time].slots, [&](uint32_t slot) { return slot < boundSlots_; });
      for (const uint32_t slot : tasks_[time].slots) {
        Life& life = lives[slot];
        life.lastTask = time;
        life.isBorn = schedule_.slots[slot].buffer.data() != nullptr;
        life.isConstant |= life.isBorn || tasks_[time].isConstant;
        life.isReadByRuns |= !tasks_[time].isConstant;
      }
    }

    ArenaLayout arena;
    auto stage = schedule_.stages.begin();
    for (size_t time = 0; time < tasks_.size(); ++time) {
      for (const uint32_t slot : tasks_[time].slots) {
        Life& life = lives[slot];
        if (std::exchange(life.isBorn, true)) continue;
        if (life.isConstant) {
          stage->allocate.push_back(slot);
        } else {
          life.offset = arena.take(schedule_.slots[slot].bytes);
          schedule_.arenaBlocks.push_back({slot, life.offset});
        }
      }
      for (const uint32_t slot : tasks_[time].slots) {
        Life& life = lives[slot];
        if (life.lastTask != time || !std::exchange(life.isBorn, false)) continue;
        if (!life.isConstant) arena.giveBack(life.offset, schedule_.slots[slot].bytes);
        if (!life.isReadByRuns) stage->release.push_back(slot);
      }
      if (tasks_[time].isConstant) ++stage;
    }
    schedule_.arenaBytes = arena.size();
  }

  const Graph& graph_;
  const Placement& placement_;
  size_t threads_;
  size_t boundSlots_;
  std::vector<Task> tasks_;
  Schedule schedule_;
};

}  // namespace

Schedule schedule(const Graph& graph, const Placement& placement, size_t threads) {
  return Scheduler(graph, placement, threads).run();
}

}  // namespace webnn
