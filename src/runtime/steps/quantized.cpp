// Products of floats by quantised weights. A tile decodes the weights that it needs into scratch memory, a strip at a
// time.
#include <algorithm>

#include "kernels/quantized/blocks.h"
#include "runtime/steps/finishing.h"
#include "runtime/steps/product_tiling.h"
#include "runtime/steps/steps.h"

namespace webnn {
namespace {

using kernels::kPanelWidth;
using kernels::Matrix;
using op::QuantizedWeights;

static_assert(QuantizedWeights::kPanelWidth == kPanelWidth);

/// Up to here it is quicker to multiply each row by the codes than to decode them.
constexpr size_t kFewRows = 3;
static_assert((2 * QuantizedWeights::kMaxDepth + (64 << 10)) * sizeof(float) <= kScratchBytes);
/// Decoded weights of this depth and width stay in the first-level cache.
constexpr size_t kDecodedDepth = 384;
constexpr size_t kDecodedColumns = 2 * kPanelWidth;

Range panelsOf(Range columns) { return {columns.begin / kPanelWidth, divideUp(columns.end, kPanelWidth)}; }

bool multiplyRowByRow(const kernels::BlockWeights& weights, kernels::Rows a, size_t depth, Range columns,
                      const Matrix& result, float* scratch) {
  float* sums = scratch + kernels::preparedRowSize(weights);
  for (size_t row = 0; row < result.rows; ++row) {
    kernels::prepareRow(weights, a.data + (row * a.stride), depth, scratch);
    if (!kernels::multiplyRow(weights, scratch, panelsOf(columns), sums)) return false;
    kernels::copyRows({sums, 0}, {result.data + (row * result.stride), 0, 1, result.columns});
  }
  return true;
}

void multiplyDecoded(const kernels::BlockWeights& weights, kernels::Rows a, size_t depth, Range columns,
                     const kernels::Finish& finish, const Matrix& result, float* scratch) {
  const Tiling parts = Tiling::evenly(depth, kDecodedDepth, 8);
  for (size_t index = 0; index < parts.tiles(); ++index) {
    const Range part = parts[index];
    const Range decoded{part.begin, std::min(roundUp(part.end, 8), weights.depth())};
    for (size_t column = 0; column < result.columns; column += kDecodedColumns) {
      const Matrix strip{result.data + column, result.stride, result.rows,
                         std::min(kDecodedColumns, result.columns - column)};
      kernels::decodeBlocks(weights, panelsOf({columns.begin + column, columns.begin + column + strip.columns}),
                            decoded, scratch);
      kernels::gemm(kernels::Rows{a.data + part.begin, a.stride}, kernels::Panels::packed(scratch, decoded.size()),
                    part.size(), finish.from(0, column).partial(strip, index == 0, part.end == depth), strip);
    }
  }
}

}  // namespace

void plan(const op::BlockMatMul& product, Planner& planner) {
  const size_t depth = planner.input(0).shape.back();
  const size_t width = planner.output().shape.back();
  const size_t rows = planner.output().count() / width;
  const Finishing finishing(planner, rows <= kFewRows ? Finishing::InKernel::Nothing : Finishing::InKernel::All);
  const ProductTiling tiling(planner, {1, rows, width, depth}, finishing.nanosecondsPerElement());
  const auto ref = [&](size_t index) { return planner.input(index).ref; };
  planner.add(
      tiling.step(product.bits == 4 ? "4-bit matmul" : "8-bit matmul",
                  [=, left = ref(0), codes = ref(1), zeroPoints = ref(2), scales = ref(3),
                   target = planner.output().ref](const Frame& frame, size_t index) {
                    const ProductTiling::Tile tile = tiling[index];
                    const kernels::BlockWeights weights{frame.at<uint32_t>(codes), frame.at<uint8_t>(zeroPoints),
                                                        frame.at<float>(scales),   product.bits,
                                                        product.blockSize,         divideUp(depth, product.blockSize)};
                    const kernels::Rows a{frame.at<float>(left) + (tile.rows.begin * depth), depth};
                    const Matrix block{frame.at<float>(target) + (tile.rows.begin * width) + tile.columns.begin, width,
                                       tile.rows.size(), tile.columns.size()};
                    auto* scratch = reinterpret_cast<float*>(frame.scratch);
                    if (rows > kFewRows || !multiplyRowByRow(weights, a, depth, tile.columns, block, scratch)) {
                      multiplyDecoded(weights, a, depth, tile.columns,
                                      finishing.inKernel(frame, tile.rows.begin, tile.columns.begin), block, scratch);
                    }
                    finishing.afterKernel(frame, block, tile.rows.begin, tile.columns.begin);
                  }));
}

}  // namespace webnn
