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

// A call that has only masks or a stream among its arguments finds its function by their namespace.
namespace aivsim::native {
// clang-format off
using AscendC::Reg::And, AscendC::Reg::Or, AscendC::Reg::Xor, AscendC::Reg::Not, AscendC::Reg::Move,
    AscendC::Reg::Select, AscendC::Reg::Pack, AscendC::Reg::UnPack, AscendC::Reg::Interleave,
    AscendC::Reg::DeInterleave, AscendC::Reg::MaskAnd, AscendC::Reg::MaskOr, AscendC::Reg::MaskXor,
    AscendC::Reg::MaskNot, AscendC::Reg::MaskMov, AscendC::Reg::MaskSel, AscendC::Reg::MaskPack,
    AscendC::Reg::MaskUnPack, AscendC::Reg::MaskInterleave, AscendC::Reg::MaskDeInterleave,
    AscendC::Reg::LoadAlign, AscendC::Reg::StoreAlign, AscendC::Reg::DataCopy, AscendC::Reg::LoadUnAlignPre,
    AscendC::Reg::StoreUnAlign, AscendC::Reg::StoreUnAlignPost, AscendC::Reg::DataCopyUnAlign,
    AscendC::Reg::DataCopyUnAlignPre, AscendC::Reg::DataCopyUnAlignPost;
// clang-format on
}  // namespace aivsim::native
