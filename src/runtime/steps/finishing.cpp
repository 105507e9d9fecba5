#include "runtime/steps/finishing.h"

#include <algorithm>
#include <span>

namespace webnn {
namespace {

using Source = Argument::Source;

std::span<Argument> argumentsOf(Instruction& instruction) {
  return std::span(instruction.arguments).first(arityOf(instruction.function));
}

/// The instruction that reads the produced value, if only one does.
std::optional<size_t> soleReader(Program& program) {
  std::optional<size_t> reader;
  for (size_t index = 0; index < program.size(); ++index) {
    for (const Argument argument : argumentsOf(program[index])) {
      if (argument.source != Source::Produced) continue;
      if (reader) return std::nullopt;
      reader = index;
    }
  }
  return reader;
}

/// Takes an instruction out, its result becoming the produced value.
void absorb(Program& program, size_t index) {
  program.erase(program.begin() + static_cast<ptrdiff_t>(index));
  for (Instruction& instruction : program) {
    for (Argument& argument : argumentsOf(instruction)) {
      if (argument.source != Source::Instruction || argument.index < index) continue;
      argument = argument.index == index ? Argument{}
                                         : Argument{Source::Instruction, static_cast<uint8_t>(argument.index - 1)};
    }
  }
}

}  // namespace

Finishing::Finishing(const Planner& planner, InKernel inKernel) : epilogue_(planner, peel(planner, inKernel)) {}

Program Finishing::peel(const Planner& planner, InKernel inKernel) {
  Program program = planner.node().program;
  const Tensor& output = planner.output();
  finish_.addend.stride = output.shape.back();
  while (inKernel != InKernel::Nothing) {
    const std::optional<size_t> index = soleReader(program);
    if (!index) break;
    const Instruction instruction = program[*index];
    if (instruction.function == Function::Clamp) {
      finish_.lowest = instruction.alpha;
      finish_.highest = instruction.beta;
      absorb(program, *index);
      break;
    }
    const Argument other = instruction.arguments[instruction.arguments[0].source == Source::Produced ? 1 : 0];
    if (instruction.function != Function::Add || other.source != Source::Input || residual_) break;
    const Tensor& addend = planner.input(other.index);
    if (!bias_ && addend.count() == output.shape.back() &&
        withRank(addend.shape, output.rank()).back() == addend.count()) {
      bias_ = addend.ref;
    } else if (inKernel == InKernel::All && addend.count() == output.count()) {
      residual_ = addend.ref;
    } else {
      break;
    }
    absorb(program, *index);
  }
  return program;
}

kernels::Finish Finishing::inKernel(const Frame& frame, size_t row, size_t column) const {
  kernels::Finish finish = finish_;
  if (bias_) finish.bias = frame.at<float>(*bias_);
  if (residual_) finish.addend.data = frame.at<float>(*residual_);
  return finish.from(row, column);
}

void Finishing::afterKernel(const Frame& frame, const kernels::Matrix& block, size_t row, size_t column) const {
  epilogue_.apply(frame, block.data, block.stride, {row, row + block.rows}, {column, column + block.columns});
}

}  // namespace webnn
