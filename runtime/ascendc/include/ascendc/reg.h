// The register-based vector API of Ascend C: AscendC::Reg, which older code calls AscendC::MicroAPI.
#pragma once

#include "ascendc/reg/aligned.h"
#include "ascendc/reg/arithmetic.h"
#include "ascendc/reg/cast.h"
#include "ascendc/reg/indexed.h"
#include "ascendc/reg/masks.h"
#include "ascendc/reg/precision.h"
#include "ascendc/reg/rearrange.h"
#include "ascendc/reg/reduce.h"
#include "ascendc/reg/unaligned.h"

namespace AscendC {
namespace MicroAPI = Reg;  // NOLINT(misc-unused-alias-decls)
}
