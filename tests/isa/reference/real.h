// Numbers for the reference, on MPFR. Nothing here shares code with isa/numerics.
#pragma once

#include <array>
#include <cstdint>

// After <cstdint>, which MPFR needs first.
#include <mpfr.h>

#include "isa/types/dtype.h"

namespace aivsim::reference {

/// Wide enough for any product of two lanes. An inexact result is rounded to odd, so a later rounding to
/// a lane type gives what one rounding of the true value would.
class Real {
 public:
  Real(double value = 0);
  Real(const Real& other) : Real() { *this = other; }
  Real& operator=(const Real& other);

  mpfr_ptr get() { return &value_; }
  mpfr_srcptr get() const { return &value_; }
  bool nan() const;
  bool infinite() const;
  bool zero() const;
  bool negative() const;

 private:
  static constexpr int kPrecision = 192;
  __mpfr_struct value_{};
  std::array<mp_limb_t, kPrecision / GMP_NUMB_BITS> limbs_{};
};

Real apply(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), const Real& a);
Real apply(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), const Real& a, const Real& b);
inline Real operator+(const Real& a, const Real& b) { return apply(mpfr_add, a, b); }
inline Real operator-(const Real& a, const Real& b) { return apply(mpfr_sub, a, b); }
inline Real operator*(const Real& a, const Real& b) { return apply(mpfr_mul, a, b); }
inline Real operator/(const Real& a, const Real& b) { return apply(mpfr_div, a, b); }
inline Real operator-(const Real& a) { return apply(mpfr_neg, a); }
inline bool operator<(const Real& a, const Real& b) { return mpfr_less_p(a.get(), b.get()) != 0; }
inline bool operator==(const Real& a, const Real& b) { return mpfr_equal_p(a.get(), b.get()) != 0; }
inline Real abs(const Real& a) { return apply(mpfr_abs, a); }
/// NaN propagates, and -0 is less than +0.
Real max(const Real& a, const Real& b);
Real min(const Real& a, const Real& b);
/// To a whole number, by one of the modes R, A, F, C, Z and O.
Real whole(const Real& a, char rounding);

struct Mode {
  char rounding = 'R';
  bool saturate = false;
  bool keep_nan = false;
};

constexpr uint64_t ones(unsigned bits) { return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1; }

Real decode_integer(uint64_t code, unsigned bits, bool has_sign);
uint64_t encode_integer(const Real& value, unsigned bits, bool has_sign, Mode mode = {});
Real decode(uint64_t code, DType type);
uint64_t encode(const Real& value, DType type, Mode mode = {});
/// As encode(decode()), with the rules that depend on the source: mode H, and i16 to ui32.
uint64_t cast(uint64_t code, DType from, DType to, Mode mode);
/// A float code with a denormal replaced by zero of its sign.
uint64_t flushed(uint64_t code, DType type);
/// The two codes on either side of `value`; one code twice if that is exact, or out of range.
std::array<uint64_t, 2> neighbours(const Real& value, DType type, bool saturate = false);

}  // namespace aivsim::reference
