#include "base/buffer.h"

#include <limits>
#include <new>

namespace webnn {
namespace {

constexpr size_t kHeaderBytes = Buffer::kAlignment;
/// Keeps the allocator's own arithmetic away from the end of the address space.
constexpr uint64_t kMaxBytes = std::numeric_limits<size_t>::max() - (1U << 20U);

uint32_t& referenceCount(std::byte* data) { return *reinterpret_cast<uint32_t*>(data - kHeaderBytes); }

}  // namespace

Buffer::Buffer(uint64_t bytes) {
  if (bytes > kMaxBytes) throw std::bad_alloc();
  void* block = operator new(kHeaderBytes + bytes + kOverread, std::align_val_t{kAlignment});
  data_ = static_cast<std::byte*>(block) + kHeaderBytes;
  referenceCount(data_) = 1;
}

Buffer::~Buffer() {
  if (data_ != nullptr && --referenceCount(data_) == 0) {
    operator delete(data_ - kHeaderBytes, std::align_val_t{kAlignment});
  }
}

Buffer Buffer::adopt(std::byte* data) {
  Buffer buffer;
  buffer.data_ = data;
  return buffer;
}

Buffer Buffer::share(std::byte* data) {
  if (data != nullptr) ++referenceCount(data);
  return adopt(data);
}

}  // namespace webnn
