#include "kernels/quantized/pairs.h"

#include "simd/vec.h"

namespace webnn::kernels {
namespace {

using I16 = simd::Vec<int16_t>;

WEBNN_INLINE I16 loadWidened(const uint8_t* bytes) { return std::bit_cast<I16>(wasm_u16x8_load8x8(bytes)); }

}  // namespace

void pairValues(const uint8_t* codes, uint8_t zeroPoint, bool isSigned, size_t count, int16_t* target) {
  // Flipping the top bit maps signed bytes onto unsigned ones, keeping their differences.
  const I16 flip = simd::splat<int16_t>(isSigned ? 0x80 : 0);
  const I16 zero = simd::splat<int16_t>(zeroPoint) ^ flip;
  for (size_t i = 0; i < count; i += 8) simd::storeFirst(target + i, (loadWidened(codes + i) ^ flip) - zero, count - i);
}

void pairWeights(const uint8_t* codes, const uint8_t* zeroPoints, size_t panels, size_t pairs, int16_t* target) {
  for (; panels != 0; --panels, zeroPoints += 8) {
    const I16 zeros = loadWidened(zeroPoints);
    const I16 left = __builtin_shufflevector(zeros, zeros, 0, 0, 1, 1, 2, 2, 3, 3);
    const I16 right = __builtin_shufflevector(zeros, zeros, 4, 4, 5, 5, 6, 6, 7, 7);
    for (const uint8_t* end = codes + (16 * pairs); codes != end; codes += 16, target += 16) {
      simd::store(target, loadWidened(codes) - left);
      simd::store(target + 8, loadWidened(codes + 8) - right);
    }
  }
}

}  // namespace webnn::kernels
