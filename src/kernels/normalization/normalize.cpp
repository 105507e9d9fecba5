// The variance comes from the deviations from the mean, in a second pass, so nothing cancels. The deviations' own mean
// is the rounding error of the first pass, and is taken off too: it matters where the mean dwarfs the spread.
#include "kernels/normalization/normalize.h"

#include <algorithm>
#include <array>

#include "kernels/normalization/rows.h"
#include "kernels/reduction/fold.h"
#include "simd/polynomial.h"

namespace webnn::kernels {
namespace {

using simd::F32;

struct Moments {
  F32 sum;
  F32 squares;

  WEBNN_INLINE Moments operator+(const Moments& other) const { return {sum + other.sum, squares + other.squares}; }
};

/// A row's result is (x − mean) · factor + shift.
struct Scaling {
  F32 mean;
  F32 factor;
  F32 shift;
};

}  // namespace

[[gnu::flatten]] void normalizeRows(const float* source, float* target, size_t rows, size_t columns, float epsilon,
                                    bool centred) {
  const F32 length = simd::splat(static_cast<float>(columns));
  const size_t batchSize = batchSizeFor(columns);
  std::array<Scaling, kLargestBatch> scalings;
  for (size_t first = 0; first < rows; first += batchSize) {
    const size_t count = std::min(batchSize, rows - first);
    const auto offset = [&](size_t row) { return (first + row) * columns; };
    for (size_t row = 0; row < count; ++row) {
      scalings[row].mean =
          centred ? reduceRow(source + offset(row), columns, Reducer{F32{}, kItself, kPlus}) / length : F32{};
    }
    for (size_t row = 0; row < count; ++row) {
      const F32 mean = scalings[row].mean;
      const auto momentsOf = [&](F32 x) { return Moments{x - mean, (x - mean) * (x - mean)}; };
      const auto [sum, squares] = foldRow(source + offset(row), columns, Reducer{mean, momentsOf, kPlus});
      const F32 error = centred ? simd::acrossLanes(sum, kPlus) / length : F32{};
      const F32 variance = simd::atLeast((simd::acrossLanes(squares, kPlus) / length) - (error * error), F32{});
      const F32 factor = simd::kSplat<1.0F> / __builtin_elementwise_sqrt(variance + epsilon);
      scalings[row] = {mean, factor, centred ? -error * factor : -F32{}};
    }
    for (size_t row = 0; row < count; ++row) {
      const auto [mean, factor, shift] = scalings[row];
      transformRow(source + offset(row), target + offset(row), columns,
                   [&](F32 x) { return simd::multiplyAdd(x - mean, factor, shift); });
    }
  }
}

}  // namespace webnn::kernels
