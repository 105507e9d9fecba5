// Tensor memory for JavaScript, which holds each block by its address.
#include <emscripten/bind.h>
#include <malloc.h>

#include <new>

#include "base/buffer.h"
#include "bindings/exchange.h"

#if __has_feature(address_sanitizer)
#include <sanitizer/allocator_interface.h>

/// Each stack that the sanitizer records for an allocation is a JavaScript Error, which makes it twenty times slower.
extern "C" const char* __asan_default_options() { return "malloc_context_size=0"; }
#endif

namespace webnn::bindings {
namespace {

Address allocate(uint32_t bytes) {
  try {
    return addressOf(Buffer(bytes).leak());
  } catch (...) {
    return 0;
  }
}

void release(Address address) { Buffer::adopt(pointerAt<std::byte>(address)); }

uint32_t heapBytes() {
#if __has_feature(address_sanitizer)
  return __sanitizer_get_current_allocated_bytes();
#else
  return mallinfo().uordblks;
#endif
}

}  // namespace

EMSCRIPTEN_BINDINGS(memory) {
  emscripten::function("allocate", allocate);
  emscripten::function("release", release);
  emscripten::function("heapBytes", heapBytes);
}

}  // namespace webnn::bindings
