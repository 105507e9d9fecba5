// A caller's mistake is a value, which becomes a TypeError in JavaScript. Running out of memory is std::bad_alloc.
#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"

namespace webnn {

struct Error {
  std::string message;
};

template <typename T = void>
using Result = std::expected<T, Error>;

/// `return fail("axis {} is out of range for {}", {axis, shape});`
inline std::unexpected<Error> fail(std::string_view pattern, std::initializer_list<Printable> arguments = {}) {
  return std::unexpected(Error{format(pattern, arguments)});
}

}  // namespace webnn

/// The value of a Result; on an error, returns it from the enclosing function.
#define TRY(...)                                                  \
  ({                                                              \
    auto&& tried = (__VA_ARGS__);                                 \
    if (!tried) return std::unexpected(std::move(tried).error()); \
    *std::move(tried);                                            \
  })
