// Steps that rearrange elements: copies, padding and triangles.
#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "kernels/lane_type.h"
#include "kernels/movement/strided_copy.h"
#include "kernels/movement/triangle.h"
#include "runtime/steps/boxes.h"
#include "runtime/steps/steps.h"

namespace webnn {
namespace {

using kernels::CopyLoop;

/// What a run of bytes costs beyond its bytes, where it is not next to the one before.
constexpr double kNanosecondsPerRun = 0.6;
/// A transpose is cut no finer than this many bytes of the source, so that it uses all of each cache line.
constexpr size_t kLeastSourceBytes = 256;

/// The fewest loops that make the copy, in the order of the target's memory, which is taken to follow its axes.
std::vector<CopyLoop> mergedLoops(const Tensor& source, const Tensor& target) {
  std::vector<CopyLoop> loops(target.rank());
  size_t count = 0;
  for (size_t axis = 0; axis < target.rank(); ++axis) {
    CopyLoop loop{target.shape[axis], source.strides[axis], target.strides[axis]};
    if (loop.size == 1) continue;
    if (count > 0 && loops[count - 1].sourceStride == int64_t{loop.sourceStride} * loop.size &&
        loops[count - 1].targetStride == int64_t{loop.targetStride} * loop.size) {
      loop.size *= loops[--count].size;
    }
    loops[count++] = loop;
  }
  return {loops.data(), loops.data() + count};
}

/// The part of a tensor from `start` on, along one axis.
Tensor partOf(Tensor tensor, size_t axis, int32_t start, uint32_t size, int32_t step = 1) {
  tensor.ref.byteOffset += static_cast<uint32_t>(start * tensor.strides[axis]) * bytesOf(tensor.dataType);
  tensor.shape[axis] = size;
  tensor.strides[axis] *= step;
  return tensor;
}

}  // namespace

void planCopy(const Tensor& source, const Tensor& target, Planner& planner) {
  const size_t bytes = bytesOf(target.dataType);
  std::vector<CopyLoop> loops = mergedLoops(source, target);
  const bool hasRuns = !loops.empty() && loops.back().sourceStride == 1 && loops.back().targetStride == 1;
  const size_t run = hasRuns ? loops.back().size : 1;
  const size_t outer = loops.size() - (hasRuns ? 1 : 0);

  // In a transpose, the loop that is contiguous in the source goes next to the one that is in the target.
  std::array<BoxAxis, kMaxInternalRank> axes;
  for (size_t index = 0; index + 1 < outer; ++index) {
    if (static_cast<size_t>(loops[index].sourceStride) != run || run * bytes >= kLeastSourceBytes) continue;
    if (index + 2 < outer) {
      std::swap(loops[index], loops[index + 1]);
    } else {
      // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no 4-bit type gets here.
      axes[index].least = kLeastSourceBytes / (run * bytes);
    }
  }
  for (size_t index = 0; index < loops.size(); ++index) axes[index].size = loops[index].size;

  addBoxStep(planner, "copy", std::span(axes).first(loops.size()),
             bytes * kernels::kNanosecondsPerByte + kNanosecondsPerRun / run,
             [loops, bytes, from = source.ref, to = target.ref](const Frame& frame, const Range* box) {
               std::array<CopyLoop, kMaxInternalRank> part;
               ptrdiff_t sourceStart = 0;
               ptrdiff_t targetStart = 0;
               for (size_t index = 0; index < loops.size(); ++index) {
                 part[index] = loops[index];
                 part[index].size = box[index].size();
                 sourceStart += box[index].begin * bytes * loops[index].sourceStride;
                 targetStart += box[index].begin * bytes * loops[index].targetStride;
               }
               kernels::copyStrided({part.data(), loops.size()}, bytes, frame.at(from) + sourceStart,
                                    frame.at(to) + targetStart);
             });
}

/// Copies the input into place, and then grows it to the output's size an axis at a time, from what is already there.
void plan(const op::Pad& pad, Planner& planner) {
  const Tensor& input = planner.input(0);
  const Tensor& output = planner.output();
  Tensor done = output;
  for (size_t axis = 0; axis < input.rank(); ++axis) done = partOf(done, axis, pad.before[axis], input.shape[axis]);
  planCopy(input, done, planner);

  Tensor value = planner.input(1);
  value.strides = Strides(input.rank());
  for (size_t axis = input.rank(); axis-- > 0;) {
    const auto size = static_cast<int32_t>(input.shape[axis]);
    const auto before = static_cast<int32_t>(pad.before[axis]);
    const auto addBorder = [&](int32_t start, uint32_t length, int32_t edge, int32_t mirrored) {
      if (length == 0) return;
      const bool reflects = pad.mode == op::Pad::Mode::Reflection;
      const Tensor inside = partOf(done, axis, reflects ? mirrored : edge, length, reflects ? -1 : 0);
      planCopy(pad.mode == op::Pad::Mode::Constant ? value : inside, partOf(done, axis, start, length), planner);
    };
    addBorder(-before, before, 0, before);
    addBorder(size, output.shape[axis] - size - before, size - 1, size - 2);
    done = partOf(done, axis, -before, output.shape[axis]);
  }
}

void plan(const op::Triangular& triangular, Planner& planner) {
  const Tensor& input = planner.input(0);
  const size_t rank = input.rank();
  const kernels::Triangle triangle{input.shape[rank - 2], input.shape[rank - 1], bytesOf(input.dataType),
                                   triangular.upper, triangular.diagonal};
  const std::array<BoxAxis, 3> axes{{{elementCount(input.shape, 0, rank - 2)}, {triangle.rows}, {triangle.columns}}};
  addBoxStep(planner, "triangular", axes, triangle.elementBytes * kernels::kNanosecondsPerByte + 2.0 / triangle.columns,
             [triangle, from = input.ref, to = planner.output().ref](const Frame& frame, const Range* box) {
               kernels::copyTriangle(triangle, box[0], box[1], box[2], frame.at(from), frame.at(to));
             });
}

}  // namespace webnn
