#include "ops/call.h"

#include <cstring>

namespace webnn::ops {

const Call::Argument* Call::find(const char* name) const {
  for (const Argument& argument : arguments_) {
    if (std::strcmp(argument.name, name) == 0) return &argument;
  }
  return nullptr;
}

std::span<const Number> Call::items(const char* name) const {
  const Argument* argument = find(name);
  return argument == nullptr ? std::span<const Number>() : argument->items;
}

std::vector<uint32_t> Call::integers(const char* name) const {
  const std::span<const Number> list = items(name);
  std::vector<uint32_t> values(list.size());
  for (size_t i = 0; i < list.size(); ++i) values[i] = static_cast<uint32_t>(list[i].value);
  return values;
}

double Call::number(const char* name) const { return has(name) ? items(name)[0].value : 0; }
uint32_t Call::integer(const char* name) const { return static_cast<uint32_t>(number(name)); }
const char* Call::word(const char* name) const { return items(name)[0].text; }
bool Call::is(const char* name, const char* member) const { return std::strcmp(word(name), member) == 0; }
const TensorType& Call::typeOf(const char* name) const { return graph.typeOf(operand(name)); }

}  // namespace webnn::ops
