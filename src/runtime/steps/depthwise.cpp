// A depthwise convolution slides down a band of rows, with the input rows under its window in a small ring. The
// convolution before it can write straight into that ring, and the pointwise one after it can read each row as it is
// made. The wide tensors in the middle of a mobile network's block then never leave the cache.
#include "kernels/convolution/depthwise.h"

#include <algorithm>
#include <optional>

#include "kernels/convolution/direct.h"
#include "runtime/steps/conv_costs.h"
#include "runtime/steps/conv_operands.h"

namespace webnn {
namespace {

using kernels::Matrix;

constexpr double kNanosecondsPerTap = 0.045;
constexpr double kNanosecondsPerValue = 0.15;
/// A ring of this size stays in the first-level cache.
constexpr size_t kRingFloatsInCache = 6 << 10;
/// An input that lies in memory is read faster in runs this long, even if the ring then leaves that cache.
constexpr size_t kChannelsInRun = 256;
/// Each band computes again the input rows that it shares with the next, so bands are few.
constexpr size_t kBandsPerThread = 2;
static_assert(kernels::kDirectScratchBytes + (3 * kMaxRingFloats * sizeof(float)) <= kScratchBytes);

class Bands {
 public:
  Bands(const Planner& depthwise, const Planner& last) : conv_(depthwise, Finishing::InKernel::BiasAndClamp) {
    if (depthwise.producer() != nullptr) before_.emplace(*depthwise.producer(), Finishing::InKernel::All);
    if (&last != &depthwise) after_.emplace(last, Finishing::InKernel::All);
    nanoseconds_ = conv_.outputs() * ((kNanosecondsPerTap * conv_.depth()) + kNanosecondsPerValue +
                                      conv_.finishing.nanosecondsPerElement());
    multiplyAdds_ = conv_.outputs() * conv_.depth();
    for (const auto* neighbour : {&before_, &after_}) {
      if (!*neighbour) continue;
      const ConvOperands& conv = **neighbour;
      nanoseconds_ +=
          conv.outputs() * ((kNanosecondsPerMultiplyAdd * conv.depth()) + conv.finishing.nanosecondsPerElement());
      multiplyAdds_ += conv.outputs() * conv.depth();
    }
    cut(last);
  }

  [[nodiscard]] Step step() const {
    return {.name = std::string(before_ ? "conv > " : "") + "depthwise conv" + (after_ ? " > pointwise conv" : ""),
            .tiles = conv_.geometry.output.count * rows_.tiles() * pixels_.tiles() * channels_.tiles(),
            .nanoseconds = nanoseconds_,
            .flops = 2 * multiplyAdds_,
            .run = [*this](const Frame& frame, size_t tile) {
              const auto next = [&](const Tiling& tiling) {
                return tiling[std::exchange(tile, tile / tiling.tiles()) % tiling.tiles()];
              };
              const Range channels = next(channels_);
              const Range pixels = next(pixels_);
              const Range rows = next(rows_);
              run(frame, tile, rows, pixels, channels);
            }};
  }

 private:
  [[nodiscard]] size_t channelsToKeepTogether() const {
    const size_t channels = conv_.geometry.output.channels;
    if (after_) return channels;
    const size_t run = std::min(channels, kChannelsInRun);
    return !before_ && fitsInRing(conv_.geometry.window, run) ? run : kLeastDepthwiseChannels;
  }

  void cut(const Planner& planner) {
    const auto& [in, out, window, groups] = conv_.geometry;
    const size_t leastChannels = channelsToKeepTogether();
    size_t width = out.width;
    while (ringFloats(window, width, leastChannels) > kMaxRingFloats) width = divideUp(width, 2);
    pixels_ = Tiling::evenly(out.width, width);
    const auto fitting = static_cast<size_t>(kRingFloatsInCache / ringFloats(window, pixels_.itemsPerTile, 4) * 4);
    channels_ = Tiling::evenly(out.channels, std::max(roundDown(fitting, kLeastDepthwiseChannels), leastChannels),
                               kLeastDepthwiseChannels);

    const size_t others = out.count * pixels_.tiles() * channels_.tiles();
    const size_t shortest = before_ ? out.height / (kBandsPerThread * planner.threads()) : 1;
    const size_t bands =
        divideUp(planner.split(others * out.height, nanoseconds_ / others / out.height).tiles(), others);
    rows_ = Tiling::evenly(out.height, std::max(divideUp(out.height, bands), std::min<size_t>(shortest, 16)));
  }

  /// Fills `row` with the input's row `y`, from pixel `x` on.
  void fetch(const Frame& frame, size_t image, size_t y, size_t x, size_t channel, const Matrix& row) const {
    const kernels::Images& in = conv_.geometry.input;
    if (before_) {
      const size_t pixel = (((image * in.height) + y) * in.width) + x;
      before_->multiply(frame, pixel, channel, row);
      before_->finishing.afterKernel(frame, row, pixel, channel);
    } else {
      kernels::copyRows({frame.at<float>(conv_.input) + in.offsetOf(image, y, x) + channel, in.pixelStride}, row);
    }
  }

  void project(const Frame& frame, size_t pixel, const Matrix& row) const {
    const Matrix result = after_->block(frame, {pixel, pixel + row.rows}, {0, after_->geometry.output.channels});
    kernels::gemm(kernels::Rows{row.data, row.stride}, after_->panels(frame, 0, 0), row.columns,
                  after_->finishing.inKernel(frame, pixel, 0), result);
    after_->finishing.afterKernel(frame, result, pixel, 0);
  }

  void run(const Frame& frame, size_t image, Range rows, Range pixels, Range channels) const {
    const auto& [in, out, window, groups] = conv_.geometry;
    const size_t stride = roundUp(channels.size(), 4);
    const size_t span = ((pixels.size() - 1) * window.x.stride) + window.x.extent();
    const size_t depth = window.y.extent();
    auto* ring = reinterpret_cast<float*>(frame.scratch + kernels::kDirectScratchBytes);
    float* made = ring + (depth * span * stride);
    auto* sources = reinterpret_cast<const float**>(made + (pixels.size() * stride));

    const int64_t left = (int64_t{pixels.begin} * window.x.stride) - window.x.padding;
    const Range inside = overlap(left, span, in.width);
    for (const Range outside : {Range{0, inside.begin}, Range{inside.end, span}}) {
      kernels::fillZeros({ring + (outside.begin * stride), span * stride, depth, outside.size() * stride});
    }

    const kernels::Finish finish = conv_.finishing.inKernel(frame, 0, channels.begin);
    size_t unfetched = 0;
    for (size_t y = rows.begin; y < rows.end; ++y) {
      const int64_t top = (int64_t{y} * window.y.stride) - window.y.padding;
      const Range under = overlap(top, depth, in.height);
      const Range taps{divideUp(under.begin, window.y.dilation), divideUp(under.end, window.y.dilation)};
      const auto slotOf = [&](size_t row) { return ring + (row % depth * span * stride); };
      const size_t bottom = under.size() != 0 && inside.size() != 0 ? top + under.end : 0;
      for (size_t row = std::max<size_t>(unfetched, top + under.begin); row < bottom; unfetched = ++row) {
        fetch(frame, image, row, left + inside.begin, channels.begin,
              {slotOf(row) + (inside.begin * stride), stride, inside.size(), channels.size()});
      }
      for (size_t tap = taps.begin; tap < taps.end; ++tap) sources[tap] = slotOf(top + (tap * window.y.dilation));

      const size_t pixel = (((image * out.height) + y) * out.width) + pixels.begin;
      const Matrix result = after_ ? Matrix{made, stride, pixels.size(), channels.size()}
                                   : conv_.block(frame, {pixel, pixel + pixels.size()}, channels);
      const float* weights =
          frame.at<float>(conv_.filter) + (taps.begin * window.x.size * out.channels) + channels.begin;
      kernels::convolveDepthwise({sources + taps.begin, taps.size(), stride, weights, out.channels, window.x}, finish,
                                 result);
      conv_.finishing.afterKernel(frame, result, pixel, channels.begin);
      if (after_) project(frame, pixel, result);
    }
  }

  ConvOperands conv_;
  std::optional<ConvOperands> before_;
  std::optional<ConvOperands> after_;
  Tiling rows_;
  Tiling pixels_;
  Tiling channels_;
  double nanoseconds_;
  double multiplyAdds_;
};

}  // namespace

void planDepthwise(Planner& planner) {
  const bool isDepthwise = planner.node().as<op::Conv>()->algorithm == op::Conv::Algorithm::Depthwise;
  planner.add(Bands(isDepthwise ? planner : *planner.producer(), planner).step());
}

}  // namespace webnn
