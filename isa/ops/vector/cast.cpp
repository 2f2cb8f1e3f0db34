// Conversions between element types.
#include "isa/base/strings.h"
#include "isa/numerics/convert.h"
#include "isa/ops/vector/lanewise.h"
#include "isa/ops/vector/placement.h"

namespace aivsim {
namespace {

using D = DType;
constexpr AttrSpec kRoundingAttr{"rnd", "R A F C Z O H", kAbsent};
constexpr AttrSpec kPartAttr{"part", "EVEN|P0 ODD|P1 P2 P3", kAbsent};
enum Attr : uint8_t { kRnd, kSat, kPart };

constexpr DTypeSet kFp4 = set_of(D::kF4E2M1, D::kF4E1M2);
constexpr DTypeSet kFp8 = set_of(D::kF8E4M3, D::kF8E5M2);

constexpr DTypeSet targets_of(DType from) {
  switch (unpacked(from)) {
    case D::kI4: return set_of(D::kI16, D::kF16, D::kBF16);
    case D::kI8: return set_of(D::kI16, D::kI32, D::kF16);
    case D::kU8: return set_of(D::kU16, D::kU32, D::kF16);
    case D::kI16: return set_of(D::kI4, D::kU8, D::kI32, D::kU32, D::kF16, D::kF32);
    case D::kU16: return set_of(D::kU8, D::kU32);
    case D::kI32: return set_of(D::kU8, D::kI16, D::kU16, D::kI64, D::kF32);
    case D::kU32: return set_of(D::kU8, D::kI16, D::kU16);
    case D::kI64: return set_of(D::kI32, D::kF32);
    case D::kF16: return set_of(D::kI4, D::kI8, D::kU8, D::kI16, D::kI32, D::kBF16, D::kF32, D::kHF8) | kFp8;
    case D::kBF16: return set_of(D::kI32, D::kF16, D::kF32, D::kF8E8M0) | kFp4 | kFp8;
    case D::kF32: return set_of(D::kI16, D::kI32, D::kI64, D::kF16, D::kBF16, D::kHF8) | kFp8;
    case D::kHF8: return set_of(D::kF16, D::kF32);
    case D::kF8E4M3:
    case D::kF8E5M2: return set_of(D::kF32);
    case D::kF8E8M0:
    case D::kF4E2M1:
    case D::kF4E1M2: return set_of(D::kBF16);
    default: return 0;
  }
}

/// The first is the default.
std::string_view roundings_of(DType from, DType to) {
  if (to == D::kHF8) return "AH";
  if (contains(kFp8, to)) return "R";
  return from == D::kF32 && to == D::kF16 ? "RAFCZO" : "RAFCZ";
}

std::string check_cast(const Form& form, const Signature& /*types*/) {
  if (!contains(targets_of(form.type), unpacked(form.type2))) {
    return fmt::format("there is no cast from {} to {}; {} casts to {}", name_of(form.type),
                       name_of(form.type2), name_of(form.type), to_string(targets_of(form.type)));
  }
  const std::string_view allowed = roundings_of(form.type, form.type2);
  if (form.attrs[kRnd] != kAbsent &&
      allowed.find(tokens_of(kRoundingAttr)[form.attrs[kRnd]]) == std::string_view::npos) {
    return fmt::format("a cast from {} to {} rounds only by one of the modes {}", name_of(form.type),
                       name_of(form.type2), allowed);
  }
  const size_t parts = Placement(form.type, form.type2, 0).parts;
  if (form.attrs[kPart] >= static_cast<int64_t>(parts)) {
    return fmt::format("a cast from {} to {} has {} part{}", name_of(form.type), name_of(form.type2), parts,
                       parts == 1 ? "" : "s");
  }
  return {};
}

CastMode mode_of(const Context& x) {
  const DType to = x.form().type2;
  const Ctrl ctrl = x.specials->ctrl;
  CastMode mode{.rounding = to == D::kHF8 ? Rounding::kNearestAway : Rounding::kNearestEven,
                .saturate = x.attr(kSat) == kAbsent ? !is_float(to) : x.attr(kSat) == 0,
                .keep_nan = ctrl.keeps_fp8_nan()};
  if (x.attr(kRnd) != kAbsent) mode.rounding = static_cast<Rounding>(x.attr(kRnd));
  if (ctrl.overrides_casts())
    mode.saturate = is_float(to) ? ctrl.floats_saturate() : ctrl.integer_casts_saturate();
  if (x.type() == D::kI16 && to == D::kU32) mode.saturate = true;
  return mode;
}

void cast_lanes(Context& x, const VReg& input, const Mask& mask, CastMode mode, int64_t part) {
  const DType from = unpacked(x.type());
  const DType to = unpacked(x.form().type2);
  const Placement place(from, to, part);
  VReg out{};
  for (size_t slot = 0; slot < kVectorBytes; slot += place.slot_bytes) {
    if (!mask.bit(slot + place.source_offset)) continue;
    for (size_t i = 0; i < place.group; ++i) {
      const uint64_t value = load_element(input.data() + slot + place.source_offset, i, bits_of(from));
      store_element(out.data() + slot + place.dest_offset, i, bits_of(to), convert(value, from, to, mode));
    }
  }
  x.out_v() = out;
}

/// Casts between f32 and the 16-bit floats run on host SIMD when they round to nearest and do not saturate.
template <class From, class To, unsigned Part>
void cast_floats(VReg& out, const VReg& in, const VReg& /*unused*/, const VReg& /*unused*/) {
  constexpr bool kWidens = sizeof(typename From::Stored) == 2;
  std::array<uint32_t, kVectorBytes / 4> result;
  for (size_t i = 0; i < result.size(); ++i) {
    const auto source = static_cast<typename From::Stored>(in.get<uint32_t>(i) >> (kWidens ? 16 * Part : 0));
    result[i] = uint32_t{To::store(From::load(source))} << (kWidens ? 0 : 16 * Part);
  }
  std::memcpy(out.data(), result.data(), kVectorBytes);
}

void run_cast(Context& x) {
  const CastMode mode = mode_of(x);
  const LaneFn fast = x.inst->binding.lanes;
  const bool widens = x.form().type2 == D::kF32;
  if (fast == nullptr || (!widens && (mode.saturate || mode.rounding != Rounding::kNearestEven))) {
    return cast_lanes(x, x.v(0), x.mask(1), mode, x.attr(kPart));
  }
  fast(x.out_v(), x.v(0), x.v(0), x.v(0));
  zero_inactive(x.out_v(), widened_mask(x.mask(1), widens && x.attr(kPart) == 1 ? 2 : 0), 4);
}

template <class From, class To>
Binding bind_floats(const Form& form) {
  return {run_cast, form.attrs[kPart] == 1 ? simd::dispatch<cast_floats<From, To, 1>>()
                                           : simd::dispatch<cast_floats<From, To, 0>>()};
}

Binding bind_cast(const Form& form) {
  if (form.type == D::kF32 && form.type2 == D::kF16) return bind_floats<F32Lane, F16Lane>(form);
  if (form.type == D::kF32 && form.type2 == D::kBF16) return bind_floats<F32Lane, BF16Lane>(form);
  if (form.type == D::kF16 && form.type2 == D::kF32) return bind_floats<F16Lane, F32Lane>(form);
  if (form.type == D::kBF16 && form.type2 == D::kF32) return bind_floats<BF16Lane, F32Lane>(form);
  return {run_cast};
}

std::string_view cast_timing(const Form& form) {
  const DTypeSet both = set_of(form.type, form.type2);
  if ((both & ~sets::kNumbers) != 0) return "vcvt_narrow";
  if ((both & sets::kFloats) == 0) return "vcvt_integer";
  return (both & sets::kInts) == 0 && contains(both, D::kF32) ? "vcvt_float" : "vcvt_mixed";
}

void round_lanes(Context& x) {
  VReg out{};
  for (size_t i = 0; i < x.lanes(); ++i) {
    if (!x.mask(1).lane(i, x.width())) continue;
    out.set_lane(i, x.width(),
                 round_to_integral(x.v(0).lane(i, x.width()), x.type(), static_cast<Rounding>(x.attr(0))));
  }
  x.out_v() = out;
}

void scale_then_cast(Context& x) {
  VReg scaled;
  const float factor = lane::from_bits(static_cast<uint32_t>(x.s(1)));
  for (size_t i = 0; i < x.lanes(); ++i) scaled.set(i, x.v(0).get<float>(i) * factor);
  cast_lanes(x, scaled, x.mask(2), {static_cast<Rounding>(x.attr(0)), x.specials->ctrl.floats_saturate()},
             x.attr(1));
}

}  // namespace

OpList cast_ops() {
  return {
      {.name = "pto.vcvt",
       .syntax = "%input:V, %mask:M -> W",
       .types = sets::kStorable & ~set_of(D::kU64),
       .attrs = {kRoundingAttr, {"sat", "SAT|RS_ENABLE NOSAT|RS_DISABLE", kAbsent}, kPartAttr},
       .flow = Flow::kLanewise,
       .summary =
           "Converts each lane. `part` picks source lanes when widening and result lanes when narrowing",
       .bind = bind_cast,
       .check = check_cast,
       .timing_of = cast_timing},
      {.name = "pto.vtrc",
       .syntax = "%input:V, %mask:M, @round_mode -> V",
       .types = sets::kFloats,
       .attrs = {{"round_mode", "R A F C Z"}},
       .timing = "vtrc",
       .flow = Flow::kLanewise,
       .summary = "Rounds to a whole number of the same type",
       .exec = round_lanes},
      {.name = "pto.vmulscvt",
       .syntax = "%input:V, %scalar:S, %mask:M, @rnd, @part -> W",
       .types = set_of(D::kF32),
       .attrs = {{"rnd", "R A", 1}, {"part", "EVEN ODD", 0}},
       .timing = "vmulscvt",
       .flow = Flow::kLanewise,
       .summary = "input * scalar in f32, then cast to f16",
       .exec = scale_then_cast,
       .check = [](const Form& form, const Signature&) -> std::string {
         return form.type2 == D::kF16 ? "" : "the result must be f16";
       }},
      {.name = "pto.vbitcast",
       .syntax = "%input:V -> W",
       .role = Role::kAlias,
       .summary = "The same bits under another type; free"},
  };
}

}  // namespace aivsim
