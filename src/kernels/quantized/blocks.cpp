#include "kernels/quantized/blocks.h"

#include <algorithm>
#include <array>

#include "kernels/finite.h"
#include "kernels/gemm/gemm.h"
#include "kernels/opaque.h"
#include "simd/vec.h"

namespace webnn::kernels {
namespace {

using simd::F32;
using simd::unroll;
using U32 = simd::Vec<uint32_t>;

constexpr size_t kWordBits = 32;
constexpr size_t kHalfBits = 16;
/// The zero point is taken out after this many terms at most, which bounds the cancellation.
constexpr size_t kMaxTerms = 32;

/// Knowing that codes are not negative, the compiler would pick the unsigned conversion, which takes eight
/// instructions.
WEBNN_INLINE F32 toFloat(U32 codes) { return wasm_f32x4_convert_i32x4(opaque(codes)); }

WEBNN_INLINE F32 loadZeroPoints(const uint8_t* bytes) {
  return toFloat(wasm_u32x4_extend_low_u16x8(wasm_u16x8_load8x8(bytes)));
}

size_t termsOf(const BlockWeights& weights) {
  return weights.blockSize % kMaxTerms == 0 ? kMaxTerms : kWordBits / weights.bits;
}

template <size_t kBits>
void decode(const BlockWeights& weights, Range panels, Range depth, float* target) {
  constexpr size_t kRun = kWordBits / kBits;
  const U32 mask = simd::constant<(1U << kBits) - 1>();
  for (size_t panel = panels.begin; panel != panels.end; ++panel) {
    const uint32_t* words = weights.words + (((panel * weights.depth()) + depth.begin) / kRun * kPanelWidth);
    for (size_t k = depth.begin, block = k / weights.blockSize; k != depth.end; ++block) {
      const size_t parameter = ((panel * weights.blocks) + block) * kPanelWidth;
      const std::array scales = {simd::load(weights.scales + parameter), simd::load(weights.scales + parameter + 4)};
      const std::array zeros = {loadZeroPoints(weights.zeroPoints + parameter),
                                loadZeroPoints(weights.zeroPoints + parameter + 4)};
      for (const size_t end = std::min(depth.end, (block + 1) * weights.blockSize); k != end; k += kRun) {
        unroll<2>([&](auto v) {
          const U32 word = simd::load(words + (4 * v));
          unroll<kRun>([&](auto i) {
            simd::store(target + (i * kPanelWidth) + (4 * v),
                        (toFloat((word >> (kBits * i)) & mask) - zeros[v]) * scales[v]);
          });
        });
        words += kPanelWidth;
        target += kRun * kPanelWidth;
      }
    }
  }
}

// A code is masked where it lies in its half of a word, with no shift, and so comes out multiplied by a power of two.
// `prepareRow` multiplies the row's values by what that falls short of the largest such power.
constexpr float excessOf(size_t bits, size_t place) {
  return static_cast<float>(1U << (kHalfBits - bits - (place * bits % kHalfBits)));
}

template <size_t kBits>
[[gnu::noinline]] F32 multiplyPanel(const BlockWeights& weights, const float* row, size_t panel, float* result) {
  constexpr size_t kRun = kWordBits / kBits;
  const size_t terms = termsOf(weights);
  const uint32_t* words = weights.words + (panel * (weights.depth() / kRun) * kPanelWidth);
  const float* rowSums = row + weights.depth();
  std::array<F32, 2> totals{};
  for (size_t parameter = panel * weights.blocks * kPanelWidth, last = parameter + (weights.blocks * kPanelWidth);
       parameter != last; parameter += kPanelWidth) {
    for (const float* blockEnd = row + weights.blockSize; row != blockEnd; ++rowSums) {
      std::array<std::array<F32, 2>, 2> sums{};
      const float* end = row + terms;
      do {
        std::array word = {simd::load(words), simd::load(words + 4)};
        unroll<kRun>([&](auto i) {
          if constexpr (i == kRun / 2) unroll<2>([&](auto v) { word[v] >>= kHalfBits; });
          const U32 mask = simd::constant<((1U << kBits) - 1) << (i * kBits % kHalfBits)>();
          const F32 value = simd::splat(row[i]);
          unroll<2>(
              [&](auto v) { sums[i % 2][v] = simd::multiplyAdd(toFloat(word[v] & mask), value, sums[i % 2][v]); });
        });
        words += kPanelWidth;
        row += kRun;
      } while (row != end);
      unroll<2>([&](auto v) {
        const F32 centred = simd::multiplyAdd(loadZeroPoints(weights.zeroPoints + parameter + (4 * v)),
                                              simd::splat(*rowSums), sums[0][v] + sums[1][v]);
        totals[v] = simd::multiplyAdd(centred, simd::load(weights.scales + parameter + (4 * v)), totals[v]);
      });
    }
  }
  unroll<2>([&](auto v) { simd::store(result + (4 * v), totals[v] * (1 / excessOf(kBits, 0))); });
  return totals[0] + totals[1];
}

}  // namespace

void decodeBlocks(const BlockWeights& weights, Range panels, Range depth, float* target) {
  (weights.bits == 4 ? decode<4> : decode<8>)(weights, panels, depth, target);
}

size_t preparedRowSize(const BlockWeights& weights) {
  return roundUp(weights.depth() + (weights.depth() / termsOf(weights)), 4);
}

void prepareRow(const BlockWeights& weights, const float* row, size_t length, float* prepared) {
  const size_t bits = weights.bits;
  const size_t terms = termsOf(weights);
  const F32 excess = {excessOf(bits, 0), excessOf(bits, 1), excessOf(bits, 2), excessOf(bits, 3)};
  float* sums = prepared + weights.depth();
  for (size_t k = 0; k != weights.depth();) {
    F32 sum{};
    for (const size_t end = k + terms; k != end; k += 4) {
      const F32 values = k >= length                                                ? F32{}
                         : simd::I32{0, 1, 2, 3} < static_cast<int32_t>(length - k) ? simd::load(row + k)
                                                                                    : F32{};
      simd::store(prepared + k, values * excess);
      sum += values;
    }
    *sums++ = -((sum[0] + sum[1]) + (sum[2] + sum[3])) * excess[0];
  }
}

bool multiplyRow(const BlockWeights& weights, const float* prepared, Range panels, float* result) {
  F32 total{};
  for (size_t panel = panels.begin; panel != panels.end; ++panel, result += kPanelWidth) {
    total += (weights.bits == 4 ? multiplyPanel<4> : multiplyPanel<8>)(weights, prepared, panel, result);
  }
  return allFinite(total);
}

}  // namespace webnn::kernels
