#include "kernels/convolution/winograd.h"

#include <limits>

#include "runtime/steps/conv_costs.h"
#include "runtime/steps/conv_operands.h"

namespace webnn {
namespace {

namespace winograd = kernels::winograd;

/// Past this a tile's transformed data leave the second-level cache.
constexpr size_t kTileBytes = 1100 << 10;
static_assert(kTileBytes <= kScratchBytes);
constexpr size_t kMaxColumns = 512;
constexpr size_t kMaxPatches = 96;

struct Tiles {
  Tiling patches;
  Tiling columns;
  double nanoseconds = std::numeric_limits<double>::infinity();
};

/// Each tile transforms its own input and filter, so large ones waste the least, but all threads must stay busy.
Tiles bestTiles(const kernels::ConvGeometry& geometry, size_t threads) {
  const size_t patches = winograd::patchCount(geometry.output);
  const size_t columns = geometry.groupWidth();
  Tiles best;
  for (size_t width = 2 * kernels::kPanelWidth; width <= kMaxColumns; width *= 2) {
    for (size_t count = kernels::kBlockRows; count <= kMaxPatches; ++count) {
      Tiles tiles{Tiling::evenly(patches, count), Tiling::evenly(columns, width, kernels::kPanelWidth)};
      if (winograd::scratchBytes(tiles.patches.itemsPerTile, geometry.groupDepth(), tiles.columns.itemsPerTile) > kTileBytes) break;
      tiles.nanoseconds = divideUp(geometry.groups * tiles.patches.tiles() * tiles.columns.tiles(), threads) *
                          winogradNanoseconds(tiles.patches.itemsPerTile, geometry.groupDepth(), tiles.columns.itemsPerTile);
      if (tiles.nanoseconds < best.nanoseconds) best = tiles;
    }
  }
  return best;
}

void runTile(const ConvOperands& conv, const Frame& frame, size_t group, Range patches, Range columns) {
  const kernels::ConvGeometry& geometry = conv.geometry;
  const kernels::Images& out = geometry.output;
  const size_t channel = (group * geometry.groupWidth()) + columns.begin;
  winograd::multiply(geometry, frame.at<float>(conv.input) + (group * geometry.groupDepth()),
                     conv.panels(frame, group, columns.begin), patches, columns.size(), frame.scratch);
  for (size_t patch = patches.begin; patch < patches.end;) {
    const winograd::Strip strip = winograd::firstStrip(out, {patch, patches.end});
    const size_t corner = (((strip.image * out.height) + strip.y) * out.width) + strip.x;
    const auto rowAt = [&](size_t pixel) { return conv.block(frame, {pixel, pixel + strip.width}, {channel, channel + columns.size()}); };
    const bool finite = winograd::finishStrip(out, strip, patch - patches.begin, patches.size(), columns.size(),
                                              conv.finishing.inKernel(frame, 0, channel), rowAt(corner).data, frame.scratch);
    for (size_t y = 0; y < strip.height; ++y) {
      const size_t pixel = corner + (y * out.width);
      if (!finite) conv.multiply(frame, pixel, channel, rowAt(pixel));
      conv.finishing.afterKernel(frame, rowAt(pixel), pixel, channel);
    }
    patch += strip.patches();
  }
}

}  // namespace

void planWinograd(Planner& planner) {
  const ConvOperands conv(planner, Finishing::InKernel::BiasAndClamp);
  const Tiles tiles = bestTiles(conv.geometry, planner.threads());
  const size_t perGroup = tiles.patches.tiles() * tiles.columns.tiles();
  planner.add({.name = "winograd conv",
               .tiles = conv.geometry.groups * perGroup,
               .nanoseconds = tiles.nanoseconds * planner.threads(),
               .flops = 2 * conv.outputs() * conv.depth(),
               .run = [=](const Frame& frame, size_t tile) {
                 const size_t across = tiles.columns.tiles();
                 runTile(conv, frame, tile / perGroup, tiles.patches[tile % perGroup / across], tiles.columns[tile % across]);
               }});
}

}  // namespace webnn
