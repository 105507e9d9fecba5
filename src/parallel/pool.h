// Shares one job at a time between the calling thread and the workers.
//
// Each step's tiles are dealt out in runs, a run a thread, so that a thread meets the same part of an image in step
// after step and finds it in its own cache. A thread that has finished its run takes tiles from the ends of the others.
// Whoever finishes a step's last tile deals the next step, so the workers go on while the caller is away.
// Nothing here blocks the caller, which a browser's main thread would not allow.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "parallel/job.h"

namespace webnn::parallel {

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): words that threads contend for have their own cache lines.
class Pool {
 public:
  static constexpr size_t kMaxThreads = 16;

  static Pool& instance();

  /// Whether there are workers, and no job. This and the next three are for the calling thread alone.
  [[nodiscard]] bool isAvailable() const { return job_ == nullptr && threads_ > 1; }

  /// Starts `job` at `step`. The pool must be available.
  void start(const Job& job, size_t step);

  /// Works on the job for about `nanoseconds`. Returns true once it is done, which frees the pool.
  bool help(double nanoseconds, std::byte* scratch);

  /// Drops the rest of the job. On return no worker is inside it.
  void cancel();

  /// Makes the current thread a worker, for good.
  [[noreturn]] void serve(std::byte* scratch);

 private:
  struct Tiles {
    uint32_t begin = 0;
    uint32_t end = 0;
  };
  struct alignas(64) Run {
    std::atomic<Tiles> tiles;
  };

  void deal(size_t step);
  std::optional<uint32_t> claim(size_t thread);
  double work(size_t thread, double nanoseconds, std::byte* scratch);
  void awaitDeal(uint32_t seen);

  // A thread reads these two only while it holds a tile, when nobody writes them.
  const Job* job_ = nullptr;
  size_t step_ = 0;

  std::array<Run, kMaxThreads> runs_;
  /// A step of one tile is kept for the caller, since handing it over takes longer than most such steps do.
  Run callerOnly_;
  alignas(64) std::atomic<uint32_t> unfinishedTiles_ = 0;
  alignas(64) std::atomic<uint32_t> deals_ = 0;
  std::atomic<bool> done_ = false;
  alignas(64) std::atomic<bool> cancelled_ = false;
  std::atomic<uint32_t> threads_ = 1;
  std::atomic<uint32_t> sleepers_ = 0;
};

}  // namespace webnn::parallel
