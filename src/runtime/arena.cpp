#include "runtime/arena.h"

#include <algorithm>

#include "base/buffer.h"

namespace webnn {
namespace {

uint64_t aligned(uint64_t bytes) { return (bytes + Buffer::kAlignment - 1) / Buffer::kAlignment * Buffer::kAlignment; }

}  // namespace

uint64_t ArenaLayout::take(uint64_t bytes) {
  bytes = aligned(bytes);
  // What a gap that is too small has to spare wraps around, so it is the least only if all are.
  auto best = std::ranges::min_element(gaps_, {}, [&](const Gap& gap) { return gap.end - gap.begin - bytes; });
  if (best == gaps_.end() || best->end - best->begin < bytes) {
    if (gaps_.empty() || gaps_.back().end != size_) gaps_.push_back({size_, size_});
    best = gaps_.end() - 1;
    size_ = best->end = best->begin + bytes;
  }
  const uint64_t offset = best->begin;
  best->begin += bytes;
  if (best->begin == best->end) gaps_.erase(best);
  return offset;
}

void ArenaLayout::giveBack(uint64_t offset, uint64_t bytes) {
  auto gap = gaps_.insert(std::ranges::lower_bound(gaps_, offset, {}, &Gap::begin), {offset, offset + aligned(bytes)});
  if (gap + 1 != gaps_.end() && gap[1].begin == gap->end) {
    gap->end = gap[1].end;
    gaps_.erase(gap + 1);
  }
  if (gap != gaps_.begin() && gap[-1].end == gap->begin) {
    gap[-1].end = gap->end;
    gaps_.erase(gap);
  }
}

}  // namespace webnn
