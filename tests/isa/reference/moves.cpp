// References for the instructions that fill a register or rearrange its lanes.
#include "tests/isa/reference/case.h"

namespace aivsim::reference {
namespace {

void duplicate(Case& c) {
  const std::string source = c.pick("scalar LOWEST HIGHEST");
  const Vector a = c.vector(c.type);
  const Number scalar = c.number(c.type);
  const Predicate mask = c.mask(c.type);
  const uint64_t value = source == "scalar"   ? scalar.bits
                         : source == "LOWEST" ? a.lanes.front()
                                              : a.lanes.back();
  Lanes out(c.lanes);
  for (size_t i = 0; i < c.lanes; ++i) out[i] = mask[i] ? value : 0;
  c.run(source == "scalar" ? listed({scalar.name, mask.name})
                           : listed({a.name, mask.name}) + " {position = " + in_quotes(source) + "}",
        {vector_of(c.type, out)});
}

void indices(Case& c) {
  const std::string order = c.pick("ASC DESC");
  const Number base = c.number(c.type);
  Lanes out(c.lanes);
  for (size_t i = 0; i < c.lanes; ++i)
    out[order == "ASC" ? i : c.lanes - 1 - i] =
        encode(decode(base.bits, c.type) + static_cast<double>(i), c.type);
  c.run(base.name + " {order = " + in_quotes(order) + "}", {vector_of(c.type, out)});
}

void select(Case& c) {
  const Vector on = c.vector(c.type);
  const Vector off = c.vector(c.type);
  const Predicate mask = c.mask(c.type);
  Lanes out(c.lanes);
  for (size_t i = 0; i < c.lanes; ++i) out[i] = (mask[i] ? on : off).lanes[i];
  c.run(listed({on.name, off.name, mask.name}), {vector_of(c.type, out)});
}

void select_by_index(Case& c) {
  const Vector a = c.vector(c.type);
  const Vector index = c.vector(integer_of(c.width, c.pick(2) == 0));
  Lanes out;
  for (const uint64_t i : index.lanes) out.push_back(a.lanes[i % c.lanes]);
  c.run(listed({a.name, index.name}), {vector_of(c.type, out)});
}

void interleave_lanes(Case& c) {
  const std::array<Vector, 2> in{c.vector(c.type), c.vector(c.type)};
  std::array<Lanes, 2> out{Lanes(c.lanes), Lanes(c.lanes)};
  for (size_t i = 0; i < 2 * c.lanes; ++i) {
    if (c.op.starts_with("pto.vintlv")) {
      out[i / c.lanes][i % c.lanes] = in[i % 2].lanes[i / 2];
    } else {
      out[i % 2][i / 2] = in[i / c.lanes].lanes[i % c.lanes];
    }
  }
  if (!c.op.ends_with("v2")) {
    c.run(listed({in[0].name, in[1].name}), {vector_of(c.type, out[0]), vector_of(c.type, out[1])});
    return;
  }
  const size_t half = c.pick(2);
  c.run(listed({in[0].name, in[1].name, in_quotes(half == 0 ? "LOWER" : "HIGHER")}),
        {vector_of(c.type, out[half])});
}

void squeeze(Case& c) {
  const Vector a = c.vector(c.type);
  const Predicate mask = c.mask(c.type);
  Lanes kept;
  Lanes counts;
  for (size_t i = 0; i < c.lanes; ++i) {
    counts.push_back(kept.size());
    if (mask[i]) kept.push_back(a.lanes[i]);
  }
  c.run(listed({a.name, mask.name}), {vector_of(c.type, c.op == "pto.vusqz" ? counts : kept)});
}

void narrow(Case& c) {
  const size_t half = c.pick(2);
  const Vector a = c.vector(c.type);
  Lanes out(half * c.lanes);
  out.insert(out.end(), a.lanes.begin(), a.lanes.end());
  c.run(listed({a.name, in_quotes(half == 0 ? "LOWER" : "HIGHER")}),
        {vector_of(integer_of(c.width / 2), out)});
}

void widen(Case& c) {
  const size_t half = c.pick(2);
  const Vector a = c.vector(c.type);
  const DType wide = integer_of(2 * c.width, is_signed(c.type));
  Lanes out(c.lanes / 2);
  for (size_t i = 0; i < out.size(); ++i)
    out[i] =
        encode(decode_integer(a.lanes[half * out.size() + i], 8 * c.width, c.op == "pto.vsunpack"), wide);
  c.run(listed({a.name, literal(half)}), {vector_of(wide, out)});
}

}  // namespace

void add_moves(References& all) {
  using sets::kInts;
  using sets::kLanes;
  all.add("pto.vbr", kLanes, [](Case& c) {
    const Number scalar = c.number(c.type);
    c.run(scalar.name, {vector_of(c.type, Lanes(c.lanes, scalar.bits))});
  });
  all.add("pto.vmov", kLanes, [](Case& c) {
    const Vector a = c.vector(c.type);
    c.run(a.name, {vector_of(c.type, a.lanes)});
  });
  all.add("pto.vdup", kLanes, duplicate);
  all.add("pto.vci", kInts | sets::kHalfAndSingle, indices);
  all.add("pto.vsel aiv.vmov_merge", kLanes, select);
  all.add("pto.vselr pto.vselrv2", kLanes, select_by_index);
  all.add("pto.vintlv pto.vdintlv pto.vintlvv2 pto.vdintlvv2", kLanes, interleave_lanes);
  all.add("pto.vsqz aiv.vsqz_unrecorded", kLanes, squeeze);
  all.add("pto.vusqz", kInts & ~sets::kInt64, squeeze);
  all.add("pto.vpack", kInts & ~sets::kInt8, narrow);
  all.add("pto.vsunpack pto.vzunpack", kInts & ~sets::kInt64, widen);
}

}  // namespace aivsim::reference
