#include "kernels/tiling/promotion.h"

#include "runtime/acl/values.h"

namespace aivsim {
namespace {

int kind_of(DType type) {
  if (is_float(type)) return 2;
  return type == DType::kBool ? 0 : 1;
}

}  // namespace

DType promoted(DType a, DType b) {
  if (a == b) return a;
  if (!contains(kCommonTypes, a) || !contains(kCommonTypes, b))
    throw Refusal(Refusal::kInvalid, "{} and {} have no common type", name_of(a), name_of(b));
  if (kind_of(a) != kind_of(b)) return kind_of(a) > kind_of(b) ? a : b;
  if (bits_of(a) != bits_of(b)) return bits_of(a) > bits_of(b) ? a : b;
  return is_float(a) ? DType::kF32 : DType::kI16;
}

DType promoted_by_scalar(DType tensor, DType scalar) {
  if (kind_of(scalar) <= kind_of(tensor)) return tensor;
  return is_float(scalar) ? DType::kF32 : scalar;
}

DTypeSet cast_targets(DType result) {
  DTypeSet targets = set_of(result);
  for (const DType type : members(kCommonTypes))
    targets |= kind_of(type) >= kind_of(result) ? set_of(type) : 0;
  return targets;
}

DType compute_type(DType type) {
  if (is_float(type)) return DType::kF32;
  if (bits_of(type) == 64) return type;
  return type == DType::kU32 ? DType::kI64 : DType::kI32;
}

}  // namespace aivsim
