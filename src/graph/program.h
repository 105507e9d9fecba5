// Element-wise work that has been fused into a node, to run on each block of its result while that is in cache.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/data_type.h"
#include "base/functions.h"

namespace webnn {

struct Argument {
  enum class Source : uint8_t {
    Produced,     ///< What the node's own operation gives.
    Input,        ///< The node's input at `index`, broadcast to the node's shape.
    Instruction,  ///< The result of the earlier instruction at `index`.
  };
  Source source = Source::Produced;
  uint8_t index = 0;

  bool operator==(const Argument&) const = default;
};

struct Instruction {
  Function function;
  /// The result's type.
  DataType dataType;
  /// As many are in use as the function takes.
  std::array<Argument, 3> arguments;
  float alpha = 0;
  float beta = 0;
};

/// The last instruction gives the node's result.
using Program = std::vector<Instruction>;

inline constexpr size_t kMaxInstructions = 12;
/// The most inputs that a node with a program has.
inline constexpr size_t kMaxProgramInputs = 12;

}  // namespace webnn
