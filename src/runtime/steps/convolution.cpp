#include "kernels/convolution/direct.h"
#include "kernels/gemm/strassen.h"
#include "runtime/steps/conv_operands.h"
#include "runtime/steps/product_tiling.h"
#include "runtime/steps/steps.h"

namespace webnn {
namespace {

void planAsProduct(Planner& planner) {
  const ConvOperands conv(planner, Finishing::InKernel::All);
  const kernels::ConvGeometry& geometry = conv.geometry;
  const bool byStrassen =
      planner.node().as<op::Conv>()->algorithm == op::Conv::Algorithm::Strassen && conv.isPointwise();
  const char* name = conv.isPointwise() ? "pointwise conv" : "direct conv";
  using enum ProductTiling::Kernel;
  const auto plainKernel = conv.isPointwise() ? Strips : Any;
  const ProductTiling tiling(planner, {geometry.groups, geometry.output.pixels(), geometry.groupWidth(), conv.depth()},
                             conv.finishing.nanosecondsPerElement(), byStrassen ? Strassen : plainKernel);
  planner.add(tiling.step(byStrassen ? "strassen conv" : name, [=](const Frame& frame, size_t index) {
    const ProductTiling::Tile tile = tiling[index];
    for (size_t group = tile.batches.begin; group < tile.batches.end; ++group) {
      const size_t channel = (group * conv.geometry.groupWidth()) + tile.columns.begin;
      const kernels::Matrix block = conv.block(frame, tile.rows, {channel, channel + tile.columns.size()});
      if (byStrassen) {
        kernels::strassen(conv.pixelRows(frame, 0, tile.rows.begin), conv.panels(frame, 0, channel), conv.depth(),
                          conv.finishing.inKernel(frame, tile.rows.begin, channel), block, frame.scratch);
      } else {
        conv.multiply(frame, tile.rows.begin, channel, block);
      }
      conv.finishing.afterKernel(frame, block, tile.rows.begin, channel);
    }
  }));
}

}  // namespace

void plan(const op::Conv& conv, Planner& planner) {
  if (conv.algorithm == op::Conv::Algorithm::Depthwise || planner.producer() != nullptr) {
    planDepthwise(planner);
  } else if (conv.algorithm == op::Conv::Algorithm::Winograd) {
    planWinograd(planner);
  } else if (conv.algorithm == op::Conv::Algorithm::OfPairs) {
    planConvOfPairs(planner);
  } else if (conv.algorithm == op::Conv::Algorithm::OfQuads) {
    planConvOfQuads(planner);
  } else {
    planAsProduct(planner);
  }
}

void plan(const op::ConvTranspose& /*transposed*/, Planner& planner) {
  const ConvOperands conv(planner, Finishing::InKernel::Nothing);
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
      const kernels::Matrix block =
          conv.block(frame, {pixel, pixel + tile.rows.size()}, {channel, channel + tile.columns.size()});
      kernels::convolveTransposed(geometry, frame.at<float>(conv.input) + (group * geometry.groupDepth()),
                                  conv.panels(frame, group, tile.columns.begin), line / geometry.output.height,
                                  line % geometry.output.height, tile.rows.begin, block);
      conv.finishing.afterKernel(frame, block, pixel, channel);
    }
  }));
}

}  // namespace webnn
