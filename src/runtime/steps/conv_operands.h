#pragma once

#include <cstddef>

#include "kernels/convolution/geometry.h"
#include "kernels/gemm/gemm.h"
#include "runtime/planner.h"
#include "runtime/steps/finishing.h"

namespace webnn {

/// What every algorithm for convolution starts from. The output is a matrix with a row for each pixel.
struct ConvOperands {
  /// For the node of `planner`, which is a Conv or a ConvTranspose.
  ConvOperands(const Planner& planner, Finishing::InKernel inKernel);

  /// A group's packed filter, from `column` on.
  [[nodiscard]] kernels::Panels panels(const Frame& frame, size_t group, size_t column) const;
  /// A group's input from `pixel` on, if the convolution is pointwise.
  [[nodiscard]] kernels::Rows pixelRows(const Frame& frame, size_t group, size_t pixel) const;
  [[nodiscard]] kernels::Matrix block(const Frame& frame, Range pixels, Range channels) const;

  /// Computes `result`, the pixels from `pixel` on in channels of one group from `channel` on, as a product.
  /// It uses the first kDirectScratchBytes of scratch, and leaves the epilogue to the caller.
  void multiply(const Frame& frame, size_t pixel, size_t channel, const kernels::Matrix& result) const;

  /// The same with weights that the caller has made ready.
  void multiply(const Frame& frame, size_t group, kernels::Panels weights, const kernels::Finish& finish, size_t pixel,
                const kernels::Matrix& result) const;

  /// Whether the convolution is a plain product with the matrix of the input's pixels.
  [[nodiscard]] bool isPointwise() const;
  /// Multiply-adds for each output value.
  [[nodiscard]] size_t depth() const { return geometry.window.taps() * geometry.groupDepth(); }
  [[nodiscard]] double outputs() const { return 1.0 * geometry.output.pixels() * geometry.output.channels; }

  kernels::ConvGeometry geometry;
  Ref input;
  Ref filter;
  Ref output;
  Finishing finishing;
};

/// Takes in the convolutions that are streamed into it, and the one that it is streamed into, if `planner` is that.
void planDepthwise(Planner& planner);
void planWinograd(Planner& planner);
void planConvOfPairs(Planner& planner);
void planConvOfQuads(Planner& planner);

}  // namespace webnn
