#include "runtime/steps/conv_operands.h"

#include "kernels/convolution/direct.h"

namespace webnn {
namespace {

using kernels::Images;

/// An axis of size 1 may have any stride. It is given the one that keeps the pixels evenly spaced.
Images imagesOf(const Tensor& tensor) {
  const Shape& shape = tensor.shape;
  size_t pixelAxis = 2;
  while (pixelAxis > 0 && shape[pixelAxis] == 1) --pixelAxis;
  const size_t pixelStride = tensor.strides[pixelAxis];
  const size_t rowStride = shape[1] == 1 ? pixelStride * shape[2] : tensor.strides[1];
  return {.count = shape[0],
          .height = shape[1],
          .width = shape[2],
          .channels = shape[3],
          .imageStride = shape[0] == 1 ? rowStride * shape[1] : tensor.strides[0],
          .rowStride = rowStride,
          .pixelStride = pixelStride,
          .channelStride = shape[3] == 1 ? size_t{1} : tensor.strides[3]};
}

kernels::ConvGeometry geometryOf(const Planner& planner) {
  const auto with = [&](const auto& conv) {
    return kernels::ConvGeometry{imagesOf(planner.input(0)), imagesOf(planner.output()), conv.window, conv.groups};
  };
  const Node& node = planner.node();
  return node.is<op::Conv>() ? with(*node.as<op::Conv>()) : with(*node.as<op::ConvTranspose>());
}

}  // namespace

ConvOperands::ConvOperands(const Planner& planner, Finishing::InKernel inKernel)
    : geometry(geometryOf(planner)),
      input(planner.input(0).ref),
      filter(planner.input(1).ref),
      output(planner.output().ref),
      finishing(planner, inKernel) {}

kernels::Panels ConvOperands::panels(const Frame& frame, size_t group, size_t column) const {
  const size_t groupSize = roundUp(geometry.groupWidth(), kernels::kPanelWidth) * depth();
  kernels::Panels weights = kernels::Panels::packed(frame.at<float>(filter), depth(), groupSize * geometry.groups);
  weights.data += group * groupSize;
  return weights.from(0, column);
}

kernels::Rows ConvOperands::pixelRows(const Frame& frame, size_t group, size_t pixel) const {
  const size_t stride = geometry.input.pixelStride;
  return {frame.at<float>(input) + (pixel * stride) + (group * geometry.groupDepth()), stride};
}

kernels::Matrix ConvOperands::block(const Frame& frame, Range pixels, Range channels) const {
  const size_t stride = geometry.output.pixelStride;
  return {frame.at<float>(output) + (pixels.begin * stride) + channels.begin, stride, pixels.size(), channels.size()};
}

void ConvOperands::multiply(const Frame& frame, size_t pixel, size_t channel, const kernels::Matrix& result) const {
  const size_t group = channel / geometry.groupWidth();
  multiply(frame, group, panels(frame, group, channel % geometry.groupWidth()),
           finishing.inKernel(frame, pixel, channel), pixel, result);
}

void ConvOperands::multiply(const Frame& frame, size_t group, kernels::Panels weights, const kernels::Finish& finish,
                            size_t pixel, const kernels::Matrix& result) const {
  if (isPointwise()) {
    kernels::gemm(pixelRows(frame, group, pixel), weights, depth(), finish, result);
  } else {
    kernels::convolveDirect(geometry, pixelRows(frame, group, 0).data, weights, geometry.groupDepth(), pixel, finish,
                            result, frame.scratch);
  }
}

bool ConvOperands::isPointwise() const {
  const Images& in = geometry.input;
  return geometry.window == Window{} && in.pixels() == geometry.output.pixels() && in.channelStride == 1 &&
         in.rowStride == in.width * in.pixelStride && in.imageStride == in.height * in.rowStride;
}

}  // namespace webnn
