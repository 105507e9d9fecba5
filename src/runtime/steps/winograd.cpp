#include "kernels/winograd/winograd.h"

#include <limits>
#include <tuple>

#include "kernels/convolution/direct.h"
#include "runtime/steps/conv_costs.h"
#include "runtime/steps/conv_operands.h"

namespace webnn {
namespace {

namespace winograd = kernels::winograd;
using kernels::kPanelWidth;

/// Past this a tile's transformed data leave the second-level cache.
constexpr size_t kTileBytes = 1100 << 10;
static_assert(kTileBytes <= kScratchBytes);
constexpr size_t kMaxColumns = 512;
constexpr size_t kMaxPatches = 96;

class Winograd {
 public:
  explicit Winograd(const Planner& planner)
      : conv_(planner, Finishing::InKernel::BiasAndClamp),
        patching_(conv_.geometry.output,
                  bestPatches(conv_.geometry.output, conv_.geometry.window.x.size, depth(), conv_.geometry.groupWidth())
                      .form),
        sliceDepth_(winograd::sliceDepth(depth())),
        sliceStride_(elementCount(planner.input(1).shape, 2, 5)),
        filterSize_(planner.input(1).count()) {
    cut(planner.threads());
  }

  [[nodiscard]] Step step() const {
    const size_t perGroup = patches_.tiles() * columns_.tiles();
    return {.name = "winograd conv",
            .tiles = conv_.geometry.groups * perGroup,
            .nanoseconds = tileNanoseconds(patches_, columns_) * conv_.geometry.groups * perGroup,
            .flops = 2 * conv_.outputs() * conv_.depth(),
            .run = [*this, perGroup](const Frame& frame, size_t tile) {
              run(frame, tile / perGroup, patches_[tile % perGroup / columns_.tiles()],
                  columns_[tile % columns_.tiles()]);
            }};
  }

 private:
  [[nodiscard]] size_t depth() const { return conv_.geometry.groupDepth(); }

  [[nodiscard]] double tileNanoseconds(const Tiling& patches, const Tiling& columns) const {
    return winogradNanoseconds(patching_.form, patches.itemsPerTile, depth(), columns.itemsPerTile);
  }

  /// Each tile transforms its own input and filter, so large ones waste the least, but all threads must stay busy.
  void cut(size_t threads) {
    double least = std::numeric_limits<double>::infinity();
    for (size_t width = 2 * kPanelWidth; width <= kMaxColumns; width *= 2) {
      const Tiling columns = Tiling::evenly(conv_.geometry.groupWidth(), width, kPanelWidth);
      for (size_t count = kernels::kBlockRows; count <= kMaxPatches; ++count) {
        const Tiling patches = Tiling::evenly(patching_.count(), count);
        if (winograd::scratchBytes(patching_.form, patches.itemsPerTile, depth(), columns.itemsPerTile) > kTileBytes)
          break;
        const double time = divideUp(conv_.geometry.groups * patches.tiles() * columns.tiles(), threads) *
                            tileNanoseconds(patches, columns);
        if (time < least) std::tie(least, patches_, columns_) = std::tuple(time, patches, columns);
      }
    }
  }

  /// Computes a row of pixels without the transforms.
  void convolveDirectly(const Frame& frame, const float* input, kernels::Panels filter, size_t pixel,
                        const kernels::Finish& finish, const kernels::Matrix& result) const {
    kernels::ConvGeometry slice = conv_.geometry;
    slice.groups = 1;
    for (size_t channel = 0; channel < depth(); channel += sliceDepth_, filter.data += sliceStride_) {
      slice.input.channels = std::min(sliceDepth_, depth() - channel);
      kernels::convolveDirect(slice, input + channel, filter, sliceDepth_, pixel,
                              finish.partial(result, channel == 0, channel + sliceDepth_ >= depth()), result,
                              frame.scratch);
    }
  }

  void run(const Frame& frame, size_t group, Range patches, Range columns) const {
    const auto& [in, out, window, groups] = conv_.geometry;
    const Range channels{(group * conv_.geometry.groupWidth()) + columns.begin,
                         (group * conv_.geometry.groupWidth()) + columns.end};
    const float* input = frame.at<float>(conv_.input) + (group * depth());
    kernels::Panels filter =
        kernels::Panels::packed(frame.at<float>(conv_.filter), window.taps() * sliceDepth_, filterSize_)
            .from(0, columns.begin);
    filter.data += filterSize_ / groups * group;
    const kernels::Finish finish = conv_.finishing.inKernel(frame, 0, channels.begin);
    const winograd::Tile tile{patching_, patches, columns.size(), frame.scratch};

    winograd::multiply(tile, conv_.geometry, input, filter, sliceStride_);
    for (size_t patch = patches.begin; patch < patches.end;) {
      const winograd::Strip strip = patching_.firstStrip({patch, patches.end});
      const size_t corner = (((strip.image * out.height) + strip.y) * out.width) + strip.x;
      const uint32_t failures =
          winograd::finishStrip(tile, strip, patch, finish, conv_.block(frame, {corner, corner}, channels).data);
      for (size_t y = 0; y < strip.height; ++y) {
        const Range row{corner + (y * out.width), corner + (y * out.width) + strip.width};
        for (size_t index = 0; failures >> index != 0; ++index) {
          const Range pixels{row.begin + (index * patching_.form.side),
                             std::min(row.begin + ((index + 1) * patching_.form.side), row.end)};
          if (((failures >> index) & 1U) != 0)
            convolveDirectly(frame, input, filter, pixels.begin, finish, conv_.block(frame, pixels, channels));
        }
        conv_.finishing.afterKernel(frame, conv_.block(frame, row, channels), row.begin, channels.begin);
      }
      patch += strip.patches;
    }
  }

  ConvOperands conv_;
  winograd::Patching patching_;
  size_t sliceDepth_;
  size_t sliceStride_;
  size_t filterSize_;
  Tiling patches_;
  Tiling columns_;
};

}  // namespace

void planWinograd(Planner& planner) { planner.add(Winograd(planner).step()); }

}  // namespace webnn
