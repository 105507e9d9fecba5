#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace webnn {

enum class DataType : uint8_t { Float32, Float16, Int32, Uint32, Int64, Uint64, Int8, Uint8, Int4, Uint4 };

inline constexpr size_t kDataTypeCount = 10;

/// The name that WebNN gives the type.
std::string_view nameOf(DataType type);
std::optional<DataType> dataTypeNamed(std::string_view name);

constexpr uint32_t bitsOf(DataType type) {
  using enum DataType;
  switch (type) {
    case Int4:
    case Uint4: return 4;
    case Int8:
    case Uint8: return 8;
    case Float16: return 16;
    case Int64:
    case Uint64: return 64;
    default: return 32;
  }
}

/// The size of an element. The 4-bit types have none: two share a byte, the low nibble first.
constexpr uint32_t bytesOf(DataType type) { return bitsOf(type) / 8; }

constexpr bool isFloat(DataType type) { return type == DataType::Float32 || type == DataType::Float16; }

constexpr bool isUnsigned(DataType type) {
  using enum DataType;
  return type == Uint4 || type == Uint8 || type == Uint32 || type == Uint64;
}

}  // namespace webnn
