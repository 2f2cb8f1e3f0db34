// Conversions between element types.
#include "isa/base/strings.h"
#include "isa/numerics/convert.h"
#include "isa/ops/vector/placement.h"
#include "isa/ops/vector/words.h"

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

Rounding rounding_of(const Form& form) {
  if (form.attrs[kRnd] != kAbsent) return static_cast<Rounding>(form.attrs[kRnd]);
  return form.type2 == D::kHF8 ? Rounding::kNearestAway : Rounding::kNearestEven;
}

bool saturates(const Context& x, bool to_float) {
  const Ctrl ctrl = x.specials->ctrl;
  if (!to_float && x.type() == D::kI16 && x.form().type2 == D::kU32) return true;
  if (ctrl.overrides_casts()) return to_float ? ctrl.floats_saturate() : ctrl.integer_casts_saturate();
  return x.attr(kSat) == kAbsent ? !to_float : x.attr(kSat) == 0;
}

size_t part_of(const Context& x) { return std::max<int64_t>(x.attr(kPart), 0); }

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

/// Serves every pair of types and every mode.
[[gnu::noinline]] void cast_one_by_one(Context& x) {
  const CastMode mode{rounding_of(x.form()), saturates(x, is_float(x.form().type2)),
                      x.specials->ctrl.keeps_fp8_nan()};
  cast_lanes(x, x.v(0), x.mask(1), mode, x.attr(kPart));
}

template <DType From>
void widen_half(Context& x) {
  words::from_float(x.out_v(), x.v(0), From, 2 * part_of(x));
  zero_inactive_slots(x.out_v(), x.mask(1), 2 * part_of(x), 4);
}

template <DType To>
void narrow_single(Context& x) {
  words::to_float(x.out_v(), x.v(0), To, 2 * part_of(x), saturates(x, true));
  zero_inactive(x.out_v(), x.mask(1), 4);
}

/// Takes numbers of up to 32 bits through f32 or i32. A slot of two bytes is half a word, so it takes two
/// turns.
void cast_by_words(Context& x) {
  const DType from = x.type();
  const DType to = x.form().type2;
  const size_t slot = std::max<size_t>(x.width(), bytes_of(to));
  const size_t source_offset = x.width() < slot ? x.width() * part_of(x) : 0;
  const size_t dest_offset = bytes_of(to) < slot ? bytes_of(to) * part_of(x) : 0;
  const bool saturate = saturates(x, is_float(to));
  std::array<VReg, 2> turns;
  for (size_t at = 0; at < 4; at += slot) {
    VReg& value = turns[at / 2];
    if (is_float(from)) {
      words::from_float(value, x.v(0), from, at + source_offset);
      if (!is_float(to) && !saturate && !words::fit_i32(value)) return cast_one_by_one(x);
      if (!is_float(to)) words::round_to_i32(value, rounding_of(x.form()));
    } else {
      words::from_integer(value, x.v(0), from, at + source_offset, saturate);
      if (is_float(to))
        set_each<float>(value, [&](size_t i) { return static_cast<float>(value.get<int32_t>(i)); });
    }
    if (contains(kFp8, to)) {
      words::to_fp8(value, to, at + dest_offset,
                    {.saturate = saturate, .keep_nan = x.specials->ctrl.keeps_fp8_nan()});
    } else if (is_float(to)) {
      words::to_float(value, value, to, at + dest_offset, saturate);
    } else {
      words::to_integer(value, to, at + dest_offset, saturate);
    }
  }
  const VReg& second = slot == 2 ? turns[1] : kZeros;
  set_each<uint32_t>(x.out_v(),
                     [&](size_t i) { return turns[0].get<uint32_t>(i) | second.get<uint32_t>(i); });
  zero_inactive_slots(x.out_v(), x.mask(1), source_offset, slot);
}

/// An 8-bit float has few enough values for a table.
template <DType From>
void look_up_single(Context& x) {
  static const std::array<uint32_t, 256> singles = [] {
    std::array<uint32_t, 256> table{};
    for (size_t code = 0; code < table.size(); ++code) table[code] = convert(code, From, D::kF32);
    return table;
  }();
  const uint8_t* codes = x.v(0).data() + part_of(x);
  set_each<uint32_t>(x.out_v(), [&](size_t i) { return singles[codes[4 * i]]; });
  zero_inactive_slots(x.out_v(), x.mask(1), part_of(x), 4);
}

void widen_i32(Context& x) {
  const VReg& in = x.v(0);
  const size_t part = part_of(x);
  set_each<int64_t>(x.out_v(),
                    [&](size_t i) { return static_cast<int32_t>(in.get<uint64_t>(i) >> (32 * part)); });
  zero_inactive_slots(x.out_v(), x.mask(1), 4 * part, 8);
}

void narrow_i64(Context& x) {
  const VReg& in = x.v(0);
  const size_t part = part_of(x);
  const int64_t most = saturates(x, false) ? INT32_MAX : INT64_MAX;
  set_each<uint64_t>(x.out_v(), [&](size_t i) {
    return uint64_t{static_cast<uint32_t>(std::min(std::max(in.get<int64_t>(i), -most - 1), most))}
           << (32 * part);
  });
  zero_inactive(x.out_v(), x.mask(1), 8);
}

Binding bind_cast(const Form& form) {
  const auto is = [&](DType from, DType to) { return form.type == from && form.type2 == to; };
  if (is(D::kF16, D::kF32)) return simd::dispatch<widen_half<D::kF16>>();
  if (is(D::kBF16, D::kF32)) return simd::dispatch<widen_half<D::kBF16>>();
  if (is(D::kI32, D::kI64)) return simd::dispatch<widen_i32>();
  if (is(D::kI64, D::kI32)) return simd::dispatch<narrow_i64>();
  if (is(D::kF8E4M3, D::kF32)) return {look_up_single<D::kF8E4M3>};
  if (is(D::kF8E5M2, D::kF32)) return {look_up_single<D::kF8E5M2>};
  if (is(D::kHF8, D::kF32)) return {look_up_single<D::kHF8>};
  constexpr DTypeSet kInWords = (sets::kNumbers & ~sets::kInt64) | kFp8;
  // The host rounds to a float only to nearest.
  const bool rounds_to_float = is_float(form.type2) && form.width >= bytes_of(form.type2);
  if (!contains(kInWords, form.type) || !contains(kInWords, form.type2) ||
      (rounds_to_float && rounding_of(form) != Rounding::kNearestEven)) {
    return {cast_one_by_one};
  }
  if (is(D::kF32, D::kF16)) return simd::dispatch<narrow_single<D::kF16>>();
  if (is(D::kF32, D::kBF16)) return simd::dispatch<narrow_single<D::kBF16>>();
  return simd::dispatch<cast_by_words>();
}

std::string_view cast_timing(const Form& form) {
  const DTypeSet both = set_of(form.type, form.type2);
  if ((both & ~sets::kNumbers) != 0) return "vcvt_narrow";
  if ((both & sets::kFloats) == 0) return "vcvt_integer";
  return (both & sets::kInts) == 0 && contains(both, D::kF32) ? "vcvt_float" : "vcvt_mixed";
}

template <class L>
void round_lanes(Context& x) {
  const Values<L> input(x.v(0));
  const words::ToWhole whole(static_cast<Rounding>(x.attr(0)));
  Values<L>::store(x.out_v(), [&](size_t i) { return whole(input[i] == 0 ? 0 : input[i]); });
  zero_inactive(x.out_v(), x.mask(1), x.width());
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
       .summary = "Rounds to a whole number of the same type; -0 gives +0",
       .bind =
           [](const Form& form) {
             return visit_lane<sets::kFloats>(form.type,
                                              []<class L>(L) { return simd::dispatch<round_lanes<L>>(); });
           }},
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
