// Lane movements that register instructions share with loads and stores.
#pragma once

#include "isa/types/registers.h"

namespace aivsim {

/// Copies `count` elements of `width` bytes. The steps are in bytes.
inline void copy_elements(uint8_t* to, size_t to_step, const uint8_t* from, size_t from_step, size_t count,
                          size_t width) {
  const auto copy = [&]<size_t Width>(std::integral_constant<size_t, Width>) {
    for (size_t i = 0; i < count; ++i) std::memcpy(to + i * to_step, from + i * from_step, Width);
  };
  switch (width) {
    case 1: return copy(std::integral_constant<size_t, 1>{});
    case 2: return copy(std::integral_constant<size_t, 2>{});
    case 4: return copy(std::integral_constant<size_t, 4>{});
    case 8: return copy(std::integral_constant<size_t, 8>{});
    default: return copy(std::integral_constant<size_t, kBlockBytes>{});
  }
}

using VectorPair = std::array<uint8_t, 2 * kVectorBytes>;

inline void interleave(uint8_t* pair, const VReg& even, const VReg& odd, size_t width) {
  copy_elements(pair, 2 * width, even.data(), width, kVectorBytes / width, width);
  copy_elements(pair + width, 2 * width, odd.data(), width, kVectorBytes / width, width);
}

inline void deinterleave(VReg& even, VReg& odd, const uint8_t* pair, size_t width) {
  copy_elements(even.data(), width, pair, 2 * width, kVectorBytes / width, width);
  copy_elements(odd.data(), width, pair + width, 2 * width, kVectorBytes / width, width);
}

/// Transposes each block, seen as rows of `columns` elements.
inline VReg transpose_blocks(const uint8_t* from, size_t columns, size_t width) {
  const size_t rows = kBlockBytes / width / columns;
  VReg out;
  for (size_t block = 0; block < kVectorBytes; block += kBlockBytes) {
    for (size_t column = 0; column < columns; ++column) {
      copy_elements(out.data() + block + column * rows * width, width, from + block + column * width,
                    columns * width, rows, width);
    }
  }
  return out;
}

}  // namespace aivsim
