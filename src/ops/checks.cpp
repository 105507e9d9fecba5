#include "ops/checks.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "graph/compose.h"

namespace webnn::ops {
namespace {

bool broadcastsTo(const Shape& from, const Shape& to) {
  return from.size() <= to.size() &&
         std::equal(from.rbegin(), from.rend(), to.rbegin(), [](uint32_t a, uint32_t b) { return a == 1 || a == b; });
}

}  // namespace

Result<> checkSize(const char* what, const TensorType& type) {
  uint64_t count = 1;
  for (const uint32_t dimension : type.shape) count = saturatingProduct(count, dimension);
  if (count == 0) return fail("{} is {}, but no dimension may be 0", {what, type});
  if (count > kMaxSize || type.byteLength() > kMaxSize) {
    return fail("{} is {}, which is over the limit of {} elements or bytes", {what, type, kMaxSize});
  }
  return {};
}

Result<> checkDescriptor(const char* what, const TensorType& type) {
  if (type.rank() > kMaxRank)
    return fail("{} has rank {}, which is over the limit of {}", {what, type.rank(), kMaxRank});
  return checkSize(what, type);
}

Result<> checkRoom(const Graph& graph, uint64_t moreNodes) {
  if (graph.size() + moreNodes > kMaxNodes) return fail("the graph would be over the limit of {} nodes", {kMaxNodes});
  return {};
}

Result<uint32_t> outputDimension(int64_t size) {
  if (size < 1 || size > kMaxSize) {
    return fail("a dimension of the output would be {}, but must be from 1 to {}", {size, kMaxSize});
  }
  return size;
}

Result<> checkShape(const Call& call, const char* name, const Shape& expected) {
  if (!call.has(name) || call.shapeOf(name) == expected) return {};
  return fail("{} has shape {}, but must have {}", {name, call.shapeOf(name), expected});
}

Result<Shape> broadcastTogether(const Shape& a, const Shape& b) {
  Shape shape = broadcastShape(a, b);
  if (broadcastsTo(a, shape) && broadcastsTo(b, shape)) return shape;
  return fail("shapes {} and {} do not broadcast together", {a, b});
}

Result<> checkBroadcastsTo(const Call& call, const char* name, const Shape& shape) {
  if (broadcastsTo(call.shapeOf(name), shape)) return {};
  return fail("{} has shape {}, which does not broadcast to {}", {name, call.shapeOf(name), shape});
}

Result<uint32_t> axisOf(const Call& call, const Shape& shape) {
  const uint32_t axis = call.integer("axis");
  if (axis >= shape.size()) return fail("axis {} is out of range for shape {}", {axis, shape});
  return axis;
}

Result<Axes> axesOf(const Call& call, const char* name, Axes fallback) {
  if (!call.has(name)) return fallback;
  const Shape& shape = call.shapeOf("input");
  Axes axes = call.integers(name);
  uint32_t seen = 0;
  for (const uint32_t axis : axes) {
    if (axis >= shape.size()) return fail("{} holds {}, which is out of range for shape {}", {name, axis, shape});
    if ((seen & (1U << axis)) != 0) return fail("{} holds {} twice", {name, axis});
    seen |= 1U << axis;
  }
  return axes;
}

Result<Shape> listOf(const Call& call, const char* name, size_t length, uint32_t least) {
  if (!call.has(name)) return Shape(length, least);
  Shape list = call.integers(name);
  if (list.size() != length) return fail("{} has {} items, but must have {}", {name, list.size(), length});
  for (const uint32_t item : list) {
    if (item < least) return fail("{} is {}, but each item must be at least {}", {name, list, least});
  }
  return list;
}

}  // namespace webnn::ops
