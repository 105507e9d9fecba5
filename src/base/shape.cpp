#include "base/shape.h"

#include <functional>
#include <numeric>

namespace webnn {

size_t elementCount(std::span<const uint32_t> shape) {
  return std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies<>());
}

size_t elementCount(const Shape& shape, size_t begin, size_t end) {
  return elementCount(std::span(shape).subspan(begin, end - begin));
}

Strides denseStrides(const Shape& shape) {
  Strides strides(shape.size());
  uint32_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) strides[axis] = static_cast<int32_t>(stride);
  return strides;
}

Shape withRank(Shape shape, size_t rank) {
  shape.insert(shape.begin(), rank - shape.size(), 1);
  return shape;
}

Axes axisRange(size_t begin, size_t end) {
  Axes axes(end - begin);
  for (uint32_t& axis : axes) axis = begin++;
  return axes;
}

Axes inverseOf(const Axes& permutation) {
  Axes inverse(permutation.size());
  for (size_t axis = 0; axis < permutation.size(); ++axis) inverse[permutation[axis]] = axis;
  return inverse;
}

}  // namespace webnn
