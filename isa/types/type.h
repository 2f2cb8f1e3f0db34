// The types of SSA values.
#pragma once

#include <string>

#include "isa/types/dtype.h"

namespace aivsim {

enum class Space : uint8_t { kGm, kUb };
enum class TypeKind : uint8_t { kScalar, kIndex, kVector, kMask, kPointer, kAlign, kAddress };

struct Type {
  TypeKind kind = TypeKind::kIndex;
  /// Of a mask or an address register: the unsigned integer type of its granularity.
  DType element = DType::kI64;
  /// MLIR tells `si32` from `i32`. Both compute as signed.
  bool spelled_signed = false;
  Space space = Space::kGm;

  static Type scalar(DType element) { return {TypeKind::kScalar, element}; }
  static Type index() { return {}; }
  static Type vector(DType element) { return {TypeKind::kVector, element}; }
  /// The mask that governs lanes of `element`. There is no b64: 64-bit lanes take b32.
  static Type mask(DType element);
  static Type pointer(DType element, Space space) { return {TypeKind::kPointer, element, false, space}; }
  static Type align() { return {TypeKind::kAlign}; }

  bool is(TypeKind other) const { return kind == other; }
  bool is_number() const { return is(TypeKind::kScalar) || is(TypeKind::kIndex); }
  bool is_integer() const { return is_number() && !is_float(element); }
  /// Whether values of the type exist only inside a vector function.
  bool is_vector_state() const { return !is_number() && !is(TypeKind::kPointer); }

  bool operator==(const Type&) const = default;
};

/// The type as `.pto` text spells it.
std::string to_string(const Type& type);

}  // namespace aivsim
