// Steps whose tiles are boxes cut from a nest of loops.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "runtime/planner.h"

namespace webnn {

struct BoxAxis {
  size_t size = 1;
  /// Bounds on the length of a box along the axis. To make boxes even, the lower one may be missed by up to half.
  size_t least = 1;
  size_t most = SIZE_MAX;
};

/// `box` has a range for each axis.
using BoxRunner = std::function<void(const Frame& frame, const Range* box)>;

/// Adds a step over at most kMaxInternalRank axes. Outer ones are cut first, so that inner ones stay long.
void addBoxStep(Planner& planner, const char* name, std::span<const BoxAxis> axes, double nanosecondsPerItem,
                BoxRunner run);

}  // namespace webnn
