#include "kernels/gemm/gemm.h"
#include "runtime/steps/batches.h"
#include "runtime/steps/finishing.h"
#include "runtime/steps/product_tiling.h"
#include "runtime/steps/steps.h"

namespace webnn {
namespace {

/// How many leading axes count separate products. The others before the last run on as rows of one product, which they
/// can where they share the right-hand matrix and are evenly spaced.
size_t batchAxesOf(const Tensor& a, const Tensor& b, const Tensor& result) {
  const size_t rowAxis = result.rank() - 2;
  const auto continuesRows = [&](const Tensor& tensor, size_t axis) {
    return tensor.shape[axis] == 1 ||
           tensor.strides[axis] == int64_t{tensor.strides[rowAxis]} * elementCount(tensor.shape, axis + 1, rowAxis + 1);
  };
  size_t axes = rowAxis;
  while (axes > 0 && b.shape[axes - 1] == 1 && continuesRows(a, axes - 1) && continuesRows(result, axes - 1)) --axes;
  return axes;
}

}  // namespace

void plan(const op::MatMul& product, Planner& planner) {
  const Tensor& a = planner.input(0);
  const Tensor& b = planner.input(1);
  const Tensor& result = planner.output();
  const size_t rowAxis = result.rank() - 2;
  const size_t batchAxes = batchAxesOf(a, b, result);
  const size_t rows = elementCount(result.shape, batchAxes, rowAxis + 1);
  const size_t depth = a.shape.back();
  const size_t aStride = a.strides[rowAxis];
  const size_t resultStride = result.strides[rowAxis];
  const Batches aBatches(result.shape, a, batchAxes);
  const Batches bBatches(result.shape, b, batchAxes);
  const Batches resultBatches(result.shape, result, batchAxes);
  const size_t bStride = b.strides[rowAxis];
  const size_t bSize = b.count();

  const Finishing finishing(planner);
  const ProductTiling tiling(planner, {aBatches.count(), rows, result.shape.back(), depth}, finishing.nanosecondsPerElement());
  planner.add(tiling.step("matmul", [=, left = a.ref, right = b.ref, target = result.ref](const Frame& frame, size_t index) {
    const ProductTiling::Tile tile = tiling[index];
    const size_t column = tile.columns.begin;
    for (size_t batch = tile.batches.begin; batch < tile.batches.end; ++batch) {
      const size_t row = (batch * rows) + tile.rows.begin;
      kernels::Panels panels = product.packed ? kernels::Panels::packed(frame.at<float>(right), depth, bSize)
                                              : kernels::Panels::rowMajor(frame.at<float>(right), bStride);
      panels.data += bBatches.offsetOf(batch);
      const kernels::Matrix block{
          frame.at<float>(target) + resultBatches.offsetOf(batch) + (tile.rows.begin * resultStride) + column, resultStride,
          tile.rows.size(), tile.columns.size()};
      kernels::gemm(kernels::Rows{frame.at<float>(left) + aBatches.offsetOf(batch) + (tile.rows.begin * aStride), aStride},
                    panels.from(0, column), depth, finishing.inKernel(frame, row, column), block);
      finishing.afterKernel(frame, block, row, column);
    }
  }));
}

}  // namespace webnn
