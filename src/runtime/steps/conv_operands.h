#pragma once

#include <cstddef>

#include "kernels/convolution/geometry.h"
#include "kernels/gemm/gemm.h"
#include "runtime/planner.h"
#include "runtime/steps/finishing.h"

namespace webnn {

/// What every algorithm for convolution starts from. The output is a matrix with a row for each pixel.
struct ConvOperands {
  ConvOperands(const Planner& planner, const Window& window, size_t groups,
               Finishing::InKernel inKernel = Finishing::InKernel::All);

  /// A group's packed filter, from `column` on.
  [[nodiscard]] kernels::Panels panels(const Frame& frame, size_t group, size_t column) const;
  [[nodiscard]] kernels::Matrix block(const Frame& frame, Range pixels, Range channels) const;

  /// Whether the convolution is a plain product with the matrix of the input's pixels.
  [[nodiscard]] bool isPointwise() const;
  /// Multiply-adds for each output value.
  [[nodiscard]] size_t depth() const { return geometry.window.taps() * geometry.groupDepth(); }
  [[nodiscard]] double multiplyAdds() const { return 1.0 * geometry.output.pixels() * geometry.output.channels * depth(); }

  kernels::ConvGeometry geometry;
  Ref input;
  Ref filter;
  Ref output;
  Finishing finishing;
};

}  // namespace webnn
