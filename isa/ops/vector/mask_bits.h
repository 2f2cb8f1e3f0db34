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

/// The inverse of even_bits(), for the low half of `word`.
inline uint64_t to_even_bits(uint64_t word) {
  word &= 0x00000000ffffffff;
  word = (word | word << 16U) & 0x0000ffff0000ffff;
  word = (word | word << 8U) & 0x00ff00ff00ff00ff;
  word = (word | word << 4U) & 0x0f0f0f0f0f0f0f0f;
  word = (word | word << 2U) & 0x3333333333333333;
  return (word | word << 1U) & 0x5555555555555555;
}

/// Bit i of `packed` goes to bit i * width, and with `repeat` to the rest of that lane's bits too.
inline Mask spread_bits(const uint8_t* packed, size_t width, bool repeat) {
  const size_t bytes = 8 / width;
  Mask mask;
  for (size_t w = 0; w < mask.words.size(); ++w) {
    mask.words[w] = load_bits(packed + w * bytes, bytes);
    for (size_t step = 1; step < width; step *= 2) mask.words[w] = to_even_bits(mask.words[w]);
  }
  return repeat ? mask.bytes(width) : mask;
}

/// One bit per lane, packed from bit 0.
inline Mask gather_bits(Mask mask, size_t width) {
  for (size_t step = 1; step < width; step *= 2) {
    const auto joined = [&](size_t w) {
      return even_bits(mask.words[w]) | even_bits(mask.words[w + 1]) << 32U;
    };
    mask = {{joined(0), joined(2), 0, 0}};
  }
  return mask;
}

}  // namespace aivsim
