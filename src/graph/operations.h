// The primitives that graphs are made of. WebNN's operators lower to these; each has one result.
// Inputs are named in order. Unless a comment says otherwise, they and the result share a data type.
#pragma once

#include <array>
#include <cstdint>
#include <variant>

#include "base/buffer.h"
#include "base/functions.h"
#include "base/shape.h"
#include "base/window.h"

namespace webnn::op {

struct Input {
  /// The id that the builder gave it, by which the caller knows it.
  uint32_t origin = 0;
};

struct Constant {
  Buffer data;
};

/// (one to three arguments): broadcast to the result's shape, which may have a higher rank.
struct Elementwise {
  Function function;
  float alpha = 0;
  float beta = 0;
};

/// (x, scale, zeroPoint): scale and zeroPoint have x's rank and one shape, which divides x's into blocks.
struct Quantize {};
struct Dequantize {};

/// (x): int4 or uint4 to int8 or uint8, or back, keeping the low bits.
struct Nibbles {};

/// (x): the same bytes in another shape.
struct Reshape {};

/// (x)
struct Transpose {
  Axes permutation;
};

/// (x): along each axis, item `i` is item `starts + i · steps` of x. A negative step reverses, and zero repeats.
struct Slice {
  Shape starts;
  Strides steps;
};

/// (parts…)
struct Concat {
  uint32_t axis;
};

/// (x, value): value is a scalar. The padding after x follows from the result's shape.
struct Pad {
  enum class Mode : uint8_t { Constant, Edge, Reflection };
  Mode mode;
  Shape before;
};

/// (x)
struct Triangular {
  bool upper;
  int32_t diagonal;
};

/// (x, indices), as in WebNN.
struct Gather {
  uint32_t axis;
};
struct GatherElements {
  uint32_t axis;
};
struct GatherNd {};

/// (x, indices, updates), as in WebNN.
struct ScatterElements {
  uint32_t axis;
};
struct ScatterNd {};

/// (x): the axes are sorted, and stay in the result with size 1. There may be none.
struct Reduce {
  Reduction reduction;
  Axes axes;
};

/// (x): the axis stays in the result with size 1. The result is int32 or int64.
struct ArgReduce {
  bool largest;
  uint32_t axis;
};

/// (x)
struct CumulativeSum {
  uint32_t axis;
  bool exclusive;
  bool reversed;
};

/// (x)
struct Softmax {
  uint32_t axis;
};

/// (x): (x − mean) / sqrt(variance + epsilon), over the axes from `beginAxis` up to `endAxis`. If it is not `centred`,
/// the mean is taken as zero, which makes an RMS norm.
struct Normalize {
  uint32_t beginAxis;
  uint32_t endAxis;
  float epsilon;
  bool centred = true;
};

/// (x): over `axis` and the axis after it: 1 for channels last, 2 for channels first.
struct Pool {
  Pooling pooling;
  Window window;
  uint32_t axis;
};

/// (x): resizes two axes, in ascending order, to the result's sizes.
struct Resample {
  bool linear;
  std::array<uint32_t, 2> axes;
};

/// (a [… M K], b [… K N]): both have the result's rank, and their leading axes broadcast.
struct MatMul {
  /// The runtime picks the algorithm. For the last two it puts b through Pack.
  enum class Algorithm : uint8_t { ByRows, ByColumns, Packed, Strassen };
  Algorithm algorithm = Algorithm::ByRows;
};

/// (x [N H W C], filter [KH KW C/groups O]): the result is channels last too.
struct Conv {
  Window window;
  uint32_t groups;

  /// The runtime picks the algorithm, and puts the filter through Pack as that needs. But the last two come from a
  /// pass, with QuantizedWeights of one block: (Pairs, QuantizedWeights…) in runs of two codes, and (Quads,
  /// QuantizedWeights…, int32 column sums, x's zero point) in runs of four codes, which are signed.
  enum class Algorithm : uint8_t { Gemm, Depthwise, Winograd, Strassen, OfPairs, OfQuads };
  Algorithm algorithm = Algorithm::Gemm;
  /// The result is never stored whole: the one convolution that reads it computes it, a band of rows at a time.
  bool streamed = false;
};

/// (x [N H W C], filter [C KH KW O/groups]): the window is that of the convolution from the result back to x.
struct ConvTranspose {
  Window window;
  uint32_t groups;
};

// Only the compiler makes the rest.

/// (x): the elements of x, taken as a flat array, at `offset` and `strides`. It stands for transposes and slices.
struct View {
  uint32_t offset;
  Strides strides;
};

/// (operands…): nothing but the node's program. It stands for element-wise nodes.
struct Map {};

/// (queries [… T D], keys [… D S], values [… S W]): softmax(queries · keys) · values. Each has as many matrices as the
/// result, however its leading axes are split. The node's program runs on the scores, before the softmax.
struct Attention {
  static constexpr size_t kMaxKeys = 1 << 16;
  static constexpr size_t kMaxWidth = 1 << 11;

  /// The shape that the program's inputs broadcast to.
  Shape scores;
};

/// How a quantised matrix [K N] is given to a product, as three inputs: unsigned codes [N/8 K/run 8 run], then uint8
/// zero points and float32 scales, both [N/8 blocks 8]. K and N are padded.
struct QuantizedWeights {
  static constexpr uint32_t kPanelWidth = 8;
  /// What K is padded to where it is all one block.
  static constexpr uint32_t kDepthMultiple = 32;
  static constexpr uint32_t kMaxDepth = 1 << 17;
  /// No sum of this many products of 9-bit integers overflows.
  static constexpr uint32_t kMaxIntegerDepth = 1 << 15;
};

/// (a [… K], QuantizedWeights…): a run of codes fills 32 bits, and a block is whole runs.
struct BlockMatMul {
  uint32_t bits;
  uint32_t blockSize;
};

/// (codes, zeroPoint): 8-bit codes less their one zero point, as int16, two to each element of an int32 result.
struct Pairs {};

/// (codes): uint8 codes, four to each element of an int32 result.
struct Quads {};

/// (x [batch… depth… N]): each matrix cut into panels of columns, as [batch… panels depth width].
struct Pack {
  uint32_t batchAxes;
};

}  // namespace webnn::op

namespace webnn {

#define WEBNN_OPERATIONS(X)                                                                                          \
  X(Input), X(Constant), X(Elementwise), X(Quantize), X(Dequantize), X(Nibbles), X(Reshape), X(Transpose), X(Slice), \
      X(Concat), X(Pad), X(Triangular), X(Gather), X(GatherElements), X(GatherNd), X(ScatterElements), X(ScatterNd), \
      X(Reduce), X(ArgReduce), X(CumulativeSum), X(Softmax), X(Normalize), X(Pool), X(Resample), X(MatMul), X(Conv), \
      X(ConvTranspose), X(View), X(Map), X(Pack), X(Attention), X(BlockMatMul), X(Pairs), X(Quads)

#define WEBNN_TYPE(name) op::name
using Operation = std::variant<WEBNN_OPERATIONS(WEBNN_TYPE)>;
#undef WEBNN_TYPE

}  // namespace webnn
