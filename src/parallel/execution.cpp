#include "parallel/execution.h"

#include <array>

#include "parallel/pool.h"

namespace webnn::parallel {
namespace {

constexpr double kSliceNanoseconds = 1e6;
/// What a tile costs beyond its estimate, so that a long run of tiny steps ends a slice too.
constexpr double kTileOverheadNanoseconds = 50;

alignas(64) std::array<std::byte, kScratchBytes> callerScratch;

}  // namespace

Execution::~Execution() {
  if (holdsPool_) Pool::instance().cancel();
}

bool Execution::advance(const Job& job, bool shared) {
  Pool& pool = Pool::instance();
  const size_t steps = job.stepCount();
  for (double left = kSliceNanoseconds; step_ < steps;) {
    if (shared && tile_ == 0 && pool.isAvailable()) {
      pool.start(job, step_);
      holdsPool_ = true;
    }
    if (holdsPool_) {
      if (!pool.help(left, callerScratch.data())) return false;
      holdsPool_ = false;
      break;
    }
    if (left <= 0) return false;
    job.runTile(step_, tile_, callerScratch.data());
    left -= job.tileNanoseconds(step_) + kTileOverheadNanoseconds;
    if (++tile_ == job.tileCount(step_)) {
      tile_ = 0;
      ++step_;
    }
  }
  step_ = 0;
  return true;
}

}  // namespace webnn::parallel
