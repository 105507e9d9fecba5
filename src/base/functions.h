// The functions that graphs name and kernels compute.
#pragma once

#include <cstdint>
#include <string_view>

namespace webnn {

// X(name, number of arguments). Most mean what the WebNN operator of that name means. The rest:
//   Clamp    floats only: alpha is the lower bound and beta the upper, neither NaN
//   Linear   alpha · x + beta
//   Silu     x · sigmoid(x)
//   Quantize roundEven(x / scale) + zeroPoint, on floats
//   Cast     between any two types of 8 bits or more
// clang-format off
#define WEBNN_FUNCTIONS(X)                                                                                       \
  X(Abs, 1) X(Ceil, 1) X(Cos, 1) X(Erf, 1) X(Exp, 1) X(Floor, 1) X(Log, 1) X(Neg, 1) X(Reciprocal, 1)            \
  X(RoundEven, 1) X(Sin, 1) X(Sign, 1) X(Sqrt, 1) X(Tan, 1) X(Clamp, 1) X(Elu, 1) X(Gelu, 1) X(HardSigmoid, 1)   \
  X(HardSwish, 1) X(LeakyRelu, 1) X(Linear, 1) X(Sigmoid, 1) X(Silu, 1) X(Softplus, 1) X(Softsign, 1) X(Tanh, 1) \
  X(LogicalNot, 1) X(IsNaN, 1) X(IsInfinite, 1) X(Cast, 1)                                                       \
  X(Add, 2) X(Sub, 2) X(Mul, 2) X(Div, 2) X(Max, 2) X(Min, 2) X(Pow, 2) X(Prelu, 2)                              \
  X(Equal, 2) X(NotEqual, 2) X(Greater, 2) X(GreaterOrEqual, 2) X(Lesser, 2) X(LesserOrEqual, 2)                 \
  X(LogicalAnd, 2) X(LogicalOr, 2) X(LogicalXor, 2) X(Where, 3) X(Quantize, 3)
// clang-format on

/// An element-wise function.
enum class Function : uint8_t {
#define WEBNN_ENUMERATOR(name, arity) name,
  WEBNN_FUNCTIONS(WEBNN_ENUMERATOR)
#undef WEBNN_ENUMERATOR
};

std::string_view nameOf(Function function);
uint32_t arityOf(Function function);

/// Whether a function can take float16 as it is stored. The others need it widened.
constexpr bool worksOnHalves(Function function) {
  using enum Function;
  return function == Abs || function == Neg || function == Sign || function == IsNaN || function == IsInfinite ||
         function == Where;
}

enum class Reduction : uint8_t { Sum, Mean, SumAbs, SumSquare, Product, Max, Min, LogSumExp };

enum class Pooling : uint8_t { Average, L2, Max };

}  // namespace webnn
