#include "kernels/movement/copy_planes.h"

#include <algorithm>
#include <bit>
#include <type_traits>
#include <utility>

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
void transposeBlock(ptrdiff_t rows, ptrdiff_t columns, const std::byte* source, ptrdiff_t sourceStride,
                    std::byte* target, ptrdiff_t targetStride) {
  constexpr ptrdiff_t kSide = kVectorBytes / kCell;
  for (ptrdiff_t nextRow = 0; nextRow < rows; nextRow += kSide) {
    const ptrdiff_t row = std::min(nextRow, rows - kSide);
    for (ptrdiff_t nextColumn = 0; nextColumn < columns; nextColumn += kSide) {
      const ptrdiff_t column = std::min(nextColumn, columns - kSide);
      transposeSquare<kCell>(source + row * kCell + column * sourceStride, sourceStride,
                             target + row * targetStride + column * kCell, targetStride);
    }
  }
}

/// Makes kCount vectors of the target, whose sources are `step` apart. With kTerms as zero, takes any number of terms.
template <size_t kTerms, size_t kCount>
WEBNN_INLINE std::array<Bytes, kCount> assemble(const Shuffle& shuffle, const std::byte* source, ptrdiff_t step) {
  std::array<Bytes, kCount> vectors{};
  const auto addTerm = [&](size_t term) {
    simd::unroll<kCount>([&](auto way) {
      vectors[way] |=
          pickBytes(loadBytes(source + (shuffle.offsets[term] + ptrdiff_t{way} * step)), shuffle.picks[term]);
    });
  };
  if constexpr (kTerms != 0) {
    simd::unroll<kTerms>(addTerm);
  } else {
    for (size_t term = 0; term < shuffle.terms; ++term) addTerm(term);
  }
  return vectors;
}

template <size_t kTerms>
void shuffleRows(const Plane& plane, const std::byte* source, std::byte* target) {
  constexpr ptrdiff_t kCount = kTerms <= 1 ? kWays : 1;
  // With a fixed number of terms, a copy lives in registers.
  std::conditional_t<kTerms != 0, const Shuffle, const Shuffle&> shuffle = *plane.shuffle;
  const ByteLoop rows = plane.rows;
  const ByteLoop columns = plane.columns;
  const ptrdiff_t group = shuffle.columns;
  const ptrdiff_t sourceStep = group * columns.source;
  const ptrdiff_t targetStep = group * columns.target;
  const ptrdiff_t groupBytes = group * plane.cellBytes;
  // A whole vector may be stored where later groups overwrite what it spills.
  const ptrdiff_t spare = targetStep == groupBytes ? columns.size * columns.target - ptrdiff_t{kVectorBytes} : -1;
  const ptrdiff_t wholeGroups = spare < 0 ? 0 : spare / targetStep + 1;
  const ptrdiff_t turns = wholeGroups / kCount;
  for (ptrdiff_t row = 0; row < rows.size; ++row) {
    const std::byte* from = source + row * rows.source;
    std::byte* to = target + row * rows.target;
    for (ptrdiff_t turn = 0; turn < turns; ++turn) {
      const auto vectors = assemble<kTerms, kCount>(shuffle, from + turn * kCount * sourceStep, sourceStep);
      simd::unroll<kCount>([&](auto way) { storeBytes(to + (turn * kCount + way) * targetStep, vectors[way]); });
    }
    for (ptrdiff_t next = turns * kCount * group; next < columns.size; next += group) {
      const ptrdiff_t column = std::min(next, columns.size - group);
      storeBytes(to + column * columns.target, assemble<kTerms, 1>(shuffle, from + column * columns.source, 0)[0],
                 groupBytes);
    }
  }
}

/// Lines this far apart, or a multiple of it, compete for so few sets of the cache that they evict each other.
constexpr ptrdiff_t kConflictingStride = 1024;
constexpr size_t kStagingBytes = 16 << 10;

}  // namespace

void copyCells(const Plane& plane, const std::byte* source, std::byte* target) {
  const ByteLoop rows = plane.rows;
  const ByteLoop columns = plane.columns;
  withRunCopier(plane.cellBytes, [&](auto copy) __attribute__((always_inline)) {
    for (ptrdiff_t row = 0; row < rows.size; ++row) {
      for (ptrdiff_t column = 0; column < columns.size; ++column) {
        copy(source + row * rows.source + column * columns.source,
             target + row * rows.target + column * columns.target);
      }
    }
  });
}

/// Goes a block at a time. A side whose lines conflict passes through a buffer, so that each line is used in one go.
void transposeCells(const Plane& plane, const std::byte* source, std::byte* target) {
  static constexpr std::array kBySize = {transposeBlock<1>, transposeBlock<2>, transposeBlock<4>, transposeBlock<8>};
  const size_t sizeIndex = std::countr_zero(plane.cellBytes);
  const ptrdiff_t cell = plane.cellBytes;
  const ptrdiff_t side = 128 >> ((sizeIndex + 1) / 2);
  const bool stagesSource = plane.columns.source % kConflictingStride == 0 && plane.columns.size > 8;
  const bool stagesTarget = plane.rows.target % kConflictingStride == 0 && plane.rows.size > 8;
  alignas(64) std::array<std::byte, kStagingBytes> stagedSource;
  alignas(64) std::array<std::byte, kStagingBytes> stagedTarget;
  // A short last block starts early, so that it is at least a square.
  const auto startOf = [&](ptrdiff_t next, ptrdiff_t size) {
    return std::min(next, size - ptrdiff_t{kVectorBytes} / cell);
  };
  for (ptrdiff_t nextColumn = 0; nextColumn < plane.columns.size; nextColumn += side) {
    for (ptrdiff_t nextRow = 0; nextRow < plane.rows.size; nextRow += side) {
      const ptrdiff_t row = startOf(nextRow, plane.rows.size);
      const ptrdiff_t column = startOf(nextColumn, plane.columns.size);
      const ptrdiff_t rows = std::min(side, plane.rows.size - row);
      const ptrdiff_t columns = std::min(side, plane.columns.size - column);
      const std::byte* from = source + row * cell + column * plane.columns.source;
      std::byte* to = target + row * plane.rows.target + column * cell;
      if (stagesSource) {
        copyCells({{}, {columns, plane.columns.source, rows * cell}, size_t(rows * cell), nullptr}, from,
                  stagedSource.data());
      }
      kBySize[sizeIndex](rows, columns, stagesSource ? stagedSource.data() : from,
                         stagesSource ? rows * cell : plane.columns.source, stagesTarget ? stagedTarget.data() : to,
                         stagesTarget ? columns * cell : plane.rows.target);
      if (stagesTarget) {
        copyCells({{}, {rows, columns * cell, plane.rows.target}, size_t(columns * cell), nullptr}, stagedTarget.data(),
                  to);
      }
    }
  }
}

void shuffleCells(const Plane& plane, const std::byte* source, std::byte* target) {
  static constexpr std::array kByTerms = {shuffleRows<0>, shuffleRows<1>, shuffleRows<2>, shuffleRows<3>,
                                          shuffleRows<4>};
  kByTerms[plane.shuffle->terms < kByTerms.size() ? plane.shuffle->terms : 0](plane, source, target);
}

}  // namespace webnn::kernels
