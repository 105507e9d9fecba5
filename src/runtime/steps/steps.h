// For each primitive that reaches the runtime, the function that picks its kernels and turns it into steps.
// By then float16 is only moved or cast, and 4-bit values meet only Nibbles and the packing of weights.
#pragma once

#include "graph/operations.h"
#include "runtime/planner.h"

namespace webnn {

/// Takes strides on its inputs and its output.
void plan(const op::Map& map, Planner& planner);
void plan(const op::Nibbles& nibbles, Planner& planner);
void plan(const op::Reduce& reduce, Planner& planner);
void plan(const op::ArgReduce& reduce, Planner& planner);
void plan(const op::CumulativeSum& sum, Planner& planner);
void plan(const op::Softmax& softmax, Planner& planner);
/// Runs the node's program as an epilogue.
void plan(const op::Normalize& normalize, Planner& planner);

/// Adds a step that copies between two tensors of one type, each with any strides. It serves views and concatenation.
void planCopy(const Tensor& source, const Tensor& target, Planner& planner);
void plan(const op::Pad& pad, Planner& planner);
void plan(const op::Triangular& triangular, Planner& planner);
void plan(const op::Gather& gather, Planner& planner);
void plan(const op::GatherElements& gather, Planner& planner);
void plan(const op::GatherNd& gather, Planner& planner);
void plan(const op::ScatterElements& scatter, Planner& planner);
void plan(const op::ScatterNd& scatter, Planner& planner);
void plan(const op::Pool& pool, Planner& planner);
void plan(const op::Resample& resample, Planner& planner);

void plan(const op::Pairs& pairs, Planner& planner);
void plan(const op::Quads& quads, Planner& planner);

// These run the node's program as an epilogue, and take the strides that runtime/placement.cpp allows them.
void plan(const op::Pack& pack, Planner& planner);
void plan(const op::Attention& attention, Planner& planner);
void plan(const op::BlockMatMul& product, Planner& planner);
void plan(const op::MatMul& product, Planner& planner);
void plan(const op::Conv& conv, Planner& planner);
void plan(const op::ConvTranspose& conv, Planner& planner);

}  // namespace webnn
