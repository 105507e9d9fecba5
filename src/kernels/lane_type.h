// Tables of kernels by data type, and the C++ type that stands for each data type in them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include "base/data_type.h"

namespace webnn::kernels {

/// A rough time to read and write a byte in a loop that does little else.
inline constexpr float kNanosecondsPerByte = 0.025F;

/// In the order of DataType. float16 goes as its bits.
using LaneTypes = std::tuple<float, int16_t, int32_t, uint32_t, int64_t, uint64_t, int8_t, uint8_t>;
inline constexpr size_t kLaneTypeCount = std::tuple_size_v<LaneTypes>;

template <typename T, size_t kIndex = 0>
constexpr DataType dataTypeOf() {
  if constexpr (std::is_same_v<T, std::tuple_element_t<kIndex, LaneTypes>>)
    return static_cast<DataType>(kIndex);
  else
    return dataTypeOf<T, kIndex + 1>();
}

/// The unsigned type of the same size, for kernels that see only bits. float16 has none, and stays.
constexpr DataType bitsTypeOf(DataType type) {
  using enum DataType;
  switch (bytesOf(type)) {
    case 1: return Uint8;
    case 4: return Uint32;
    case 8: return Uint64;
    default: return type;
  }
}

template <typename Kernel>
struct KernelsByType {
  std::array<Kernel, kLaneTypeCount> kernels;

  /// A type that has no kernel of its own shares that of the unsigned type of its size.
  constexpr Kernel operator[](DataType type) const {
    const Kernel own = kernels[std::to_underlying(type)];
    return own != nullptr ? own : kernels[std::to_underlying(bitsTypeOf(type))];
  }

  /// The kernels of both.
  constexpr KernelsByType operator|(KernelsByType other) const {
    for (size_t i = 0; i < kLaneTypeCount; ++i) {
      if (kernels[i] != nullptr) other.kernels[i] = kernels[i];
    }
    return other;
  }
};

/// Has `make<T>()` for each of the types.
template <typename Kernel, typename... Types>
constexpr KernelsByType<Kernel> byType(auto make) {
  KernelsByType<Kernel> table{};
  ((table.kernels[std::to_underlying(dataTypeOf<Types>())] = make.template operator()<Types>()), ...);
  return table;
}

}  // namespace webnn::kernels
