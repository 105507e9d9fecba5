// For steps that work along one axis: the tensor as lines, and the lines cut into pieces that a kernel takes at once.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "kernels/reduction/slab.h"
#include "runtime/planner.h"

namespace webnn {

/// A dense tensor seen as [outer, length, inner]. A line runs along the middle axis.
struct Lines {
  size_t outer;
  size_t length;
  size_t inner;
  /// Lines are cut into chunks of this length. It follows from the shape alone, and so does the order of every sum.
  size_t chunkLength;

  /// Along the axes of `shape` from `begin` up to `end`.
  static Lines along(const Shape& shape, size_t begin, size_t end);

  [[nodiscard]] size_t chunks() const { return divideUp(length, chunkLength); }
  /// The lines of the tensor that has one value for each chunk.
  [[nodiscard]] Lines ofChunks() const { return {outer, chunks(), inner, chunkLength}; }
  [[nodiscard]] size_t count() const { return outer * length * inner; }
};

/// One chunk of each of several lines. Offsets count elements.
struct Piece {
  kernels::Slab slab;
  /// Of the first element, in the tensor.
  size_t offset;
  /// Of the first chunk, in the tensor that has one value for each.
  size_t chunkOffset;
  /// Of the chunk, along its line.
  size_t start;
};

/// Adds a step that calls `run` once for each piece.
void planPieces(std::string name, const Lines& lines, double nanosecondsPerElement,
                std::function<void(const Frame& frame, const Piece& piece)> run, Planner& planner);

/// A dense tensor that lasts through the node's steps.
Tensor temporaryTensor(DataType dataType, Shape shape, Planner& planner);

}  // namespace webnn
