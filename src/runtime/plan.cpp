#include "runtime/plan.h"

#include <utility>

namespace webnn {
namespace {

/// Below this, waking workers and moving data between their caches costs more than they save.
constexpr double kParallelNanoseconds = 60'000;

double shareableNanoseconds(const std::vector<Step>& steps) {
  double total = 0;
  for (const Step& step : steps) total += step.tiles > 1 ? step.nanoseconds : 0;
  return total;
}

}  // namespace

Plan::Plan(Schedule schedule, size_t threads)
    : schedule_(std::move(schedule)),
      isParallel_(threads > 1 && shareableNanoseconds(schedule_.steps) >= kParallelNanoseconds) {
  for (const Schedule::Slot& slot : schedule_.slots) addresses_.push_back(slot.buffer.data());
  job_.addresses = addresses_.data();
}

bool Plan::prepare() {
  if (nextStage_ == schedule_.stages.size()) {
    schedule_.stages = std::vector<Schedule::Stage>();
    nextStage_ = 0;
    arena_ = Buffer(schedule_.arenaBytes);
    for (const auto [slot, offset] : schedule_.arenaBlocks) addresses_[slot] = arena_.data() + offset;
    return true;
  }
  Schedule::Stage& stage = schedule_.stages[nextStage_];
  for (; !stage.allocate.empty(); stage.allocate.pop_back()) {
    Schedule::Slot& slot = schedule_.slots[stage.allocate.back()];
    slot.buffer = Buffer(slot.bytes);
    addresses_[stage.allocate.back()] = slot.buffer.data();
  }
  if (advance(stage.steps)) {
    for (const uint32_t slot : stage.release) schedule_.slots[slot].buffer = {};
    ++nextStage_;
  }
  return false;
}

bool Plan::run() { return advance(schedule_.steps); }

void Plan::runStep(size_t index) {
  while (!advance(std::span(schedule_.steps).subspan(index, 1))) {
  }
}

bool Plan::advance(std::span<const Step> steps) {
  // In mid-job the list is the same, and workers are reading it.
  if (job_.steps.data() != steps.data() || job_.steps.size() != steps.size()) job_.steps = steps;
  return execution_.advance(job_, isParallel_);
}

uint64_t Plan::weightBytes() const {
  uint64_t total = 0;
  for (const Schedule::Slot& slot : schedule_.slots) total += slot.buffer.data() != nullptr ? slot.bytes : 0;
  return total;
}

}  // namespace webnn
