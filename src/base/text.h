// Text for messages and dumps. std::format would double the size of the download.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>

#include "base/shape.h"

namespace webnn {

/// One argument of `format`. It borrows what it is given.
class Printable {
 public:
  // Implicit, so that arguments convert at the call.
  Printable(std::integral auto value) : value_(static_cast<int64_t>(value)) {}
  Printable(double value) : value_(value) {}
  Printable(const char* value) : value_(std::string_view(value)) {}
  Printable(std::string_view value) : value_(value) {}
  Printable(const std::string& value) : value_(std::string_view(value)) {}
  Printable(DataType value) : value_(nameOf(value)) {}
  Printable(const Shape& value) : value_(&value) {}
  Printable(const TensorType& value) : value_(&value) {}

  void appendTo(std::string& text) const;

 private:
  std::variant<int64_t, double, std::string_view, const Shape*, const TensorType*> value_;
};

/// `pattern` with each `{}` replaced by the next argument. A shape reads `[2, 3]`, a tensor type `float32[2, 3]`.
std::string format(std::string_view pattern, std::initializer_list<Printable> arguments);

}  // namespace webnn
