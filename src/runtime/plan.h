#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/buffer.h"
#include "graph/graph.h"
#include "parallel/execution.h"
#include "runtime/step.h"

namespace webnn {

/// All that a graph comes to, before any of its memory is allocated.
struct Schedule {
  struct Slot {
    uint64_t bytes = 0;
    /// The memory of a constant, for as long as it is needed.
    Buffer buffer;
  };
  /// The computing of one constant, such as packed weights.
  struct Stage {
    std::vector<uint32_t> allocate;
    std::vector<Step> steps;
    std::vector<uint32_t> release;
  };
  struct ArenaBlock {
    uint32_t slot;
    uint64_t offset;
  };

  /// The graph's inputs, by the ids that their builder gave them. They have the first slots, and the outputs the next.
  Values inputs;
  std::vector<Slot> slots;
  std::vector<Stage> stages;
  std::vector<Step> steps;
  std::vector<ArenaBlock> arenaBlocks;
  uint64_t arenaBytes = 0;
};

/// A compiled graph and its memory. `prepare` and `run` work in short slices: call each until it returns true.
class Plan {
 public:
  Plan(Schedule schedule, size_t threads);

  /// Computes the constants, one by one, freeing each source after its last use. Throws std::bad_alloc.
  bool prepare();
  /// Allocates nothing.
  bool run();
  void runStep(size_t index);

  /// Where the caller puts the addresses of the inputs and then of the outputs, before a run.
  [[nodiscard]] std::byte** bindings() { return addresses_.data(); }
  [[nodiscard]] const Schedule& schedule() const { return schedule_; }
  [[nodiscard]] uint64_t weightBytes() const;
  /// Whether there is enough work to share with workers.
  [[nodiscard]] bool isParallel() const { return isParallel_; }

 private:
  class StepList final : public parallel::Job {
   public:
    std::span<const Step> steps;
    std::byte* const* addresses = nullptr;

    [[nodiscard]] size_t stepCount() const override { return steps.size(); }
    [[nodiscard]] size_t tileCount(size_t step) const override { return steps[step].tiles; }
    [[nodiscard]] double tileNanoseconds(size_t step) const override {
      return steps[step].nanoseconds / steps[step].tiles;
    }
    void runTile(size_t step, size_t tile, std::byte* scratch) const override {
      steps[step].run({addresses, scratch}, tile);
    }
  };

  bool advance(std::span<const Step> steps);

  Schedule schedule_;
  std::vector<std::byte*> addresses_;
  Buffer arena_;
  size_t nextStage_ = 0;
  bool isParallel_;
  StepList job_;
  /// Last, so that the work stops before anything else is destroyed.
  parallel::Execution execution_;
};

}  // namespace webnn
