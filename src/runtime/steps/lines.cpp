#include "runtime/steps/lines.h"

#include <algorithm>
#include <utility>

namespace webnn {
namespace {

/// Kernels add up a chunk with few accumulators, so these bound the error of a sum, as well as the time of a piece.
constexpr size_t kContiguousChunk = 4096;
constexpr size_t kStridedChunk = 128;
/// Short lines are gathered into pieces of about this many elements, which stay in the L1 cache.
constexpr size_t kGatheredElements = 4096;

}  // namespace

Lines Lines::along(const Shape& shape, size_t begin, size_t end) {
  const size_t outer = elementCount(shape, 0, begin);
  const size_t length = elementCount(shape, begin, end);
  const size_t inner = elementCount(shape, end, shape.size());
  // Lines of one element can all lie side by side.
  if (length == 1) return {1, 1, outer * inner, 1};
  return {outer, length, inner, inner == 1 ? kContiguousChunk : kStridedChunk};
}

void planPieces(std::string name, const Lines& lines, double nanosecondsPerElement,
                std::function<void(const Frame& frame, const Piece& piece)> run, Planner& planner) {
  // An item is one chunk of one strip of lines that lie side by side.
  const size_t chunks = lines.chunks();
  const size_t strips = divideUp(lines.inner, kernels::kWidestSlab);
  const size_t width = roundUp(divideUp(lines.inner, strips), 16);
  const size_t items = lines.outer * chunks * strips;
  const size_t gathered =
      items == lines.outer ? std::max<size_t>(kGatheredElements / (lines.length * lines.inner), 1) : 1;
  const double nanoseconds = static_cast<double>(lines.count()) * nanosecondsPerElement;
  const Tiling tiling = planner.split(items, nanoseconds / static_cast<double>(items));
  planner.add({.name = std::move(name),
               .tiles = tiling.tiles(),
               .nanoseconds = nanoseconds,
               .run = [=, run = std::move(run)](const Frame& frame, size_t tile) {
                 const Range part = tiling[tile];
                 for (size_t item = part.begin; item < part.end; item += gathered) {
                   const size_t column = item % strips * width;
                   const size_t chunk = item / strips;
                   const size_t start = chunk % chunks * lines.chunkLength;
                   run(frame, {.slab = {.count = std::min(gathered, part.end - item),
                                        .length = std::min(lines.chunkLength, lines.length - start),
                                        .width = std::min(width, lines.inner - column),
                                        .stride = lines.inner},
                               .offset = (((chunk / chunks * lines.length) + start) * lines.inner) + column,
                               .chunkOffset = (chunk * lines.inner) + column,
                               .start = start});
                 }
               }});
}

Tensor temporaryTensor(DataType dataType, Shape shape, Planner& planner) {
  const TensorType type{dataType, std::move(shape)};
  return {type, planner.temporary(type.byteLength()), denseStrides(type.shape)};
}

}  // namespace webnn
