// bfloat16_t and bfloat16x2_t in SIMT code.
#pragma once

#include "simt_api/asc_fp16.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the language has these names.
#define ASCRT_ZERO_BF16 bfloat16_t::from_bits(0)
#define ASCRT_NEG_ZERO_BF16 bfloat16_t::from_bits(0x8000)
#define ASCRT_ONE_BF16 bfloat16_t(1)
#define ASCRT_INF_BF16 std::numeric_limits<bfloat16_t>::infinity()
#define ASCRT_NAN_BF16 std::numeric_limits<bfloat16_t>::quiet_NaN()
#define ASCRT_MAX_NORMAL_BF16 std::numeric_limits<bfloat16_t>::max()
#define ASCRT_MIN_DENORM_BF16 bfloat16_t::from_bits(1)

AIVSIM_NARROW_TYPE(bfloat16_t, bfloat16x2_t, bfloat16, bfloat162)
AIVSIM_WHOLE_CASTS(bfloat16, bfloat16_t, AIVSIM_CASTS)
AIVSIM_CASTS(__half2bfloat16, bfloat16_t, half)
AIVSIM_CASTS_WITH_SATURATION(__bfloat162half, half, bfloat16_t)
// NOLINTEND(bugprone-reserved-identifier)
