#include "kernels/normalization/softmax.h"

#include <algorithm>
#include <array>

#include "kernels/normalization/rows.h"
#include "kernels/reduction/fold.h"
#include "simd/exp.h"

namespace webnn::kernels {
namespace {

using simd::F32;

/// Writes a multiple of exp(x − largest) that is never subnormal, and gives the sum in parts.
WEBNN_INLINE F32 exponentiate(const float* source, float* target, size_t length, F32 largest) {
  constexpr size_t kCount = simd::kLanes<float>;
  const size_t whole = (length - 1) / kCount * kCount;
  const F32 last = simd::liftedExp(simd::load(source + whole) - largest);
  F32 total = simd::keep(simd::firstLanes<float>(length - whole), last);
  for (size_t i = 0; i < whole;) {
    F32 sum{};
    for (const size_t end = std::min(i + kRunLength, whole); i < end; i += kCount) {
      const F32 terms = simd::liftedExp(simd::load(source + i) - largest);
      simd::store(target + i, terms);
      sum += terms;
    }
    total += sum;
  }
  simd::storeFirst(target + whole, last, length - whole);
  return total;
}

}  // namespace

[[gnu::flatten]] void softmaxRows(const float* source, float* target, size_t rows, size_t columns, size_t rowStride) {
  // This may pass over a NaN, which the sum then spreads.
  const Reducer largest{simd::kSplat<-simd::kInfinity>, kItself, [](F32 a, F32 b) { return simd::atLeast(a, b); }};
  const size_t batchSize = batchSizeFor(columns);
  std::array<F32, kLargestBatch> statistics;
  for (size_t first = 0; first < rows; first += batchSize) {
    const size_t count = std::min(batchSize, rows - first);
    const auto offset = [&](size_t row) { return (first + row) * rowStride; };
    for (size_t row = 0; row < count; ++row) statistics[row] = reduceRow(source + offset(row), columns, largest);
    for (size_t row = 0; row < count; ++row) {
      statistics[row] = exponentiate(source + offset(row), target + offset(row), columns, statistics[row]);
    }
    for (size_t row = 0; row < count; ++row) {
      const F32 factor = simd::kSplat<1.0F> / simd::acrossLanes(statistics[row], kPlus);
      transformRow(target + offset(row), target + offset(row), columns, [&](F32 x) { return x * factor; });
    }
  }
}

}  // namespace webnn::kernels
