// Each input row that is needed is resized once, by a table; an output row is then one of those, or a blend of two.
#include "kernels/resampling/resample.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "kernels/movement/bytes.h"

namespace webnn::kernels {
namespace {

using simd::F32;

/// The two inputs that an output lies between, and the weight of the second. For nearest, they are the same.
struct Neighbours {
  size_t low;
  size_t high;
  float weight;
};

/// Steps through the outputs along an axis. Output `o` lies at input ((2o + 1) · input − output) / (2 · output), which
/// is kept as a quotient and a remainder, so that ties are exact at any size.
class Walk {
 public:
  [[clang::noinline]] Walk(Resampling::Axis axis, bool linear, size_t output)
      : linear_(linear),
        last_(axis.input - 1),
        divisor_(2 * uint64_t{axis.output}),
        wholeStep_(axis.input / axis.output),
        partStep_(2 * uint64_t{axis.input % axis.output}),
        reciprocal_(0.5 / axis.output) {
    // Both are one more than the position, so as never to be negative. Nearest adds just under a half, to round.
    const uint64_t position = (2 * uint64_t{output} + 1) * axis.input + (linear ? axis.output : divisor_ - 1);
    above_ = position / divisor_;
    remainder_ = position % divisor_;
  }

  Neighbours next() {
    const size_t low = std::max<size_t>(above_, 1) - 1;
    const bool between = linear_ && remainder_ != 0 && above_ != 0 && low != last_;
    const Neighbours neighbours{low, between ? low + 1 : low,
                                between ? static_cast<float>(static_cast<uint32_t>(remainder_) * reciprocal_) : 0};
    remainder_ += partStep_;
    const bool carry = remainder_ >= divisor_;
    remainder_ -= carry ? divisor_ : 0;
    above_ += wholeStep_ + (carry ? 1 : 0);
    return neighbours;
  }

 private:
  bool linear_;
  size_t last_;
  uint64_t divisor_;
  size_t wholeStep_;
  uint64_t partStep_;
  double reciprocal_;
  size_t above_;
  uint64_t remainder_;
};

/// Adjacent output pixels that one vector holds, or one pixel of any length. Each array has room for a vector that
/// starts at its last pixel.
struct Group {
  size_t lowOffset;
  size_t highOffset;
  std::array<std::byte, 2 * kVectorBytes> lowPicks;
  std::array<std::byte, 2 * kVectorBytes> highPicks;
  std::array<std::byte, 2 * kVectorBytes> weights;
};

constexpr size_t kRowBufferBytes = kMaxResampledRowBytes + kVectorBytes;
static_assert(2 * kRowBufferBytes + kMaxResampledColumns * sizeof(Group) <= kResamplingScratchBytes);

struct RowTable {
  const Group* groups;
  size_t groupBytes;
  size_t rowBytes;
};

RowTable makeTable(const Resampling& resampling, const ResampledBox& box, Group* groups) {
  const size_t pixelBytes = resampling.pixelBytes;
  // As many pixels as fit in a vector, both in the output and, however they fall, in the input.
  const size_t fit = std::max<size_t>(kVectorBytes / pixelBytes, 1);
  const size_t pixels =
      std::min<uint64_t>(fit, uint64_t{fit - 1} * resampling.width.output / resampling.width.input + 1);
  Walk walk(resampling.width, resampling.linear, box.columns.begin);
  Group* group = groups;
  for (size_t column = box.columns.begin; column < box.columns.end; ++group) {
    for (size_t pixel = 0; pixel < pixels && column < box.columns.end; ++pixel, ++column) {
      const Neighbours inputs = walk.next();
      if (pixel == 0) {
        group->lowOffset = inputs.low * pixelBytes;
        group->highOffset = inputs.high * pixelBytes;
      }
      const size_t at = pixel * pixelBytes;
      storeBytes(&group->lowPicks[at], kByteIndices + static_cast<uint8_t>(inputs.low * pixelBytes - group->lowOffset));
      storeBytes(&group->highPicks[at],
                 kByteIndices + static_cast<uint8_t>(inputs.high * pixelBytes - group->highOffset));
      storeBytes(&group->weights[at], Bytes(simd::splat(inputs.weight)));
    }
  }
  return {groups, pixels * box.bytes.size(), box.columns.size() * box.bytes.size()};
}

WEBNN_INLINE Bytes blend(Bytes low, Bytes high, F32 lowWeight, F32 highWeight) {
  return Bytes(simd::multiplyAdd(F32(low), lowWeight, F32(high) * highWeight));
}

WEBNN_INLINE void blendRuns(const std::byte* low, const std::byte* high, F32 weight, std::byte* target, size_t bytes) {
  const F32 rest = 1 - weight;
  const auto blendAt = [&](size_t at) { return blend(loadBytes(low + at), loadBytes(high + at), rest, weight); };
  size_t at = 0;
  for (; at + kWays * kVectorBytes <= bytes; at += kWays * kVectorBytes) {
    simd::unroll<kWays>(
        [&](auto way) { storeBytes(target + at + way * kVectorBytes, blendAt(at + way * kVectorBytes)); });
  }
  for (; at < bytes; at += kVectorBytes) {
    simd::storeFirst(reinterpret_cast<float*>(target + at), F32(blendAt(at)), (bytes - at) / sizeof(float));
  }
}

template <bool kLinear>
[[clang::noinline]] void resizeRow(RowTable table, const std::byte* source, std::byte* target) {
  const Group* group = table.groups;
  const auto weights = [&] { return F32(loadBytes(group->weights.data())); };
  const auto vector = [&] __attribute__((always_inline)) {
    const Bytes low = pickBytes(loadBytes(source + group->lowOffset), loadBytes(group->lowPicks.data()));
    if (!kLinear) return low;
    const Bytes high = pickBytes(loadBytes(source + group->highOffset), loadBytes(group->highPicks.data()));
    return blend(low, high, 1 - weights(), weights());
  };
  size_t at = 0;
  if (table.groupBytes > kVectorBytes) {
    for (; at < table.rowBytes; at += table.groupBytes, ++group) {
      if (kLinear) {
        blendRuns(source + group->lowOffset, source + group->highOffset, weights(), target + at, table.groupBytes);
      } else {
        copyRun(source + group->lowOffset, target + at, table.groupBytes);
      }
    }
    return;
  }
  for (; at + kVectorBytes <= table.rowBytes; at += table.groupBytes, ++group) storeBytes(target + at, vector());
  for (; at < table.rowBytes; at += table.groupBytes, ++group) storeBytes(target + at, vector(), table.rowBytes - at);
}

/// The rows of one layer of one image.
struct Rows {
  const std::byte* source;
  size_t sourceStride;
  std::byte* target;
  size_t targetStride;
  size_t count;
};

[[clang::noinline]] void pickRows(RowTable table, Walk walk, Rows rows) {
  size_t previous = SIZE_MAX;
  for (size_t row = 0; row < rows.count; ++row) {
    std::byte* target = rows.target + row * rows.targetStride;
    const size_t input = walk.next().low;
    if (std::exchange(previous, input) == input) {
      copyRun(target - rows.targetStride, target, table.rowBytes);
    } else {
      resizeRow<false>(table, rows.source + input * rows.sourceStride, target);
    }
  }
}

/// Neighbouring input rows differ in parity, so each parity has a buffer.
[[clang::noinline]] void blendRows(RowTable table, Walk walk, Rows rows, std::byte* buffers) {
  std::array<size_t, 2> held{SIZE_MAX, SIZE_MAX};
  const auto resized = [&](size_t input) {
    std::byte* buffer = buffers + input % 2 * roundUp(table.rowBytes, kVectorBytes);
    if (std::exchange(held[input % 2], input) != input) {
      resizeRow<true>(table, rows.source + input * rows.sourceStride, buffer);
    }
    return buffer;
  };
  for (size_t row = 0; row < rows.count; ++row) {
    const Neighbours inputs = walk.next();
    const std::byte* low = resized(inputs.low);
    blendRuns(low, resized(inputs.high), simd::splat(inputs.weight), rows.target + row * rows.targetStride,
              table.rowBytes);
  }
}

}  // namespace

void resample(const Resampling& resampling, const ResampledBox& box, const std::byte* source, std::byte* target,
              std::byte* scratch) {
  const auto [linear, height, width, layers, pixelBytes] = resampling;
  const RowTable table = makeTable(resampling, box, reinterpret_cast<Group*>(scratch + 2 * kRowBufferBytes));
  const Walk walk(height, linear, box.rows.begin);
  for (size_t image = box.images.begin; image < box.images.end; ++image) {
    for (size_t layer = box.layers.begin; layer < box.layers.end; ++layer) {
      const size_t sourceRow = image * height.input * layers + layer;
      const size_t targetRow = (image * height.output + box.rows.begin) * layers + layer;
      const Rows rows{source + sourceRow * width.input * pixelBytes + box.bytes.begin,
                      layers * width.input * pixelBytes,
                      target + (targetRow * width.output + box.columns.begin) * pixelBytes + box.bytes.begin,
                      layers * width.output * pixelBytes, box.rows.size()};
      if (linear) {
        blendRows(table, walk, rows, scratch);
      } else {
        pickRows(table, walk, rows);
      }
    }
  }
}

}  // namespace webnn::kernels
