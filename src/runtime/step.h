// A plan is a list of steps, and a step a number of tiles that may run in any order, on any thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "base/shape.h"
#include "parallel/job.h"

namespace webnn {

/// Steps size their tiles to fit in this.
using parallel::kScratchBytes;

/// A place in memory that is known only when the plan runs.
struct Ref {
  uint32_t slot = 0;
  uint32_t byteOffset = 0;

  bool operator==(const Ref&) const = default;
};

/// What a tile sees as it runs.
struct Frame {
  std::byte* const* slots;
  std::byte* scratch;

  template <typename T = std::byte>
  [[nodiscard, gnu::always_inline]] T* at(Ref ref) const {
    return reinterpret_cast<T*>(slots[ref.slot] + ref.byteOffset);
  }
};

/// A value as a step reads or writes it. It is dense, unless its node's planner is said to take strides.
struct Tensor : TensorType {
  Ref ref;
  Strides strides;

  /// The part that has `partShape` and starts `start` items along `axis`.
  [[nodiscard]] Tensor part(const Shape& partShape, size_t axis, uint32_t start) const {
    return {{dataType, partShape}, {ref.slot, ref.byteOffset + (start * strides[axis] * bytesOf(dataType))}, strides};
  }
};

struct Step {
  /// The algorithm, for profiles. The planner adds the fused functions.
  std::string name;
  /// The node's inputs and result, for profiles. The planner fills it in.
  std::string shapes;
  size_t tiles = 1;
  /// A rough time for all tiles on one fast core. It decides when to wake workers and when to let the page run.
  double nanoseconds = 0;
  /// The arithmetic of the plain algorithm, for profiles; zero where it is not of interest.
  double flops = 0;
  /// Allocates nothing, and calls nothing in JavaScript.
  std::function<void(const Frame& frame, size_t tile)> run;
};

}  // namespace webnn
