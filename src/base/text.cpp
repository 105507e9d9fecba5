#include "base/text.h"

#include <array>
#include <cstdio>

namespace webnn {
namespace {

void appendShape(std::string& text, const Shape& shape) {
  text += '[';
  for (size_t axis = 0; axis < shape.size(); ++axis) text += format(axis == 0 ? "{}" : ", {}", {shape[axis]});
  text += ']';
}

}  // namespace

void Printable::appendTo(std::string& text) const {
  if (const auto* integer = std::get_if<int64_t>(&value_)) {
    text += std::to_string(*integer);
  } else if (const auto* real = std::get_if<double>(&value_)) {
    std::array<char, 32> digits{};
    text.append(digits.data(), std::snprintf(digits.data(), digits.size(), "%g", *real));
  } else if (const auto* words = std::get_if<std::string_view>(&value_)) {
    text += *words;
  } else if (const auto* shape = std::get_if<const Shape*>(&value_)) {
    appendShape(text, **shape);
  } else if (const auto* type = std::get_if<const TensorType*>(&value_)) {
    text += nameOf((*type)->dataType);
    appendShape(text, (*type)->shape);
  }
}

std::string format(std::string_view pattern, std::initializer_list<Printable> arguments) {
  std::string text;
  for (const Printable& argument : arguments) {
    const size_t hole = pattern.find("{}");
    text.append(pattern.begin(), pattern.begin() + hole);
    argument.appendTo(text);
    pattern.remove_prefix(hole + 2);
  }
  return text += pattern;
}

}  // namespace webnn
