// The loops that fold many vectors into one. They take a reducer, which has
//   fill             a vector that changes no result, to stand in for missing elements
//   term(x)          what a vector of elements contributes
//   combine(a, b)    two contributions as one
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "simd/lanes.h"

namespace webnn::kernels {

template <typename V, typename Term, typename Combine>
struct Reducer {
  V fill;
  Term term;
  Combine combine;
};

inline constexpr auto kItself = [](auto x) { return x; };
inline constexpr auto kPlus = [](auto a, auto b) { return a + b; };

/// Folds `count` vectors that lie `stride` elements apart. Four make a tree, so that few operations wait on another.
template <typename T>
WEBNN_INLINE auto foldVectors(const T* source, size_t count, size_t stride, const auto& reducer) {
  const auto& [fill, term, combine] = reducer;
  const auto next = [&] { return term(simd::load(std::exchange(source, source + stride))); };
  auto total = term(fill);
  for (; count >= 4; count -= 4) {
    const auto [a, b, c, d] = std::array{next(), next(), next(), next()};
    total = combine(total, combine(combine(a, b), combine(c, d)));
  }
  for (; count > 0; --count) total = combine(total, next());
  return total;
}

/// A row is summed in runs of this many elements, and then the runs, so that rounding errors stay small.
inline constexpr size_t kRunLength = 1024;

/// Folds a contiguous row into one vector, whose lanes are yet to be combined.
template <typename T>
WEBNN_INLINE auto foldRow(const T* row, size_t length, const auto& reducer) {
  constexpr size_t kCount = simd::kLanes<T>;
  const size_t whole = (length - 1) / kCount * kCount;
  auto total = reducer.term(simd::select(simd::firstLanes<T>(length - whole), simd::load(row + whole), reducer.fill));
  for (size_t start = 0; start < whole; start += kRunLength) {
    const size_t vectors = std::min(kRunLength, whole - start) / kCount;
    total = reducer.combine(total, foldVectors(row + start, vectors, kCount, reducer));
  }
  return total;
}

/// The fold of a contiguous row, in every lane.
template <typename T>
WEBNN_INLINE simd::Vec<T> reduceRow(const T* row, size_t length, const auto& reducer) {
  return simd::acrossLanes(foldRow(row, length, reducer), reducer.combine);
}

}  // namespace webnn::kernels
