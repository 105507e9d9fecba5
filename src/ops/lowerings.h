// Every lowering, grouped by the file that holds it.
#pragma once

#include "ops/operator.h"

namespace webnn::ops {

// elementwise.cpp
Lowering lowerFunction, lowerCast, lowerClamp, lowerRelu;

// quantization.cpp
Lowering lowerQuantize, lowerDequantize;

// movement.cpp
Lowering lowerIdentity, lowerReshape, lowerTranspose, lowerSlice, lowerSplit, lowerReverse, lowerExpand, lowerTile,
    lowerConcat, lowerPad, lowerTriangular;

// indexing.cpp
Lowering lowerGather, lowerGatherElements, lowerGatherNd, lowerScatterElements, lowerScatterNd;

// reduction.cpp
Lowering lowerReduce, lowerArgReduce, lowerCumulativeSum;

// normalization.cpp
Lowering lowerSoftmax, lowerBatchNormalization, lowerInstanceNormalization, lowerLayerNormalization;

// matrix.cpp
Lowering lowerMatMul, lowerGemm;

// spatial.cpp
Lowering lowerConv, lowerConvTranspose, lowerPool, lowerResample;

// recurrent.cpp
Lowering lowerGru, lowerLstm;

}  // namespace webnn::ops
