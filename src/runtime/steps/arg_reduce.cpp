// Each pass finds the extreme of every chunk, and then, while the chunk is in cache, the first place that holds it.
#include "kernels/reduction/locate.h"
#include "kernels/reduction/reduce.h"
#include "runtime/steps/lines.h"
#include "runtime/steps/map.h"
#include "runtime/steps/steps.h"

namespace webnn {

void plan(const op::ArgReduce& reduce, Planner& planner) {
  const Tensor& x = planner.input(0);
  const Tensor& output = planner.output();
  const bool widens = output.dataType == DataType::Int64;
  const Tensor answer = widens ? temporaryTensor(DataType::Int32, output.shape, planner) : output;
  const auto findExtremes = kernels::reduceKernel(reduce.largest ? Reduction::Max : Reduction::Min, x.dataType);
  const kernels::LocateKernel locate = kernels::locateKernel(x.dataType);
  const size_t bytes = bytesOf(x.dataType);

  Lines lines = Lines::along(x.shape, reduce.axis, reduce.axis + 1);
  Ref values = x.ref;
  Ref indices;
  for (bool isFirst = true; isFirst || lines.length > 1; isFirst = false, lines = lines.ofChunks()) {
    const uint64_t chunks = lines.ofChunks().count();
    const Ref extremes = planner.temporary(chunks * bytes);
    const Ref places = lines.chunks() == 1 ? answer.ref : planner.temporary(chunks * sizeof(uint32_t));
    const auto run = [=](const Frame& frame, const Piece& piece) {
      const std::byte* source = frame.at(values) + (piece.offset * bytes);
      std::byte* wanted = frame.at(extremes) + (piece.chunkOffset * bytes);
      uint32_t* found = frame.at<uint32_t>(places) + piece.chunkOffset;
      findExtremes.run(piece.slab, source, wanted);
      locate(piece.slab, source, wanted, isFirst ? piece.start : 0, found);
      if (!isFirst) kernels::lookUp(piece.slab, frame.at<uint32_t>(indices) + piece.offset, found);
    };
    planPieces(reduce.largest ? "argMax" : "argMin", lines, 3 * findExtremes.nanosecondsPerElement, run, planner);
    values = extremes;
    indices = places;
  }
  if (widens) planProgram("cast", {onInputs(Function::Cast, output.dataType, 0)}, {&answer, 1}, output, planner);
}

}  // namespace webnn
