// Indices become byte offsets a block at a time, so that no loop depends on both their type and the elements' size.
#include "kernels/indexing/indexed_copy.h"

#include <algorithm>
#include <limits>

#include "kernels/movement/bytes.h"
#include "kernels/movement/strided_copy.h"
#include "simd/lanes.h"

namespace webnn::kernels {
namespace {

using simd::I32;
using simd::U32;

constexpr size_t kBlock = 512;
/// With room for a vector that starts at the last item.
using Offsets = std::array<uint32_t, kBlock + 4>;

/// Four indices, saturated to int32.
WEBNN_INLINE I32 loadIndices(DataType type, const std::byte* indices, size_t at) {
  const I32 largest = simd::splat(std::numeric_limits<int32_t>::max());
  const auto* words = reinterpret_cast<const int32_t*>(indices);
  if (type == DataType::Int32) return simd::load(words + at);
  if (type == DataType::Uint32) return I32(wasm_u32x4_min(simd::load(words + at), largest));
  const I32 first = simd::load(words + 2 * at);
  const I32 second = simd::load(words + 2 * at + 4);
  const I32 low = __builtin_shufflevector(first, second, 0, 2, 4, 6);
  const I32 high = __builtin_shufflevector(first, second, 1, 3, 5, 7);
  return high == (low >> 31) ? low : (high >> 31) ^ largest;
}

/// Adds to each offset its index, along an axis of `size`, times `stride`.
[[clang::noinline]] void addIndices(DataType type, const std::byte* indices, size_t count, int32_t size,
                                    uint32_t stride, uint32_t* offsets) {
  const I32 sizes = simd::splat(size);
  for (size_t i = 0; i < count; i += 4) {
    const I32 index = wasm_i32x4_min(wasm_i32x4_max(loadIndices(type, indices, i), -sizes), sizes - 1);
    simd::store(offsets + i, simd::load(offsets + i) + U32(index + (sizes & (index >> 31))) * stride);
  }
}

/// Writes an arithmetic sequence, and up to three more of its terms.
WEBNN_INLINE void writeSequence(uint32_t first, uint32_t step, size_t count, uint32_t* offsets) {
  U32 terms = first + U32{0, 1, 2, 3} * step;
  for (size_t i = 0; i < count; i += 4, terms += 4 * step) simd::store(offsets + i, terms);
}

/// Runs of bytes that lie at offsets in the table and at a stride in the list, for each of some rows of both.
struct Runs {
  size_t bytes;
  size_t listStride;
  size_t rows = 1;
  size_t tableRowBytes = 0;
  size_t listRowBytes = 0;
};

template <bool kScatters>
[[clang::noinline]] void copyRuns(Runs runs, const uint32_t* offsets, size_t count, const std::byte* source,
                                  std::byte* target) {
  withRunCopier(runs.bytes, [&](auto copy) __attribute__((always_inline)) {
    for (size_t row = 0; row < runs.rows; ++row) {
      const size_t tableRow = row * runs.tableRowBytes;
      size_t inList = row * runs.listRowBytes;
      for (size_t i = 0; i < count; ++i, inList += runs.listStride) {
        const size_t inTable = tableRow + offsets[i];
        copy(source + (kScatters ? inList : inTable), target + (kScatters ? inTable : inList));
      }
    }
  });
}

/// The tensors of one call.
struct Copier {
  const Indexing& indexing;
  const std::byte* indices;
  const std::byte* source;
  std::byte* target;

  void copy(const Runs& runs, const Offsets& offsets, size_t count, size_t listStart) const {
    if (indexing.scatters) {
      copyRuns<true>(runs, offsets.data(), count, source + listStart, target);
    } else {
      copyRuns<false>(runs, offsets.data(), count, source, target + listStart);
    }
  }

  /// Adds to the offsets what `count` tuples select, from tuple `first` on.
  [[clang::noinline]] void addTuples(size_t first, size_t count, Offsets& offsets) const {
    const size_t indexBytes = indexing.indexType == DataType::Int64 ? 8 : 4;
    uint32_t stride = indexing.inner * indexing.elementBytes;
    for (size_t axis = indexing.tupleSize; axis-- > 0; stride *= indexing.axisSizes[axis]) {
      const std::byte* column = indices + (first * indexing.tupleSize + axis) * indexBytes;
      std::array<std::byte, kBlock * sizeof(int64_t)> packed;
      if (indexing.tupleSize > 1) {
        const CopyLoop loop{static_cast<uint32_t>(count), static_cast<int32_t>(indexing.tupleSize), 1};
        copyStrided({&loop, 1}, indexBytes, column, packed.data());
        column = packed.data();
      }
      addIndices(indexing.indexType, column, count, indexing.axisSizes[axis], stride, offsets.data());
    }
  }

  void copySlices(Range outer, Range items, Range inner) const {
    const size_t sliceBytes = indexing.inner * indexing.elementBytes;
    const size_t skipped = inner.begin * indexing.elementBytes;
    const Runs runs{inner.size() * indexing.elementBytes, sliceBytes, outer.size(), indexing.entries * sliceBytes,
                    indexing.count * sliceBytes};
    Offsets offsets;
    for (size_t item = items.begin; item < items.end; item += kBlock) {
      const size_t count = std::min(kBlock, items.end - item);
      writeSequence(outer.begin * runs.tableRowBytes + skipped, 0, count, offsets.data());
      addTuples(item, count, offsets);
      copy(runs, offsets, count, outer.begin * runs.listRowBytes + item * sliceBytes + skipped);
    }
  }

  /// Copies the list's elements in a flat range.
  [[clang::noinline]] void copyElements(Range elements) const {
    const size_t bytes = indexing.elementBytes;
    const size_t tableRowBytes = indexing.entries * indexing.inner * bytes;
    // Along a stretch of the list, the offsets of entry zero are evenly spaced.
    const bool alongItems = indexing.inner == 1;
    const size_t stretch = alongItems ? indexing.count : indexing.inner;
    const size_t stretchesPerRow = alongItems ? 1 : indexing.count;
    const size_t step = alongItems ? 0 : bytes;
    size_t position = elements.begin % stretch;
    size_t stretchInRow = elements.begin / stretch % stretchesPerRow;
    size_t tableRow = elements.begin / stretch / stretchesPerRow * tableRowBytes;
    Offsets offsets;
    for (size_t first = elements.begin; first < elements.end; first += kBlock) {
      const size_t count = std::min(kBlock, elements.end - first);
      for (size_t done = 0; done < count;) {
        const size_t length = std::min(stretch - position, count - done);
        writeSequence(tableRow + position * step, step, length, &offsets[done]);
        done += length;
        position += length;
        if (position < stretch) break;
        position = 0;
        if (++stretchInRow < stretchesPerRow) continue;
        stretchInRow = 0;
        tableRow += tableRowBytes;
      }
      addTuples(first, count, offsets);
      copy({bytes, bytes}, offsets, count, first * bytes);
    }
  }
};

}  // namespace

void copyIndexed(const Indexing& indexing, Range outer, Range items, Range inner, const std::byte* indices,
                 const std::byte* source, std::byte* target) {
  const Copier copier{indexing, indices, source, target};
  if (!indexing.perElement) {
    copier.copySlices(outer, items, inner);
    return;
  }
  // The box is a series of flat ranges, each of which spans as many of its axes as it can.
  const size_t itemsAtOnce = inner.size() == indexing.inner ? items.size() : 1;
  const size_t rowsAtOnce = inner.size() == indexing.inner && items.size() == indexing.count ? outer.size() : 1;
  for (size_t row = outer.begin; row < outer.end; row += rowsAtOnce) {
    for (size_t item = items.begin; item < items.end; item += itemsAtOnce) {
      const size_t first = (row * indexing.count + item) * indexing.inner + inner.begin;
      copier.copyElements({first, first + rowsAtOnce * itemsAtOnce * inner.size()});
    }
  }
}

}  // namespace webnn::kernels
