// The step for resampling.
#include <algorithm>
#include <array>

#include "kernels/lane_type.h"
#include "kernels/resampling/resample.h"
#include "runtime/steps/boxes.h"
#include "runtime/steps/steps.h"

namespace webnn {

static_assert(kernels::kResamplingScratchBytes <= kScratchBytes);

void plan(const op::Resample& resample, Planner& planner) {
  const Tensor& input = planner.input(0);
  const Tensor& output = planner.output();
  const auto [y, x] = resample.axes;
  const size_t bytes = bytesOf(input.dataType);
  const size_t pixel = elementCount(input.shape, x + 1, input.rank());
  const kernels::Resampling resampling{resample.linear,
                                       {input.shape[y], output.shape[y]},
                                       {input.shape[x], output.shape[x]},
                                       elementCount(input.shape, y + 1, x),
                                       pixel * bytes};
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no 4-bit type gets here.
  const size_t columnsThatFit = kernels::kMaxResampledRowBytes / resampling.pixelBytes;
  const std::array<BoxAxis, 5> axes{{
      {elementCount(input.shape, 0, y)},
      {resampling.layers},
      {output.shape[y]},
      {.size = output.shape[x], .most = std::clamp<size_t>(columnsThatFit, 1, kernels::kMaxResampledColumns)},
      {.size = pixel, .least = kernels::kMaxResampledRowBytes / bytes, .most = kernels::kMaxResampledRowBytes / bytes},
  }};
  addBoxStep(planner, "resample", axes, 2 * bytes * kernels::kNanosecondsPerByte + 0.3 / pixel,
             [resampling, bytes, from = input.ref, to = output.ref](const Frame& frame, const Range* box) {
               kernels::resample(resampling,
                                 {box[0], box[1], box[2], box[3], {box[4].begin * bytes, box[4].end * bytes}},
                                 frame.at(from), frame.at(to), frame.scratch);
             });
}

}  // namespace webnn
