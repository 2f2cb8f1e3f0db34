// A number between decoding and encoding, with nothing rounded yet.
#pragma once

#include <bit>
#include <cstdint>

#include "isa/numerics/convert.h"

namespace aivsim {

struct Exact {
  enum class Kind : uint8_t { kFinite, kInfinite, kNan };

  Kind kind = Kind::kFinite;
  bool negative = false;
  uint64_t magnitude = 0;  ///< The value is magnitude * 2^exponent.
  int exponent = 0;

  /// floor(log2(|value|)) of a finite value that is not zero.
  int top_exponent() const { return exponent + 63 - std::countl_zero(magnitude); }

  /// |value| / 2^unit, rounded to a whole number, modulo 2^64.
  uint64_t in_units(int unit, Rounding rounding) const {
    const int shift = unit - exponent;
    if (shift <= 0) return shift <= -64 ? 0 : magnitude << -shift;
    const uint64_t kept = shift >= 64 ? 0 : magnitude >> shift;
    const bool half = shift <= 64 && ((magnitude >> (shift - 1)) & 1U) != 0;
    const bool below_half = (shift > 64 ? magnitude : magnitude & ((uint64_t{1} << (shift - 1)) - 1)) != 0;
    const bool odd = (kept & 1U) != 0;
    bool up = false;
    switch (rounding) {
      case Rounding::kNearestEven: up = half && (below_half || odd); break;
      case Rounding::kFloor: up = negative && (half || below_half); break;
      case Rounding::kCeil: up = !negative && (half || below_half); break;
      case Rounding::kZero: break;
      case Rounding::kOdd: up = !odd && (half || below_half); break;
      default: up = half;
    }
    return kept + (up ? 1 : 0);
  }
};

}  // namespace aivsim
