// Each chunk of a line is summed up on its own, and given the total of the chunks before it: an exclusive cumulative
// sum of the chunks' totals. So long sums stay accurate, and threads can share one line.
#include "kernels/lane_type.h"
#include "kernels/reduction/scan.h"
#include "runtime/steps/lines.h"
#include "runtime/steps/reduce.h"
#include "runtime/steps/steps.h"

namespace webnn {
namespace {

// The recursion is shallow: each level is over a hundred times shorter.
void planScan(kernels::Scan scan, DataType dataType, const Lines& lines, Ref source, Ref target, Planner& planner) {
  const size_t bytes = bytesOf(dataType);
  const bool isCut = lines.chunks() > 1;
  Ref bases;
  if (isCut) {
    const Lines totals = lines.ofChunks();
    bases = planner.temporary(totals.count() * bytes);
    planChunkReduction(Reduction::Sum, dataType, lines, source, bases, planner);
    planScan({.exclusive = true, .reversed = scan.reversed}, dataType, totals, bases, bases, planner);
  }
  const auto run = [=, kernel = kernels::scanKernel(dataType)](const Frame& frame, const Piece& piece) {
    kernel(piece.slab, scan, frame.at(source) + (piece.offset * bytes),
           isCut ? frame.at(bases) + (piece.chunkOffset * bytes) : nullptr, frame.at(target) + (piece.offset * bytes));
  };
  planPieces("cumulativeSum", lines, 2 * bytes * kernels::kNanosecondsPerByte, run, planner);
}

}  // namespace

void plan(const op::CumulativeSum& sum, Planner& planner) {
  const Tensor& x = planner.input(0);
  planScan({sum.exclusive, sum.reversed}, x.dataType, Lines::along(x.shape, sum.axis, sum.axis + 1), x.ref,
           planner.output().ref, planner);
}

}  // namespace webnn
