// Looks at the innermost loops to choose how to copy a plane, and runs the other loops around that.
#include "kernels/movement/strided_copy.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>

#include "kernels/movement/copy_planes.h"

namespace webnn::kernels {
namespace {

constexpr ptrdiff_t kVector = kVectorBytes;
/// With fewer cells than this, working out a shuffle takes longer than it saves.
constexpr size_t kFewCells = 96;

/// The loops that remain to be run. Past the outermost, there are any number that run once.
struct Nest {
  std::span<const CopyLoop> loops;
  ptrdiff_t elementBytes;

  [[nodiscard, clang::noinline]] ByteLoop innermost() const {
    if (loops.empty()) return {};
    const CopyLoop& loop = loops.back();
    return {static_cast<ptrdiff_t>(loop.size), loop.sourceStride * elementBytes, loop.targetStride * elementBytes};
  }

  ByteLoop pop() {
    const ByteLoop loop = innermost();
    if (!loops.empty()) loops = loops.first(loops.size() - 1);
    return loop;
  }
};

[[clang::minsize]] void copyPlanes(Nest nest, PlaneCopy copy, const Plane& plane, const std::byte* source,
                                   std::byte* target) {
  if (nest.loops.empty()) {
    copy(plane, source, target);
    return;
  }
  const CopyLoop loop = nest.loops.front();
  nest.loops = nest.loops.subspan(1);
  for (ptrdiff_t i = 0; i < static_cast<ptrdiff_t>(loop.size); ++i) {
    copyPlanes(nest, copy, plane, source + i * loop.sourceStride * nest.elementBytes,
               target + i * loop.targetStride * nest.elementBytes);
  }
}

/// Where each of the first bytes of a vector of the target comes from.
struct Origins {
  std::array<ptrdiff_t, kVectorBytes> offsets;
  ptrdiff_t count;

  [[clang::minsize]] void repeat(ptrdiff_t times, ptrdiff_t stride) {
    for (ptrdiff_t i = count; i < count * times; ++i) offsets[i] = offsets[i - count] + stride;
    count *= times;
  }
};

/// Covers the origins with as few vectors as can be. Each starts at a byte that is needed, so none reads far out.
[[clang::minsize]] void cover(Origins& origins, Shuffle& shuffle) {
  constexpr ptrdiff_t kCovered = std::numeric_limits<ptrdiff_t>::max();
  const auto offsets = std::span(origins.offsets).first(origins.count);
  for (shuffle.terms = 0;; ++shuffle.terms) {
    const ptrdiff_t lowest = std::ranges::min(offsets);
    if (lowest == kCovered) return;
    shuffle.offsets[shuffle.terms] = lowest;
    shuffle.picks[shuffle.terms] = simd::splat(kNoByte);
    auto* picks = reinterpret_cast<uint8_t*>(&shuffle.picks[shuffle.terms]);
    for (size_t i = 0; i < offsets.size(); ++i) {
      if (offsets[i] < lowest + kVector) picks[i] = std::exchange(offsets[i], kCovered) - lowest;
    }
  }
}

[[clang::minsize]] void copyByShuffle(Nest nest, ptrdiff_t runBytes, const std::byte* source, std::byte* target) {
  Origins origins{{}, 1};
  origins.repeat(runBytes, 1);
  ByteLoop columns = nest.pop();
  for (; columns.target == origins.count && columns.size * origins.count <= kVector; columns = nest.pop()) {
    origins.repeat(columns.size, columns.source);
  }
  const ptrdiff_t cellBytes = origins.count;
  Shuffle shuffle;
  shuffle.columns = columns.target == cellBytes ? kVector / cellBytes : 1;
  origins.repeat(shuffle.columns, columns.source);
  cover(origins, shuffle);
  const Plane plane{nest.pop(), columns, static_cast<size_t>(cellBytes), &shuffle};
  copyPlanes(nest, shuffleCells, plane, source, target);
}

}  // namespace

void copyStrided(std::span<const CopyLoop> loops, size_t elementBytes, const std::byte* source, std::byte* target) {
  Nest nest{loops, static_cast<ptrdiff_t>(elementBytes)};
  size_t runBytes = elementBytes;
  if (!loops.empty() && loops.back().sourceStride == 1 && loops.back().targetStride == 1) runBytes *= nest.pop().size;
  size_t cells = 1;
  for (const CopyLoop& loop : nest.loops) cells *= loop.size;

  Nest outer = nest;
  const ByteLoop columns = outer.pop();
  const ByteLoop rows = outer.pop();
  PlaneCopy copy = copyCells;
  if (const auto run = static_cast<ptrdiff_t>(runBytes); runBytes <= kVectorBytes / 2 && columns.target == run) {
    const bool fillsLongRows = columns.source == 0 && columns.size * run >= 4 * kVector;
    if (rows.source == run && !fillsLongRows && std::has_single_bit(runBytes) &&
        std::min(rows.size, columns.size) >= kVector / run) {
      copy = transposeCells;
    } else if (cells >= kFewCells) {
      copyByShuffle(nest, run, source, target);
      return;
    }
  }
  copyPlanes(outer, copy, {rows, columns, runBytes, nullptr}, source, target);
}

}  // namespace webnn::kernels
