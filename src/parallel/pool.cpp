#include "parallel/pool.h"

#include <limits>

namespace webnn::parallel {
namespace {

constexpr size_t kCaller = 0;
constexpr double kForever = std::numeric_limits<double>::infinity();
/// A few hundred microseconds: long enough to span the gap between two dispatches.
constexpr uint32_t kSpinsBeforeSleep = 1 << 20;
constexpr double kNanosecondsPerPoll = 10;

int* futexOf(std::atomic<uint32_t>& word) { return reinterpret_cast<int*>(&word); }

}  // namespace

Pool& Pool::instance() {
  static constinit Pool pool;
  return pool;
}

void Pool::start(const Job& job, size_t step) {
  job_ = &job;
  done_ = false;
  cancelled_ = false;
  deal(step);
}

bool Pool::help(double nanoseconds, std::byte* scratch) {
  while (!done_) {
    if (nanoseconds <= 0) return false;
    nanoseconds -= work(kCaller, nanoseconds, scratch) + kNanosecondsPerPoll;
  }
  job_ = nullptr;
  return true;
}

void Pool::cancel() {
  cancelled_ = true;
  help(kForever, nullptr);
}

void Pool::serve(std::byte* scratch) {
  const size_t thread = threads_++;
  for (;;) {
    const uint32_t seen = deals_;
    work(thread, kForever, scratch);
    awaitDeal(seen);
  }
}

void Pool::deal(size_t step) {
  if (step == job_->stepCount() || cancelled_) {
    done_ = true;
    return;
  }
  const uint32_t tiles = job_->tileCount(step);
  step_ = step;
  unfinishedTiles_ = tiles;
  if (tiles == 1) {
    callerOnly_.tiles = {0, 1};
    return;
  }
  const uint64_t threads = threads_;
  const auto boundary = [&](uint64_t thread) { return static_cast<uint32_t>(tiles * thread / threads); };
  for (size_t thread = 0; thread < threads; ++thread) {
    // The step cannot end before its last tile is dealt, and the last run is never empty.
    runs_[thread].tiles = {boundary(thread), boundary(thread + 1)};
  }
  ++deals_;
  if (sleepers_ > 0) __builtin_wasm_memory_atomic_notify(futexOf(deals_), kMaxThreads);
}

std::optional<uint32_t> Pool::claim(size_t thread) {
  if (thread == kCaller && callerOnly_.tiles.load().end != 0) return callerOnly_.tiles.exchange({}).begin;
  const size_t threads = threads_;
  for (size_t step = 0, owner = thread; step < threads; ++step, owner = owner + 1 == threads ? 0 : owner + 1) {
    std::atomic<Tiles>& run = runs_[owner].tiles;
    for (Tiles left = run; left.begin < left.end;) {
      const Tiles rest = owner == thread ? Tiles{left.begin + 1, left.end} : Tiles{left.begin, left.end - 1};
      if (run.compare_exchange_weak(left, rest)) return owner == thread ? left.begin : rest.end;
    }
  }
  return std::nullopt;
}

/// Runs tiles of the current step until none is left or the time is up, and returns the time that they took.
double Pool::work(size_t thread, double nanoseconds, std::byte* scratch) {
  double spent = 0;
  uint32_t finished = 0;
  for (; spent < nanoseconds; ++finished) {
    const std::optional<uint32_t> tile = claim(thread);
    if (!tile) break;
    if (!cancelled_) job_->runTile(step_, *tile, scratch);
    spent += job_->tileNanoseconds(step_);
  }
  if (finished > 0 && unfinishedTiles_.fetch_sub(finished) == finished) deal(step_ + 1);
  return spent;
}

void Pool::awaitDeal(uint32_t seen) {
  for (uint32_t spin = 0; spin < kSpinsBeforeSleep; ++spin) {
    if (deals_ != seen) return;
  }
  ++sleepers_;
  __builtin_wasm_memory_atomic_wait32(futexOf(deals_), static_cast<int>(seen), -1);
  --sleepers_;
}

}  // namespace webnn::parallel
