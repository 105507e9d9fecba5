// Lists of distinct axes, taken as sets.
#pragma once

#include <cstddef>

#include "base/shape.h"

namespace webnn::ops {

/// The axes below `rank` that are not in the list, in ascending order.
inline Axes otherAxes(const Axes& axes, size_t rank) {
  Axes others = axisRange(0, rank);
  for (const uint32_t axis : axes) std::erase(others, axis);
  return others;
}

inline Axes sortedAxes(const Axes& axes) { return otherAxes(otherAxes(axes, kMaxRank), kMaxRank); }

}  // namespace webnn::ops
