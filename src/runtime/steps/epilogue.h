#pragma once

#include <cstddef>
#include <vector>

#include "base/arithmetic.h"
#include "graph/program.h"
#include "runtime/planner.h"
#include "runtime/steps/stages.h"

namespace webnn {

/// A node's program, ready to run on each block of the node's float32 result while that is in cache.
class Epilogue {
 public:
  /// The inputs that the program reads are dense, and pass `variationOf`.
  Epilogue(const Planner& planner, const Program& program);

  [[nodiscard]] bool empty() const { return stages_.list.empty(); }
  [[nodiscard]] double nanosecondsPerElement() const { return stages_.nanosecondsPerElement; }

  /// Runs the program, if there is one, in place on a block of the node's result seen as a matrix. `block` is the
  /// address of its first element, and `rowStride` counts elements. Leaves the frame's scratch memory alone.
  void apply(const Frame& frame, float* block, size_t rowStride, Range rows, Range columns) const;

 private:
  /// An input seen as a matrix. Strides count bytes.
  struct Input {
    Ref ref;
    size_t rowStride;
    size_t columnStride;
  };

  Stages stages_;
  std::vector<Input> inputs_;
};

}  // namespace webnn
