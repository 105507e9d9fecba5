#include "base/data_type.h"

#include <algorithm>
#include <array>
#include <utility>

namespace webnn {
namespace {

constexpr std::array<std::string_view, kDataTypeCount> kNames = {"float32", "float16", "int32", "uint32", "int64",
                                                                 "uint64",  "int8",    "uint8", "int4",   "uint4"};

}  // namespace

std::string_view nameOf(DataType type) { return kNames[std::to_underlying(type)]; }

std::optional<DataType> dataTypeNamed(std::string_view name) {
  const auto index = std::ranges::find(kNames, name) - kNames.begin();
  if (std::cmp_equal(index, kNames.size())) return std::nullopt;
  return static_cast<DataType>(index);
}

}  // namespace webnn
