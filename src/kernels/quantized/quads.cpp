#include "kernels/quantized/quads.h"

#include "simd/convert.h"

namespace webnn::kernels {

using simd::F32;
using simd::U32;

bool multipliesQuadsExactly() {
  const auto isExact = [](auto weight, auto input) {
    const simd::I32 sums = simd::dotQuads(simd::as<int32_t>(weight), simd::as<int32_t>(input), simd::I32{});
    return sums[0] == 4 * weight[0] * input[0];
  };
  const auto largest = simd::constant<uint8_t{UINT8_MAX}>();
  return simd::kRelaxed && isExact(simd::constant<int8_t{INT8_MIN}>(), largest) &&
         isExact(simd::constant<int8_t{INT8_MAX}>(), largest);
}

void dequantizeSums(const QuadTerms& terms, const Finish& finish, Matrix block) {
  const F32 lowest = simd::splat(finish.lowest);
  const F32 highest = simd::splat(finish.highest);
  // The terms may wrap around, but what they come to fits.
  const U32 inputZeroPoint = simd::splat<uint32_t>(terms.inputZeroPoint);
  const auto* columnSums = reinterpret_cast<const uint32_t*>(terms.columnSums);
  for (size_t row = 0; row < block.rows; ++row, block.data += block.stride) {
    const U32 rowSum = simd::splat<uint32_t>(terms.rowSums != nullptr ? terms.rowSums[row] : 0);
    for (size_t column = 0; column < block.columns; column += 4) {
      const auto zeroPoints = simd::as<uint32_t>(simd::widen(simd::widen(simd::load(terms.zeroPoints + column))));
      const U32 sums = simd::as<uint32_t>(simd::load(block.data + column)) -
                       ((zeroPoints - simd::kSplat<128U>)*rowSum) - (inputZeroPoint * simd::load(columnSums + column));
      const F32 values = simd::multiplyAdd(simd::toFloats(simd::as<int32_t>(sums)), simd::load(terms.scales + column),
                                           finish.biasAt(column));
      simd::storeFirst(block.data + column, simd::clamp(values, lowest, highest), block.columns - column);
    }
  }
}

}  // namespace webnn::kernels
