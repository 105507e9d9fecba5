#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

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

}  // namespace webnn
