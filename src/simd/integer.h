// The integer arithmetic that WebAssembly has no vector instruction for. All of it wraps, and none of it traps.
#pragma once

#include <type_traits>

#include "simd/convert.h"
#include "simd/polynomial.h"

namespace webnn::simd {

/// The same bits as unsigned lanes, whose overflow is defined. Floats stay as they are.
template <typename V>
WEBNN_INLINE auto wrapping(V x) {
  if constexpr (std::is_same_v<V, F32>)
    return x;
  else
    return as<Unsigned<sizeof(x[0])>>(x);
}

template <typename V>
WEBNN_INLINE V multiply(V a, V b) {
  if constexpr (sizeof(a[0]) == 1) {
    const auto x = as<uint16_t>(a);
    const auto y = as<uint16_t>(b);
    const auto lowBytes = kSplat<uint16_t{0xff}>;
    return std::bit_cast<V>(((x * y) & lowBytes) | ((x >> 8) * (y & ~lowBytes)));
  } else {
    return std::bit_cast<V>(wrapping(a) * wrapping(b));
  }
}

/// Rounds towards zero. A zero divisor gives any value. Lanes of up to 32 bits divide exactly in floating point.
template <typename V>
WEBNN_INLINE V divide(V a, V b) {
  using Lane = LaneOf<V>;
  if constexpr (sizeof(Lane) == 1) {
    U32 quotients{};
    for (int shift = 0; shift < 32; shift += 8) {
      const auto byteOf = [&](V x) {
        using Word = std::conditional_t<std::is_signed_v<Lane>, int32_t, uint32_t>;
        return toFloats(as<int32_t>(as<Word>(as<uint32_t>(x) << shift) >> 24));
      };
      quotients |= (as<uint32_t>(truncateInRange(byteOf(a) / byteOf(b))) << 24) >> shift;
    }
    return keep(b != 0, as<Lane>(quotients));
  } else if constexpr (sizeof(Lane) == 4) {
    const auto whole = [](F64 x) { return __builtin_elementwise_trunc(x) + kSplat<kDoubleRounder>; };
    const Doubles x = toDoubles(a);
    const Doubles y = toDoubles(b);
    return as<Lane>(lowWords(whole(x.low / y.low), whole(x.high / y.high)));
  } else {
    const auto quotient = [](Lane x, Lane y) -> Lane {
      if (std::is_signed_v<Lane> && y == Lane(-1)) return -static_cast<uint64_t>(x);
      return y == 0 ? 0 : x / y;
    };
    return V{quotient(a[0], b[0]), quotient(a[1], b[1])};
  }
}

/// By repeated squaring. A negative exponent gives the reciprocal rounded towards zero: 0, unless the base is ±1.
template <typename V>
WEBNN_INLINE V integerPow(V base, V exponent) {
  const V one = kSplat<LaneOf<V>{1}>;
  V result = one;
  if constexpr (std::is_signed_v<LaneOf<V>>) {
    result = keep((exponent >= 0) | (abs(base) == one), one);
    exponent = select(exponent < 0, exponent & one, exponent);
  }
  for (; wasm_v128_any_true(as<int32_t>(exponent)); exponent >>= 1) {
    result = multiply(result, select((exponent & one) == one, base, one));
    base = multiply(base, base);
  }
  return result;
}

}  // namespace webnn::simd
