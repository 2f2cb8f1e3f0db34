// What saturation does to a 16-bit float result.
#pragma once

#include <cstdint>

namespace aivsim {

/// Infinity becomes the largest value of its sign, and NaN becomes 0.
constexpr uint16_t saturated_half(uint16_t bits, uint16_t infinity) {
  const uint16_t magnitude = bits & 0x7fffU;
  if (magnitude < infinity) return bits;
  return magnitude == infinity ? bits - 1 : 0;
}

constexpr uint16_t saturated_f16(uint16_t bits) { return saturated_half(bits, 0x7c00); }

}  // namespace aivsim
