#include "kernels/reduction/locate.h"

#include <algorithm>
#include <bit>

#include "kernels/lane_type.h"
#include "simd/lanes.h"

namespace webnn::kernels {
namespace {

using simd::kLanes;
using simd::Vec;

/// Where a line has a NaN, that is its extreme, so any NaN is a match.
template <typename T>
WEBNN_INLINE auto matches(const T* source, Vec<T> wanted) {
  const Vec<T> x = simd::load(source);
  return (x == wanted) | (x != x);
}

template <typename T>
WEBNN_INLINE size_t locateInRow(const T* row, size_t length, Vec<T> wanted) {
  constexpr size_t kCount = kLanes<T>;
  if (length <= kCount) return std::countr_zero(simd::byteBits(matches(row, wanted))) / sizeof(T);
  const T* next = row;
  while (!simd::any(matches(next, wanted) | matches(next + kCount, wanted) | matches(next + (2 * kCount), wanted) |
                    matches(next + (3 * kCount), wanted))) {
    next += 4 * kCount;
  }
  uint64_t bits = 0;
  simd::unroll<4>([&](auto i) { bits |= uint64_t{simd::byteBits(matches(next + (i * kCount), wanted))} << (16 * i); });
  return (next - row) + (std::countr_zero(bits) / sizeof(T));
}

template <typename T>
void locate(const Slab& shape, const void* source, const void* wanted, uint32_t start, uint32_t* positions) {
  using Position = simd::Unsigned<sizeof(T)>;
  const Slab slab = shape;
  const auto* group = static_cast<const T*>(source);
  const auto* values = static_cast<const T*>(wanted);
  for (size_t left = slab.count; left > 0;
       --left, group += slab.length * slab.stride, values += slab.stride, positions += slab.stride) {
    if (slab.stride == 1) {
      *positions = start + locateInRow(group, slab.length, simd::splat(*values));
      continue;
    }
    for (size_t line = 0; line < slab.width; line += kLanes<T>) {
      // Counts the elements before the first match.
      const Vec<T> value = simd::load(values + line);
      Vec<Position> searching = ~Vec<Position>{};
      Vec<Position> found{};
      const T* next = group + line;
      for (size_t i = 1; i < slab.length; ++i, next += slab.stride) {
        searching &= ~simd::as<Position>(matches(next, value));
        found -= searching;
      }
      if constexpr (sizeof(T) == sizeof(uint32_t)) {
        simd::storeFirst(positions + line, found + start, slab.width - line);
      } else {
        for (size_t lane = 0; lane < std::min(kLanes<T>, slab.width - line); ++lane) {
          positions[line + lane] = start + found[lane];
        }
      }
    }
  }
}

constexpr auto kKernels =
    byType<LocateKernel, float, uint8_t, uint32_t, uint64_t>([]<typename T> { return locate<T>; });

}  // namespace

LocateKernel locateKernel(DataType dataType) { return kKernels[dataType]; }

void lookUp(const Slab& slab, const uint32_t* source, uint32_t* positions) {
  for (size_t group = 0; group < slab.count; ++group, source += slab.length * slab.stride, positions += slab.stride) {
    for (size_t line = 0; line < slab.width; ++line) positions[line] = source[(positions[line] * slab.stride) + line];
  }
}

}  // namespace webnn::kernels
