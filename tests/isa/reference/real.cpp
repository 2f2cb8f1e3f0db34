#include "tests/isa/reference/real.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

namespace aivsim::reference {
namespace {

struct Format {
  int exponent_bits;
  int mantissa_bits;
  int bias;
  double largest;
  bool has_infinity = true;
  bool has_nan = true;

  int bits() const { return 1 + exponent_bits + mantissa_bits; }
};

Format format_of(DType type) {
  switch (type) {
    case DType::kF64: return {11, 52, 1023, DBL_MAX};
    case DType::kF32: return {8, 23, 127, FLT_MAX};
    case DType::kBF16: return {8, 7, 127, 0x1.fep127};
    case DType::kF16: return {5, 10, 15, 65504};
    case DType::kF8E5M2: return {5, 2, 15, 57344};
    case DType::kF8E4M3: return {4, 3, 7, 448, false};
    case DType::kF4E2M1: return {2, 1, 1, 6, false, false};
    case DType::kF4E1M2: return {1, 2, 1, 1.75, false, false};
    default: throw std::logic_error("the reference has no format for " + std::string(name_of(type)));
  }
}

Real rounded_to_odd(Real truncated, int inexact) {
  if (inexact != 0 && mpfr_min_prec(truncated.get()) < mpfr_get_prec(truncated.get()))
    inexact < 0 ? mpfr_nextabove(truncated.get()) : mpfr_nextbelow(truncated.get());
  return truncated;
}

Real scaled(Real a, long exponent) {
  mpfr_mul_2si(a.get(), a.get(), exponent, MPFR_RNDN);
  return a;
}

/// The value of a HiFloat8 code without its sign. The code of infinity gives the value it would have had.
double hifloat8_value(unsigned code) {
  if (code < 8) return code == 0 ? 0 : std::ldexp(1, static_cast<int>(code) - 23);
  // The prefixes 11, 10, 01, 001 and 0001 announce 4, 3, 2, 1 and 0 exponent bits.
  const int exponent_bits = code >= 0x20 ? static_cast<int>(code >> 5U) + 1 : code >= 0x10 ? 1 : 0;
  const int mantissa_bits = std::min(3, 5 - exponent_bits);
  int exponent = 0;
  if (exponent_bits != 0) {
    const unsigned field = (code >> mantissa_bits) & ones(exponent_bits);
    exponent = static_cast<int>((field & ones(exponent_bits - 1)) + (1U << (exponent_bits - 1)));
    if (field >> (exponent_bits - 1) != 0) exponent = -exponent;
  }
  return std::ldexp(1 + std::ldexp(code & ones(mantissa_bits), -mantissa_bits), exponent);
}

/// Goes up when the share of the way from one neighbour to the next reaches `threshold`.
uint64_t encode_hifloat8(const Real& value, bool saturate, double threshold) {
  constexpr unsigned kInfinity = 0x6f;
  static const std::vector<std::pair<double, unsigned>> sorted = [] {
    std::vector<std::pair<double, unsigned>> all;
    for (unsigned code = 0; code < 128; ++code) all.emplace_back(hifloat8_value(code), code);
    std::sort(all.begin(), all.end());
    return all;
  }();
  if (value.nan()) return saturate ? 0 : 0x80;
  const double size = std::fabs(mpfr_get_d(value.get(), MPFR_RNDN));
  const auto above = std::upper_bound(sorted.begin(), sorted.end(), std::pair(size, 128U));
  const auto below = std::prev(above);
  unsigned code = below->second;
  if (above != sorted.end() && size >= 0x1p-23 &&
      (size - below->first) / (above->first - below->first) >= threshold) {
    code = above->second;
  }
  if (code == kInfinity && saturate) --code;
  return code | (value.negative() && code != 0 ? 0x80 : 0);
}

uint64_t encode_float(const Real& value, const Format& format, Mode mode) {
  const uint64_t nan = ones(format.bits() - 1);
  const bool clamps = !format.has_nan || (mode.saturate && format.bits() < 32);
  if (value.nan()) return clamps && !(mode.keep_nan && format.bits() == 8) ? 0 : nan;
  const uint64_t sign = value.negative() ? nan + 1 : 0;
  const long least = 1 - format.bias;
  const auto unit_of = [&](const Real& a) {
    return std::max(a.zero() ? least : mpfr_get_exp(a.get()) - 1, least) - format.mantissa_bits;
  };
  Real size = abs(value);
  if (!value.infinite())
    size = abs(scaled(whole(scaled(value, -unit_of(value)), mode.rounding), unit_of(value)));
  if (Real(format.largest) < size) {
    const bool inward =
        mode.rounding == 'Z' || mode.rounding == 'O' || mode.rounding == (sign != 0 ? 'C' : 'F');
    if (!clamps && (value.infinite() || !inward))
      return format.has_infinity ? sign | ones(format.exponent_bits) << format.mantissa_bits : nan;
    size = format.largest;
  }
  const uint64_t significand = mpfr_get_ui(scaled(size, -unit_of(size)).get(), MPFR_RNDN);
  const bool normal = significand >> format.mantissa_bits != 0;
  const uint64_t field = normal ? unit_of(size) + format.mantissa_bits + format.bias : 0;
  return sign | field << format.mantissa_bits | (significand & ones(format.mantissa_bits));
}

}  // namespace

Real::Real(double value) {
  mpfr_custom_init_set(&value_, MPFR_ZERO_KIND, 0, kPrecision, limbs_.data());
  mpfr_set_d(&value_, value, MPFR_RNDN);
}

Real& Real::operator=(const Real& other) {
  if (this != &other) (mpfr_set)(get(), other.get(), MPFR_RNDN);
  return *this;
}

bool Real::nan() const { return mpfr_nan_p(get()); }
bool Real::infinite() const { return mpfr_inf_p(get()); }
bool Real::zero() const { return mpfr_zero_p(get()); }
bool Real::negative() const { return mpfr_signbit(get()); }

Real apply(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), const Real& a) {
  Real result;
  const int inexact = function(result.get(), a.get(), MPFR_RNDZ);
  return rounded_to_odd(result, inexact);
}

Real apply(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), const Real& a, const Real& b) {
  Real result;
  const int inexact = function(result.get(), a.get(), b.get(), MPFR_RNDZ);
  return rounded_to_odd(result, inexact);
}

Real max(const Real& a, const Real& b) { return a.nan() || b.nan() ? Real(NAN) : apply(mpfr_max, a, b); }
Real min(const Real& a, const Real& b) { return a.nan() || b.nan() ? Real(NAN) : apply(mpfr_min, a, b); }

Real whole(const Real& a, char rounding) {
  switch (rounding) {
    case 'R': return apply(mpfr_rint_roundeven, a);
    case 'A': return apply(mpfr_rint_round, a);
    case 'F': return apply(mpfr_rint_floor, a);
    case 'C': return apply(mpfr_rint_ceil, a);
    case 'Z': return apply(mpfr_rint_trunc, a);
    case 'O': return whole(a, 'F') == a ? a : scaled(whole(scaled(a, -1), 'F'), 1) + 1;
    default: throw std::logic_error("the reference has no such rounding mode");
  }
}

Real decode_integer(uint64_t code, unsigned bits, bool has_sign) {
  Real value;
  mpfr_set_ui(value.get(), code & ones(bits), MPFR_RNDN);
  return has_sign && ((code >> (bits - 1)) & 1U) != 0 ? value - scaled(1, bits) : value;
}

uint64_t encode_integer(const Real& value, unsigned bits, bool has_sign, Mode mode) {
  if (value.nan()) return 0;
  Real number = whole(value, mode.rounding);
  const Real range = std::ldexp(1, static_cast<int>(bits));
  if (mode.saturate || value.infinite()) {
    const Real least = has_sign ? -std::ldexp(0.5, static_cast<int>(bits)) : 0;
    if (number < least) number = least;
    if (!(number < least + range)) number = least + range - 1;
  }
  if (!(abs(number) < range)) number = apply(mpfr_fmod, number, range);
  return mpfr_get_ui((number < 0 ? number + range : number).get(), MPFR_RNDN);
}

Real decode(uint64_t code, DType type) {
  if (!is_float(type)) return decode_integer(code, bits_of(type), is_signed(type));
  if (type == DType::kF8E8M0) return code == 0xff ? NAN : std::ldexp(1, static_cast<int>(code) - 127);
  const double sign = code >> (bits_of(type) - 1) != 0 ? -1 : 1;
  if (type == DType::kHF8)
    return code == 0x80 ? NAN : sign * ((code & 0x7fU) == 0x6f ? INFINITY : hifloat8_value(code & 0x7fU));
  const Format format = format_of(type);
  const uint64_t mantissa = code & ones(format.mantissa_bits);
  const auto field = static_cast<int>((code >> format.mantissa_bits) & ones(format.exponent_bits));
  const double size = std::ldexp((field != 0 ? 1 : 0) + std::ldexp(mantissa, -format.mantissa_bits),
                                 std::max(field, 1) - format.bias);
  if (size <= format.largest) return sign * size;
  return format.has_infinity && mantissa == 0 ? sign * INFINITY : NAN;
}

uint64_t encode(const Real& value, DType type, Mode mode) {
  if (!is_float(type)) return encode_integer(value, bits_of(type), is_signed(type), mode);
  if (type == DType::kHF8) return encode_hifloat8(value, mode.saturate, 0.5);
  if (type != DType::kF8E8M0) return encode_float(value, format_of(type), mode);
  if (value.nan() || value.infinite()) return value.nan() ? 0xff : 0xfe;
  return value.zero() ? 0 : std::clamp<long>(mpfr_get_exp(value.get()) + 126, 0, 0xfe);
}

uint64_t cast(uint64_t code, DType from, DType to, Mode mode) {
  const Real value = decode(code, from);
  mode.saturate = mode.saturate || (from == DType::kI16 && to == DType::kU32);
  if (mode.rounding != 'H') return encode(value, to, mode);
  const bool near_one = !(abs(value) < 0.125) && abs(value) < 16;
  const double drawn = from == DType::kF16 ? (code % 2 == 0 ? 0.25 : 0.75) : std::ldexp(code & ones(14), -14);
  return encode_hifloat8(value, mode.saturate, near_one ? 0.5 : drawn);
}

uint64_t flushed(uint64_t code, DType type) {
  const Format format = format_of(type);
  const bool denormal = ((code >> format.mantissa_bits) & ones(format.exponent_bits)) == 0;
  return denormal ? code & ~ones(format.mantissa_bits) : code;
}

std::array<uint64_t, 2> neighbours(const Real& value, DType type, bool saturate) {
  const Real nearest = decode(encode(value, type), type);
  if (nearest.infinite() || nearest.zero()) {
    const uint64_t only = encode(nearest, type, {'R', saturate});
    return {only, only};
  }
  return {encode(value, type, {'F', saturate}), encode(value, type, {'C', saturate})};
}

}  // namespace aivsim::reference
