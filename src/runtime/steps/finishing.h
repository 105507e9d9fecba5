#pragma once

#include <cstddef>
#include <optional>

#include "kernels/gemm/gemm.h"
#include "runtime/planner.h"
#include "runtime/steps/epilogue.h"

namespace webnn {

/// A product's program, in two parts: the bias, residual and clamp that it starts with, which the kernel applies in
/// registers, and the rest, which runs on each block afterwards.
class Finishing {
 public:
  /// Which of the three the kernel can do.
  enum class InKernel : uint8_t { Nothing, BiasAndClamp, All };

  explicit Finishing(const Planner& planner, InKernel inKernel = InKernel::All);

  /// For the block of the result that starts at `row` and `column`.
  [[nodiscard]] kernels::Finish inKernel(const Frame& frame, size_t row, size_t column) const;
  void afterKernel(const Frame& frame, const kernels::Matrix& block, size_t row, size_t column) const;

  [[nodiscard]] bool hasEpilogue() const { return !epilogue_.empty(); }
  [[nodiscard]] double nanosecondsPerElement() const { return epilogue_.nanosecondsPerElement(); }

 private:
  Program peel(const Planner& planner, InKernel inKernel);

  std::optional<Ref> bias_;
  std::optional<Ref> residual_;
  kernels::Finish finish_;
  Epilogue epilogue_;
};

}  // namespace webnn
