// One level of Strassen's algorithm, in Winograd's form: seven products of half the size in place of eight.
//
// The halves are the even and odd rows, the even and odd panels, and the two halves of a run of the depth, so that a
// result does not depend on how the product is cut into blocks. Two rows by two panels mix their values. Where that
// would cost either row its accuracy, or spread a NaN or an infinity, they are multiplied again in the plain way.
#pragma once

#include <cstddef>

#include "kernels/gemm/gemm.h"

namespace webnn::kernels {

inline constexpr size_t kStrassenMaxRows = 42 * kBlockRows;
inline constexpr size_t kStrassenScratchBytes = 1 << 20;

/// As `gemm`, for packed panels, an even depth, and a block that starts at an even row and an even panel.
void strassen(Rows a, Panels b, size_t depth, const Finish& finish, Matrix result, std::byte* scratch);

}  // namespace webnn::kernels
