// The intermediate representation: a list of nodes, each after its inputs. A node and its result share an id.
#pragma once

#include <cstdint>
#include <deque>
#include <variant>
#include <vector>

#include "base/shape.h"
#include "graph/operations.h"
#include "graph/program.h"

namespace webnn {

using ValueId = uint32_t;
using Values = std::vector<ValueId>;

struct Node {
  Operation operation;
  /// The operation's own inputs, then any others that the program reads.
  Values inputs;
  TensorType type;
  Program program;
  /// Whether the value is known without the graph's inputs. `Graph::add` sets it.
  bool isConstant = false;

  // Out of line: each copy of the variant's code is large.
  Node(Operation what, Values from, TensorType result);
  Node(const Node& other);
  Node(Node&& other) noexcept;
  Node& operator=(const Node&) = delete;
  Node& operator=(Node&&) = delete;
  ~Node();

  template <typename Op>
  [[nodiscard]] const Op* as() const {
    return std::get_if<Op>(&operation);
  }
  template <typename... Ops>
  [[nodiscard]] bool is() const {
    return (std::holds_alternative<Ops>(operation) || ...);
  }
  [[nodiscard]] bool is(Function function) const;
};

class Graph {
 public:
  /// References to nodes stay valid as others are added.
  ValueId add(Node node);

  template <typename Op>
  ValueId add(Op operation, Values inputs, TensorType type) {
    return add(Node(std::move(operation), std::move(inputs), std::move(type)));
  }

  /// Drops the nodes from id `size` on.
  void truncate(size_t size);

  [[nodiscard]] size_t size() const { return nodes_.size(); }
  [[nodiscard]] const Node& operator[](ValueId id) const;
  [[nodiscard]] Node& operator[](ValueId id);
  [[nodiscard]] const TensorType& typeOf(ValueId id) const { return (*this)[id].type; }
  [[nodiscard]] const Shape& shapeOf(ValueId id) const { return typeOf(id).shape; }
  [[nodiscard]] DataType dataTypeOf(ValueId id) const { return typeOf(id).dataType; }

  /// For each value, how many inputs of nodes and outputs of the graph it is.
  [[nodiscard]] std::vector<uint32_t> useCounts() const;

  /// What the graph computes. A value may be listed twice.
  Values outputs;

 private:
  std::deque<Node> nodes_;
};

}  // namespace webnn
