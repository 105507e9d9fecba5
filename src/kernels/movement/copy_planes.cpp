#include "kernels/movement/copy_planes.h"

#include <algorithm>
#include <bit>
#include <type_traits>
#include <utility>

#include "base/arithmetic.h"

namespace webnn::kernels {
namespace {

template <size_t kCell, size_t kHalf, size_t... kByte>
WEBNN_INLINE Bytes interleave(Bytes a, Bytes b, std::index_sequence<kByte...>) {
  return __builtin_shufflevector(a, b,
                                 (kByte / kCell % 2 * 16 + kHalf * 8 + kByte / (2 * kCell) * kCell + kByte % kCell)...);
}

/// Transposes a square of one vector a side. Each round of interleaving rotates the bits of a cell's index by one.
template <size_t kCell>
WEBNN_INLINE void transposeSquare(const std::byte* source, ptrdiff_t sourceStride, std::byte* target,
                                  ptrdiff_t targetStride) {
  constexpr size_t kSide = kVectorBytes / kCell;
  constexpr std::make_index_sequence<kVectorBytes> kEachByte;
  std::array<Bytes, kSide> lines;
  simd::unroll<kSide>([&](auto i) { lines[i] = loadBytes(source + ptrdiff_t{i} * sourceStride); });
  simd::unroll<std::countr_zero(kSide)>([&](auto) {
    const std::array<Bytes, kSide> before = lines;
    simd::unroll<kSide>(
        [&](auto i) { lines[i] = interleave<kCell, i % 2>(before[i / 2], before[i / 2 + kSide / 2], kEachByte); });
  });
  simd::unroll<kSide>([&](auto i) { storeBytes(target + ptrdiff_t{i} * targetStride, lines[i]); });
}

/// The last square of a row or a column overlaps the one before it.
template <size_t kCell>
void transposeCells(const Plane& plane, const std::byte* source, std::byte* target) {
  constexpr ptrdiff_t kSide = kVectorBytes / kCell;
  /// The source lines that one sweep down the rows reads: few enough to stay in cache until they are used up.
  constexpr ptrdiff_t kBandColumns = 64;
  const ptrdiff_t rows = plane.rows.size;
  const ptrdiff_t columns = plane.columns.size;
  const ptrdiff_t sourceStride = plane.columns.source;
  const ptrdiff_t targetStride = plane.rows.target;
  for (ptrdiff_t band = 0; band < columns; band += kBandColumns) {
    const ptrdiff_t bandEnd = std::min(band + kBandColumns, columns);
    for (ptrdiff_t nextRow = 0; nextRow < rows; nextRow += kSide) {
      const ptrdiff_t row = std::min(nextRow, rows - kSide);
      for (ptrdiff_t nextColumn = band; nextColumn < bandEnd; nextColumn += kSide) {
        const ptrdiff_t column = std::min(nextColumn, columns - kSide);
        transposeSquare<kCell>(source + row * kCell + column * sourceStride, sourceStride,
                               target + row * targetStride + column * kCell, targetStride);
      }
    }
  }
}

/// With kTerms as zero, takes any number of terms.
template <size_t kTerms>
void shuffleCells(const Plane& plane, const std::byte* source, std::byte* target) {
  const auto [rows, columns, cellBytes, shuffle] = plane;
  // With a fixed number of terms, this copy lives in registers.
  std::conditional_t<kTerms != 0, Shuffle, const Shuffle&> local = *shuffle;
  const auto assemble = [&](const std::byte* from) __attribute__((always_inline)) {
    const auto term = [&](size_t i) { return pickBytes(loadBytes(from + local.offsets[i]), local.picks[i]); };
    Bytes value{};
    if constexpr (kTerms != 0) {
      simd::unroll<kTerms>([&](auto i) { value |= term(i); });
    } else {
      for (size_t i = 0; i < local.terms; ++i) value |= term(i);
    }
    return value;
  };

  const ptrdiff_t group = shuffle->columns;
  const ptrdiff_t width = columns.size;
  // Up to here a whole vector may be stored: later groups overwrite what it spills.
  const ptrdiff_t lastWhole = std::cmp_equal(columns.target, cellBytes)
                                  ? width - static_cast<ptrdiff_t>(divideUp(kVectorBytes, cellBytes))
                                  : -1;
  for (ptrdiff_t row = 0; row < rows.size; ++row) {
    const std::byte* from = source + row * rows.source;
    std::byte* to = target + row * rows.target;
    ptrdiff_t next = 0;
    for (; next <= lastWhole; next += group)
      storeBytes(to + next * columns.target, assemble(from + next * columns.source));
    for (; next < width; next += group) {
      const ptrdiff_t column = std::min(next, width - group);
      storeBytes(to + column * columns.target, assemble(from + column * columns.source), group * cellBytes);
    }
  }
}

}  // namespace

void copyCells(const Plane& plane, const std::byte* source, std::byte* target) {
  const ByteLoop rows = plane.rows;
  const ByteLoop columns = plane.columns;
  const size_t cellBytes = plane.cellBytes;
  withRunSize(cellBytes, [&]<size_t kSize> {
    for (ptrdiff_t row = 0; row < rows.size; ++row) {
      for (ptrdiff_t column = 0; column < columns.size; ++column) {
        copyRun<kSize>(source + row * rows.source + column * columns.source,
                       target + row * rows.target + column * columns.target, cellBytes);
      }
    }
  });
}

PlaneCopy transposerFor(size_t cellBytes) {
  constexpr std::array kTransposers = {transposeCells<1>, transposeCells<2>, transposeCells<4>, transposeCells<8>};
  return kTransposers[std::countr_zero(cellBytes)];
}

PlaneCopy shufflerFor(size_t terms) {
  constexpr std::array kShufflers = {shuffleCells<0>, shuffleCells<1>, shuffleCells<2>, shuffleCells<3>,
                                     shuffleCells<4>};
  return kShufflers[terms < kShufflers.size() ? terms : 0];
}

}  // namespace webnn::kernels
