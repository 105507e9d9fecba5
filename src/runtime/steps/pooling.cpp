// Steps for pooling. Either layout is [images][height][width][channels]: channels first, each plane is an image.
#include <algorithm>
#include <array>

#include "kernels/lane_type.h"
#include "kernels/pooling/slide.h"
#include "runtime/steps/boxes.h"
#include "runtime/steps/steps.h"

namespace webnn {
namespace {

using kernels::Folding;
using kernels::Slide;

/// How much is pooled down the columns before it is pooled along the rows: it should stay in the nearest cache.
constexpr size_t kBandBytes = 16 << 10;

size_t mostTaps(const Slide& slide) { return std::min<size_t>(slide.window.size, slide.inputSize); }

double nanosecondsPerOutputByte(const Slide& slide) {
  return kernels::kNanosecondsPerByte * (1 + mostTaps(slide) / 2.0);
}

bool coversAxis(const WindowAxis& window, size_t inputSize, size_t outputSize) {
  return outputSize == 1 && window.padding == 0 && window.dilation == 1 && window.size >= inputSize;
}

void addSlide(Planner& planner, const Slide& slide, size_t rows, size_t outputSize, Ref from, Ref to) {
  const size_t bytes = bytesOf(slide.dataType);
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no 4-bit type gets here.
  const std::array<BoxAxis, 3> axes{{{rows}, {outputSize}, {slide.innerBytes / bytes, 64}}};
  addBoxStep(planner, "pool", axes, bytes * nanosecondsPerOutputByte(slide), [=](const Frame& frame, const Range* box) {
    const size_t inner = slide.innerBytes;
    const size_t skipped = box[2].begin * bytes;
    kernels::slideWindow(slide, box[0].size(), box[1], box[2].size() * bytes,
                         frame.at(from) + box[0].begin * slide.inputSize * inner + skipped,
                         frame.at(to) + (box[0].begin * outputSize + box[1].begin) * inner + skipped,
                         outputSize * inner);
  });
}

/// Both slides in one step, a band of rows at a time.
void addBands(Planner& planner, const Slide& down, const Slide& across, size_t images, size_t height, size_t width) {
  const size_t rowBytes = down.innerBytes;
  const size_t outputRowBytes = width * across.innerBytes;
  const size_t bandRows = std::min(divideUp(kBandBytes, rowBytes), height);
  const size_t bandImages = std::max<size_t>(kBandBytes / rowBytes / height, 1);
  const double nanoseconds =
      rowBytes * nanosecondsPerOutputByte(down) + outputRowBytes * nanosecondsPerOutputByte(across);
  const std::array<BoxAxis, 2> axes{{{images}, {height}}};
  addBoxStep(planner, "pool", axes, nanoseconds,
             [=, from = planner.input(0).ref, to = planner.output().ref](const Frame& frame, const Range* box) {
               const size_t imagesAtOnce = box[1].size() == height ? bandImages : 1;
               for (size_t image = box[0].begin; image < box[0].end; image += imagesAtOnce) {
                 const size_t count = std::min(imagesAtOnce, box[0].end - image);
                 for (size_t row = box[1].begin; row < box[1].end; row += bandRows) {
                   const Range rows{row, std::min(row + bandRows, box[1].end)};
                   kernels::slideWindow(down, count, rows, rowBytes, frame.at(from) + image * down.inputSize * rowBytes,
                                        frame.scratch, rows.size() * rowBytes);
                   kernels::slideWindow(across, count * rows.size(), {0, width}, across.innerBytes, frame.scratch,
                                        frame.at(to) + (image * height + row) * outputRowBytes, outputRowBytes);
                 }
               }
             });
}

}  // namespace

void plan(const op::Pool& pool, Planner& planner) {
  const Tensor& input = planner.input(0);
  const size_t images = elementCount(input.shape, 0, pool.axis);
  const size_t inputHeight = input.shape[pool.axis];
  const size_t inputWidth = input.shape[pool.axis + 1];
  const size_t height = planner.output().shape[pool.axis];
  const size_t width = planner.output().shape[pool.axis + 1];
  if (pool.pooling != Pooling::L2 && coversAxis(pool.window.y, inputHeight, height) &&
      coversAxis(pool.window.x, inputWidth, width)) {
    const Reduction reduction = pool.pooling == Pooling::Max ? Reduction::Max : Reduction::Mean;
    plan(op::Reduce{reduction, {pool.axis, pool.axis + 1}}, planner);
    return;
  }

  const size_t pixelBytes = elementCount(input.shape, pool.axis + 2, input.rank()) * bytesOf(input.dataType);
  const Folding folding = pool.pooling == Pooling::Max ? Folding::Max : Folding::Quotient;
  Slide down{folding, input.dataType, pool.window.y, inputHeight, inputWidth * pixelBytes, 1};
  Slide across{folding, input.dataType, pool.window.x, inputWidth, pixelBytes, 1};
  // An average divides once, at the end. Only where padding cuts a column short is its sum first scaled to a full one.
  across.divisorPerTap = mostTaps(down);
  down.divisorPerTap = 1 / across.divisorPerTap;
  if (pool.pooling == Pooling::L2) {
    down.folding = Folding::SumOfSquares;
    across.folding = Folding::RootOfSum;
  }

  // A band is at least a row. Where that is too much for scratch memory or for one tile, each slide is a step.
  const double rowNanoseconds =
      (down.innerBytes * nanosecondsPerOutputByte(down)) + (width * pixelBytes * nanosecondsPerOutputByte(across));
  if (down.innerBytes <= kScratchBytes / 2 && rowNanoseconds < 1e6) {
    addBands(planner, down, across, images, height, width);
    return;
  }
  const Ref between = planner.temporary(uint64_t{images * height} * down.innerBytes);
  addSlide(planner, down, images, height, input.ref, between);
  addSlide(planner, across, images * height, width, between, planner.output().ref);
}

}  // namespace webnn
