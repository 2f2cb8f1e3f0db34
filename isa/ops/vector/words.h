// The steps of a cast on host SIMD. Between them, each 32-bit word of a register holds one f32 or i32.
//
// An `offset` is that of the narrow value in its word, in bytes. `out` may be the operand.
#pragma once

#include "isa/numerics/convert.h"
#include "isa/ops/vector/lanewise.h"

namespace aivsim::words {

/// Rounds to a whole number, by one of the modes R, A, F, C and Z.
class ToWhole {
 public:
  explicit ToWhole(Rounding rounding)
      : to_even_(rounding == Rounding::kNearestEven ? UINT32_MAX : 0),
        positive_(most_dropped(rounding, Rounding::kCeil)),
        negative_(most_dropped(rounding, Rounding::kFloor)) {}

  float operator()(float value) const {
    const float magnitude = std::fabs(value);
    // Floats from 2^23 have no fraction, so adding that much rounds.
    const float magic = magnitude < 0x1p23F ? 0x1p23F : 0;
    const float nearest = (magnitude + magic) - magic;
    const float below = nearest - (nearest > magnitude ? 1.0F : 0.0F);
    const float droppable = lane::sign_set(value) ? negative_ : positive_;
    const float directed = below + (magnitude - below > droppable ? 1.0F : 0.0F);
    return lane::from_bits((lane::bits(nearest) & to_even_) | (lane::bits(directed) & ~to_even_) |
                           (lane::bits(value) & lane::kSignBit));
  }

 private:
  /// The greatest fraction that does not round away from zero.
  static float most_dropped(Rounding rounding, Rounding outward) {
    if (rounding == Rounding::kNearestAway) return 0x1.fffffep-2F;
    return rounding == outward ? 0 : 1;
  }

  uint32_t to_even_;
  float positive_;
  float negative_;
};

inline void from_float(VReg& out, const VReg& in, DType type, size_t offset) {
  if (type == DType::kF32) return assign(out, in);
  if (type == DType::kF16) return widen_f16_part(out, in, offset / 2);
  const unsigned shift = 16 - 8 * offset;
  Values<F32Lane>::store(
      out, [&](size_t i) { return lane::from_bits(in.get<uint32_t>(i) << shift & 0xffff0000U); });
}

/// Rounds to nearest, and zeroes the rest of each word.
inline void to_float(VReg& out, const VReg& in, DType type, size_t offset, bool saturate) {
  if (type == DType::kF32) return assign(out, in);
  if (type == DType::kF16) {
    narrow_f16_part(out, in, offset / 2);
  } else {
    const unsigned shift = 8 * offset;
    set_each<uint32_t>(out, [&](size_t i) { return lane::to_bf16_word(in.get<float>(i)) << shift; });
  }
  if (saturate) saturate_halves(out, type == DType::kF16 ? F16Lane::kExponent : BF16Lane::kExponent);
}

/// To f8E4M3FN or f8E5M2. Rounds to nearest, and zeroes the rest of each word.
inline void to_fp8(VReg& value, DType type, size_t offset, CastMode mode) {
  constexpr uint32_t kNan = 0x7f;
  const bool has_infinity = type == DType::kF8E5M2;
  const unsigned dropped = has_infinity ? 21 : 20;
  const uint32_t least_normal = lane::bits(has_infinity ? 0x1p-14F : 0x1p-6F);
  const uint32_t largest = has_infinity ? 0x7b : 0x7e;
  // The code after the largest is infinity, or for want of one NaN.
  const uint32_t most = mode.saturate ? largest : largest + 1;
  const uint32_t from_nan = mode.saturate && !mode.keep_nan ? 0 : kNan;
  // Adding this rounds to a multiple of the step between denormals.
  const uint32_t magic = least_normal + (dropped << 23U);
  const uint32_t adjustment = (1U << (dropped - 1)) - 1 - (least_normal - (1U << 23U));
  const unsigned shift = 8 * offset;
  set_each<uint32_t>(value, [&](size_t i) {
    const uint32_t magnitude = value.get<uint32_t>(i) & ~lane::kSignBit;
    const uint32_t denormal = lane::bits(lane::from_bits(magnitude) + lane::from_bits(magic)) - magic;
    const uint32_t normal = (magnitude + adjustment + ((magnitude >> dropped) & 1U)) >> dropped;
    const uint32_t code = std::min(magnitude < least_normal ? denormal : normal, most);
    const uint32_t sign = code == kNan ? 0 : (value.get<uint32_t>(i) >> 24U) & 0x80U;
    return (lane::is_nan(value.get<float>(i)) ? from_nan : code | sign) << shift;
  });
}

/// With `saturate`, a ui32 that no i32 can hold becomes the greatest that one can.
inline void from_integer(VReg& out, const VReg& in, DType type, size_t offset, bool saturate) {
  const unsigned shift = 8 * offset;
  const uint32_t all = UINT32_MAX >> (32 - bits_of(type));
  const uint32_t sign = is_signed(type) ? all / 2 + 1 : 0;
  const uint32_t most = saturate && type == DType::kU32 ? INT32_MAX : UINT32_MAX;
  set_each<uint32_t>(
      out, [&](size_t i) { return (std::min(in.get<uint32_t>(i) >> shift & all, most) ^ sign) - sign; });
}

/// Zeroes the rest of each word.
inline void to_integer(VReg& value, DType type, size_t offset, bool saturate) {
  const unsigned shift = 8 * offset;
  const uint32_t all = UINT32_MAX >> (32 - bits_of(type));
  const int32_t most = saturate ? std::min<uint32_t>(is_signed(type) ? all / 2 : all, INT32_MAX) : INT32_MAX;
  const int32_t least = saturate && !is_signed(type) ? 0 : -most - 1;
  set_each<uint32_t>(value, [&](size_t i) {
    return (std::min(std::max(value.get<int32_t>(i), least), most) & all) << shift;
  });
}

/// Whether round_to_i32() would clamp none of the floats.
inline bool fit_i32(const VReg& value) {
  uint32_t beyond = 0;
  for (size_t i = 0; i < kLanesOf<F32Lane>; ++i)
    beyond |= std::fabs(value.get<float>(i)) >= 0x1p31F ? 1U : 0U;
  return beyond == 0;
}

/// Clamps, and makes NaN 0.
inline void round_to_i32(VReg& value, Rounding rounding) {
  const ToWhole to_whole(rounding);
  set_each<int32_t>(value, [&](size_t i) {
    const float whole = to_whole(value.get<float>(i));
    const auto inside = static_cast<int32_t>(std::fabs(whole) < 0x1p31F ? whole : 0);
    return inside | (whole >= 0x1p31F ? INT32_MAX : 0) | (whole <= -0x1p31F ? INT32_MIN : 0);
  });
}

}  // namespace aivsim::words
