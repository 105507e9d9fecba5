#include "passes/chaining.h"

#include <algorithm>
#include <span>

namespace webnn {

using Source = Argument::Source;

Argument operandFor(Node& node, ValueId value, size_t firstOperand) {
  const auto operands = std::span(node.inputs).subspan(firstOperand);
  const size_t index = firstOperand + (std::ranges::find(operands, value) - operands.begin());
  if (index == node.inputs.size()) node.inputs.push_back(value);
  return {Source::Input, static_cast<uint8_t>(index)};
}

Node chained(Node producer, const Node& user, ValueId link) {
  producer.type.dataType = user.type.dataType;
  // The operation's own inputs may be packed or strided later, so a program never shares them.
  const size_t firstOperand = producer.is<op::Map>() ? 0 : producer.inputs.size();
  const auto length = static_cast<uint8_t>(producer.program.size());
  Argument linked{Source::Instruction, static_cast<uint8_t>(length - 1)};
  // A Map with no program stands for its one input.
  if (length == 0) linked = {producer.is<op::Map>() ? Source::Input : Source::Produced, 0};
  for (Instruction instruction : user.program) {
    for (Argument& argument : std::span(instruction.arguments).first(arityOf(instruction.function))) {
      if (argument.source == Source::Instruction) {
        argument.index += length;
      } else if (argument.source == Source::Produced || user.inputs[argument.index] == link) {
        argument = linked;
      } else {
        argument = operandFor(producer, user.inputs[argument.index], firstOperand);
      }
    }
    producer.program.push_back(instruction);
  }
  return producer;
}

bool fitsProgramLimits(const Node& node) {
  return node.program.size() <= kMaxInstructions && node.inputs.size() <= kMaxProgramInputs;
}

}  // namespace webnn
