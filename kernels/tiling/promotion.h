// Which type an operation on two types gives. These are PyTorch's rules, as aclnn follows them.
#pragma once

#include "isa/types/dtype.h"

namespace aivsim {

/// The types that most operators take.
inline constexpr DTypeSet kCommonTypes =
    sets::kFloats | set_of(DType::kI8, DType::kU8, DType::kI16, DType::kI32, DType::kI64, DType::kBool);

/// Of two tensors. Throws Refusal for a pair that has no common type.
DType promoted(DType a, DType b);
/// The tensor's type wins, unless the scalar is of a higher kind: bool, then integer, then float.
DType promoted_by_scalar(DType tensor, DType scalar);
/// The types that a result may be stored as: none of a lower kind.
DTypeSet cast_targets(DType result);
/// What registers hold while computing on a type: f32, i32 or a 64-bit integer.
DType compute_type(DType type);

}  // namespace aivsim
