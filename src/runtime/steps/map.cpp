// Runs a program over a tensor, a box at a time. Kernels see a box as a matrix, along whose rows each operand is dense
// or constant. An operand that is neither goes through a dense copy in scratch memory.
#include "runtime/steps/map.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "base/buffer.h"
#include "kernels/elementwise/pipeline.h"
#include "kernels/movement/strided_copy.h"
#include "runtime/steps/stages.h"
#include "runtime/steps/steps.h"

namespace webnn {
namespace {

using kernels::kPipelineInputs;

/// The most elements in a box that has copied operands, which should stay in the L1 cache.
constexpr size_t kCopiedElements = 4096;
constexpr size_t kCopyBytes = (kCopiedElements * sizeof(uint64_t)) + Buffer::kOverread;
constexpr double kCopyNanosecondsPerElement = 0.25;
/// A box without copies takes about this long, which hides the time to find it.
constexpr double kBoxNanoseconds = 3000;
/// The width of a box that reads an operand across its rows.
constexpr size_t kTransposedColumns = 64;

/// Kernels lose more time on shorter rows, or on smaller matrices, than it takes to copy the operands into one row.
constexpr size_t kShortestRow = 16;
constexpr size_t kSmallestMatrix = 256;
/// Up to this many rows, no copy pays.
constexpr size_t kFewRows = 16;

struct Axis {
  uint32_t size = 1;
  /// How much of the axis a box takes.
  uint32_t extent = 1;
  /// For each operand, in elements.
  std::array<int32_t, kPipelineInputs> strides{};
};

/// The output, in place 0, or an input.
struct Operand {
  Ref ref;
  int32_t elementBytes;
  bool isCopied = false;
};

/// What a tile last copied for an input. The next box may need the same.
struct Copy {
  const std::byte* source;
  size_t rows;
  size_t columns;
};

class Boxes {
 public:
  Boxes(const Program& program, std::span<const Tensor> inputs, const Tensor& output)
      : stages_(stagesOf(program, inputs)), axes_(output.rank() + 2) {
    // Axes run from the innermost, and two spare ones make sure of a matrix.
    addOperand(output);
    for (const uint32_t index : stages_.inputs) addOperand(inputs[index]);
    mergeAxes();
    shapeBox();
  }

  [[nodiscard]] size_t count() const {
    size_t boxes = 1;
    for (const Axis& axis : axes_) boxes *= divideUp(axis.size, axis.extent);
    return boxes;
  }

  [[nodiscard]] double nanosecondsPerElement() const {
    return stages_.nanosecondsPerElement + (static_cast<double>(copies_) * kCopyNanosecondsPerElement);
  }

  void run(const Frame& frame, Range boxes) const {
    std::array<Copy, kPipelineInputs> copies;
    for (size_t i = 0; copies_ != 0 && i < operands_.size(); ++i) copies[i].source = nullptr;
    for (size_t box = boxes.begin; box < boxes.end; ++box) runBox(frame, box, copies.data());
  }

 private:
  void addOperand(const Tensor& tensor) {
    for (size_t axis = 0; axis < tensor.rank(); ++axis) {
      if (tensor.shape[axis] == 1) continue;
      Axis& own = axes_[tensor.rank() - 1 - axis];
      own.size = tensor.shape[axis];
      own.strides[operands_.size()] = tensor.strides[axis];
    }
    operands_.push_back({tensor.ref, static_cast<int32_t>(bytesOf(tensor.dataType))});
  }

  /// Whether an operand moves along the axis after `axis` as if that went on.
  static bool followsOn(const Axis& axis, const Axis& next, size_t operand) {
    return next.strides[operand] == int64_t{axis.strides[operand]} * axis.size;
  }

  /// Drops the axes of size 1, and joins neighbours that every operand treats as one.
  void mergeAxes() {
    size_t kept = 0;
    for (Axis& slot : axes_) {
      const Axis axis = std::exchange(slot, {});
      if (axis.size == 1) continue;
      bool joins = kept > 0;
      for (size_t i = 0; joins && i < operands_.size(); ++i) joins = followsOn(axes_[kept - 1], axis, i);
      if (joins)
        axes_[kept - 1].size *= axis.size;
      else
        axes_[kept++] = axis;
    }
    rank_ = kept;
    axes_.resize(std::max<size_t>(kept, 2));
  }

  void shapeBox() {
    const bool transposes = bringTransposedAxisToRows();
    const size_t columns = axes_[0].size;
    const size_t rows = axes_[1].size;
    const bool isMatrix =
        (rank_ <= 2 && rows <= kFewRows) || (columns >= kShortestRow && rows * columns >= kSmallestMatrix);
    size_t room = kCopiedElements;
    if (isMatrix) {
      markCopies();
      if (copies_ == 0) room = std::max(room, static_cast<size_t>(kBoxNanoseconds / nanosecondsPerElement()));
      axes_[0].extent = std::min(columns, transposes ? std::max(kTransposedColumns, room / rows) : room);
      axes_[1].extent = std::min<size_t>(rows, room / axes_[0].extent);
      return;
    }
    for (columnAxes_ = 0; columnAxes_ < rank_ && room > 1; ++columnAxes_) {
      Axis& axis = axes_[columnAxes_];
      axis.extent = std::min<size_t>(axis.size, room);
      room /= axis.extent;
    }
    markCopies();
  }

  /// If an operand is dense along an outer axis alone, has the rows run along that, so that a box uses whole cache
  /// lines.
  bool bringTransposedAxisToRows() {
    for (size_t i = 0; i < operands_.size(); ++i) {
      if (std::abs(axes_[0].strides[i]) <= 1) continue;
      for (Axis& axis : axes_) {
        if (axis.strides[i] != 1) continue;
        std::swap(axis, axes_[1]);
        return true;
      }
    }
    return false;
  }

  void markCopies() {
    for (size_t i = 0; i < operands_.size(); ++i) {
      bool fits = axes_[0].strides[i] == 0 || axes_[0].strides[i] == 1;
      for (size_t axis = 1; axis < columnAxes_; ++axis) fits &= followsOn(axes_[axis - 1], axes_[axis], i);
      operands_[i].isCopied = !fits;
      copies_ += fits ? 0 : 1;
    }
  }

  /// Between an operand's part of a box, whose axes have the given sizes, and its dense copy.
  void copy(size_t operand, const uint32_t* sizes, const std::byte* source, std::byte* target) const {
    std::array<kernels::CopyLoop, kMaxInternalRank> loops;
    const size_t count = std::max<size_t>(columnAxes_, 2);
    uint32_t dense = 1;
    for (size_t axis = 0; axis < count; dense *= sizes[axis++]) {
      kernels::CopyLoop& loop = loops[count - 1 - axis];
      loop = {sizes[axis], axes_[axis].strides[operand], static_cast<int32_t>(dense)};
      if (operand == 0) std::swap(loop.sourceStride, loop.targetStride);
    }
    kernels::copyStrided({loops.data(), count}, operands_[operand].elementBytes, source, target);
  }

  void runBox(const Frame& frame, size_t box, Copy* copies) const {
    std::array<kernels::Operand, kPipelineInputs> viewStorage;
    std::array<uint32_t, kMaxInternalRank> sizeStorage;
    kernels::Operand* const views = viewStorage.data();
    uint32_t* const sizes = sizeStorage.data();
    const Axis* const axes = axes_.data();

    size_t count = 0;
    for (const Operand& operand : operands_) {
      views[count] = {frame.at(operand.ref), axes[1].strides[count] * operand.elementBytes,
                      axes[0].strides[count] * operand.elementBytes};
      ++count;
    }
    size_t rows = 1;
    size_t columns = 1;
    for (size_t index = 0; index < axes_.size(); ++index) {
      const Axis& axis = axes[index];
      sizes[index] = axis.extent;
      if (axis.extent < axis.size) {
        const size_t boxes = divideUp(axis.size, axis.extent);
        const auto start = static_cast<int32_t>(box % boxes * axis.extent);
        box /= boxes;
        sizes[index] = std::min(axis.extent, axis.size - start);
        for (size_t i = 0; i < count; ++i) views[i].data += start * axis.strides[i] * operands_[i].elementBytes;
      }
      (index < columnAxes_ ? columns : rows) *= sizes[index];
    }

    std::byte* const output = views[0].data;
    for (size_t i = 0; copies_ != 0 && i < count; ++i) {
      if (!operands_[i].isCopied) continue;
      const int32_t bytes = operands_[i].elementBytes;
      const std::byte* source = views[i].data;
      views[i] = {frame.scratch + (i * kCopyBytes), static_cast<int32_t>(columns) * bytes, bytes};
      if (i == 0 || (copies[i].source == source && copies[i].rows == rows && copies[i].columns == columns)) continue;
      copy(i, sizes, source, views[i].data);
      copies[i] = {source, rows, columns};
    }
    kernels::runPipeline(stages_.list, {views, count}, views[0], rows, columns);
    if (views[0].data != output) copy(0, sizes, views[0].data, output);
  }

  Stages stages_;
  std::vector<Operand> operands_;
  std::vector<Axis> axes_;
  size_t rank_ = 0;
  /// How many axes run along a row of the matrix. If just one does, the next counts the rows; if more, there is one
  /// row.
  size_t columnAxes_ = 1;
  size_t copies_ = 0;
};

}  // namespace

void planProgram(std::string name, const Program& program, std::span<const Tensor> inputs, const Tensor& output,
                 Planner& planner) {
  Boxes boxes(program, inputs, output);
  const double nanoseconds = static_cast<double>(output.count()) * boxes.nanosecondsPerElement();
  const Tiling tiling = planner.split(boxes.count(), nanoseconds / static_cast<double>(boxes.count()));
  planner.add(
      {.name = std::move(name),
       .tiles = tiling.tiles(),
       .nanoseconds = nanoseconds,
       .run = [tiling, boxes = std::move(boxes)](const Frame& frame, size_t tile) { boxes.run(frame, tiling[tile]); }});
}

Instruction onInputs(Function function, DataType dataType, uint8_t first, uint8_t second) {
  return {function, dataType, {{{Argument::Source::Input, first}, {Argument::Source::Input, second}}}};
}

void plan(const op::Map& /*map*/, Planner& planner) {
  planProgram("map", planner.node().program, planner.inputs(), planner.output(), planner);
}

}  // namespace webnn
