// A long function is one chain of instructions that wait on each other, with more constants than there are registers.
// It runs faster in two phases, each a loop of its own over a strip of vectors.
#pragma once

#include "simd/vec.h"

namespace webnn::simd {

/// The function `second(first(arguments…), arguments…)`.
template <typename First, typename Second>
struct Phases {
  First first;
  Second second;
};

}  // namespace webnn::simd
