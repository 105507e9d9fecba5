#include "kernels/reduction/scan.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "kernels/lane_type.h"
#include "simd/lanes.h"

namespace webnn::kernels {
namespace {

using simd::kLanes;
using simd::shiftLanes;
using simd::Vec;

/// The carry starts afresh after so many elements, which keeps its rounding errors small.
constexpr size_t kScanRunLength = 256;

/// Sums within each vector by shifting it, so that only one addition waits on the vector before.
template <bool kReversed, typename T>
WEBNN_INLINE void scanRow(const T* source, T* target, size_t length, bool exclusive, Vec<T> base) {
  using V = Vec<T>;
  constexpr int kTowardsEnd = kReversed ? 1 : -1;
  V start = base;
  V carry{};
  const auto sumsOf = [&](V x) {
    x += shiftLanes<kTowardsEnd>(x, V{});
    if constexpr (kLanes<T> == 4) x += shiftLanes<2 * kTowardsEnd>(x, V{});
    const V sums = carry + (exclusive ? shiftLanes<kTowardsEnd>(x, V{}) : x);
    carry += simd::splat(x[kReversed ? 0 : kLanes<T> - 1]);
    return sums + start;
  };
  const size_t whole = (length - 1) / kLanes<T> * kLanes<T>;
  const V last = simd::keep(simd::firstLanes<T>(length - whole), simd::load(source + whole));
  if (kReversed) simd::storeFirst(target + whole, sumsOf(last), length - whole);
  V earlier{};
  for (size_t done = 0; done < whole;) {
    for (const size_t end = std::min(done + kScanRunLength, whole); done < end; done += kLanes<T>) {
      const size_t i = kReversed ? whole - kLanes<T> - done : done;
      simd::store(target + i, sumsOf(simd::load(source + i)));
    }
    earlier += std::exchange(carry, V{});
    start = base + earlier;
  }
  if (!kReversed) simd::storeFirst(target + whole, sumsOf(last), length - whole);
}

template <typename T>
WEBNN_INLINE void scanSideBySide(const Slab& slab, Scan scan, const T* source, const T* bases, T* target) {
  std::array<Vec<T>, kWidestSlab / kLanes<T>> sums;
  for (size_t done = 0; done < slab.length; ++done) {
    const size_t first = (scan.reversed ? slab.length - 1 - done : done) * slab.stride;
    for (size_t line = 0; line < slab.width; line += kLanes<T>) {
      const Vec<T> base = bases != nullptr ? simd::load(bases + line) : Vec<T>{};
      const Vec<T> before = done > 0 ? sums[line / kLanes<T>] : Vec<T>{};
      const Vec<T> sum = sums[line / kLanes<T>] = before + simd::load(source + first + line);
      simd::storeFirst(target + first + line, base + (scan.exclusive ? before : sum), slab.width - line);
    }
  }
}

template <typename T>
[[gnu::flatten]] void scanSlab(const Slab& shape, Scan scan, const void* source, const void* bases, void* target) {
  const Slab slab = shape;
  for (size_t group = 0; group < slab.count; ++group) {
    const T* from = static_cast<const T*>(source) + (group * slab.length * slab.stride);
    T* to = static_cast<T*>(target) + (group * slab.length * slab.stride);
    const T* base = bases != nullptr ? static_cast<const T*>(bases) + (group * slab.stride) : nullptr;
    if (slab.stride != 1) {
      scanSideBySide(slab, scan, from, base, to);
      continue;
    }
    const Vec<T> rowBase = base != nullptr ? simd::splat(*base) : Vec<T>{};
    if (scan.reversed)
      scanRow<true>(from, to, slab.length, scan.exclusive, rowBase);
    else
      scanRow<false>(from, to, slab.length, scan.exclusive, rowBase);
  }
}

constexpr auto kKernels = byType<ScanKernel, float, uint32_t, uint64_t>([]<typename T> { return scanSlab<T>; });

}  // namespace

ScanKernel scanKernel(DataType dataType) { return kKernels[dataType]; }

}  // namespace webnn::kernels
