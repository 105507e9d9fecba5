#include "runtime/planner.h"

#include <cmath>
#include <utility>

#include "base/text.h"

namespace webnn {
namespace {

constexpr double kShortestTileNanoseconds = 4'000;
constexpr double kLongestTileNanoseconds = 500'000;
/// More than one, so that a thread that falls behind can be relieved.
constexpr double kTilesPerThread = 8;

}  // namespace

Tiling Tiling::evenly(size_t items, size_t most, size_t granule) {
  return {items, roundUp(divideUp(items, divideUp(items, std::max(most, granule))), granule)};
}

Planner::Planner(const Node& node, std::vector<Tensor> inputs, Tensor output, size_t threads, uint32_t firstFreeSlot)
    : node_(node),
      inputs_(std::move(inputs)),
      output_(std::move(output)),
      threads_(threads),
      firstFreeSlot_(firstFreeSlot) {}

Tiling Planner::split(size_t items, double nanosecondsPerItem, size_t granule) const {
  const double total = items * nanosecondsPerItem;
  const double wanted = threads_ == 1 ? 1 : std::min(kTilesPerThread * threads_, total / kShortestTileNanoseconds);
  const double tiles = std::max({1.0, std::floor(wanted), std::ceil(total / kLongestTileNanoseconds)});
  return {items, roundUp(static_cast<size_t>(std::ceil(items / tiles)), granule)};
}

Ref Planner::temporary(uint64_t bytes) {
  temporaryBytes_.push_back(bytes);
  return {.slot = static_cast<uint32_t>(firstFreeSlot_ + temporaryBytes_.size() - 1)};
}

void Planner::add(Step step) {
  for (const Instruction& instruction : node_.program) step.name += format(" + {}", {nameOf(instruction.function)});
  const Planner* first = this;
  while (first->producer() != nullptr) first = first->producer();
  for (const Tensor& input : first->inputs_) step.shapes += format("{} ", {input.shape});
  step.shapes += format("-> {}", {output_});
  steps_.push_back(std::move(step));
}

}  // namespace webnn
