// Runs element-wise kernels one after another, on pieces so small that the values between them stay in the L1 cache.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/elementwise/block.h"

namespace webnn::kernels {

/// Stages name their operands by slot: first the pipeline's inputs, then the buffers that hold values between stages.
inline constexpr size_t kPipelineInputs = 16;
inline constexpr size_t kPipelineBuffers = 11;

struct Stage {
  BlockKernel kernel;
  /// Slots. A kernel that takes fewer arguments has its last repeated.
  std::array<uint8_t, 3> arguments;
  /// The slot of a buffer that is not among the arguments. The last stage writes the pipeline's result instead.
  uint8_t result;
  uint8_t resultBytes;
  float alpha;
  float beta;
};

/// There is at least one stage. The result may be the very elements of an input. Takes under 48 KB of stack.
void runPipeline(std::span<const Stage> stages, std::span<const Operand> inputs, const Operand& result, size_t rows,
                 size_t columns);

}  // namespace webnn::kernels
