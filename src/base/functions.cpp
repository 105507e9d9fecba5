#include "base/functions.h"

#include <array>
#include <utility>

namespace webnn {
namespace {

struct Signature {
  const char* name;
  uint32_t arity;
};

#define WEBNN_SIGNATURE(name, arity) Signature{#name, arity},
constexpr std::array kSignatures = {WEBNN_FUNCTIONS(WEBNN_SIGNATURE)};
#undef WEBNN_SIGNATURE

}  // namespace

std::string_view nameOf(Function function) { return kSignatures[std::to_underlying(function)].name; }
uint32_t arityOf(Function function) { return kSignatures[std::to_underlying(function)].arity; }

}  // namespace webnn
