// half and half2 in SIMT code.
#pragma once

#include "simt_api/narrow_functions.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the language has these names.
#define ASCRT_ZERO_FP16 half::from_bits(0)
#define ASCRT_NEG_ZERO_FP16 half::from_bits(0x8000)
#define ASCRT_ONE_FP16 half(1)
#define ASCRT_INF_FP16 std::numeric_limits<half>::infinity()
#define ASCRT_NAN_FP16 std::numeric_limits<half>::quiet_NaN()
#define ASCRT_MAX_NORMAL_FP16 std::numeric_limits<half>::max()
#define ASCRT_MIN_DENORM_FP16 half::from_bits(1)

AIVSIM_NARROW_TYPE(half, half2, half, half2)
AIVSIM_WHOLE_CASTS(half, half, AIVSIM_CASTS_WITH_SATURATION)
AIVSIM_CAST(__float2half_ro, half, float, O, false)
AIVSIM_CAST(__float2half_ro_sat, half, float, O, true)
AIVSIM_CAST(__float22half2_ro, half2, float2, O, false)
AIVSIM_CAST(__float22half2_ro_sat, half2, float2, O, true)
// NOLINTEND(bugprone-reserved-identifier)
