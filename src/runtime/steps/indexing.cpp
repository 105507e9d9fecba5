// Steps for gathers and scatters.
#include <algorithm>
#include <array>

#include "kernels/indexing/indexed_copy.h"
#include "kernels/lane_type.h"
#include "runtime/steps/boxes.h"
#include "runtime/steps/steps.h"

namespace webnn {
namespace {

constexpr double kNanosecondsPerIndex = 2;
/// Tiles that split a slice keep at least this much of it.
constexpr size_t kLeastSliceBytes = 1024;
/// Single elements come from all over the table, so a tile keeps to a strip of it that fits in cache.
constexpr size_t kStripBytes = 256 << 10;
/// How long the shortest tile of a scatter may be.
constexpr double kScatterNanoseconds = 500'000;

/// Plans a node whose indices select along `axisCount` axes of its first input, from `axis` on.
void planIndexed(Planner& planner, uint32_t axis, size_t axisCount, bool perElement) {
  const Tensor& table = planner.input(0);
  const Tensor& indices = planner.input(1);
  const bool scatters = planner.inputs().size() == 3;
  kernels::Indexing indexing{
      .scatters = scatters,
      .perElement = perElement,
      .indexType = indices.dataType,
      .elementBytes = bytesOf(table.dataType),
      .count = perElement ? indices.shape[axis] : indices.count() / axisCount,
      .inner = elementCount(table.shape, axis + axisCount, table.rank()),
      .tupleSize = axisCount,
      .entries = elementCount(table.shape, axis, axis + axisCount),
  };
  std::copy_n(&table.shape[axis], axisCount, indexing.axisSizes.begin());
  const double nanoseconds = indexing.elementBytes * kernels::kNanosecondsPerByte +
                             kNanosecondsPerIndex * axisCount / (perElement ? 1 : indexing.inner);
  const size_t leastInner = std::min(indexing.inner, kLeastSliceBytes / indexing.elementBytes);

  const size_t mostInner =
      perElement ? std::max(leastInner, kStripBytes / indexing.elementBytes / indexing.entries) : SIZE_MAX;

  // Where a scatter's indices repeat, the last one wins. So its tiles never share out the items: steps do, in order.
  const size_t itemsPerStep =
      scatters ? static_cast<size_t>(kScatterNanoseconds / (nanoseconds * leastInner)) : indexing.count;
  if (scatters) planCopy(table, planner.output(), planner);
  for (size_t first = 0; first < indexing.count; first += itemsPerStep) {
    const size_t items = std::min(itemsPerStep, indexing.count - first);
    const std::array<BoxAxis, 3> axes{
        {{elementCount(table.shape, 0, axis)}, {items, scatters ? items : 1}, {indexing.inner, leastInner, mostInner}}};
    addBoxStep(planner, scatters ? "scatter" : "gather", axes, nanoseconds,
               [indexing, first, by = indices.ref, from = planner.input(scatters ? 2 : 0).ref,
                to = planner.output().ref](const Frame& frame, const Range* box) {
                 kernels::copyIndexed(indexing, box[0], {first + box[1].begin, first + box[1].end}, box[2],
                                      frame.at(by), frame.at(from), frame.at(to));
               });
  }
}

void planByTuples(Planner& planner) { planIndexed(planner, 0, planner.input(1).shape.back(), false); }

}  // namespace

void plan(const op::Gather& gather, Planner& planner) { planIndexed(planner, gather.axis, 1, false); }
void plan(const op::GatherElements& gather, Planner& planner) { planIndexed(planner, gather.axis, 1, true); }
void plan(const op::GatherNd& /*gather*/, Planner& planner) { planByTuples(planner); }
void plan(const op::ScatterElements& scatter, Planner& planner) { planIndexed(planner, scatter.axis, 1, true); }
void plan(const op::ScatterNd& /*scatter*/, Planner& planner) { planByTuples(planner); }

}  // namespace webnn
