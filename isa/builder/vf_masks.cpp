// The operations of vf.h on mask registers.
#include "isa/builder/scalar.h"
#include "isa/builder/vf_operands.h"

namespace aivsim::vf {
namespace {

using pl::emit;

/// Logic runs under a full mask of its own granularity, which leaves the bits between lanes clear.
ValueId logic_mask(const Where& where, DType type) {
  return mask_operand(
      where.mask.has_value() ? where : Where(create_mask(MaskPattern::kAll, type, where.here), where.here),
      type);
}

void require_mask_form(std::string_view op, std::string_view mask_op, const SourceLoc& here) {
  if (mask_op.empty()) throw InputError(here, "{} takes vectors, not masks", op);
}

std::pair<MaskReg, MaskReg> shuffled(std::string_view stem, const MaskReg& a, const MaskReg& b,
                                     const SourceLoc& here) {
  const Type type = a.type(here);
  const auto results =
      emit_many(with_mask_width(stem, type.element), {a.value(here), b.value(here)}, {type, type}, here);
  return {MaskReg(results[0]), MaskReg(results[1])};
}

MaskReg repacked(std::string_view op, const MaskReg& input, PackPart part, const SourceLoc& here) {
  return MaskReg(emit(op, {input.value(here)}, input.type(here), here,
                      {{"part", token(std::array{"LOWER", "HIGHER"}, part)}}));
}

/// The mask, and what is left of the count.
std::pair<MaskReg, Scalar> count_off(const Amount& count, DType type) {
  const Type i32 = Type::scalar(DType::kI32);
  const auto results =
      emit_many(with_mask_width("pto.plt_b", type), {count.as(i32)}, {Type::mask(type), i32}, count.here);
  return {MaskReg(results[0]), Scalar(results[1])};
}

}  // namespace

ValueId mask_operand(const Where& where, DType type) {
  const SourceLoc& here = where.here;
  return bit_cast(where.mask.has_value() ? where.mask : MaskReg(pl::Recorder::current(here).all_lanes(here)),
                  type, here)
      .value(here);
}

std::string with_mask_width(std::string_view stem, DType type) {
  return fmt::format("{}{}", stem, bits_of(Type::mask(type).element));
}

MaskReg Unary::operator()(const MaskReg& input, const Where& where) const {
  const SourceLoc& here = where.here;
  require_mask_form(op, mask_op, here);
  return MaskReg(
      emit(mask_op, {input.value(here), logic_mask(where, input.dtype(here))}, input.type(here), here));
}

MaskReg Binary::operator()(const MaskReg& a, const MaskReg& b, const Where& where) const {
  const SourceLoc& here = where.here;
  require_mask_form(op, mask_op, here);
  const DType type = a.dtype(here);
  return MaskReg(emit(mask_op, {a.value(here), mask_operand({b, here}, type), mask_operand(where, type)},
                      a.type(here), here));
}

MaskReg select(const MaskReg& on, const MaskReg& off, const MaskReg& mask, SourceLoc here) {
  return MaskReg(emit("pto.psel", {on.value(here), off.value(here), mask.value(here)}, on.type(here), here));
}

MaskReg move(const MaskReg& input, SourceLoc here) {
  return MaskReg(emit("aiv.pmov", {input.value(here)}, input.type(here), here));
}

MaskReg bit_cast(const MaskReg& input, DType type, SourceLoc here) {
  if (input.type(here) == Type::mask(type)) return input;
  return MaskReg(emit("pto.pbitcast", {input.value(here)}, Type::mask(type), here));
}

MaskReg create_mask(MaskPattern pattern, DType type, SourceLoc here) {
  constexpr std::array kPatterns{"PAT_ALL", "PAT_ALLF", "PAT_H",    "PAT_Q",    "PAT_M3",
                                 "PAT_M4",  "PAT_VL1",  "PAT_VL2",  "PAT_VL3",  "PAT_VL4",
                                 "PAT_VL8", "PAT_VL16", "PAT_VL32", "PAT_VL64", "PAT_VL128"};
  const MaskReg mask(emit(with_mask_width("pto.pset_b", type), {}, Type::mask(type), here,
                          {{"pattern", token(kPatterns, pattern)}}));
  return bits_of(type) == 64 && pattern > MaskPattern::kQ ? unpack(mask, PackPart::kLower, here) : mask;
}

MaskReg update_mask(Scalar& count, DType type, SourceLoc here) {
  const bool wide = bits_of(type) == 64;
  const auto [mask, rest] =
      count_off({wide ? Amount(count, here) * 2 : count, here}, wide ? DType::kI32 : type);
  count = Scalar(Amount(wide ? Amount(rest, here) / 2 : rest, here).as(count.type(here)));
  return mask;
}

MaskReg first_lanes(const Amount& count, DType type) {
  return bits_of(type) == 64 ? count_off({count * 2, count.here}, DType::kI32).first
                             : count_off(count, type).first;
}

MaskReg get_mask_spr(DType type, SourceLoc here) {
  return MaskReg(emit("aiv.get_mask_spr", {}, Type::mask(type), here));
}

MaskReg mask_gen_with_reg_tensor(const Reg& input, const Amount& slice) {
  const SourceLoc& here = slice.here;
  return MaskReg(
      emit("aiv.movvp", {input.value(here), slice.as(Type::index())}, Type::mask(input.dtype(here)), here));
}

std::pair<MaskReg, MaskReg> interleave(const MaskReg& a, const MaskReg& b, SourceLoc here) {
  return shuffled("pto.pintlv_b", a, b, here);
}
std::pair<MaskReg, MaskReg> de_interleave(const MaskReg& a, const MaskReg& b, SourceLoc here) {
  return shuffled("pto.pdintlv_b", a, b, here);
}
MaskReg pack(const MaskReg& input, PackPart part, SourceLoc here) {
  return repacked("pto.ppack", input, part, here);
}
MaskReg unpack(const MaskReg& input, PackPart part, SourceLoc here) {
  return repacked("pto.punpack", input, part, here);
}

}  // namespace aivsim::vf
