// Exact conversion of one value between any two data types.
#pragma once

#include <cstdint>

#include "isa/types/dtype.h"

namespace aivsim {

/// In the order of the `rnd` tokens R, A, F, C, Z, O and H.
enum class Rounding : uint8_t { kNearestEven, kNearestAway, kFloor, kCeil, kZero, kOdd, kHybrid };

struct CastMode {
  Rounding rounding = Rounding::kNearestEven;
  bool saturate = false;
  /// A saturating cast to an 8-bit float leaves NaN as NaN in place of 0.
  bool keep_nan = false;
};

/// Converts the bit pattern of a `from` to the bit pattern of a `to`, as the vector core's casts do.
uint64_t convert(uint64_t bits, DType from, DType to, CastMode mode = {});

/// The value of a bit pattern. Exact, except for 64-bit integers beyond 2^53.
double to_double(uint64_t bits, DType type);
uint64_t from_double(double value, DType type, CastMode mode = {});

/// The low bits of `bits` that an integer type has, extended to 64 as its signedness says.
/// Scalar registers hold integers in this form, and floats as their bit pattern.
constexpr uint64_t extend(uint64_t bits, DType type) {
  if (type == DType::kBool) return bits & 1U;
  const unsigned unused = 64 - bits_of(type);
  if (!is_signed(type)) return bits << unused >> unused;
  return static_cast<uint64_t>(static_cast<int64_t>(bits << unused) >> unused);
}

}  // namespace aivsim
