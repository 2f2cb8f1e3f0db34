// What the tiling function tells the kernel.
#pragma once

#include <cstdint>

#include "ascendc/host_api/tiling/template_argument.h"

struct ScaledAddTiling {
  uint64_t elements;
  uint64_t per_block;
  uint32_t per_tile;
  float alpha;
};

ASCENDC_TPL_ARGS_DECL(ScaledAdd, ASCENDC_TPL_BOOL_DECL(Scales, 0, 1));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(Scales, 0, 1)));
