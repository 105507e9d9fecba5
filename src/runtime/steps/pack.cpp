#include <algorithm>
#include <array>
#include <cstring>

#include "kernels/movement/strided_copy.h"
#include "runtime/steps/batches.h"
#include "runtime/steps/steps.h"

namespace webnn {
namespace {

constexpr double kNanosecondsPerElement = 0.5;
/// Enough for a tile to read whole cache lines of a row-major matrix.
constexpr size_t kPanelsAtOnce = 4;

}  // namespace

void plan(const op::Pack& pack, Planner& planner) {
  const Tensor& source = planner.input(0);
  const Batches batches(source.shape, source, pack.batchAxes);
  const size_t width = planner.output().shape.back();
  const size_t columns = source.shape.back();
  const int32_t columnStride = source.strides.back();
  const size_t panels = divideUp(columns, width);
  const size_t panelSize = elementCount(source.shape, pack.batchAxes, source.rank() - 1) * width;

  // The panels, the depth axes, and the columns of a panel.
  std::array<kernels::CopyLoop, 5> loops{};
  const size_t inner = source.rank() - pack.batchAxes;
  auto targetStride = static_cast<int32_t>(width);
  for (size_t loop = inner - 1; loop > 0; --loop) {
    const size_t axis = pack.batchAxes + loop - 1;
    loops[loop] = {source.shape[axis], source.strides[axis], targetStride};
    targetStride *= static_cast<int32_t>(source.shape[axis]);
  }
  loops[0] = {1, panels == 1 ? 0 : columnStride * static_cast<int32_t>(width), targetStride};
  loops[inner] = {static_cast<uint32_t>(width), columnStride, 1};

  const double panelNanoseconds = panelSize * kNanosecondsPerElement;
  const Tiling tiling = planner.split(batches.count() * panels, panelNanoseconds, kPanelsAtOnce);
  planner.add({.name = "pack",
               .tiles = tiling.tiles(),
               .nanoseconds = tiling.items * panelNanoseconds,
               .run = [=, from = source.ref, to = planner.output().ref](const Frame& frame, size_t tile) {
                 for (auto [item, end] = tiling[tile]; item < end;) {
                   const size_t column = item % panels * width;
                   const size_t whole = std::min({end - item, (columns - column) / width, kPanelsAtOnce});
                   float* target = frame.at<float>(to) + (item * panelSize);
                   auto nest = loops;
                   if (whole == 0) {
                     std::memset(target, 0, panelSize * sizeof(float));
                     nest[inner].size = columns - column;
                   } else {
                     nest[0].size = whole;
                   }
                   const float* first = frame.at<float>(from) + batches.offsetOf(item / panels) +
                                        (static_cast<ptrdiff_t>(column) * columnStride);
                   kernels::copyStrided(std::span(nest).first(inner + 1), sizeof(float),
                                        reinterpret_cast<const std::byte*>(first),
                                        reinterpret_cast<std::byte*>(target));
                   item += nest[0].size;
                 }
               }});
}

}  // namespace webnn
