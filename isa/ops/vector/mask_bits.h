// Packing and spreading the bits of masks.
#pragma once

#include "isa/types/registers.h"

namespace aivsim {

inline constexpr size_t kMaskBytes = kVectorBytes / 8;

inline const uint8_t* bytes_of(const Mask& mask) {
  return reinterpret_cast<const uint8_t*>(mask.words.data());
}

/// Bits 0, 2, 4, ... of `word`, in the low half.
inline uint64_t even_bits(uint64_t word) {
  word &= 0x5555555555555555;
  word = (word | word >> 1U) & 0x3333333333333333;
  word = (word | word >> 2U) & 0x0f0f0f0f0f0f0f0f;
  word = (word | word >> 4U) & 0x00ff00ff00ff00ff;
  word = (word | word >> 8U) & 0x0000ffff0000ffff;
  return (word | word >> 16U) & 0x00000000ffffffff;
}

/// Bit i of `packed` goes to bit i * width, and with `repeat` to the rest of that lane's bits too.
inline Mask spread_bits(const uint8_t* packed, size_t width, bool repeat) {
  Mask mask;
  for (size_t i = 0; i < kVectorBytes / width; ++i)
    mask.set_bit(i * width, ((packed[i / 8] >> (i % 8)) & 1U) != 0);
  return repeat ? mask.bytes(width) : mask;
}

/// One bit per lane, packed from bit 0.
inline Mask gather_bits(const Mask& mask, size_t width) {
  Mask packed;
  for (size_t i = 0; i < kVectorBytes / width; ++i) packed.set_bit(i, mask.lane(i, width));
  return packed;
}

}  // namespace aivsim
