#include "kernels/gemm/dot.h"
#include "kernels/gemm/gemm.h"
#include "kernels/gemm/strassen.h"
#include "runtime/steps/batches.h"
#include "runtime/steps/finishing.h"
#include "runtime/steps/product_tiling.h"
#include "runtime/steps/steps.h"

namespace webnn {
namespace {

using Algorithm = op::MatMul::Algorithm;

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

class Product {
 public:
  Product(Algorithm algorithm, const Planner& planner)
      : batchAxes_(batchAxesOf(planner.input(0), planner.input(1), planner.output())),
        a_(planner.output().shape, planner.input(0), batchAxes_),
        b_(planner.output().shape, planner.input(1), batchAxes_),
        result_(planner.output().shape, planner.output(), batchAxes_),
        rows_(elementCount(planner.output().shape, batchAxes_, planner.output().rank() - 1)),
        depth_(planner.input(0).shape.back()),
        rightSize_(planner.input(1).count()),
        // A view of b that the placement has made dense lies by rows after all.
        algorithm_(algorithm == Algorithm::ByColumns && depth_ > 1 && b_.rowStride != 1 ? Algorithm::ByRows
                                                                                        : algorithm),
        finishing_(planner,
                   algorithm_ == Algorithm::ByColumns ? Finishing::InKernel::Nothing : Finishing::InKernel::All) {}

  [[nodiscard]] Step step(const Planner& planner) const {
    const bool byStrassen = algorithm_ == Algorithm::Strassen;
    using enum ProductTiling::Kernel;
    const auto plainKernel = algorithm_ == Algorithm::Packed ? Strips : Any;
    const ProductTiling tiling(planner, {a_.batches.count(), rows_, planner.output().shape.back(), depth_},
                               finishing_.nanosecondsPerElement(), byStrassen ? Strassen : plainKernel);
    return tiling.step(byStrassen ? "strassen matmul" : "matmul", [*this, tiling](const Frame& frame, size_t index) {
      const ProductTiling::Tile tile = tiling[index];
      for (size_t batch = tile.batches.begin; batch < tile.batches.end; ++batch)
        run(frame, batch, tile.rows, tile.columns);
    });
  }

 private:
  void run(const Frame& frame, size_t batch, Range rows, Range columns) const {
    const size_t row = (batch * rows_) + rows.begin;
    const kernels::Rows a = a_.rows(frame, batch, rows.begin);
    const kernels::Matrix block{result_.at(frame, batch, rows.begin) + columns.begin,
                                static_cast<size_t>(result_.rowStride), rows.size(), columns.size()};
    const kernels::Finish finish = finishing_.inKernel(frame, row, columns.begin);
    kernels::Panels b = algorithm_ == Algorithm::ByRows
                            ? kernels::Panels::rowMajor(frame.at<float>(b_.ref), b_.rowStride)
                            : kernels::Panels::packed(frame.at<float>(b_.ref), depth_, rightSize_);
    b.data = b_.at(frame, batch, 0);
    if (algorithm_ == Algorithm::ByColumns) {
      kernels::dotRows(a, {b_.at(frame, batch, 0, columns.begin), static_cast<size_t>(b_.columnStride)}, depth_, block);
    } else if (algorithm_ == Algorithm::Strassen) {
      kernels::strassen(a, b.from(0, columns.begin), depth_, finish, block, frame.scratch);
    } else {
      kernels::gemm(a, b.from(0, columns.begin), depth_, finish, block);
    }
    finishing_.afterKernel(frame, block, row, columns.begin);
  }

  size_t batchAxes_;
  Matrices a_;
  Matrices b_;
  Matrices result_;
  size_t rows_;
  size_t depth_;
  size_t rightSize_;
  Algorithm algorithm_;
  Finishing finishing_;
};

}  // namespace

void plan(const op::MatMul& product, Planner& planner) {
  planner.add(Product(product.algorithm, planner).step(planner));
}

}  // namespace webnn
