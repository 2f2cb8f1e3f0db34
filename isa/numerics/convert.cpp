#include "isa/numerics/convert.h"

#include <algorithm>

#include "isa/base/diagnostic.h"
#include "isa/numerics/exact.h"
#include "isa/numerics/hifloat8.h"

namespace aivsim {
namespace {

using Kind = Exact::Kind;

/// A sign, exponent and mantissa format with denormals. The codes are magnitudes; 0 means it has none.
struct FloatFormat {
  unsigned mantissa_bits;
  int min_exponent;
  uint64_t largest;
  uint64_t infinity;
  uint64_t nan;  ///< The only NaN that a conversion produces.
};

FloatFormat format_of(DType type) {
  switch (type) {
    case DType::kF16: return {10, -14, 0x7bff, 0x7c00, 0x7fff};
    case DType::kBF16: return {7, -126, 0x7f7f, 0x7f80, 0x7fff};
    case DType::kF32: return {23, -126, 0x7f7fffff, 0x7f800000, 0x7fffffff};
    case DType::kF64: return {52, -1022, 0x7fefffffffffffff, 0x7ff0000000000000, 0x7fffffffffffffff};
    case DType::kF8E5M2: return {2, -14, 0x7b, 0x7c, 0x7f};
    case DType::kF8E4M3: return {3, -6, 0x7e, 0, 0x7f};
    case DType::kF4E2M1: return {1, 0, 7, 0, 0};
    case DType::kF4E1M2: return {2, 0, 7, 0, 0};
    default: throw InputError({}, "{} has no defined conversion to or from a single number", name_of(type));
  }
}

constexpr int kE8M0Bias = 127;
constexpr uint64_t kE8M0Nan = 0xff;

uint64_t sign_bit(DType type) { return uint64_t{1} << (bits_of(type) - 1); }

Exact decode(uint64_t bits, DType type) {
  bits = extend(bits, type);
  if (!is_float(type)) {
    const bool negative = is_signed(type) && static_cast<int64_t>(bits) < 0;
    return {Kind::kFinite, negative, negative ? 0 - bits : bits, 0};
  }
  if (type == DType::kHF8) return decode_hifloat8(bits);
  if (type == DType::kF8E8M0) {
    return {bits == kE8M0Nan ? Kind::kNan : Kind::kFinite, false, 1, static_cast<int>(bits) - kE8M0Bias};
  }
  const FloatFormat format = format_of(type);
  const bool negative = (bits & sign_bit(type)) != 0;
  const uint64_t code = bits & (sign_bit(type) - 1);
  if (code > format.largest) return {code == format.infinity ? Kind::kInfinite : Kind::kNan, negative};
  const uint64_t binade = std::max<uint64_t>(code >> format.mantissa_bits, 1) - 1;
  return {Kind::kFinite, negative, code - (binade << format.mantissa_bits),
          format.min_exponent + static_cast<int>(binade) - static_cast<int>(format.mantissa_bits)};
}

uint64_t encode_integer(const Exact& value, DType type, CastMode mode) {
  if (value.kind == Kind::kNan) return 0;
  if (type == DType::kBool) return value.kind == Kind::kInfinite || value.magnitude != 0 ? 1 : 0;
  const uint64_t all = sign_bit(type) * 2 - 1;
  uint64_t limit = value.negative ? 0 : all;
  if (is_signed(type)) limit = sign_bit(type) - (value.negative ? 0 : 1);
  uint64_t magnitude = value.in_units(0, mode.rounding);
  const bool overflows = magnitude > limit || (value.magnitude != 0 && value.top_exponent() >= 64);
  if (value.kind == Kind::kInfinite || (overflows && mode.saturate)) magnitude = limit;
  return (value.negative ? 0 - magnitude : magnitude) & all;
}

/// The scale type keeps the exponent and drops sign and mantissa.
uint64_t encode_e8m0(const Exact& value) {
  if (value.kind != Kind::kFinite) return value.kind == Kind::kNan ? kE8M0Nan : kE8M0Nan - 1;
  return value.magnitude == 0 ? 0 : std::clamp<int>(value.top_exponent() + kE8M0Bias, 0, kE8M0Nan - 1);
}

bool rounds_toward_zero(const Exact& value, Rounding rounding) {
  return rounding == Rounding::kZero || rounding == Rounding::kOdd ||
         rounding == (value.negative ? Rounding::kCeil : Rounding::kFloor);
}

uint64_t encode_float(const Exact& value, DType type, CastMode mode) {
  const FloatFormat format = format_of(type);
  const bool saturate = format.nan == 0 || (mode.saturate && bits_of(type) < 32);
  if (value.kind == Kind::kNan) return saturate && !(mode.keep_nan && bits_of(type) == 8) ? 0 : format.nan;
  const uint64_t sign = value.negative ? sign_bit(type) : 0;
  if (value.kind == Kind::kFinite) {
    if (value.magnitude == 0) return sign;
    const int exponent = std::max(value.top_exponent(), format.min_exponent);
    const uint64_t code = (static_cast<uint64_t>(exponent - format.min_exponent) << format.mantissa_bits) +
                          value.in_units(exponent - static_cast<int>(format.mantissa_bits), mode.rounding);
    if (code <= format.largest) return sign | code;
    if (rounds_toward_zero(value, mode.rounding)) return sign | format.largest;
  }
  if (saturate) return sign | format.largest;
  return format.infinity != 0 ? sign | format.infinity : format.nan;
}

}  // namespace

uint64_t convert(uint64_t bits, DType from, DType to, CastMode mode) {
  const Exact value = decode(bits, from);
  if (!is_float(to)) return encode_integer(value, to, mode);
  if (to == DType::kHF8) return encode_hifloat8(value, mode, bits, from);
  return to == DType::kF8E8M0 ? encode_e8m0(value) : encode_float(value, to, mode);
}

double to_double(uint64_t bits, DType type) {
  return std::bit_cast<double>(convert(bits, type, DType::kF64));
}

uint64_t from_double(double value, DType type, CastMode mode) {
  return convert(std::bit_cast<uint64_t>(value), DType::kF64, type, mode);
}

}  // namespace aivsim
