// Conversions of pairs of 8-bit floats.
#pragma once

#include "simt_api/asc_bf16.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the language has these names.
enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = unsigned short;

#define AIVSIM_HIFLOAT_CASTS(name, Pair)                             \
  AIVSIM_CAST(__##name##2hif82_rna, hifloat8x2_t, Pair, A, false)    \
  AIVSIM_CAST(__##name##2hif82_rna_sat, hifloat8x2_t, Pair, A, true) \
  AIVSIM_CAST(__##name##2hif82_rh, hifloat8x2_t, Pair, H, false)     \
  AIVSIM_CAST(__##name##2hif82_rh_sat, hifloat8x2_t, Pair, H, true)  \
  AIVSIM_CAST(__hif822##name, Pair, hifloat8x2_t, R, false)
AIVSIM_HIFLOAT_CASTS(float2, float2)
AIVSIM_HIFLOAT_CASTS(half2, half2)
#undef AIVSIM_HIFLOAT_CASTS
AIVSIM_CAST(__e4m3x22float2, float2, float8_e4m3x2_t, R, false)
AIVSIM_CAST(__e5m2x22float2, float2, float8_e5m2x2_t, R, false)

inline __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(const float2& pair, __asc_saturation_t saturation,
                                                       __asc_fp8_interpretation_t format) {
  using namespace aivsim::builtins;
  const auto bits_as = [&]<class To>(std::type_identity<To>) {
    return bit_pattern(saturation == __ASC_NOSAT ? converted<To, ROUND::R, false>(pair)
                                                 : converted<To, ROUND::R, true>(pair));
  };
  return static_cast<__asc_fp8x2_storage_t>(format == __ASC_E4M3
                                                ? bits_as(std::type_identity<float8_e4m3x2_t>())
                                                : bits_as(std::type_identity<float8_e5m2x2_t>()));
}
// NOLINTEND(bugprone-reserved-identifier)
