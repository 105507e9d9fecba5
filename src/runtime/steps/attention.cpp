// A tile takes a block of queries through scores, softmax and mixing in scratch memory. Queries, keys and values are
// read where they lie, and heads that share their keys and values share one pass over them.
#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "kernels/elementwise/pipeline.h"
#include "kernels/gemm/dot.h"
#include "kernels/gemm/gemm.h"
#include "kernels/movement/strided_copy.h"
#include "kernels/normalization/softmax.h"
#include "runtime/steps/batches.h"
#include "runtime/steps/product_tiling.h"
#include "runtime/steps/stages.h"
#include "runtime/steps/steps.h"

namespace webnn {
namespace {

using kernels::kPanelWidth;
using kernels::Matrix;

constexpr size_t kMaxRows = 24 * kernels::kBlockRows;
/// The most that each of a tile's queries, scores, results and packed keys or values take.
constexpr size_t kPartFloats = 96 << 10;
static_assert(5 * kPartFloats * sizeof(float) <= kScratchBytes && op::Attention::kMaxKeys <= kPartFloats);
/// Keys and values are taken in runs that stay in the first-level cache.
constexpr size_t kRunFloats = 6 << 10;
constexpr double kSoftmaxNanoseconds = 0.5;

class Attention {
 public:
  Attention(const op::Attention& attention, const Planner& planner)
      : queries_(planner.input(0)),
        keys_(planner.input(1)),
        values_(planner.input(2)),
        output_(planner.output()),
        stages_(stagesOf(planner.node().program, planner.inputs())),
        queryCount_(attention.scores[attention.scores.size() - 2]),
        keyCount_(attention.scores.back()),
        depth_(planner.input(0).shape.back()),
        width_(planner.output().shape.back()),
        sharing_(std::gcd(keys_.batches.repeats(), values_.batches.repeats())),
        packs_(sharing_ * queryCount_ >= kRowsWorthPacking / 2) {
    for (const uint32_t index : stages_.inputs) {
      Tensor operand = planner.input(index);
      operand.shape = withRank(operand.shape, attention.scores.size());
      operand.strides = denseStrides(operand.shape);
      for (size_t axis = 0; axis < operand.rank(); ++axis) operand.strides[axis] *= operand.shape[axis] == 1 ? 0 : 1;
      operands_.emplace_back(attention.scores, operand, operand.rank() - 2);
    }
  }

  [[nodiscard]] Step step(const Planner& planner) const {
    const size_t rows = sharing_ * queryCount_;
    const size_t units = queries_.batches.count() / sharing_;
    const double scoreNanoseconds =
        (kNanosecondsPerMultiplyAdd * (depth_ + width_)) + kSoftmaxNanoseconds + stages_.nanosecondsPerElement;
    const double unitNanoseconds = scoreNanoseconds * keyCount_ * std::max<size_t>(rows, 4);
    // Each block of rows packs the keys anew, so rows are cut only as far as memory and idle threads ask.
    const size_t forThreads = std::max(kRowsWorthPacking, divideUp(rows, divideUp(2 * planner.threads() - 1, units)));
    const size_t most = std::min({kMaxRows, forThreads, kPartFloats / std::max({keyCount_, depth_, width_})});
    const Tiling blocks = Tiling::evenly(rows, most);
    const Tiling tiling = planner.split(units * blocks.tiles(), unitNanoseconds / blocks.tiles());
    return {.name = "attention",
            .tiles = tiling.tiles(),
            .nanoseconds = unitNanoseconds * units,
            .flops = 2.0 * units * rows * keyCount_ * (depth_ + width_),
            .run = [*this, blocks, tiling](const Frame& frame, size_t tile) {
              for (auto [item, end] = tiling[tile]; item < end; ++item) {
                run(frame, item / blocks.tiles() * sharing_, blocks[item % blocks.tiles()]);
              }
            }};
  }

 private:
  /// A part of `operand`'s matrix, `depth` by `columns`, as the right-hand side of a product.
  static kernels::Panels packed(const Matrices& operand, const float* first, uint32_t depth, uint32_t columns,
                                float* target) {
    const uint32_t whole = columns / kPanelWidth;
    const auto panelSize = static_cast<int32_t>(depth * kPanelWidth);
    const auto copy = [&](uint32_t firstPanel, uint32_t panels, uint32_t width) {
      if (panels == 0 || width == 0) return;
      const int32_t panelStride = operand.columnStride * int32_t{kPanelWidth};
      const std::array<kernels::CopyLoop, 3> loops = {{{panels, panelStride, panelSize},
                                                       {depth, operand.rowStride, kPanelWidth},
                                                       {width, operand.columnStride, 1}}};
      kernels::copyStrided(loops, sizeof(float),
                           reinterpret_cast<const std::byte*>(first + (static_cast<int32_t>(firstPanel) * panelStride)),
                           reinterpret_cast<std::byte*>(target + (firstPanel * panelSize)));
    };
    copy(0, whole, kPanelWidth);
    copy(whole, 1, columns % kPanelWidth);
    return kernels::Panels::packed(target, depth);
  }

  /// Calls `visit(batch, queries, row)` for each run of `rows` that belongs to one head.
  void forEachHead(size_t firstBatch, Range rows, auto visit) const {
    for (size_t row = rows.begin; row < rows.end;) {
      const size_t query = row % queryCount_;
      const Range queries{query, std::min(queryCount_, query + rows.end - row)};
      visit(firstBatch + (row / queryCount_), queries, row - rows.begin);
      row += queries.size();
    }
  }

  void score(const Frame& frame, size_t batch, kernels::Rows queries, const Matrix& scores, float* panels) const {
    if (!packs_ && keys_.rowStride == 1 && keys_.columnStride >= 0) {
      kernels::dotRows(queries, {keys_.at(frame, batch, 0), static_cast<size_t>(keys_.columnStride)}, depth_, scores);
      return;
    }
    const Tiling runs = Tiling::evenly(keyCount_, kRunFloats / depth_, kPanelWidth);
    for (size_t index = 0; index < runs.tiles(); ++index) {
      const Range run = runs[index];
      kernels::gemm(queries, packed(keys_, keys_.at(frame, batch, 0, run.begin), depth_, run.size(), panels), depth_,
                    {}, {scores.data + run.begin, scores.stride, scores.rows, run.size()});
    }
  }

  void adjust(const Frame& frame, size_t batch, Range queries, float* scores) const {
    if (stages_.list.empty()) return;
    std::array<kernels::Operand, kernels::kPipelineInputs> slots;
    slots[0] = {reinterpret_cast<std::byte*>(scores), static_cast<ptrdiff_t>(keyCount_ * sizeof(float)), sizeof(float)};
    size_t count = 1;
    for (const Matrices& operand : operands_) {
      slots[count++] = {operand.at<std::byte>(frame, batch, queries.begin), operand.rowStride * operand.elementBytes,
                        operand.columnStride * operand.elementBytes};
    }
    kernels::runPipeline(stages_.list, std::span(slots).first(count), slots[0], queries.size(), keyCount_);
  }

  void mix(const Frame& frame, size_t batch, const Matrix& weights, const Matrix& result, float* panels) const {
    const Tiling runs = Tiling::evenly(keyCount_, kRunFloats / width_);
    for (size_t index = 0; index < runs.tiles(); ++index) {
      const Range run = runs[index];
      const float* first = values_.at(frame, batch, run.begin);
      kernels::gemm(kernels::Rows{weights.data + run.begin, weights.stride},
                    packs_ ? packed(values_, first, run.size(), width_, panels)
                           : kernels::Panels::rowMajor(first, values_.rowStride),
                    run.size(), kernels::Finish{}.partial(result, index == 0, false), result);
    }
  }

  void run(const Frame& frame, size_t firstBatch, Range rows) const {
    auto* queries = reinterpret_cast<float*>(frame.scratch);
    const Matrix scores{queries + (rows.size() * depth_), keyCount_, rows.size(), keyCount_};
    const Matrix result{scores.data + (rows.size() * keyCount_), width_, rows.size(), width_};
    float* panels = result.data + roundUp(rows.size() * width_, kPanelWidth);

    forEachHead(firstBatch, rows, [&](size_t batch, Range part, size_t row) {
      kernels::copyRows(queries_.rows(frame, batch, part.begin),
                        {queries + (row * depth_), depth_, part.size(), depth_});
    });
    score(frame, firstBatch, {queries, depth_}, scores, panels);
    forEachHead(firstBatch, rows, [&](size_t batch, Range part, size_t row) {
      adjust(frame, batch, part, scores.data + (row * keyCount_));
    });
    kernels::softmaxRows(scores.data, scores.data, scores.rows, scores.columns, scores.stride);
    mix(frame, firstBatch, scores, result, panels);
    forEachHead(firstBatch, rows, [&](size_t batch, Range part, size_t row) {
      kernels::copyRows(
          {result.data + (row * width_), width_},
          {output_.at(frame, batch, part.begin), static_cast<size_t>(output_.rowStride), part.size(), width_});
    });
  }

  Matrices queries_;
  Matrices keys_;
  Matrices values_;
  Matrices output_;
  Stages stages_;
  /// What the stages read.
  std::vector<Matrices> operands_;
  size_t queryCount_;
  size_t keyCount_;
  size_t depth_;
  size_t width_;
  /// How many heads in a row have the same keys and values.
  size_t sharing_;
  bool packs_;
};

}  // namespace

void plan(const op::Attention& attention, Planner& planner) {
  planner.add(Attention(attention, planner).step(planner));
}

}  // namespace webnn
