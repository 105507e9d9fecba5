// The arguments of one call of an operator, by their WebIDL names. WebIDL's conversions are already done: each has the
// type that the IDL gives it, and only those with no default may be absent.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "graph/graph.h"
#include "ops/number.h"

namespace webnn::ops {

class Call {
 public:
  /// An operand is its id, a boolean 0 or 1, and a member of an enumeration its text.
  struct Argument {
    const char* name;
    std::vector<Number> items;
    bool isList;
  };

  Call(Graph& target, std::span<const Argument> arguments) : graph(target), arguments_(arguments) {}

  [[nodiscard]] bool has(const char* name) const { return find(name) != nullptr; }
  [[nodiscard]] bool isList(const char* name) const { return find(name)->isList; }

  /// None, if the argument is absent.
  [[nodiscard]] std::span<const Number> items(const char* name) const;
  [[nodiscard]] std::vector<uint32_t> integers(const char* name) const;

  /// Zero, if the argument is absent.
  [[nodiscard]] double number(const char* name) const;
  [[nodiscard]] uint32_t integer(const char* name) const;
  [[nodiscard]] bool flag(const char* name) const { return integer(name) != 0; }

  [[nodiscard]] const char* word(const char* name) const;
  [[nodiscard]] bool is(const char* name, const char* member) const;

  [[nodiscard]] ValueId operand(const char* name) const { return integer(name); }
  [[nodiscard]] const TensorType& typeOf(const char* name) const;
  [[nodiscard]] const Shape& shapeOf(const char* name) const { return typeOf(name).shape; }

  /// Where the operands are, and where new nodes go.
  Graph& graph;

 private:
  [[nodiscard]] const Argument* find(const char* name) const;

  std::span<const Argument> arguments_;
};

}  // namespace webnn::ops
