#include "runtime/steps/boxes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

namespace webnn {

void addBoxStep(Planner& planner, const char* name, std::span<const BoxAxis> axes, double nanosecondsPerItem,
                BoxRunner run) {
  size_t items = 1;
  size_t smallestBox = 1;
  for (const BoxAxis& axis : axes) {
    items *= axis.size;
    smallestBox *= std::min(axis.least, axis.size);
  }
  // How many times longer than their least the remaining axes may be, all together.
  double growth = static_cast<double>(planner.split(items, nanosecondsPerItem).itemsPerTile) / smallestBox;
  std::vector<Tiling> cuts(axes.size());
  size_t tiles = 1;
  for (size_t index = axes.size(); index-- > 0;) {
    const BoxAxis& axis = axes[index];
    const double least = std::min(axis.least, axis.size);
    const double most = std::min(axis.most, axis.size);
    const auto longest = static_cast<size_t>(std::min(std::rint(least * std::max(growth, 1.0)), most));
    cuts[index] = {axis.size, divideUp(axis.size, divideUp(axis.size, longest))};
    tiles *= cuts[index].tiles();
    growth *= least / longest;
  }

  auto runTile = [cuts = std::move(cuts), run = std::move(run)](const Frame& frame, size_t tile) {
    std::array<Range, kMaxInternalRank> box;
    for (size_t index = cuts.size(); index-- > 0;) {
      const size_t parts = cuts[index].tiles();
      box[index] = cuts[index][tile % parts];
      tile /= parts;
    }
    run(frame, box.data());
  };
  planner.add({.name = name, .tiles = tiles, .nanoseconds = items * nanosecondsPerItem, .run = std::move(runTile)});
}

}  // namespace webnn
