#include "runtime/steps/stages.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "kernels/elementwise/casts.h"
#include "kernels/elementwise/functions.h"

namespace webnn {
namespace {

using Source = Argument::Source;

/// Where a pipeline has a value.
struct Value {
  uint8_t slot;
  DataType dataType;
};

class StageBuilder {
 public:
  StageBuilder(const Program& program, std::span<const Tensor> inputs) : program_(program), inputs_(inputs) {}

  Stages build() && {
    for (size_t index = 0; index < program_.size(); ++index) {
      results_.push_back(joinsLastStage(index) ? results_.back() : add(program_[index]));
      busyBuffers_ = 0;
      for (size_t result = 0; result <= index; ++result) {
        if (isReadAfter(result, index)) busyBuffers_ |= 1U << (results_[result].slot - kernels::kPipelineInputs);
      }
    }
    return std::move(stages_);
  }

 private:
  /// Has the last stage run the instruction at `index` too, if one kernel does both and nothing else reads between
  /// them.
  bool joinsLastStage(size_t index) {
    if (index == 0 || std::exchange(hasJoined_, false)) return false;
    const Instruction& outer = program_[index];
    const kernels::BlockKernel kernel = kernels::pairKernel(program_[index - 1].function, outer.function);
    const Argument inner{Source::Instruction, static_cast<uint8_t>(index - 1)};
    const bool isFirst = outer.arguments[0] == inner;
    if (kernel == nullptr || outer.dataType != DataType::Float32 || isFirst == (outer.arguments[1] == inner) ||
        isReadAfter(index - 1, index)) {
      return false;
    }
    stages_.list.back().kernel = kernel;
    stages_.list.back().arguments[2] = valueOf(outer.arguments[isFirst ? 1 : 0]).slot;
    return hasJoined_ = true;
  }

  Value add(const Instruction& instruction) {
    Value last{};
    kernels::Stage stage{.alpha = instruction.alpha, .beta = instruction.beta};
    for (size_t i = 0; i < stage.arguments.size(); ++i) {
      if (i < arityOf(instruction.function)) last = valueOf(instruction.arguments[i]);
      stage.arguments[i] = last.slot;
    }
    if (instruction.function != Function::Cast) {
      return add(stage, kernels::functionKernel(instruction.function, last.dataType), instruction.dataType);
    }
    do {
      const DataType stop = kernels::firstStopOfCast(last.dataType, instruction.dataType);
      stage.arguments = {last.slot, last.slot, last.slot};
      last = add(stage, kernels::castKernel(last.dataType, stop), stop);
    } while (last.dataType != instruction.dataType);
    return last;
  }

  Value add(kernels::Stage stage, kernels::ElementwiseKernel kernel, DataType dataType) {
    const int buffer = std::countr_one(busyBuffers_);
    busyBuffers_ |= 1U << buffer;
    stage.kernel = kernel.run;
    stage.result = kernels::kPipelineInputs + buffer;
    stage.resultBytes = bytesOf(dataType);
    stages_.list.push_back(stage);
    stages_.nanosecondsPerElement += kernel.nanosecondsPerElement;
    return {stage.result, dataType};
  }

  Value valueOf(Argument argument) {
    if (argument.source == Source::Produced) return {0, DataType::Float32};
    if (argument.source == Source::Instruction) return results_[argument.index];
    auto& read = stages_.inputs;
    const size_t position = std::ranges::find(read, argument.index) - read.begin();
    if (position == read.size()) read.push_back(argument.index);
    return {static_cast<uint8_t>(1 + position), inputs_[argument.index].dataType};
  }

  /// Whether an instruction after `index` reads the result of the one at `result`.
  [[nodiscard]] bool isReadAfter(size_t result, size_t index) const {
    for (const Instruction& later : std::span(program_).subspan(index + 1)) {
      for (const Argument argument : std::span(later.arguments).first(arityOf(later.function))) {
        if (argument.source == Source::Instruction && argument.index == result) return true;
      }
    }
    return false;
  }

  const Program& program_;
  std::span<const Tensor> inputs_;
  Stages stages_;
  std::vector<Value> results_;
  uint32_t busyBuffers_ = 0;
  bool hasJoined_ = false;
};

// An instruction reads at most three results and leaves one, so at most two thirds of a program's results wait at once.
// A cast needs two buffers more. Steps may put a few instructions and inputs of their own in front of a node's.
static_assert(((2 * (kMaxInstructions + 1)) / 3) + 1 + 2 <= kernels::kPipelineBuffers);
static_assert(1 + kMaxProgramInputs + 2 <= kernels::kPipelineInputs);

}  // namespace

Stages stagesOf(const Program& program, std::span<const Tensor> inputs) {
  return StageBuilder(program, inputs).build();
}

}  // namespace webnn
