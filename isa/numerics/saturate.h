// What CTRL's saturating mode does to the result of f16 arithmetic.
#pragma once

#include <cstdint>

namespace aivsim {

/// Infinity becomes the largest value of its sign, and NaN becomes 0.
constexpr uint16_t saturated_f16(uint16_t bits) {
  constexpr unsigned kInfinity = 0x7c00;
  const unsigned magnitude = bits & 0x7fffU;
  if (magnitude < kInfinity) return bits;
  return magnitude == kInfinity ? bits - 1 : 0;
}

}  // namespace aivsim
