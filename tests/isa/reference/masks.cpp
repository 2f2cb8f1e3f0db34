// References for the instructions that make and combine masks, and for the mask SPR.
#include "tests/isa/reference/case.h"

namespace aivsim::reference {
namespace {

using D = DType;

/// The lowest bit of each lane that `holds`, or with `whole_lanes` all of its bits.
Bits lanes_where(const Case& c, const std::function<bool(size_t)>& holds, bool whole_lanes = false) {
  Bits bits;
  for (size_t i = 0; i < 256; ++i) bits[i] = (whole_lanes || i % c.width == 0) && holds(i / c.width);
  return bits;
}

void pattern(Case& c) {
  const std::string name = c.pick("ALL ALLF H Q M3 M4 VL1 VL2 VL3 VL4 VL8 VL16 VL32 VL64 VL128");
  const auto holds = [&](size_t i) {
    if (name[0] == 'M') return i % std::stoul(name.substr(1)) == 0;
    if (name[0] == 'V') return i < std::stoul(name.substr(2));
    return name == "ALL" || (name == "H" && i < c.lanes / 2) || (name == "Q" && i < c.lanes / 4);
  };
  c.run(in_quotes("PAT_" + name), {mask_of(c.type, lanes_where(c, holds))});
}

void tail(Case& c) {
  const std::array<uint64_t, 7> counts{0, 1, c.lanes - 1, c.lanes, c.lanes + 1, 2 * c.lanes + 7, INT32_MAX};
  const uint64_t count = counts[c.pick(counts.size())];
  const uint64_t trip = c.op.starts_with("pto.pltm") ? c.pick(3) : 0;
  const Result mask = mask_of(c.type, lanes_where(c, [&](size_t i) { return trip * c.lanes + i < count; }));
  if (c.op.starts_with("pto.pltm")) {
    c.run(listed({c.number(D::kI16, trip).name, c.number(D::kI32, count).name}), {mask});
  } else {
    c.run(c.number(D::kI32, count).name, {mask, number_of(D::kI32, count < c.lanes ? 0 : count - c.lanes)});
  }
}

void interleave(Case& c) {
  const std::array<Predicate, 2> in{c.mask(c.type), c.mask(c.type)};
  std::array<Bits, 2> out;
  for (size_t lane = 0; lane < 2 * c.lanes; ++lane) {
    for (size_t bit = 0; bit < c.width; ++bit) {
      const size_t together = lane % c.lanes * c.width + bit;
      const size_t apart = lane / 2 * c.width + bit;
      if (c.op.starts_with("pto.pintlv")) {
        out[lane / c.lanes][together] = in[lane % 2].bits[apart];
      } else {
        out[lane % 2][apart] = in[lane / c.lanes].bits[together];
      }
    }
  }
  c.run(listed({in[0].name, in[1].name}), {mask_of(c.type, out[0]), mask_of(c.type, out[1])});
}

void mask_logic(Case& c) {
  const Predicate a = c.mask(c.type);
  const Predicate b = c.mask(c.type);
  const Predicate m = c.mask(c.type);
  const std::map<std::string, Bits> outcomes{{"pto.pand", a.bits & b.bits & m.bits},
                                             {"pto.por", (a.bits | b.bits) & m.bits},
                                             {"pto.pxor", (a.bits ^ b.bits) & m.bits},
                                             {"pto.pnot", ~a.bits & m.bits},
                                             {"pto.psel", (a.bits & m.bits) | (b.bits & ~m.bits)}};
  c.run(c.op == "pto.pnot" ? listed({a.name, m.name}) : listed({a.name, b.name, m.name}),
        {mask_of(c.type, outcomes.at(c.op))});
}

void repack(Case& c) {
  const size_t half = c.pick(2);
  const Predicate a = c.mask(c.type);
  Bits out;
  for (size_t i = 0; i < 128; ++i) {
    if (c.op == "pto.ppack") {
      out[128 * half + i] = a.bits[2 * i];
    } else {
      out[2 * i] = a.bits[128 * half + i];
    }
  }
  c.run(listed({a.name, in_quotes(half == 0 ? "LOWER" : "HIGHER")}), {mask_of(c.type, out)});
}

void from_vector(Case& c) {
  const size_t slice = c.pick(8 * c.width);
  const Vector a = c.vector(c.type);
  const Lanes bits = unpack(a.bytes(), 1);
  c.run(listed({a.name, literal(slice)}),
        {mask_of(c.type, lanes_where(
                             c, [&](size_t i) { return bits[slice * c.lanes + i] != 0; }, true))});
}

/// Before any write the register is all ones.
void mask_spr(Case& c) {
  const std::string writer =
      c.op == "aiv.get_mask_spr" ? c.pick("none aiv.set_mask_bits aiv.set_mask_count") : c.op;
  std::array<uint64_t, 2> words{ones(64), ones(64)};
  if (writer == "aiv.set_mask_bits") {
    words = {c.below(ones(64)), c.below(ones(64))};
    c.before(writer + " " + listed({c.number(D::kI64, words[1]).name, c.number(D::kI64, words[0]).name}));
  } else if (writer == "aiv.set_mask_count") {
    words = {c.below(100000), 0};
    c.before(writer + " " + c.number(D::kI32, words[0]).name);
  }
  const auto holds = [&](size_t i) { return ((words[i / 64] >> (i % 64)) & 1U) != 0; };
  c.emit("aiv.get_mask_spr", "", {mask_of(c.type, lanes_where(c, holds, true))});
}

}  // namespace

void add_masks(References& all) {
  for (const D type : members(kGranularities)) {
    const std::string size = "_b" + std::to_string(bits_of(type)) + " ";
    all.add("pto.pset" + size + "pto.pge" + size, set_of(type), pattern);
    all.add("pto.plt" + size + "pto.pltm" + size, set_of(type), tail);
    all.add("pto.pintlv" + size + "pto.pdintlv" + size, set_of(type), interleave);
  }
  all.add("pto.pand pto.por pto.pxor pto.pnot pto.psel", kGranularities, mask_logic);
  all.add("pto.ppack pto.punpack", kGranularities, repack);
  all.add("aiv.pmov pto.pbitcast", kGranularities, [](Case& c) {
    const Predicate a = c.mask(c.type);
    c.run(a.name, {mask_of(c.op == "aiv.pmov" ? c.type : D::kU16, a.bits)});
  });
  all.add("aiv.movvp", sets::kInt16 | sets::kInt32, from_vector);
  all.add("aiv.get_mask_spr aiv.set_mask_bits aiv.set_mask_count", set_of(D::kU16, D::kU32), mask_spr);
}

}  // namespace aivsim::reference
