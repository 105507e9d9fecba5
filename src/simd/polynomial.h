// What the elementary functions are built from. Their coefficients are minimax fits, rounded one at a time.
#pragma once

#include "simd/lanes.h"

namespace webnn::simd {

WEBNN_INLINE F64 multiplyAdd(F64 a, F64 b, F64 c) {
#ifdef __wasm_relaxed_simd__
  return __builtin_wasm_relaxed_madd_f64x2(a, b, c);
#else
  return (a * b) + c;
#endif
}

/// c − a · b, rounded as `multiplyAdd` is.
WEBNN_INLINE F32 subtractProduct(F32 c, F32 a, F32 b) {
#ifdef __wasm_relaxed_simd__
  return __builtin_wasm_relaxed_nmadd_f32x4(a, b, c);
#else
  return c - (a * b);
#endif
}

/// kFirst + x · (kRest₀ + x · (kRest₁ + …))
template <auto kFirst, auto... kRest, typename V>
WEBNN_INLINE V polynomial(V x) {
  if constexpr (sizeof...(kRest) == 0)
    return kSplat<kFirst>;
  else
    return multiplyAdd(polynomial<kRest...>(x), x, kSplat<kFirst>);
}

/// The same polynomial, by pairs of terms, where x² is at hand. It takes as many operations, in a shorter chain.
template <auto kFirst, auto kSecond, auto... kRest, typename V>
WEBNN_INLINE V polynomial(V x, V square) {
  const V pair = polynomial<kFirst, kSecond>(x);
  if constexpr (sizeof...(kRest) == 0)
    return pair;
  else if constexpr (sizeof...(kRest) == 1)
    return multiplyAdd(kSplat<kRest>..., square, pair);
  else
    return multiplyAdd(polynomial<kRest...>(x, square), square, pair);
}

/// Adding one of these rounds a number to an integer, which then stands in the low bits of the sum.
inline constexpr float kFloatRounder = 0x1.8p23F;
inline constexpr double kDoubleRounder = 0x1.8p52;

inline constexpr int kFractionBits = 23;
inline constexpr int kExponentBias = 127;

}  // namespace webnn::simd
