// Constants, each the nearest float.
#pragma once

#include <numbers>

#define ASCRT_ZERO_F 0.0F
#define ASCRT_ONE_F 1.0F
#define ASCRT_THIRD_F (1.0F / 3)
#define ASCRT_INF_F __builtin_inff()
#define ASCRT_NAN_F __builtin_bit_cast(float, 0x7fffffffU)
#define ASCRT_MIN_DENORM_F 0x1p-149F
#define ASCRT_MAX_NORMAL_F 0x1.fffffep127F
#define ASCRT_NORM_HUGE_F ASCRT_MAX_NORMAL_F
#define ASCRT_NEG_ZERO_F (-0.0F)

#define ASCRT_SQRT_TWO_F std::numbers::sqrt2_v<float>
#define ASCRT_SQRT_HALF_F (ASCRT_SQRT_TWO_F / 2)
#define ASCRT_SQRT_HALF_HI_F ASCRT_SQRT_HALF_F
#define ASCRT_SQRT_HALF_LO_F static_cast<float>(std::numbers::sqrt2 / 2 - ASCRT_SQRT_HALF_F)

#define ASCRT_PI_F std::numbers::pi_v<float>
#define ASCRT_PIO2_F (ASCRT_PI_F / 2)
#define ASCRT_PIO4_F (ASCRT_PI_F / 4)
#define ASCRT_PIO8_F (ASCRT_PI_F / 8)
#define ASCRT_3PIO4_F static_cast<float>(0.75 * std::numbers::pi)
#define ASCRT_2_OVER_PI_F (2 * std::numbers::inv_pi_v<float>)
#define ASCRT_2OPI_F ASCRT_2_OVER_PI_F
#define ASCRT_SQRT_2_OVER_PI_F static_cast<float>(std::numbers::sqrt2 * std::numbers::inv_sqrtpi)

#define ASCRT_L2E_F std::numbers::log2e_v<float>
#define ASCRT_LGE_F std::numbers::log10e_v<float>
#define ASCRT_LN2_F std::numbers::ln2_v<float>
#define ASCRT_LNT_F std::numbers::ln10_v<float>
#define ASCRT_L2T_F static_cast<float>(std::numbers::ln10 / std::numbers::ln2)
#define ASCRT_LG2_F static_cast<float>(std::numbers::ln2 / std::numbers::ln10)
#define ASCRT_LNPI_F 1.1447298858F

#define ASCRT_TWO_TO_M126_F 0x1p-126F
#define ASCRT_TWO_TO_23_F 0x1p23F
#define ASCRT_TWO_TO_24_F 0x1p24F
#define ASCRT_TWO_TO_31_F 0x1p31F
#define ASCRT_TWO_TO_32_F 0x1p32F
#define ASCRT_TWO_TO_126_F 0x1p126F
#define ASCRT_REMQUO_BITS_F 3U
#define ASCRT_REMQUO_MASK_F 7U
#define ASCRT_TRIG_PLOSS_F 105615.0F
