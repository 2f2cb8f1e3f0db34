// What half and bfloat16_t have in common: their mathematics, and the parts of their pairs.
#pragma once

#include "simt_api/asc_simt.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the language has these names.
#define AIVSIM_NARROW_FUNCTION(name, formula)  \
  template <aivsim::builtins::Narrow T>        \
  T h##name(T value) {                         \
    const float x = value;                     \
    return formula;                            \
  }                                            \
  template <aivsim::builtins::NarrowPair T>    \
  T h2##name(const T& pair) {                  \
    return {h##name(pair.x), h##name(pair.y)}; \
  }
AIVSIM_NARROW_FUNCTION(sin, aivsim::simt::sinf(x))
AIVSIM_NARROW_FUNCTION(cos, aivsim::simt::cosf(x))
AIVSIM_NARROW_FUNCTION(tanh, aivsim::simt::tanhf(x))
AIVSIM_NARROW_FUNCTION(exp, aivsim::simt::expf(x))
AIVSIM_NARROW_FUNCTION(exp2, aivsim::simt::exp2f(x))
AIVSIM_NARROW_FUNCTION(exp10, aivsim::simt::exp10f(x))
AIVSIM_NARROW_FUNCTION(log, aivsim::simt::logf(x))
AIVSIM_NARROW_FUNCTION(log2, aivsim::simt::log2f(x))
AIVSIM_NARROW_FUNCTION(log10, aivsim::simt::log10f(x))
AIVSIM_NARROW_FUNCTION(sqrt, aivsim::simt::sqrtf(x))
AIVSIM_NARROW_FUNCTION(rsqrt, aivsim::simt::rsqrtf(x))
AIVSIM_NARROW_FUNCTION(rcp, __fdividef(1, x))
AIVSIM_NARROW_FUNCTION(floor, aivsim::simt::floorf(x))
AIVSIM_NARROW_FUNCTION(ceil, aivsim::simt::ceilf(x))
AIVSIM_NARROW_FUNCTION(rint, aivsim::simt::rintf(x))
AIVSIM_NARROW_FUNCTION(trunc, aivsim::simt::truncf(x))
#undef AIVSIM_NARROW_FUNCTION

/// `name` and `pair_name` are their words in the names of functions.
#define AIVSIM_NARROW_TYPE(T, Pair, name, pair_name)                                                 \
  inline bool __hisnan(T a) { return aivsim::simt::isnan(a); }                                       \
  inline bool __hisinf(T a) { return aivsim::simt::isinf(a); }                                       \
  inline T __habs(T a) { return aivsim::simt::__fabsf(a); }                                          \
  inline T __hmax(T a, T b) { return __max(a, b); }                                                  \
  inline T __hmin(T a, T b) { return __min(a, b); }                                                  \
  inline T __hfma(T a, T b, T c) { return aivsim::simt::__fma(a, b, c); }                            \
  inline T __ushort_as_##name(unsigned short bits) { return T::from_bits(bits); }                    \
  AIVSIM_CASTS_WITH_SATURATION(__float2##name, T, float)                                             \
  AIVSIM_CASTS_WITH_SATURATION(__float22##pair_name, Pair, float2)                                   \
  AIVSIM_CAST(__float2##name, T, float, R, false)                                                    \
  AIVSIM_CAST(__##name##2float, float, T, R, false)                                                  \
  AIVSIM_CAST(__##pair_name##2float2, float2, Pair, R, false)                                        \
  inline Pair make_##pair_name(T low, T high) { return {low, high}; }                                \
  inline Pair __halves2##pair_name(T low, T high) { return {low, high}; }                            \
  inline Pair __##name##2##pair_name(T both) { return {both, both}; }                                \
  inline Pair __floats2##pair_name##_rn(float low, float high) {                                     \
    return __float22##pair_name##_rn({low, high});                                                   \
  }                                                                                                  \
  inline Pair __float2##pair_name##_rn(float both) { return __floats2##pair_name##_rn(both, both); } \
  inline T __low2##name(const Pair& a) { return a.x; }                                               \
  inline T __high2##name(const Pair& a) { return a.y; }                                              \
  inline float __low2float(const Pair& a) { return __##name##2float(a.x); }                          \
  inline float __high2float(const Pair& a) { return __##name##2float(a.y); }                         \
  inline Pair __low2##pair_name(const Pair& a) { return {a.x, a.x}; }                                \
  inline Pair __high2##pair_name(const Pair& a) { return {a.y, a.y}; }                               \
  inline Pair __lows2##pair_name(const Pair& a, const Pair& b) { return {a.x, b.x}; }                \
  inline Pair __highs2##pair_name(const Pair& a, const Pair& b) { return {a.y, b.y}; }               \
  inline Pair __lowhigh2highlow(const Pair& a) { return {a.y, a.x}; }
// NOLINTEND(bugprone-reserved-identifier)
