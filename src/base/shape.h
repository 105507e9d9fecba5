// Shapes and the arithmetic on them. All of it assumes shapes that validation has passed: at most 2³¹ − 1 elements.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/data_type.h"

namespace webnn {

using Shape = std::vector<uint32_t>;
using Axes = std::vector<uint32_t>;
/// For each axis, the distance between neighbours, in elements. Zero repeats an element; a negative one reverses.
using Strides = std::vector<int32_t>;

/// The highest rank that users may give.
inline constexpr size_t kMaxRank = 8;
/// The highest rank inside a graph, where tiling and block-wise quantisation split each axis in two.
inline constexpr size_t kMaxInternalRank = 2 * kMaxRank;

size_t elementCount(std::span<const uint32_t> shape);

/// The product of the dimensions from axis `begin` up to axis `end`.
size_t elementCount(const Shape& shape, size_t begin, size_t end);

/// Row-major strides with no gaps.
Strides denseStrides(const Shape& shape);

/// `shape` with ones put in front until it has `rank` axes.
Shape withRank(Shape shape, size_t rank);

/// The axes from `begin` up to `end`, in order.
Axes axisRange(size_t begin, size_t end);

/// Item `i` of the result is `items[permutation[i]]`, as in a transpose.
template <typename T>
std::vector<T> permuted(const std::vector<T>& items, const Axes& permutation) {
  std::vector<T> result(permutation.size());
  for (size_t i = 0; i < result.size(); ++i) result[i] = items[permutation[i]];
  return result;
}

Axes inverseOf(const Axes& permutation);

struct TensorType {
  DataType dataType = DataType::Float32;
  Shape shape;

  [[nodiscard]] size_t rank() const { return shape.size(); }
  [[nodiscard]] size_t count() const { return elementCount(shape); }
  /// Wider than an address: a float16 tensor of a valid size may not fit in memory once it is widened.
  [[nodiscard]] uint64_t byteLength() const { return ((uint64_t{count()} * bitsOf(dataType)) + 7) / 8; }

  bool operator==(const TensorType&) const = default;
};

}  // namespace webnn
