#include "isa/builder/scalar.h"

#include <algorithm>

#include "isa/builder/control.h"
#include "isa/builder/recorder.h"
#include "isa/numerics/convert.h"

namespace aivsim::pl {
namespace {

Type common_type(const Amount& a, const Amount& b) {
  const Type first = a.natural_type();
  const Type second = b.natural_type();
  if (!a.type() && !b.type()) return first.is_integer() ? second : first;
  if (!a.type() || !b.type()) return a.type() ? first : second;
  return second.is(TypeKind::kIndex) || bits_of(second.element) > bits_of(first.element) ? second : first;
}

/// An operation's spelling, or its predicate, for each kind of operand.
struct Spellings {
  std::string_view for_signed;
  std::string_view for_unsigned;
  std::string_view for_floats;

  std::string_view of(const Type& type, const SourceLoc& here) const {
    if (type.is_integer()) return is_signed(type.element) ? for_signed : for_unsigned;
    if (for_floats.empty()) throw InputError(here, "{} takes integers, not {}", for_signed, to_string(type));
    return for_floats;
  }
};

using Fold = int64_t (*)(int64_t, int64_t);

/// `neutral` is the right operand that changes nothing.
Scalar binary(const Spellings& op, const Amount& a, const Amount& b, Fold fold = nullptr,
              std::optional<int64_t> neutral = {}) {
  const Type type = common_type(a, b);
  const std::optional<int64_t> left = a.known();
  const std::optional<int64_t> right = b.known();
  if (type.is_integer() && right && right == neutral) return Scalar(a.as(type));
  if (type.is(TypeKind::kIndex) && fold != nullptr && left && right)
    return scalar({fold(*left, *right), a.here});
  return Scalar(emit(op.of(type, a.here), {a.as(type), b.as(type)}, type, a.here));
}

/// Division by a constant is folded only where it cannot go wrong.
Fold if_positive(const Amount& divisor, Fold fold) {
  return divisor.known().value_or(0) > 0 ? fold : nullptr;
}

Scalar compare(const Spellings& predicate, const Amount& a, const Amount& b) {
  const Type type = common_type(a, b);
  return Scalar(emit(type.is_integer() ? "arith.cmpi" : "arith.cmpf", {a.as(type), b.as(type)},
                     Type::scalar(DType::kBool), a.here, {{"predicate", predicate.of(type, a.here)}}));
}

Scalar query(std::string_view op, const SourceLoc& here) {
  return Scalar(Amount(Scalar(emit(op, {}, Type::scalar(DType::kI64), here)), here).as(Type::index()));
}

}  // namespace

Scalar scalar(const Amount& value) { return Scalar(value.as(value.natural_type())); }
Scalar scalar(const Amount& value, DType type) { return Scalar(value.as(Type::scalar(type))); }

Scalar cast(const Amount& value, DType type) {
  Type from = value.natural_type();
  if (from.element == type || (from.is_integer() && !is_float(type))) return scalar(value, type);
  if (from.is(TypeKind::kIndex)) from = Type::scalar(DType::kI64);
  const char* op = bits_of(type) > bits_of(from.element) ? "arith.extf" : "arith.truncf";
  if (from.is_integer()) op = is_signed(from.element) ? "arith.sitofp" : "arith.uitofp";
  if (!is_float(type)) op = is_signed(type) ? "arith.fptosi" : "arith.fptoui";
  return Scalar(emit(op, {value.as(from)}, Type::scalar(type), value.here));
}

Scalar operator+(const Amount& a, const Amount& b) {
  if (a.known() == 0 && b.natural_type().is_integer()) return Scalar(b.as(common_type(a, b)));
  return binary(
      {"arith.addi", "arith.addi", "arith.addf"}, a, b, [](int64_t x, int64_t y) { return x + y; }, 0);
}

Scalar operator-(const Amount& a, const Amount& b) {
  return binary(
      {"arith.subi", "arith.subi", "arith.subf"}, a, b, [](int64_t x, int64_t y) { return x - y; }, 0);
}

Scalar operator*(const Amount& a, const Amount& b) {
  if (b.known() == 0 && a.natural_type().is_integer()) return Scalar(b.as(common_type(a, b)));
  return binary(
      {"arith.muli", "arith.muli", "arith.mulf"}, a, b, [](int64_t x, int64_t y) { return x * y; }, 1);
}

Scalar operator/(const Amount& a, const Amount& b) {
  return binary({"arith.divsi", "arith.divui", "arith.divf"}, a, b,
                if_positive(b, [](int64_t x, int64_t y) { return x / y; }), 1);
}

Scalar operator%(const Amount& a, const Amount& b) {
  if (b.known() == 1 && a.natural_type().is_integer()) return a * 0;
  return binary({"arith.remsi", "arith.remui", "arith.remf"}, a, b,
                if_positive(b, [](int64_t x, int64_t y) { return x % y; }));
}

Scalar ceil_div(const Amount& a, const Amount& b) {
  return binary({"arith.ceildivsi", "arith.ceildivui", {}}, a, b,
                if_positive(b, [](int64_t x, int64_t y) { return x / y + (x % y > 0 ? 1 : 0); }), 1);
}

Scalar min(const Amount& a, const Amount& b) {
  return binary({"arith.minsi", "arith.minui", "arith.minimumf"}, a, b,
                [](int64_t x, int64_t y) { return std::min(x, y); });
}

Scalar max(const Amount& a, const Amount& b) {
  return binary({"arith.maxsi", "arith.maxui", "arith.maximumf"}, a, b,
                [](int64_t x, int64_t y) { return std::max(x, y); });
}

Scalar operator&(const Amount& a, const Amount& b) { return binary({"arith.andi", "arith.andi", {}}, a, b); }
Scalar operator|(const Amount& a, const Amount& b) { return binary({"arith.ori", "arith.ori", {}}, a, b); }
Scalar operator<<(const Amount& a, const Amount& b) { return binary({"arith.shli", "arith.shli", {}}, a, b); }
Scalar operator>>(const Amount& a, const Amount& b) {
  return binary({"arith.shrsi", "arith.shrui", {}}, a, b);
}
Scalar operator==(const Amount& a, const Amount& b) { return compare({"eq", "eq", "oeq"}, a, b); }
Scalar operator!=(const Amount& a, const Amount& b) { return compare({"ne", "ne", "une"}, a, b); }
Scalar operator<(const Amount& a, const Amount& b) { return compare({"slt", "ult", "olt"}, a, b); }
Scalar operator<=(const Amount& a, const Amount& b) { return compare({"sle", "ule", "ole"}, a, b); }
Scalar operator>(const Amount& a, const Amount& b) { return compare({"sgt", "ugt", "ogt"}, a, b); }
Scalar operator>=(const Amount& a, const Amount& b) { return compare({"sge", "uge", "oge"}, a, b); }

Scalar select(const Amount& condition, const Amount& on, const Amount& off) {
  const Type type = common_type(on, off);
  return Scalar(emit("arith.select", {condition.as(condition.natural_type()), on.as(type), off.as(type)},
                     type, condition.here));
}

Scalar get_block_idx(SourceLoc here) { return query("pto.get_block_idx", here); }
Scalar get_block_num(SourceLoc here) { return query("pto.get_block_num", here); }
Scalar get_spr(SourceLoc here) { return query("aiv.get_ar", here); }
void trap(SourceLoc here) { emit_effect("pto.trap", {}, here); }

void set_vec_mask(const Amount& high, const Amount& low) {
  emit_effect("aiv.set_mask_bits", {high.as(Type::scalar(DType::kI64)), low.as(Type::scalar(DType::kI64))},
              high.here);
}

void set_mask_count(const Amount& count) {
  emit_effect("aiv.set_mask_count", {count.as(Type::scalar(DType::kI64))}, count.here);
}

Ptr operator+(const Ptr& base, const Amount& elements) {
  if (elements.known() == 0) return base;
  const SourceLoc& here = elements.here;
  return Ptr(emit("pto.addptr", {base.value(here), elements.as(Type::index())}, base.type(here), here),
             base.mutex);
}

Ptr make_ptr(const Ptr& base, DType type, SourceLoc here) {
  if (base.dtype(here) == type) return base;
  return Ptr(emit("pto.castptr", {base.value(here)}, Type::pointer(type, base.type(here).space), here),
             base.mutex);
}

Scalar getval(const Ptr& base, const Amount& offset) {
  const SourceLoc& here = offset.here;
  ValueId result = kNoValue;
  holding(
      Pipe::kScalar, base,
      [&] {
        result = emit("pto.load_scalar", {base.value(here), offset.as(Type::index())},
                      Type::scalar(base.dtype(here)), here);
      },
      here);
  return Scalar(result);
}

void setval(const Ptr& base, const Amount& offset, const Amount& value) {
  const SourceLoc& here = offset.here;
  holding(
      Pipe::kScalar, base,
      [&] {
        emit_effect("pto.store_scalar",
                    {value.as(Type::scalar(base.dtype(here))), base.value(here), offset.as(Type::index())},
                    here);
      },
      here);
}

}  // namespace aivsim::pl
