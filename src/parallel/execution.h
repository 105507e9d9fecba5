#pragma once

#include <cstddef>

#include "parallel/job.h"

namespace webnn::parallel {

/// One pass through a job, taken in slices so that the caller can let its event loop run in between.
/// Any number may be under way at once: one has the workers, and the others run on the calling thread.
class Execution {
 public:
  Execution() = default;
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  /// Stops the work. It must come before the end of the job and of the memory that the job uses.
  ~Execution();

  /// Does about a millisecond of `job`, with the workers if it is `shared`. Returns true once the job is done;
  /// the next call then starts a new pass. Until then each call must name the same job.
  bool advance(const Job& job, bool shared);

 private:
  size_t step_ = 0;
  size_t tile_ = 0;
  bool holdsPool_ = false;
};

}  // namespace webnn::parallel
