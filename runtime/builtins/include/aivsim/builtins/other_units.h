// Types that code for the cube unit names outside its functions. The driver refuses what runs there.
#pragma once

#include "aivsim/builtins/types.h"

// clang-format off
enum QuantMode_t {
  NoQuant, F322F16, VQF322HIF8_PRE, QF322HIF8_PRE, VQF322HIF8_PRE_HYBRID, QF322HIF8_PRE_HYBRID, VREQ8 = 8, REQ8,
  VDEQF16, DEQF16, VQF322FP8_PRE, QF322FP8_PRE, VQF322F32_PRE, QF322F32_PRE, F322BF16, VQF322B8_PRE = 23, QF322B8_PRE,
  VQF322F16_PRE = 31, QF322F16_PRE, VQF322BF16_PRE, QF322BF16_PRE, VQS322BF16_PRE, QS322BF16_PRE,
};
// clang-format on

enum class pad_t { PAD_NONE };
