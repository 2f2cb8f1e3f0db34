// References for conversions between element types.
#include "isa/base/strings.h"
#include "tests/isa/reference/case.h"

namespace aivsim::reference {
namespace {

using D = DType;

/// The narrower type uses one part of each group of its lanes. Four-bit values go in pairs.
Lanes placed(const Bytes& input, D from, D to, size_t part, const Bits& mask, Mode mode) {
  const Lanes source = unpack(input, bits_of(from));
  Lanes out(lanes_of(to));
  const size_t pair = bits_of(from) == 4 || bits_of(to) == 4 ? 2 : 1;
  const size_t count = std::min(source.size(), out.size());
  const size_t parts = std::max(source.size(), out.size()) / count;
  for (size_t wide = 0; wide < count; ++wide) {
    const size_t narrow = (wide / pair * parts + part) * pair + wide % pair;
    const size_t read = source.size() == count ? wide : narrow;
    if (mask[read / pair * pair * bits_of(from) / 8])
      out[source.size() == count ? narrow : wide] = cast(source[read], from, to, mode);
  }
  return out;
}

void convert(Case& c) {
  const D from = unpacked(c.type);
  const std::vector<D> targets = cast_targets(from);
  const D spelled_to = targets[c.pick(targets.size())];
  const D to = unpacked(spelled_to);
  const std::string roundings = cast_roundings(from, to);
  const size_t rounding = c.pick(8) % (roundings.size() + 1);
  Mode mode{roundings[rounding % roundings.size()], !is_float(to)};
  Names attributes;
  if (rounding != roundings.size()) attributes.push_back("rnd = " + in_quotes({mode.rounding}));
  if (c.below(3) != 0) {
    mode.saturate = c.below(2) == 0;
    attributes.emplace_back(mode.saturate ? "sat = \"SAT\"" : "sat = \"NOSAT\"");
  }
  if (c.below(3) == 0) {
    const std::bitset<64> ctrl(c.below(2) << 48U | c.below(2) << 50U | c.below(2) << 59U | c.below(2) << 60U);
    c.set_ctrl(ctrl.to_ullong());
    mode.keep_nan = ctrl[50];
    if (ctrl[60]) mode.saturate = !ctrl[is_float(to) ? 48 : 59];
  }
  const size_t parts = std::max(bits_of(from), bits_of(to)) / std::min(bits_of(from), bits_of(to));
  const size_t part = c.below(parts);
  if (parts > 1)
    attributes.push_back("part = " + in_quotes(parts == 4  ? "P" + std::to_string(part)
                                               : part == 0 ? "EVEN"
                                                           : "ODD"));
  const Vector a = c.vector(c.type);
  const Predicate mask = c.mask(c.type);
  const Bytes out = pack(placed(a.bytes(), from, to, part, mask.bits, mode), bits_of(to));
  c.run(listed({a.name, mask.name}) + " {" + listed(attributes) + "}",
        {vector_of(spelled_to, unpack(out, bits_of(spelled_to)))});
}

void round_to_whole(Case& c) {
  const std::string rounding = c.pick("R A F C Z");
  const Vector a = c.vector(c.type);
  const Predicate mask = c.mask(c.type);
  Lanes out(c.lanes);
  // The vendor's table of special values takes -0 to +0.
  for (size_t i = 0; i < c.lanes; ++i)
    out[i] = mask[i] && !(a(i) == 0) ? encode(whole(a(i), rounding[0]), c.type) : 0;
  c.run(listed({a.name, mask.name, in_quotes(rounding)}), {vector_of(c.type, out)});
}

void scale_and_convert(Case& c) {
  const std::string rounding = c.pick("R A");
  const size_t part = c.pick(2);
  const Vector a = c.vector(D::kF32);
  const Number factor = c.number(D::kF32);
  const Predicate mask = c.mask(D::kF32);
  Lanes products(c.lanes);
  for (size_t i = 0; i < c.lanes; ++i) products[i] = encode(a(i) * decode(factor.bits, D::kF32), D::kF32);
  c.run(listed({a.name, factor.name, mask.name, in_quotes(rounding), in_quotes(part == 0 ? "EVEN" : "ODD")}),
        {vector_of(D::kF16, placed(pack(products, 32), D::kF32, D::kF16, part, mask.bits, {rounding[0]}))});
}

}  // namespace

std::vector<DType> cast_targets(DType from) {
  static const std::map<std::string_view, std::string_view> matrix{
      {"i4", "i16 f16 bf16"},
      {"i8", "i16 i32 f16"},
      {"ui8", "ui16 ui32 f16"},
      {"i16", "i4 ui8 i32 ui32 f16 f32"},
      {"ui16", "ui8 ui32"},
      {"i32", "ui8 i16 ui16 i64 f32"},
      {"ui32", "ui8 i16 ui16"},
      {"i64", "i32 f32"},
      {"f16", "i4 i8 ui8 i16 i32 bf16 f32 hif8 f8E4M3FN f8E5M2"},
      {"bf16", "i32 f16 f32 f8E4M3FN f8E5M2 f8E8M0 f4E2M1 f4E1M2 f4E2M1x2 f4E1M2x2"},
      {"f32", "i16 i32 i64 f16 bf16 hif8 f8E4M3FN f8E5M2"},
      {"hif8", "f16 f32"},
      {"f8E4M3FN", "f32"},
      {"f8E5M2", "f32"},
      {"f8E8M0", "bf16"},
      {"f4E2M1", "bf16"},
      {"f4E1M2", "bf16"}};
  std::vector<DType> targets;
  const auto row = matrix.find(name_of(unpacked(from)));
  for (const std::string& name : split(row == matrix.end() ? "" : row->second))
    targets.push_back(dtype_named(name));
  return targets;
}

std::string cast_roundings(DType from, DType to) {
  if (to == D::kHF8) return "AH";
  if (to == D::kF8E4M3 || to == D::kF8E5M2) return "R";
  return from == D::kF32 && to == D::kF16 ? "RAFCZO" : "RAFCZ";
}

void add_casts(References& all) {
  all.add("pto.vcvt", sets::kStorable & ~set_of(D::kU64), convert);
  all.add("pto.vtrc", sets::kFloats, round_to_whole);
  all.add("pto.vmulscvt", set_of(D::kF32), scale_and_convert);
  all.add("pto.vbitcast", sets::kStorable, [](Case& c) {
    const Vector a = c.vector(c.type);
    const D to = dtype_named(c.pick("ui8 f16 i64"));
    c.run(a.name, {vector_of(to, unpack(a.bytes(), bits_of(to)))});
  });
}

}  // namespace aivsim::reference
