// Winograd's F(n, t) in one dimension: n outputs of a filter of t taps from n + t − 1 multiplications.
//
// Input and filter are taken as polynomials and evaluated at that many points, multiplied there, and interpolated. The
// points are pairs ±a, which share their even and odd parts, then infinity, and zero if one is still missing. They were
// found by a search for the least rounding error: in two dimensions, about 2e-6 of the largest output with six points,
// and 6e-6 with seven.
#pragma once

#include <array>
#include <cstddef>

#include "simd/vec.h"

namespace webnn::kernels::winograd {

template <size_t kSideCount, size_t kTapCount>
struct Scheme {
  using F32 = simd::F32;

  static constexpr size_t kSide = kSideCount;
  static constexpr size_t kTaps = kTapCount;
  static constexpr size_t kPoints = kSide + kTaps - 1;
  static constexpr size_t kPairs = (kPoints - 1) / 2;
  /// Values are in this order: +a and −a for each pair, infinity, zero.
  static constexpr size_t kInfinity = 2 * kPairs;
  static constexpr size_t kZeros = kPoints - kInfinity - 1;
  static constexpr std::array kRoots = kPoints == 6 ? std::array{0.75, 1.375, 0.0} : std::array{0.25, 0.875, 1.75};

  using Values = std::array<F32, kPoints>;

  /// The coefficient of y to the `power` in the product of (y − a²) over all pairs but `without`.
  static consteval double coefficient(size_t without, size_t power) {
    std::array<double, kPairs + 1> product{1};
    for (size_t pair = 0; pair < kPairs; ++pair) {
      if (pair == without) continue;
      for (size_t i = kPairs + 1; i-- > 0;)
        product[i] = (i > 0 ? product[i - 1] : 0) - (product[i] * kRoots[pair] * kRoots[pair]);
    }
    return product[power];
  }

  /// What a pair's products count for in output `index`. The Lagrange denominator is in here, to spare the filter.
  static consteval float weight(size_t pair, size_t index) {
    const double a = kRoots[pair];
    double value = 1 / (2 * a * (kZeros != 0 ? a : 1));
    for (size_t other = 0; other < kPairs; ++other)
      value /= other == pair ? 1 : (a * a) - (kRoots[other] * kRoots[other]);
    for (size_t i = 0; i < index; ++i) value *= a;
    return static_cast<float>(value);
  }

  /// Every other input from `kFirst` on, weighted by those coefficients.
  template <size_t kWithout, size_t kFirst>
  WEBNN_INLINE static F32 combine(const Values& inputs) {
    constexpr size_t kDegree = kWithout < kPairs ? kPairs - 1 : kPairs;
    F32 sum = inputs[kFirst + (2 * kDegree)];
    simd::unroll<kDegree>([&](auto i) {
      sum = simd::multiplyAdd(inputs[kFirst + (2 * i)], simd::constant<static_cast<float>(coefficient(kWithout, i))>(),
                              sum);
    });
    return sum;
  }

  /// Calls `emit(point, value)` for each point.
  WEBNN_INLINE static void evaluateInput(const Values& inputs, auto emit) {
    simd::unroll<kPairs>([&](auto pair) {
      const F32 even = combine<pair, kZeros>(inputs) * simd::constant<static_cast<float>(kRoots[pair])>();
      const F32 odd = combine<pair, kZeros + 1>(inputs);
      emit(2 * pair, even + odd);
      emit((2 * pair) + 1, kZeros != 0 ? odd - even : even - odd);
    });
    emit(kInfinity, combine<kPairs, kZeros>(inputs));
    if constexpr (kZeros != 0) emit(kInfinity + 1, combine<kPairs, 0>(inputs));
  }

  /// The factors of `evaluateFilter`, to be kept in registers.
  struct Powers {
    std::array<F32, kPairs> first;
    std::array<F32, kPairs> second;

    WEBNN_INLINE Powers() {
      simd::unroll<kPairs>([&](auto pair) {
        first[pair] = simd::constant<static_cast<float>(kRoots[pair])>();
        second[pair] = first[pair] * first[pair];
      });
    }
  };

  /// The polynomial whose `kCount` coefficients are `term(0)` and on, at `x`.
  template <size_t kCount>
  WEBNN_INLINE static F32 horner(F32 x, auto term) {
    F32 sum = term(kCount - 1);
    simd::unroll<kCount>([&](auto i) {
      if (i != 0) sum = simd::multiplyAdd(sum, x, term(kCount - 1 - i));
    });
    return sum;
  }

  WEBNN_INLINE static void evaluateFilter(const Powers& powers, const std::array<F32, kTaps>& taps, auto emit) {
    simd::unroll<kPairs>([&](auto pair) {
      const F32 square = powers.second[pair];
      const F32 even = horner<(kTaps + 1) / 2>(square, [&](size_t i) { return taps[2 * i]; });
      const F32 odd = horner<kTaps / 2>(square, [&](size_t i) { return taps[(2 * i) + 1]; }) * powers.first[pair];
      emit(2 * pair, even + odd);
      emit((2 * pair) + 1, even - odd);
    });
    emit(kInfinity, taps.back());
    if constexpr (kZeros != 0) emit(kInfinity + 1, taps[0]);
  }

  /// Calls `emit(index, value)` for each output.
  WEBNN_INLINE static void interpolate(const Values& products, auto emit) {
    std::array<std::array<F32, kPairs>, 2> parts;
    simd::unroll<kPairs>([&](auto pair) {
      parts[0][pair] = products[2 * pair] + products[(2 * pair) + 1];
      parts[1][pair] = products[2 * pair] - products[(2 * pair) + 1];
    });
    simd::unroll<kSide>([&](auto index) {
      F32 sum = products[kInfinity];
      constexpr bool kTakesZero = index == 0 && kZeros != 0;
      if constexpr (kTakesZero)
        sum = products.back() * simd::constant<static_cast<float>(1 / coefficient(kPairs, 0))>();
      simd::unroll<kPairs>([&](auto pair) {
        const F32 factor = simd::constant<weight(pair, index)>();
        const bool starts = pair == 0 && !kTakesZero && index + 1 != kSide;
        sum = starts ? parts[index % 2][pair] * factor : simd::multiplyAdd(parts[index % 2][pair], factor, sum);
      });
      emit(index, sum);
    });
  }
};

}  // namespace webnn::kernels::winograd
