// The limits on tensors and graphs, and the checks that several operators share. Each names the argument at fault.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "base/error.h"
#include "ops/call.h"

namespace webnn::ops {

/// The limit on a dimension, on the number of elements and on the number of bytes.
inline constexpr uint32_t kMaxSize = std::numeric_limits<int32_t>::max();
/// The most operands that concat takes and split gives.
inline constexpr uint32_t kMaxParts = 8192;
inline constexpr size_t kMaxNodes = 2'000'000;

/// Checks the dimensions and the size of a tensor; `what` names it.
Result<> checkSize(const char* what, const TensorType& type);

/// Checks the rank too, as for any tensor that users see.
Result<> checkDescriptor(const char* what, const TensorType& type);

Result<> checkRoom(const Graph& graph, uint64_t moreNodes);

/// `size`, if a dimension of the output may be that.
Result<uint32_t> outputDimension(int64_t size);

/// Passes if the operand is absent.
Result<> checkShape(const Call& call, const char* name, const Shape& expected);

/// The shape that two operands broadcast to.
Result<Shape> broadcastTogether(const Shape& a, const Shape& b);

Result<> checkBroadcastsTo(const Call& call, const char* name, const Shape& shape);

/// The argument `axis`, which must be below the rank.
Result<uint32_t> axisOf(const Call& call, const Shape& shape);

/// A list of distinct axes of the operand `input`, in the order given.
Result<Axes> axesOf(const Call& call, const char* name, Axes fallback);

/// A list of `length` integers, none below `least`, which fills the list if it is absent.
Result<Shape> listOf(const Call& call, const char* name, size_t length, uint32_t least);

}  // namespace webnn::ops
