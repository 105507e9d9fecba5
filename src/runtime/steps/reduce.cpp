// A reduction is a series of passes. Each takes one run of neighbouring axes, and reduces every chunk of it to a value;
// so a long sum is a tree of short ones, which keeps it accurate, and lets threads share it.
#include "runtime/steps/reduce.h"

#include <algorithm>

#include "kernels/reduction/reduce.h"
#include "runtime/steps/steps.h"

namespace webnn {
namespace {

/// Of the runs of axes along which `shape` is larger than `goal`, the one with the most elements.
Range largestRun(const Shape& shape, const Shape& goal) {
  Range largest;
  size_t begin = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (goal[axis] != 1)
      begin = axis + 1;
    else if (elementCount(shape, begin, axis + 1) >= elementCount(shape, largest.begin, largest.end))
      largest = {begin, axis + 1};
  }
  return largest;
}

/// What combines the results of a first pass.
Reduction combinerOf(Reduction reduction) {
  return reduction == Reduction::SumAbs || reduction == Reduction::SumSquare ? Reduction::Sum : reduction;
}

}  // namespace

void planChunkReduction(Reduction reduction, DataType dataType, const Lines& lines, Ref source, Ref target,
                        Planner& planner, float divisor) {
  const kernels::ReduceKernel kernel = kernels::reduceKernel(reduction, dataType);
  const size_t bytes = bytesOf(dataType);
  const auto run = [=](const Frame& frame, const Piece& piece) {
    std::byte* results = frame.at(target) + (piece.chunkOffset * bytes);
    kernel.run(piece.slab, frame.at(source) + (piece.offset * bytes), results);
    if (divisor != 1) kernels::divide(reinterpret_cast<float*>(results), piece.slab.count * piece.slab.width, divisor);
  };
  planPieces("reduce", lines, kernel.nanosecondsPerElement, run, planner);
}

void planReduction(Reduction reduction, const Tensor& x, const Axes& axes, Ref result, Planner& planner) {
  Shape goal = x.shape;
  for (const uint32_t axis : axes) goal[axis] = 1;
  const size_t terms = x.count() / elementCount(goal);

  Shape shape = x.shape;
  Ref source = x.ref;
  for (bool isLast = false; !isLast; reduction = combinerOf(reduction)) {
    const Range run = largestRun(shape, goal);
    const Lines lines = Lines::along(shape, run.begin, run.end);
    for (size_t axis = run.begin; axis < run.end; ++axis) shape[axis] = axis == run.begin ? lines.chunks() : 1;
    isLast = shape == goal;
    const Ref target = isLast ? result : planner.temporary(uint64_t{elementCount(shape)} * bytesOf(x.dataType));
    const float divisor = isLast && reduction == Reduction::Mean ? static_cast<float>(terms) : 1;
    planChunkReduction(reduction, x.dataType, lines, source, target, planner, divisor);
    source = target;
  }
}

void plan(const op::Reduce& reduce, Planner& planner) {
  planReduction(reduce.reduction, planner.input(0), reduce.axes, planner.output().ref, planner);
}

}  // namespace webnn
