// A worker is a second instance of this module on the same memory. It needs a stack and scratch space, and nothing
// else of the C++ runtime: tiles neither allocate nor call JavaScript.
#pragma once

#include <cstddef>

namespace webnn::parallel {

/// Allocates the memory of one worker, which is never freed. Throws std::bad_alloc, also past the pool's size.
std::byte* allocateWorker();

/// The first and only call on a worker's thread.
[[noreturn]] void runWorker(std::byte* memory);

}  // namespace webnn::parallel
