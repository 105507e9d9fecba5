#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/gemm/gemm.h"
#include "runtime/planner.h"

namespace webnn {

/// A multiply-add in a well-fed microkernel.
inline constexpr double kNanosecondsPerMultiplyAdd = 0.033;

/// With fewer rows than this, a matrix that changes at each run is read where it lies.
inline constexpr size_t kRowsWorthPacking = 4 * kernels::kBlockRows;

/// Cuts a batch of products into tiles. A tile's share of the right-hand matrix stays in the second-level cache while
/// its rows pass over it, and threads get rows of their own unless the weights are much larger than the
/// activations: those they then find in their own caches at the next step.
class ProductTiling {
 public:
  struct Sizes {
    size_t batches;
    size_t rows;
    size_t columns;
    size_t depth;
  };
  struct Tile {
    Range batches;
    Range rows;
    Range columns;
  };

  enum class Kernel : uint8_t {
    Any,
    /// `gemm` on plain rows and packed weights, which it takes a strip at a time.
    Strips,
    Strassen,
  };

  ProductTiling(const Planner& planner, Sizes sizes, double epilogueNanoseconds, Kernel kernel = Kernel::Any);

  [[nodiscard]] Tile operator[](size_t tile) const;
  /// The step that calls `run` on each of these tiles.
  [[nodiscard]] Step step(const char* name, decltype(Step::run) run) const;

 private:
  Tiling batches_;
  Tiling rows_;
  Tiling columns_;
  bool rowsOutermost_;
  double nanoseconds_;
  double flops_;
};

}  // namespace webnn
