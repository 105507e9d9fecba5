#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/gemm/matrix.h"
#include "runtime/step.h"

namespace webnn {

/// Where each matrix of a batch starts in a tensor whose leading axes broadcast to those of `shape`.
class Batches {
 public:
  Batches(const Shape& shape, const Tensor& tensor, size_t batchAxes);

  [[nodiscard]] size_t count() const { return count_; }
  /// How many batches in a row have the same matrix.
  [[nodiscard]] size_t repeats() const { return !axes_.empty() && axes_[0].stride == 0 ? axes_[0].size : 1; }
  /// In elements.
  [[nodiscard]] ptrdiff_t offsetOf(size_t batch) const;

 private:
  struct Axis {
    uint32_t size;
    int32_t stride;
  };

  /// The innermost first.
  std::vector<Axis> axes_;
  size_t count_;
};

/// A tensor as a batch of matrices, which are its last two axes, with any strides.
struct Matrices {
  Matrices(const Shape& shape, const Tensor& tensor, size_t batchAxes);
  explicit Matrices(const Tensor& tensor) : Matrices(tensor.shape, tensor, tensor.rank() - 2) {}

  template <typename T = float>
  [[nodiscard]] T* at(const Frame& frame, size_t batch, ptrdiff_t row, ptrdiff_t column = 0) const {
    const ptrdiff_t offset = batches.offsetOf(batch) + (row * rowStride) + (column * columnStride);
    return reinterpret_cast<T*>(frame.at(ref) + (offset * elementBytes));
  }

  [[nodiscard]] kernels::Rows rows(const Frame& frame, size_t batch, ptrdiff_t row) const {
    return {at(frame, batch, row), static_cast<size_t>(rowStride)};
  }

  Ref ref;
  Batches batches;
  int32_t rowStride;
  int32_t columnStride;
  int32_t elementBytes;
};

}  // namespace webnn
