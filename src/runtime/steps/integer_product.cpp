// Products and convolutions of 8-bit codes, summed exactly: in pairs of int16, or in quads of bytes where the processor
// allows that.
#include <algorithm>
#include <array>

#include "kernels/convolution/direct.h"
#include "kernels/quantized/pairs.h"
#include "kernels/quantized/quads.h"
#include "runtime/steps/conv_operands.h"
#include "runtime/steps/product_tiling.h"
#include "runtime/steps/steps.h"

namespace webnn {
namespace {

using kernels::kPanelWidth;
using kernels::Matrix;
using op::QuantizedWeights;
using Elements = kernels::Finish::Elements;

/// The most that is decoded at once.
constexpr size_t kStripFloats = 128 << 10;
static_assert(QuantizedWeights::kMaxIntegerDepth / 2 * kPanelWidth <= kStripFloats);
static_assert(kernels::kDirectScratchBytes + (kStripFloats * sizeof(float)) <= kScratchBytes);

/// A row of a panel that stands for every depth. Its first column is ones, by which a product sums its rows.
alignas(16) constexpr std::array<uint32_t, kPanelWidth> kOnes = {0x0101'0101};

}  // namespace

void plan(const op::Pairs& /*pairs*/, Planner& planner) {
  constexpr double kNanosecondsPerCode = 0.05;
  const Tensor& codes = planner.input(0);
  const Tiling tiling = planner.split(codes.count(), kNanosecondsPerCode, 64);
  planner.add({.name = "widen codes",
               .tiles = tiling.tiles(),
               .nanoseconds = codes.count() * kNanosecondsPerCode,
               .run = [tiling, isSigned = !isUnsigned(codes.dataType), from = codes.ref,
                       zeroPoint = planner.input(1).ref, to = planner.output().ref](const Frame& frame, size_t tile) {
                 const Range part = tiling[tile];
                 kernels::pairValues(frame.at<uint8_t>(from) + part.begin, *frame.at<uint8_t>(zeroPoint), isSigned,
                                     part.size(), frame.at<int16_t>(to) + part.begin);
               }});
}

void planConvOfPairs(Planner& planner) {
  const ConvOperands conv(planner, Finishing::InKernel::All);
  const kernels::Images& out = conv.geometry.output;
  const ProductTiling tiling(planner, {1, out.pixels(), out.channels, conv.depth()},
                             conv.finishing.nanosecondsPerElement());
  Step step = tiling.step("int8 product", [=, zeroPoints = planner.input(2).ref, scales = planner.input(3).ref](
                                              const Frame& frame, size_t index) {
    const ProductTiling::Tile tile = tiling[index];
    const size_t pairs = conv.depth();
    const size_t stripWidth = roundDown(kStripFloats / pairs, kPanelWidth);
    auto* decoded = reinterpret_cast<float*>(frame.scratch + kernels::kDirectScratchBytes);
    for (size_t column = tile.columns.begin; column < tile.columns.end; column += stripWidth) {
      const Range strip{column, std::min(column + stripWidth, tile.columns.end)};
      kernels::pairWeights(frame.at<uint8_t>(conv.filter) + (2 * column * pairs),
                           frame.at<uint8_t>(zeroPoints) + column, divideUp(strip.size(), kPanelWidth), pairs,
                           reinterpret_cast<int16_t*>(decoded));
      kernels::Finish finish = conv.finishing.inKernel(frame, tile.rows.begin, column);
      finish.elements = Elements::Pairs;
      finish.scales = frame.at<float>(scales) + column;
      const Matrix block = conv.block(frame, tile.rows, strip);
      conv.multiply(frame, 0, kernels::Panels::packed(decoded, pairs), finish, tile.rows.begin, block);
      conv.finishing.afterKernel(frame, block, tile.rows.begin, column);
    }
  });
  step.flops *= 2;
  planner.add(std::move(step));
}

void plan(const op::Quads& /*quads*/, Planner& planner) {
  Tensor bytes = planner.input(0);
  bytes.ref = planner.output().ref;
  planCopy(planner.input(0), bytes, planner);
}

void planConvOfQuads(Planner& planner) {
  const ConvOperands conv(planner, Finishing::InKernel::BiasAndClamp);
  const kernels::Images& out = conv.geometry.output;
  const ProductTiling tiling(planner, {1, out.pixels(), out.channels, conv.depth()},
                             conv.finishing.nanosecondsPerElement());
  const auto ref = [&](size_t index) { return planner.input(index).ref; };
  Step step = tiling.step("int8 product", [=, zeroPoints = ref(2), scales = ref(3), columnSums = ref(4),
                                           inputZeroPoint = ref(5)](const Frame& frame, size_t index) {
    const auto [batches, rows, columns] = tiling[index];
    const kernels::Finish exact{.elements = Elements::Quads, .padding = *frame.at<uint8_t>(inputZeroPoint)};
    const Matrix block = conv.block(frame, rows, columns);
    conv.multiply(frame, 0, conv.panels(frame, 0, columns.begin), exact, rows.begin, block);

    kernels::QuadTerms terms{exact.padding, nullptr, frame.at<uint8_t>(zeroPoints) + columns.begin,
                             frame.at<int32_t>(columnSums) + columns.begin, frame.at<float>(scales) + columns.begin};
    if (std::any_of(terms.zeroPoints, terms.zeroPoints + columns.size(), [](uint8_t zero) { return zero != 128; })) {
      auto* sums = reinterpret_cast<float*>(frame.scratch + kernels::kDirectScratchBytes);
      conv.multiply(frame, 0, {reinterpret_cast<const float*>(kOnes.data()), 0, 0}, exact, rows.begin,
                    {sums, 1, rows.size(), 1});
      terms.rowSums = reinterpret_cast<const int32_t*>(sums);
    }
    kernels::dequantizeSums(terms, conv.finishing.inKernel(frame, rows.begin, columns.begin), block);
    conv.finishing.afterKernel(frame, block, rows.begin, columns.begin);
  });
  step.flops *= 4;
  planner.add(std::move(step));
}

}  // namespace webnn
