#include "kernels/elementwise/pipeline.h"

#include <algorithm>
#include <array>

#include "base/buffer.h"
#include "simd/vec.h"

namespace webnn::kernels {
namespace {

constexpr size_t kBufferBytes = 4096;

using Slots = std::array<Operand, kPipelineInputs + kPipelineBuffers>;

WEBNN_INLINE Block blockOf(const Stage& stage, const Operand* slots, const Operand& result, size_t rows,
                           size_t columns) {
  const auto [a, b, c] = stage.arguments;
  return {rows, columns, result, {slots[a], slots[b], slots[c]}, stage.alpha, stage.beta};
}

/// Runs a block as one long row, if each of its operands' rows follow on from one another.
WEBNN_INLINE void runBlock(BlockKernel kernel, Block& block) {
  const auto followsOn = [&](const Operand& operand) {
    return operand.rowStride == operand.columnStride * static_cast<ptrdiff_t>(block.columns);
  };
  const auto& [a, b, c] = block.arguments;
  if (followsOn(block.result) && followsOn(a) && followsOn(b) && followsOn(c)) {
    block.columns *= std::exchange(block.rows, 1);
  }
  kernel(block);
}

/// Has a stage write a dense buffer. A value that no argument changes along an axis is computed once, and broadcast.
WEBNN_INLINE Operand runIntoBuffer(const Stage& stage, const Operand* slots, std::byte* buffer, size_t rows,
                                   size_t columns) {
  Block block = blockOf(stage, slots, {}, rows, columns);
  const auto& [a, b, c] = block.arguments;
  const bool variesByRow = (a.rowStride | b.rowStride | c.rowStride) != 0;
  const bool variesByColumn = (a.columnStride | b.columnStride | c.columnStride) != 0;
  if (!variesByRow) block.rows = 1;
  if (!variesByColumn) block.columns = 1;
  block.result = {buffer, variesByRow ? static_cast<ptrdiff_t>(block.columns * stage.resultBytes) : 0,
                  variesByColumn ? stage.resultBytes : 0};
  runBlock(stage.kernel, block);
  return block.result;
}

[[gnu::noinline]] void runInPieces(std::span<const Stage> stages, std::span<const Operand> inputs,
                                   const Operand& result, size_t rows, size_t columns) {
  alignas(Buffer::kAlignment) std::array<std::array<std::byte, kBufferBytes + Buffer::kOverread>, kPipelineBuffers>
      buffers;
  Slots slots;

  size_t capacity = kBufferBytes / sizeof(float);
  for (const Stage& stage : stages) {
    if (stage.resultBytes > sizeof(float)) capacity = kBufferBytes / sizeof(uint64_t);
  }
  const size_t pieceRows = std::max<size_t>(capacity / columns, 1);
  for (size_t row = 0; row < rows; row += pieceRows) {
    for (size_t column = 0; column < columns; column += capacity) {
      const size_t height = std::min(pieceRows, rows - row);
      const size_t width = std::min(capacity, columns - column);
      const auto pieceOf = [&](Operand operand) {
        operand.data += static_cast<ptrdiff_t>((row * operand.rowStride) + (column * operand.columnStride));
        return operand;
      };
      std::ranges::transform(inputs, slots.begin(), pieceOf);
      for (const Stage& stage : stages.first(stages.size() - 1)) {
        std::byte* buffer = buffers[stage.result - kPipelineInputs].data();
        slots[stage.result] = runIntoBuffer(stage, slots.data(), buffer, height, width);
      }
      Block block = blockOf(stages.back(), slots.data(), pieceOf(result), height, width);
      runBlock(stages.back().kernel, block);
    }
  }
}

}  // namespace

void runPipeline(std::span<const Stage> stages, std::span<const Operand> inputs, const Operand& result, size_t rows,
                 size_t columns) {
  if (stages.size() > 1) {
    runInPieces(stages, inputs, result, rows, columns);
  } else {
    Block block = blockOf(stages[0], inputs.data(), result, rows, columns);
    runBlock(stages[0].kernel, block);
  }
}

}  // namespace webnn::kernels
