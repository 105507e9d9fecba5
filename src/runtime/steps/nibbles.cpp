#include "kernels/elementwise/nibbles.h"

#include "kernels/lane_type.h"
#include "runtime/steps/steps.h"

namespace webnn {

void plan(const op::Nibbles& /*nibbles*/, Planner& planner) {
  const Tensor& x = planner.input(0);
  const bool unpacks = bitsOf(x.dataType) == 4;
  const bool isSigned = !isUnsigned(x.dataType);
  const Tiling tiling = planner.split(x.count(), kernels::kNanosecondsPerByte, 128);
  planner.add({.name = unpacks ? "unpack nibbles" : "pack nibbles",
               .tiles = tiling.tiles(),
               .nanoseconds = static_cast<double>(x.count()) * kernels::kNanosecondsPerByte,
               .run = [=, from = x.ref, to = planner.output().ref](const Frame& frame, size_t tile) {
                 const Range part = tiling[tile];
                 const auto* source = frame.at<uint8_t>(from);
                 auto* target = frame.at<uint8_t>(to);
                 if (unpacks)
                   kernels::unpackNibbles(source + (part.begin / 2), target + part.begin, part.size(), isSigned);
                 else
                   kernels::packNibbles(source + part.begin, target + (part.begin / 2), part.size());
               }});
}

}  // namespace webnn
