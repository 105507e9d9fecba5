// Softmax and Normalize. Rows that fit in cache have kernels of their own. Along any other axis, and on longer rows,
// each is spelled out as reductions and element-wise steps, which work in the output.
#include <algorithm>
#include <array>

#include "kernels/normalization/normalize.h"
#include "kernels/normalization/softmax.h"
#include "runtime/steps/epilogue.h"
#include "runtime/steps/lines.h"
#include "runtime/steps/map.h"
#include "runtime/steps/reduce.h"
#include "runtime/steps/steps.h"

namespace webnn {
namespace {

using Source = Argument::Source;
constexpr DataType kFloat = DataType::Float32;

constexpr size_t kLongestRow = 1 << 17;
constexpr double kSoftmaxNanosecondsPerElement = 0.6;
constexpr double kNormalizeNanosecondsPerElement = 0.25;

/// Leaves the lines uncut, if they are rows that the kernels take.
bool takeAsRows(Lines& lines) {
  lines.chunkLength = lines.length;
  return lines.inner == 1 && lines.length <= kLongestRow;
}

/// The reduction of x, in a shape that broadcasts back to it.
Tensor statisticOf(Reduction reduction, const Tensor& x, const Axes& axes, Planner& planner) {
  Shape shape = x.shape;
  for (const uint32_t axis : axes) shape[axis] = 1;
  Tensor statistic = temporaryTensor(kFloat, std::move(shape), planner);
  planReduction(reduction, x, axes, statistic.ref, planner);
  return statistic;
}

/// A function of the result of the instruction at `index`.
Instruction onResult(Function function, uint8_t index) { return {function, kFloat, {{{Source::Instruction, index}}}}; }

/// `program`, with `producer` in front of it to stand for the produced value.
Program after(const Instruction& producer, Program program) {
  for (Instruction& instruction : program) {
    for (Argument& argument : instruction.arguments) {
      if (argument.source == Source::Instruction) ++argument.index;
      if (argument.source == Source::Produced) argument = {Source::Instruction, 0};
    }
  }
  program.insert(program.begin(), producer);
  return program;
}

void spellOut(const op::Softmax& softmax, Planner& planner) {
  const Tensor& x = planner.input(0);
  const Tensor& y = planner.output();
  const Axes axes = {softmax.axis};
  const std::array terms = {x, statisticOf(Reduction::Max, x, axes, planner)};
  planProgram("softmax", {onInputs(Function::Sub, kFloat, 0, 1), onResult(Function::Exp, 0)}, terms, y, planner);
  const std::array shares = {y, statisticOf(Reduction::Sum, y, axes, planner)};
  planProgram("softmax", {onInputs(Function::Reciprocal, kFloat, 0)}, {&shares[1], 1}, shares[1], planner);
  planProgram("softmax", {onInputs(Function::Mul, kFloat, 0, 1)}, shares, y, planner);
}

void spellOut(const op::Normalize& normalize, Planner& planner) {
  const Tensor& x = planner.input(0);
  const Tensor& y = planner.output();
  const Axes axes = axisRange(normalize.beginAxis, normalize.endAxis);
  if (normalize.centred) {
    const std::array terms = {x, statisticOf(Reduction::Mean, x, axes, planner)};
    planProgram("centre", {onInputs(Function::Sub, kFloat, 0, 1)}, terms, y, planner);
  }
  const Tensor& centred = normalize.centred ? y : x;
  const Tensor spread = statisticOf(Reduction::SumSquare, centred, axes, planner);
  Instruction variance = onInputs(Function::Linear, kFloat, 0);
  variance.alpha = 1 / static_cast<float>(elementCount(x.shape, normalize.beginAxis, normalize.endAxis));
  variance.beta = normalize.epsilon;
  planProgram("spread", {variance, onResult(Function::Sqrt, 0), onResult(Function::Reciprocal, 1)}, {&spread, 1},
              spread, planner);

  std::vector<Tensor> inputs = planner.inputs();
  const Instruction scale = onInputs(Function::Mul, kFloat, inputs.size(), inputs.size() + 1);
  inputs.push_back(centred);
  inputs.push_back(spread);
  planProgram("normalize", after(scale, planner.node().program), inputs, y, planner);
}

}  // namespace

void plan(const op::Softmax& softmax, Planner& planner) {
  const Tensor& x = planner.input(0);
  Lines lines = Lines::along(x.shape, softmax.axis, softmax.axis + 1);
  if (!takeAsRows(lines)) {
    spellOut(softmax, planner);
    return;
  }
  const auto run = [source = x.ref, target = planner.output().ref](const Frame& frame, const Piece& piece) {
    kernels::softmaxRows(frame.at<float>(source) + piece.offset, frame.at<float>(target) + piece.offset,
                         piece.slab.count, piece.slab.length, piece.slab.length);
  };
  planPieces("softmax", lines, kSoftmaxNanosecondsPerElement, run, planner);
}

void plan(const op::Normalize& normalize, Planner& planner) {
  const Tensor& x = planner.input(0);
  Lines lines = Lines::along(x.shape, normalize.beginAxis, normalize.endAxis);
  // An epilogue has the same rows only if no axis follows.
  const bool sharesRows = normalize.endAxis == x.rank() || planner.node().program.empty();
  if (!sharesRows || !takeAsRows(lines)) {
    spellOut(normalize, planner);
    return;
  }
  Epilogue epilogue(planner, planner.node().program);
  const double nanoseconds = kNormalizeNanosecondsPerElement + epilogue.nanosecondsPerElement();
  const auto run = [normalize, epilogue = std::move(epilogue), source = x.ref, target = planner.output().ref](
                       const Frame& frame, const Piece& piece) {
    const size_t rows = piece.slab.count;
    const size_t columns = piece.slab.length;
    float* block = frame.at<float>(target) + piece.offset;
    kernels::normalizeRows(frame.at<float>(source) + piece.offset, block, rows, columns, normalize.epsilon,
                           normalize.centred);
    epilogue.apply(frame, block, columns, {piece.chunkOffset, piece.chunkOffset + rows}, {0, columns});
  };
  planPieces("normalize", lines, nanoseconds, run, planner);
}

}  // namespace webnn
