#include "isa/types/type.h"

#include <fmt/core.h>

#include "isa/types/registers.h"

namespace aivsim {
namespace {

std::string element_name(const Type& type) {
  // MLIR has no built-in type for these, so the PTO dialect defines them.
  constexpr DTypeSet kDialectTypes = set_of(DType::kHF8, DType::kF8E8M0, DType::kF4E2M1x2, DType::kF4E1M2x2);
  const char* prefix = contains(kDialectTypes, type.element) ? "!pto." : "";
  return fmt::format("{}{}", type.spelled_signed ? "s" : prefix, name_of(type.element));
}

}  // namespace

Type Type::mask(DType element) {
  const unsigned bytes = bytes_of(element);
  if (bytes == 1) return {TypeKind::kMask, DType::kU8};
  return {TypeKind::kMask, bytes == 2 ? DType::kU16 : DType::kU32};
}

std::string to_string(const Type& type) {
  const unsigned bits = bits_of(type.element);
  switch (type.kind) {
    case TypeKind::kScalar: return element_name(type);
    case TypeKind::kIndex: return "index";
    case TypeKind::kVector:
      return fmt::format("!pto.vreg<{}x{}>", kVectorBytes * 8 / bits, element_name(type));
    case TypeKind::kMask: return fmt::format("!pto.mask<b{}>", bits);
    case TypeKind::kPointer:
      return fmt::format("!pto.ptr<{}, {}>", element_name(type), type.space == Space::kGm ? "gm" : "ub");
    case TypeKind::kAlign: return "!pto.align";
    default: return fmt::format("!pto.vaddr<b{}>", bits);
  }
}

}  // namespace aivsim
