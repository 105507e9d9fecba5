#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace webnn {

/// A counted reference to a block of tensor memory. The count lies in front of the data, so that JavaScript can hold a
/// reference as a bare address. Only the calling thread makes and drops references; workers just use the bytes.
class Buffer {
 public:
  static constexpr size_t kAlignment = 64;
  /// Kernels may read, but never write, this many bytes past the end of any tensor.
  static constexpr size_t kOverread = 64;

  Buffer() = default;
  /// Allocates bytes of any content, or throws std::bad_alloc.
  explicit Buffer(uint64_t bytes);
  Buffer(const Buffer& other) : Buffer(share(other.data_)) {}
  Buffer(Buffer&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}
  Buffer& operator=(Buffer other) noexcept {
    std::swap(data_, other.data_);
    return *this;
  }
  ~Buffer();

  /// Takes over a reference that `leak` gave out.
  static Buffer adopt(std::byte* data);
  /// Makes one more reference to the block at `data`.
  static Buffer share(std::byte* data);
  /// Hands the reference to the caller, who gives it back through `adopt`.
  [[nodiscard]] std::byte* leak() && { return std::exchange(data_, nullptr); }

  [[nodiscard]] std::byte* data() const { return data_; }

 private:
  std::byte* data_ = nullptr;
};

}  // namespace webnn
