#include "runtime/steps/product_tiling.h"

#include <algorithm>
#include <utility>

#include "kernels/gemm/strassen.h"

namespace webnn {
namespace {

using kernels::kBlockRows;
using kernels::kPanelWidth;

constexpr size_t kRightFloats = 32 << 10;
constexpr size_t kStrassenColumns = 384;
/// The most weights in one of its tiles, which cannot be interrupted to let a page draw.
constexpr size_t kStrassenWeights = 2048 * kStrassenColumns;
constexpr size_t kResultFloats = 16 << 10;
/// Longer sums are taken in parts of about this depth.
constexpr size_t kDepthInCache = 1024;
/// A cache line of the result.
constexpr size_t kColumnGranule = 2 * kPanelWidth;
/// Few rows wait for the weights to arrive, not for the multipliers.
constexpr size_t kRowsToHideMemory = 4;

}  // namespace

ProductTiling::ProductTiling(const Planner& planner, Sizes sizes, double epilogueNanoseconds, Kernel kernel)
    : rowsOutermost_(1.5 * sizes.rows * (sizes.depth + sizes.columns) > 1.0 * sizes.depth * sizes.columns) {
  const auto [batches, rows, columns, depth] = sizes;
  const double elementNanoseconds = (kNanosecondsPerMultiplyAdd * (depth + 4)) + epilogueNanoseconds;
  const double columnNanoseconds = elementNanoseconds * std::max(rows, kRowsToHideMemory);
  nanoseconds_ = columnNanoseconds * roundUp(columns, kPanelWidth) * batches;
  flops_ = 2.0 * batches * rows * columns * depth;

  if (kernel == Kernel::Strassen) {
    // Its sums pay only on large tiles, so threads get as few as will keep them all busy.
    batches_ = {batches, 1};
    rows_ = Tiling::evenly(rows, kernels::kStrassenMaxRows, 2);
    const size_t others = batches * rows_.tiles();
    const size_t widest = std::min(kStrassenColumns, kStrassenWeights / depth);
    const size_t tiles = roundUp(others * divideUp(columns, widest), planner.threads());
    columns_ = Tiling::evenly(columns, divideUp(columns, tiles / others), 2 * kColumnGranule);
    return;
  }

  const size_t tiles = planner.split(batches * rows * columns, nanoseconds_ / batches / rows / columns).tiles();
  batches_ = {batches, divideUp(batches, tiles)};
  const size_t cuts = divideUp(tiles, batches);
  // One or two rows are multiplied by four panels at once.
  const size_t granule = rows <= 2 ? 2 * kColumnGranule : kColumnGranule;
  size_t fitting = kRightFloats / std::min(depth, kDepthInCache);
  // Weights arrive fastest in long runs, and few rows leave room for a wide result.
  if (kernel == Kernel::Strips)
    fitting = std::max(fitting, roundDown(kResultFloats / roundUp(rows, kBlockRows), granule));
  columns_ = Tiling::evenly(columns, rowsOutermost_ ? fitting : std::min(fitting, divideUp(columns, cuts)), granule);
  const size_t rowCuts = divideUp(cuts, columns_.tiles());
  rows_ = Tiling::evenly(
      rows, std::min(kResultFloats / columns_.itemsPerTile, std::max(divideUp(rows, rowCuts), 2 * kBlockRows)),
      kBlockRows);
}

ProductTiling::Tile ProductTiling::operator[](size_t tile) const {
  const size_t rowTiles = rows_.tiles();
  const size_t columnTiles = columns_.tiles();
  const size_t within = tile % (rowTiles * columnTiles);
  return {.batches = batches_[tile / (rowTiles * columnTiles)],
          .rows = rows_[rowsOutermost_ ? within / columnTiles : within % rowTiles],
          .columns = columns_[rowsOutermost_ ? within % columnTiles : within / rowTiles]};
}

Step ProductTiling::step(const char* name, decltype(Step::run) run) const {
  return {.name = name,
          .tiles = batches_.tiles() * rows_.tiles() * columns_.tiles(),
          .nanoseconds = nanoseconds_,
          .flops = flops_,
          .run = std::move(run)};
}

}  // namespace webnn
