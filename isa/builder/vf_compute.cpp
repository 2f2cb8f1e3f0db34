// The operations of vf.h on vector registers.
#include "isa/builder/vf_operands.h"

namespace aivsim::vf {
namespace {

using pl::emit;

constexpr std::array kRoundings{"R", "A", "F", "C", "Z", "O", "H"};
constexpr std::array kParts{"EVEN", "ODD", "P2", "P3"};

DType integer_of(unsigned bits, bool sign) {
  for (const DType type : members(sets::kInts)) {
    if (bits_of(type) == bits && is_signed(type) == sign) return type;
  }
  return DType::kI64;
}

ValueId lane_scalar(const Amount& amount, DType type) { return amount.as(Type::scalar(type)); }

ValueId in_register(const Operand& operand, DType type) {
  return (operand.amount ? full(*operand.amount, type, operand.here) : operand.reg).value(operand.here);
}

/// Appends the mask for lanes of `input`, and merges if asked to.
Reg masked(std::string_view op, std::vector<ValueId> operands, DType input, DType result, const Where& where,
           const std::vector<pl::Attribute>& attributes = {}) {
  operands.push_back(mask_operand(where, input));
  Reg made(emit(op, std::move(operands), Type::vector(result), where.here, attributes));
  return where.old.has_value() ? move(made, where) : made;
}

std::pair<MaskReg, Reg> with_carry(std::string op, const Reg& a, const Reg& b, const MaskReg& carry,
                                   const Where& where) {
  const SourceLoc& here = where.here;
  const DType type = a.dtype(here);
  std::vector<ValueId> operands{a.value(here), b.value(here)};
  if (carry.has_value()) operands.push_back(mask_operand({carry, here}, type));
  operands.push_back(mask_operand(where, type));
  const auto results =
      emit_many(carry.has_value() ? op += 's' : op, operands, {Type::vector(type), Type::mask(type)}, here);
  return {MaskReg(results[1]), where.old.has_value() ? move(Reg(results[0]), where) : Reg(results[0])};
}

std::pair<Reg, Reg> two_from_two(std::string_view op, std::vector<ValueId> operands, const Type& type,
                                 const SourceLoc& here) {
  const auto results = emit_many(op, std::move(operands), {type, type}, here);
  return {Reg(results[0]), Reg(results[1])};
}

}  // namespace

Where merging(const MaskReg& mask, const Reg& old, SourceLoc here) {
  Where where(mask, here);
  where.old = old;
  return where;
}

Reg Unary::operator()(const Reg& input, const Where& where) const {
  const DType type = input.dtype(where.here);
  return masked(op, {input.value(where.here)}, type, type, where);
}

Reg Binary::operator()(const Reg& a, const Operand& b, const Where& where) const {
  const DType type = a.dtype(where.here);
  if (!b.amount || scalar_op.empty())
    return masked(op, {a.value(where.here), in_register(b, type)}, type, type, where);
  const DType scalar = op.starts_with("pto.vsh") ? DType::kI16 : type;
  return masked(scalar_op, {a.value(where.here), lane_scalar(*b.amount, scalar)}, type, type, where);
}

Reg Ternary::operator()(const Reg& dst, const Operand& a, const Operand& b, const Where& where) const {
  const DType type = dst.dtype(where.here);
  return masked(op, {dst.value(where.here), in_register(a, type), in_register(b, type)}, type, type, where);
}

MaskReg Comparison::operator()(const Reg& a, const Operand& b, const Where& where) const {
  const SourceLoc& here = where.here;
  const DType type = a.dtype(here);
  return MaskReg(emit(
      b.amount ? "pto.vcmps" : "pto.vcmp",
      {a.value(here), b.amount ? lane_scalar(*b.amount, type) : b.reg.value(here), mask_operand(where, type)},
      Type::mask(type), here, {{"cmp_mode", mode}}));
}

Reg axpy(const Reg& dst, const Reg& input, const Amount& alpha, const Where& where) {
  const DType type = dst.dtype(where.here);
  return masked("pto.vaxpy", {input.value(where.here), dst.value(where.here), lane_scalar(alpha, type)}, type,
                type, where);
}

std::pair<Reg, Reg> mull(const Reg& a, const Reg& b, const Where& where) {
  const SourceLoc& here = where.here;
  return two_from_two("pto.vmull", {a.value(here), b.value(here), mask_operand(where, a.dtype(here))},
                      a.type(here), here);
}

std::pair<MaskReg, Reg> addc(const Reg& a, const Reg& b, const MaskReg& carry, const Where& where) {
  return with_carry("pto.vaddc", a, b, carry, where);
}

std::pair<MaskReg, Reg> subc(const Reg& a, const Reg& b, const MaskReg& carry, const Where& where) {
  return with_carry("pto.vsubc", a, b, carry, where);
}

Reg select(const Operand& on, const Operand& off, const MaskReg& mask) {
  const DType type = (on.amount ? off : on).reg.dtype(on.here);
  return masked("pto.vsel", {in_register(on, type), in_register(off, type)}, type, type, {mask, on.here});
}

Reg move(const Reg& input, const Where& where) {
  const SourceLoc& here = where.here;
  const Type type = input.type(here);
  if (!where.mask.has_value()) return Reg(emit("pto.vmov", {input.value(here)}, type, here));
  const Reg old = where.old.has_value() ? where.old : full({0, here}, type.element, here);
  return Reg(emit("aiv.vmov_merge", {input.value(here), old.value(here), mask_operand(where, type.element)},
                  type, here));
}

Reg astype(const Reg& input, DType type, const Cast& cast, const Where& where) {
  const DType from = input.dtype(where.here);
  std::vector<pl::Attribute> attributes{{"sat", cast.saturate ? "SAT" : "NOSAT"}};
  if (cast.round_mode) attributes.push_back({"rnd", token(kRoundings, *cast.round_mode)});
  if (bits_of(from) != bits_of(type) || cast.layout != CastLayout::kZero)
    attributes.push_back({"part", token(kParts, cast.layout)});
  return masked("pto.vcvt", {input.value(where.here)}, from, type, where, attributes);
}

Reg bit_cast(const Reg& input, DType type, SourceLoc here) {
  return input.dtype(here) == type ? input
                                   : Reg(emit("pto.vbitcast", {input.value(here)}, Type::vector(type), here));
}

Reg truncate(const Reg& input, RoundMode mode, const Where& where) {
  const DType type = input.dtype(where.here);
  return masked("pto.vtrc", {input.value(where.here)}, type, type, where,
                {{"round_mode", token(kRoundings, mode)}});
}

Reg exp_sub(const Reg& a, const Reg& b, const Where& where, CastLayout layout) {
  return masked("pto.vexpdif", {a.value(where.here), b.value(where.here)}, a.dtype(where.here), DType::kF32,
                where, {{"part", token(kParts, layout)}});
}

Reg muls_cast(const Reg& input, const Amount& factor, const Where& where, CastLayout layout) {
  return masked("pto.vmulscvt", {input.value(where.here), lane_scalar(factor, DType::kF32)},
                input.dtype(where.here), DType::kF16, where, {{"part", token(kParts, layout)}});
}

Reg Reduction::operator()(const Reg& input, const Where& where, bool datablock) const {
  const DType type = input.dtype(where.here);
  const bool widens = !datablock && op == reduce_sum.op && !is_float(type) && bits_of(type) < 32;
  return masked(datablock ? block_op : op, {input.value(where.here)}, type,
                widens ? integer_of(2 * bits_of(type), is_signed(type)) : type, where);
}

Reg full(const Amount& value, DType type, const Where& where) {
  if (where.mask.has_value()) return masked("pto.vdup", {lane_scalar(value, type)}, type, type, where);
  return Reg(emit("pto.vbr", {lane_scalar(value, type)}, Type::vector(type), where.here));
}

Reg full(const Reg& input, DuplicatePos lane, const Where& where) {
  const DType type = input.dtype(where.here);
  return masked("pto.vdup", {input.value(where.here)}, type, type, where,
                {{"position", token(std::array{"LOWEST", "HIGHEST"}, lane)}});
}

Reg arange(const Amount& start, DType type, IndexOrder order) {
  return Reg(emit("pto.vci", {lane_scalar(start, type)}, Type::vector(type), start.here,
                  {{"order", token(std::array{"ASC", "DESC"}, order)}}));
}

Reg unsqueeze(const MaskReg& mask, DType type, SourceLoc here) {
  return masked("pto.vusqz", {full({0, here}, type, here).value(here)}, type, type, {mask, here});
}

Reg gather(const Reg& input, const Reg& indices, SourceLoc here) {
  return Reg(emit("pto.vselr", {input.value(here), indices.value(here)}, input.type(here), here));
}

Reg histograms(const Reg& bins, const Reg& bytes, const Amount& half, HistType type, const Where& where) {
  const SourceLoc& here = where.here;
  return Reg(emit(token(std::array{"pto.chistv2", "pto.dhistv2"}, type),
                  {bins.value(here), bytes.value(here), mask_operand(where, bytes.dtype(here)),
                   lane_scalar(half, DType::kI32)},
                  bins.type(here), here));
}

std::pair<Reg, Reg> interleave(const Reg& a, const Reg& b, SourceLoc here) {
  return two_from_two("pto.vintlv", {a.value(here), b.value(here)}, a.type(here), here);
}

std::pair<Reg, Reg> de_interleave(const Reg& a, const Reg& b, SourceLoc here) {
  return two_from_two("pto.vdintlv", {a.value(here), b.value(here)}, a.type(here), here);
}

Reg pack(const Reg& input, PackPart part, SourceLoc here) {
  return Reg(emit("pto.vpack", {input.value(here)},
                  Type::vector(integer_of(bits_of(input.dtype(here)) / 2, false)), here,
                  {{"part", token(std::array{"LOWER", "HIGHER"}, part)}}));
}

Reg unpack(const Reg& input, PackPart part, SourceLoc here) {
  const DType type = input.dtype(here);
  return Reg(emit(is_signed(type) ? "pto.vsunpack" : "pto.vzunpack",
                  {input.value(here), Amount(static_cast<int>(part), here).as(Type::index())},
                  Type::vector(integer_of(2 * bits_of(type), is_signed(type))), here));
}

}  // namespace aivsim::vf
