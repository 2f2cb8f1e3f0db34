// The mathematics of floats, which works in doubles and rounds once.
//
// The C library has many of these names, so the driver sends the calls of SIMT code here. Each list has a
// function's name, its name in AscendC::Simt, about how many instructions it takes, and its value.
#pragma once

#include "simt_api/device_types.h"

// clang-format off
#define AIVSIM_UNARY_FUNCTIONS(each) \
  each(fabsf, Abs, 1, std::fabs(x)) each(floorf, Floor, 1, std::floor(x)) each(ceilf, Ceil, 1, std::ceil(x)) \
  each(truncf, Trunc, 1, std::trunc(x)) each(rintf, Rint, 1, std::rint(x)) each(roundf, Round, 1, std::round(x)) \
  each(nearbyintf, NearbyInt, 1, std::rint(x)) each(logbf, Logb, 8, std::logb(x)) \
  each(sqrtf, Sqrt, 4, std::sqrt(x)) each(rsqrtf, Rsqrt, 8, 1 / std::sqrt(x)) \
  each(cbrtf, Cbrt, 30, std::cbrt(x)) each(rcbrtf, Rcbrt, 30, 1 / std::cbrt(x)) \
  each(expf, Exp, 4, std::exp(x)) each(exp2f, Exp2, 10, std::exp2(x)) each(exp10f, Exp10, 10, std::pow(10, x)) \
  each(expm1f, Expm1, 25, std::expm1(x)) each(logf, Log, 8, std::log(x)) each(log2f, Log2, 10, std::log2(x)) \
  each(log10f, Log10, 10, std::log10(x)) each(log1pf, Log1p, 25, std::log1p(x)) \
  each(sinf, Sin, 30, std::sin(x)) each(cosf, Cos, 30, std::cos(x)) each(tanf, Tan, 40, std::tan(x)) \
  each(sinpif, Sinpi, 30, sin_pi(x)) each(cospif, Cospi, 30, cos_pi(x)) each(tanpif, Tanpi, 40, sin_pi(x) / cos_pi(x)) \
  each(asinf, Asin, 35, std::asin(x)) each(acosf, Acos, 35, std::acos(x)) each(atanf, Atan, 35, std::atan(x)) \
  each(sinhf, Sinh, 20, std::sinh(x)) each(coshf, Cosh, 20, std::cosh(x)) each(tanhf, Tanh, 20, std::tanh(x)) \
  each(asinhf, Asinh, 25, std::asinh(x)) each(acoshf, Acosh, 25, std::acosh(x)) each(atanhf, Atanh, 25, std::atanh(x)) \
  each(erff, Erf, 30, std::erf(x)) each(erfcf, Erfc, 45, std::erfc(x)) each(erfcxf, Erfcx, 45, scaled_erfc(x)) \
  each(erfinvf, Erfinv, 35, inverse_erf(x)) each(erfcinvf, Erfcinv, 45, inverse_erfc(x)) \
  each(normcdff, Normcdf, 50, std::erfc(-x / std::numbers::sqrt2) / 2) \
  each(normcdfinvf, Normcdfinv, 50, -std::numbers::sqrt2 * inverse_erfc(2 * x)) \
  each(tgammaf, Tgamma, 80, std::tgamma(x)) each(lgammaf, Lgamma, 80, log_gamma(x)) \
  each(j0f, J0, 70, ::j0(x)) each(j1f, J1, 70, ::j1(x)) each(y0f, Y0, 90, ::y0(x)) each(y1f, Y1, 90, ::y1(x)) \
  each(cyl_bessel_i0f, CylBesselI0, 50, modified_bessel(0, x)) each(cyl_bessel_i1f, CylBesselI1, 50, modified_bessel(1, x))

#define AIVSIM_BINARY_FUNCTIONS(each) \
  each(fmaxf, Max, 3, builtins::larger(x, y)) each(fminf, Min, 3, builtins::smaller(x, y)) \
  each(fdimf, Fdim, 4, std::fdim(x, y)) each(copysignf, CopySign, 3, std::copysign(x, y)) \
  each(fmodf, Mod, 40, std::fmod(x, y)) each(remainderf, Remainder, 45, std::remainder(x, y)) \
  each(nextafterf, NextAfter, 10, std::nextafter(static_cast<float>(x), static_cast<float>(y))) \
  each(powf, Pow, 25, std::pow(x, y)) each(atan2f, Atan2, 45, std::atan2(x, y)) \
  each(hypotf, Hypot, 20, std::hypot(x, y)) each(rhypotf, Rhypot, 25, 1 / std::hypot(x, y))
// clang-format on

namespace aivsim::simt {

#define AIVSIM_DECLARE(name, ...) float name(float a);
AIVSIM_UNARY_FUNCTIONS(AIVSIM_DECLARE)
#undef AIVSIM_DECLARE
#define AIVSIM_DECLARE(name, ...) float name(float a, float b);
AIVSIM_BINARY_FUNCTIONS(AIVSIM_DECLARE)
#undef AIVSIM_DECLARE

float jnf(int order, float a);
float ynf(int order, float a);
float scalblnf(float a, int64_t power);
inline float scalbnf(float a, int power) { return scalblnf(a, power); }
inline float ldexpf(float a, int power) { return scalblnf(a, power); }
inline float fmaf(float a, float b, float c) { return __fma(a, b, c); }
inline int ilogbf(float a) { return builtins::integer_result(std::ilogb(a), 8); }
inline bool isnan(float a) { return __isnan(a); }
inline bool isinf(float a) { return __isinf(a); }
inline bool isfinite(float a) { return __isfinite(a); }
inline int signbit(float a) { return signbitf(a); }
inline long lrintf(float a) { return builtins::converted<long, ROUND::R, true>(a); }
inline long lroundf(float a) { return builtins::converted<long, ROUND::A, true>(a); }
inline long long llrintf(float a) { return lrintf(a); }
inline long long llroundf(float a) { return lroundf(a); }

// What goes through a pointer is stored here, where the hooks see it.
inline void sincosf(float a, float* sine, float* cosine) {
  *sine = sinf(a);
  *cosine = cosf(a);
}
inline void sincospif(float a, float* sine, float* cosine) {
  *sine = sinpif(a);
  *cosine = cospif(a);
}
inline float modff(float a, float* whole) {
  const float truncated = *whole = truncf(a);
  return std::copysign(std::isinf(a) ? 0 : a - truncated, a);
}
inline float frexpf(float a, int* exponent) {
  int own = 0;
  const float fraction = builtins::integer_result(std::frexp(a, &own), 8);
  *exponent = own;
  return fraction;
}
inline float remquof(float a, float b, int* quotient) {
  int own = 0;
  const float rest = builtins::integer_result(std::remquo(a, b, &own), 50);
  *quotient = own;
  return rest;
}

inline double length_of(int count, const float* values) {
  double length = 0;
  for (int i = 0; i < count; ++i) length = builtins::integer_result(std::hypot(length, double{values[i]}), 6);
  return length;
}
inline float normf(int count, const float* values) { return static_cast<float>(length_of(count, values)); }
inline float rnormf(int count, const float* values) {
  return static_cast<float>(1 / length_of(count, values));
}
inline float norm4df(float a, float b, float c, float d) { return normf(4, std::array{a, b, c, d}.data()); }
inline float rnorm4df(float a, float b, float c, float d) { return rnormf(4, std::array{a, b, c, d}.data()); }
inline float norm3df(float a, float b, float c) { return norm4df(a, b, c, 0); }
inline float rnorm3df(float a, float b, float c) { return rnorm4df(a, b, c, 0); }

}  // namespace aivsim::simt
