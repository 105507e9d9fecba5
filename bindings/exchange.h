// How requests and replies cross from and to JavaScript: as NUL-terminated JSON in wasm memory, passed by address.
// Embind's own strings are not used, since it does not check their allocation.
//
// The one exception is std::bad_alloc. It is caught with `catch (...)`, since with shared memory but no pthreads
// Emscripten 4 never matches a typed handler.
#pragma once

#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace webnn::bindings {

using Json = nlohmann::json;

/// A place in wasm memory. Zero, as a result, means that memory ran out.
using Address = uint32_t;

template <typename T>
T* pointerAt(Address address) {
  return reinterpret_cast<T*>(address);
}

inline Address addressOf(const void* pointer) { return reinterpret_cast<Address>(pointer); }

/// Gives `handler` the request at `text` (null, for zero), and returns the address of its reply, which lasts until the
/// next one. An error becomes `{"error": message}`.
Address serve(Address text, const std::function<Result<Json>(const Json& request)>& handler);

}  // namespace webnn::bindings
