#include "runtime/steps/batches.h"

namespace webnn {

Batches::Batches(const Shape& shape, const Tensor& tensor, size_t batchAxes)
    : count_(elementCount(shape, 0, batchAxes)) {
  for (size_t axis = batchAxes; axis-- > 0;) {
    if (shape[axis] > 1) axes_.push_back({shape[axis], tensor.shape[axis] == 1 ? 0 : tensor.strides[axis]});
  }
}

ptrdiff_t Batches::offsetOf(size_t batch) const {
  ptrdiff_t offset = 0;
  for (const auto [size, stride] : axes_) {
    offset += static_cast<ptrdiff_t>(batch % size) * stride;
    batch /= size;
  }
  return offset;
}

Matrices::Matrices(const Shape& shape, const Tensor& tensor, size_t batchAxes)
    : ref(tensor.ref),
      batches(shape, tensor, batchAxes),
      rowStride(tensor.strides[shape.size() - 2]),
      columnStride(tensor.strides[shape.size() - 1]),
      elementBytes(static_cast<int32_t>(bytesOf(tensor.dataType))) {}

}  // namespace webnn
