#include "parallel/worker.h"

#include <new>

#include "base/buffer.h"
#include "parallel/pool.h"

namespace webnn::parallel {
namespace {

constexpr size_t kStackBytes = 256 << 10;

}  // namespace

std::byte* allocateWorker() {
  static size_t threads = 1;
  if (threads == Pool::kMaxThreads) throw std::bad_alloc();
  Buffer memory(kStackBytes + kScratchBytes);
  ++threads;
  return std::move(memory).leak();
}

// A new instance starts out on the main thread's stack, so this function must have no frame of its own.
[[clang::disable_sanitizer_instrumentation]] void runWorker(std::byte* memory) {
  std::byte* stackTop = memory + kStackBytes;
  asm volatile(
      ".globaltype __stack_pointer, i32\n"
      "local.get %0\n"
      "global.set __stack_pointer" ::"r"(stackTop)
      : "memory");
  Pool::instance().serve(stackTop);
}

}  // namespace webnn::parallel
