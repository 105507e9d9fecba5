#include "kernels/pooling/slide.h"

#include <algorithm>
#include <cstdint>

namespace webnn::kernels {
namespace {

/// Consecutive places of the window at which the same taps fall on the input.
struct Stretch {
  size_t places;
  size_t taps;
  /// Where the first of those taps reads, at the first place.
  size_t firstInput;
};

/// Positions are 64 bits wide: padding, stride and dilation may each be close to 2³².
Stretch stretchAt(const WindowAxis& window, int64_t inputSize, size_t place, size_t end) {
  const int64_t start = int64_t{window.stride} * place - window.padding;
  const int64_t room = inputSize - start - static_cast<int64_t>(window.extent());
  if (start >= 0 && room >= 0) {
    return {std::min<size_t>(static_cast<uint32_t>(room) / window.stride + 1, end - place), window.size,
            static_cast<size_t>(start)};
  }
  const auto tapsBefore = [&](int64_t position) {
    return std::clamp<int64_t>((position - start + window.dilation - 1) / window.dilation, 0, window.size);
  };
  const int64_t skipped = tapsBefore(0);
  const size_t taps = tapsBefore(inputSize) - skipped;
  return {1, taps, taps == 0 ? 0 : static_cast<size_t>(start + skipped * window.dilation)};
}

/// Joins runs that are adjacent in the target into one, where whole vectors can then be used.
void joinRuns(Fold& fold) {
  const Fold::Loop runs = fold.runs;
  if (runs.size == 1 || runs.target != fold.runBytes) return;
  if (runs.source != runs.target) {
    if (runs.target >= kVectorBytes) return;
    const size_t perVector = (kVectorBytes - runs.target) / runs.source + 1;
    fold.sourceStep = perVector * runs.source;
    fold.targetStep = perVector * runs.target;
    auto* picks = reinterpret_cast<uint8_t*>(&fold.picks);
    for (size_t i = runs.target; i < fold.targetStep; ++i) picks[i] = picks[i - runs.target] + runs.source;
  }
  fold.runBytes *= runs.size;
  fold.runs = fold.rows;
  fold.rows.size = 1;
}

}  // namespace

void slideWindow(const Slide& slide, size_t rows, Range places, size_t bytes, const std::byte* source,
                 std::byte* target, size_t targetRowBytes) {
  const size_t inner = slide.innerBytes;
  for (size_t place = places.begin; place < places.end;) {
    const Stretch stretch = stretchAt(slide.window, slide.inputSize, place, places.end);
    // A stride or a dilation that wraps around here is one that is never taken.
    Fold fold{.rows = {rows, slide.inputSize * inner, targetRowBytes},
              .runs = {stretch.places, slide.window.stride * inner, inner},
              .runBytes = bytes,
              .taps = stretch.taps,
              .tapStride = slide.window.dilation * inner,
              .divisor = static_cast<float>(slide.divisorPerTap * stretch.taps)};
    joinRuns(fold);
    const Folding folding = slide.folding == Folding::Quotient && fold.divisor == 1 ? Folding::Sum : slide.folding;
    foldKernelFor(folding, slide.dataType, stretch.taps)(fold, source + stretch.firstInput * inner,
                                                         target + (place - places.begin) * inner);
    place += stretch.places;
  }
}

}  // namespace webnn::kernels
