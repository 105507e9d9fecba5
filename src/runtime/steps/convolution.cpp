#include "kernels/convolution/direct.h"
#include "runtime/steps/conv_operands.h"
#include "runtime/steps/product_tiling.h"
#include "runtime/steps/steps.h"

namespace webnn {
namespace {

void planAsProduct(const ConvOperands& conv, Planner& planner) {
  const kernels::ConvGeometry& geometry = conv.geometry;
  const bool pointwise = conv.isPointwise();
  const ProductTiling tiling(planner, {geometry.groups, geometry.output.pixels(), geometry.groupWidth(), conv.depth()},
                             conv.finishing.nanosecondsPerElement());
  planner.add(tiling.step(pointwise ? "pointwise conv" : "direct conv", [=](const Frame& frame, size_t index) {
    const ProductTiling::Tile tile = tiling[index];
    const size_t pixel = tile.rows.begin;
    for (size_t group = tile.batches.begin; group < tile.batches.end; ++group) {
      const size_t channel = (group * conv.geometry.groupWidth()) + tile.columns.begin;
      const float* input = frame.at<float>(conv.input) + (group * conv.geometry.groupDepth());
      const kernels::Panels panels = conv.panels(frame, group, tile.columns.begin);
      const kernels::Finish finish = conv.finishing.inKernel(frame, pixel, channel);
      const kernels::Matrix block = conv.block(frame, tile.rows, {channel, channel + tile.columns.size()});
      if (pointwise) {
        const size_t stride = conv.geometry.input.pixelStride;
        kernels::gemm(kernels::Rows{input + (pixel * stride), stride}, panels, conv.depth(), finish, block);
      } else {
        kernels::convolveDirect(conv.geometry, input, panels, pixel, finish, block, frame.scratch);
      }
      conv.finishing.afterKernel(frame, block, pixel, channel);
    }
  }));
}

}  // namespace

void plan(const op::Conv& conv, Planner& planner) { planAsProduct({planner, conv.window, conv.groups}, planner); }

void plan(const op::ConvTranspose& transposed, Planner& planner) {
  const ConvOperands conv(planner, transposed.window, transposed.groups, Finishing::InKernel::Nothing);
  const auto& [in, out, window, groups] = conv.geometry;
  // Only one tap in so many reaches a given output pixel.
  const auto depth = static_cast<size_t>(std::max(1.0, 1.0 * conv.depth() * in.pixels() / out.pixels()));
  const ProductTiling tiling(planner, {groups * out.count * out.height, out.width, conv.geometry.groupWidth(), depth},
                             conv.finishing.nanosecondsPerElement());
  planner.add(tiling.step("transposed conv", [=](const Frame& frame, size_t index) {
    const kernels::ConvGeometry& geometry = conv.geometry;
    const ProductTiling::Tile tile = tiling[index];
    for (size_t batch = tile.batches.begin; batch < tile.batches.end; ++batch) {
      const size_t group = batch % geometry.groups;
      const size_t line = batch / geometry.groups;
      const size_t pixel = (line * geometry.output.width) + tile.rows.begin;
      const size_t channel = (group * geometry.groupWidth()) + tile.columns.begin;
      const kernels::Matrix block = conv.block(frame, {pixel, pixel + tile.rows.size()}, {channel, channel + tile.columns.size()});
      kernels::convolveTransposed(geometry, frame.at<float>(conv.input) + (group * geometry.groupDepth()),
                                  conv.panels(frame, group, tile.columns.begin), line / geometry.output.height,
                                  line % geometry.output.height, tile.rows.begin, block);
      conv.finishing.afterKernel(frame, block, pixel, channel);
    }
  }));
}

}  // namespace webnn
