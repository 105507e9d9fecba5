// What is known of each WebNN operator. Validation and opSupportLimits() both read it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "ops/call.h"

namespace webnn::ops {

/// A set of data types, a bit each.
using DataTypes = uint16_t;

constexpr DataTypes setOf(auto... types) { return ((1U << std::to_underlying(types)) | ...); }

inline constexpr DataTypes kAllTypes = (1U << kDataTypeCount) - 1;

/// What one operand, or one output, may be.
struct TensorLimits {
  const char* name;
  uint8_t minRank = 0;
  uint8_t maxRank = kMaxRank;
  /// If empty, the operator's own: all such operands then have one and the same type.
  DataTypes dataTypes = 0;

  [[nodiscard]] bool isOutput() const { return std::string_view(name).starts_with("output"); }
};

struct Operator;

/// Checks what the operator's limits do not say, adds nodes to the graph, and returns the outputs.
using Lowering = Result<Values>(const Call& call, const Operator& self);

struct Operator {
  const char* name;
  /// The operands in the order of the arguments, and then the outputs.
  std::span<const TensorLimits> tensors;
  DataTypes dataTypes;
  Lowering* lower;
  /// These tell apart the operators that share a lowering.
  std::optional<Function> function = std::nullopt;
  Reduction reduction = Reduction::Sum;
  Pooling pooling = Pooling::Average;

  [[nodiscard]] DataTypes dataTypesOf(const TensorLimits& tensor) const {
    return tensor.dataTypes == 0 ? dataTypes : tensor.dataTypes;
  }
};

std::span<const Operator> allOperators();

}  // namespace webnn::ops
