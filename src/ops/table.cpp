// The 95 operators of WebNN, with the types and ranks of their operands.
#include "ops/lowerings.h"
#include "ops/operator.h"

namespace webnn::ops {
namespace {

using enum DataType;
using enum Function;

constexpr DataTypes kFloats = setOf(Float32, Float16);
constexpr DataTypes kBytes = setOf(Int8, Uint8);
constexpr DataTypes kTruth = setOf(Uint8);
constexpr DataTypes kIndices = setOf(Int32, Uint32, Int64);
constexpr DataTypes kSigned = kFloats | setOf(Int64, Int32, Int8);
constexpr DataTypes kSummable = kFloats | setOf(Int32, Uint32, Int64, Uint64);
constexpr DataTypes kQuantized = kBytes | setOf(Int32, Uint32, Int4, Uint4);
/// The types of the specification, which has no 4-bit ones.
constexpr DataTypes kAny = kSummable | kBytes;

constexpr TensorLimits kUnary[] = {{"input"}, {"output"}};
constexpr TensorLimits kBinary[] = {{"a"}, {"b"}, {"output"}};
constexpr TensorLimits kComparison[] = {{"a"}, {"b"}, {"output", 0, kMaxRank, kTruth}};
constexpr TensorLimits kPredicate[] = {{"a"}, {"output", 0, kMaxRank, kTruth}};
constexpr TensorLimits kPrelu[] = {{"input"}, {"slope"}, {"output"}};
constexpr TensorLimits kWhere[] = {{"condition", 0, kMaxRank, kTruth}, {"trueValue"}, {"falseValue"}, {"output"}};
constexpr TensorLimits kQuantize[] = {
    {"input"}, {"scale"}, {"zeroPoint", 0, kMaxRank, kQuantized}, {"output", 0, kMaxRank, kQuantized}};
constexpr TensorLimits kDequantize[] = {
    {"input"}, {"scale", 0, kMaxRank, kFloats}, {"zeroPoint"}, {"output", 0, kMaxRank, kFloats}};
constexpr TensorLimits kAlongAxis[] = {{"input", 1}, {"output", 1}};
constexpr TensorLimits kConcat[] = {{"inputs", 1}, {"output", 1}};
constexpr TensorLimits kSplit[] = {{"input", 1}, {"outputs", 1}};
constexpr TensorLimits kMatrices[] = {{"input", 2}, {"output", 2}};
constexpr TensorLimits kGather[] = {{"input", 1}, {"indices", 0, kMaxRank, kIndices}, {"output"}};
constexpr TensorLimits kGatherElements[] = {{"input", 1}, {"indices", 1, kMaxRank, kIndices}, {"output", 1}};
constexpr TensorLimits kGatherNd[] = {{"input", 1}, {"indices", 1, kMaxRank, kIndices}, {"output"}};
constexpr TensorLimits kScatterElements[] = {
    {"input", 1}, {"indices", 1, kMaxRank, kIndices}, {"updates", 1}, {"output", 1}};
constexpr TensorLimits kScatterNd[] = {{"input", 1}, {"indices", 1, kMaxRank, kIndices}, {"updates"}, {"output", 1}};
constexpr TensorLimits kArgReduce[] = {{"input", 1}, {"output", 0, kMaxRank, setOf(Int32, Int64)}};
constexpr TensorLimits kBatchNormalization[] = {{"input", 1},    {"mean", 1, 1}, {"variance", 1, 1},
                                                {"scale", 1, 1}, {"bias", 1, 1}, {"output", 1}};
constexpr TensorLimits kInstanceNormalization[] = {{"input", 4, 4}, {"scale", 1, 1}, {"bias", 1, 1}, {"output", 4, 4}};
constexpr TensorLimits kLayerNormalization[] = {{"input"}, {"scale"}, {"bias"}, {"output"}};
constexpr TensorLimits kMatMul[] = {{"a", 2}, {"b", 2}, {"output", 2}};
constexpr TensorLimits kGemm[] = {{"a", 2, 2}, {"b", 2, 2}, {"c", 0, 2}, {"output", 2, 2}};
constexpr TensorLimits kConv[] = {{"input", 4, 4}, {"filter", 4, 4}, {"bias", 1, 1}, {"output", 4, 4}};
constexpr TensorLimits kImages[] = {{"input", 4, 4}, {"output", 4, 4}};
constexpr TensorLimits kGru[] = {{"input", 3, 3},   {"weight", 3, 3},        {"recurrentWeight", 3, 3},
                                 {"bias", 2, 2},    {"recurrentBias", 2, 2}, {"initialHiddenState", 3, 3},
                                 {"output0", 3, 3}, {"output1", 4, 4}};
constexpr TensorLimits kGruCell[] = {{"input", 2, 2},       {"weight", 2, 2}, {"recurrentWeight", 2, 2},
                                     {"hiddenState", 2, 2}, {"bias", 1, 1},   {"recurrentBias", 1, 1},
                                     {"output", 2, 2}};
constexpr TensorLimits kLstm[] = {{"input", 3, 3},
                                  {"weight", 3, 3},
                                  {"recurrentWeight", 3, 3},
                                  {"bias", 2, 2},
                                  {"recurrentBias", 2, 2},
                                  {"peepholeWeight", 2, 2},
                                  {"initialHiddenState", 3, 3},
                                  {"initialCellState", 3, 3},
                                  {"output0", 3, 3},
                                  {"output1", 3, 3},
                                  {"output2", 4, 4}};
constexpr TensorLimits kLstmCell[] = {
    {"input", 2, 2}, {"weight", 2, 2},        {"recurrentWeight", 2, 2}, {"hiddenState", 2, 2}, {"cellState", 2, 2},
    {"bias", 1, 1},  {"recurrentBias", 1, 1}, {"peepholeWeight", 1, 1},  {"output0", 2, 2},     {"output1", 2, 2}};

constexpr Operator kOperators[] = {
    {"abs", kUnary, kSigned, lowerFunction, Abs},
    {"neg", kUnary, kSigned, lowerFunction, Neg},
    {"sign", kUnary, kSigned, lowerFunction, Sign},
    {"ceil", kUnary, kFloats, lowerFunction, Ceil},
    {"cos", kUnary, kFloats, lowerFunction, Cos},
    {"elu", kUnary, kFloats, lowerFunction, Elu},
    {"erf", kUnary, kFloats, lowerFunction, Erf},
    {"exp", kUnary, kFloats, lowerFunction, Exp},
    {"floor", kUnary, kFloats, lowerFunction, Floor},
    {"gelu", kUnary, kFloats, lowerFunction, Gelu},
    {"hardSigmoid", kUnary, kFloats, lowerFunction, HardSigmoid},
    {"hardSwish", kUnary, kFloats, lowerFunction, HardSwish},
    {"leakyRelu", kUnary, kFloats, lowerFunction, LeakyRelu},
    {"linear", kUnary, kFloats, lowerFunction, Linear},
    {"log", kUnary, kFloats, lowerFunction, Log},
    {"reciprocal", kUnary, kFloats, lowerFunction, Reciprocal},
    {"roundEven", kUnary, kFloats, lowerFunction, RoundEven},
    {"sigmoid", kUnary, kFloats, lowerFunction, Sigmoid},
    {"sin", kUnary, kFloats, lowerFunction, Sin},
    {"softplus", kUnary, kFloats, lowerFunction, Softplus},
    {"softsign", kUnary, kFloats, lowerFunction, Softsign},
    {"sqrt", kUnary, kFloats, lowerFunction, Sqrt},
    {"tan", kUnary, kFloats, lowerFunction, Tan},
    {"tanh", kUnary, kFloats, lowerFunction, Tanh},
    {"add", kBinary, kAny, lowerFunction, Add},
    {"sub", kBinary, kAny, lowerFunction, Sub},
    {"mul", kBinary, kAny, lowerFunction, Mul},
    {"div", kBinary, kAny, lowerFunction, Div},
    {"max", kBinary, kAny, lowerFunction, Max},
    {"min", kBinary, kAny, lowerFunction, Min},
    {"pow", kBinary, kAny, lowerFunction, Pow},
    {"equal", kComparison, kAny, lowerFunction, Equal},
    {"notEqual", kComparison, kAny, lowerFunction, NotEqual},
    {"greater", kComparison, kAny, lowerFunction, Greater},
    {"greaterOrEqual", kComparison, kAny, lowerFunction, GreaterOrEqual},
    {"lesser", kComparison, kAny, lowerFunction, Lesser},
    {"lesserOrEqual", kComparison, kAny, lowerFunction, LesserOrEqual},
    {"logicalAnd", kBinary, kTruth, lowerFunction, LogicalAnd},
    {"logicalOr", kBinary, kTruth, lowerFunction, LogicalOr},
    {"logicalXor", kBinary, kTruth, lowerFunction, LogicalXor},
    {"logicalNot", kPredicate, kTruth, lowerFunction, LogicalNot},
    {"isNaN", kPredicate, kFloats, lowerFunction, IsNaN},
    {"isInfinite", kPredicate, kFloats, lowerFunction, IsInfinite},
    {"prelu", kPrelu, kSigned, lowerFunction, Prelu},
    {"where", kWhere, kAny, lowerFunction, Where},
    {"cast", kUnary, kAny, lowerCast},
    {"clamp", kUnary, kAny, lowerClamp},
    {"relu", kUnary, kSigned, lowerRelu},

    {"quantizeLinear", kQuantize, kFloats, lowerQuantize},
    {"dequantizeLinear", kDequantize, kQuantized, lowerDequantize},

    {"identity", kUnary, kAllTypes, lowerIdentity},
    {"reshape", kUnary, kAllTypes, lowerReshape},
    {"transpose", kUnary, kAny, lowerTranspose},
    {"slice", kUnary, kAny, lowerSlice},
    {"reverse", kUnary, kAny, lowerReverse},
    {"expand", kUnary, kAny, lowerExpand},
    {"tile", kUnary, kAny, lowerTile},
    {"pad", kUnary, kAny, lowerPad},
    {"split", kSplit, kAny, lowerSplit},
    {"concat", kConcat, kAny, lowerConcat},
    {"triangular", kMatrices, kAny, lowerTriangular},

    {"gather", kGather, kAny, lowerGather},
    {"gatherElements", kGatherElements, kAny, lowerGatherElements},
    {"gatherND", kGatherNd, kAny, lowerGatherNd},
    {"scatterElements", kScatterElements, kAny, lowerScatterElements},
    {"scatterND", kScatterNd, kAny, lowerScatterNd},

    {"reduceL1", kUnary, kSummable, lowerReduce, {}, Reduction::SumAbs},
    {"reduceL2", kUnary, kFloats, lowerReduce, Sqrt, Reduction::SumSquare},
    {"reduceLogSum", kUnary, kFloats, lowerReduce, Log, Reduction::Sum},
    {"reduceLogSumExp", kUnary, kFloats, lowerReduce, {}, Reduction::LogSumExp},
    {"reduceMax", kUnary, kAny, lowerReduce, {}, Reduction::Max},
    {"reduceMean", kUnary, kFloats, lowerReduce, {}, Reduction::Mean},
    {"reduceMin", kUnary, kAny, lowerReduce, {}, Reduction::Min},
    {"reduceProduct", kUnary, kSummable, lowerReduce, {}, Reduction::Product},
    {"reduceSum", kUnary, kSummable, lowerReduce, {}, Reduction::Sum},
    {"reduceSumSquare", kUnary, kSummable, lowerReduce, {}, Reduction::SumSquare},
    {"argMax", kArgReduce, kAny, lowerArgReduce, {}, Reduction::Max},
    {"argMin", kArgReduce, kAny, lowerArgReduce, {}, Reduction::Min},
    {"cumulativeSum", kAlongAxis, kSummable, lowerCumulativeSum},

    {"softmax", kAlongAxis, kFloats, lowerSoftmax},
    {"batchNormalization", kBatchNormalization, kFloats, lowerBatchNormalization},
    {"instanceNormalization", kInstanceNormalization, kFloats, lowerInstanceNormalization},
    {"layerNormalization", kLayerNormalization, kFloats, lowerLayerNormalization},

    {"matmul", kMatMul, kFloats, lowerMatMul},
    {"gemm", kGemm, kFloats, lowerGemm},

    {"conv2d", kConv, kFloats, lowerConv},
    {"convTranspose2d", kConv, kFloats, lowerConvTranspose},
    {"averagePool2d", kImages, kFloats, lowerPool, {}, {}, Pooling::Average},
    {"l2Pool2d", kImages, kFloats, lowerPool, {}, {}, Pooling::L2},
    {"maxPool2d", kImages, kAny, lowerPool, {}, {}, Pooling::Max},
    {"resample2d", kImages, kFloats | kBytes, lowerResample},

    {"gru", kGru, kFloats, lowerGru},
    {"gruCell", kGruCell, kFloats, lowerGru},
    {"lstm", kLstm, kFloats, lowerLstm},
    {"lstmCell", kLstmCell, kFloats, lowerLstm},
};

}  // namespace

std::span<const Operator> allOperators() { return kOperators; }

}  // namespace webnn::ops
