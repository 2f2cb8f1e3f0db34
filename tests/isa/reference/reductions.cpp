// References for the instructions that combine lanes.
#include <algorithm>
#include <cmath>

#include "tests/isa/reference/case.h"

namespace aivsim::reference {
namespace {

/// Each addition rounds to `type`.
Real tree_sum(const Vector& a, const Predicate& mask, size_t first, size_t count, DType type, Mode mode) {
  if (count == 1) return mask[first] ? a(first) : 0;
  const auto half = [&](size_t from) { return tree_sum(a, mask, from, count / 2, type, mode); };
  return decode(encode(half(first) + half(first + count / 2), type, mode), type);
}

void sum(Case& c) {
  const size_t group = c.op == "pto.vcadd" ? c.lanes : c.op == "pto.vcgadd" ? c.lanes / 8 : 2;
  const DType total = is_float(c.type) || c.width >= 4 ? c.type : integer_of(2 * c.width, is_signed(c.type));
  const Vector a = c.vector(c.type);
  const Predicate mask = c.mask(c.type);
  const Mode mode{'R', c.pick(8) % 2 == 1 && c.type == DType::kF16};
  if (mode.saturate) c.set_ctrl(kCtrlDecides);
  Lanes sums;
  for (size_t first = 0; first < c.lanes; first += group)
    sums.push_back(encode(tree_sum(a, mask, first, group, total, mode), total));
  const DType declared = c.op == "pto.vcadd" ? total : c.type;
  c.run(listed({a.name, mask.name}),
        {vector_of(declared, unpack(pack(sums, bits_of(total)), bits_of(declared)))});
}

void extreme(Case& c) {
  const bool greatest = c.op.ends_with("max");
  const size_t group = c.op.starts_with("pto.vcg") ? c.lanes / 8 : c.lanes;
  Lanes values(c.lanes);
  // In some variants the extreme is a zero, which has two signs.
  const bool zeros = c.pick(6) == 5 && is_float(c.type);
  for (uint64_t& value : values) value = zeros ? c.below(2) << (8 * c.width - 1) : c.sample(c.type);
  const Vector a = c.vector(c.type, values);
  const Predicate mask = c.mask(c.type);
  Lanes out;
  Bits matches;
  for (size_t first = 0; first < c.lanes; first += group) {
    Real best = decode(encode(greatest ? -INFINITY : INFINITY, c.type), c.type);
    for (size_t i = first; i < first + group; ++i) {
      if (mask[i]) best = greatest ? max(best, a(i)) : min(best, a(i));
    }
    out.push_back(encode(best, c.type));
    for (size_t i = first; i < first + group; ++i)
      matches[i * c.width] = mask[i] && (a(i) == best || a(i).nan());
  }
  if (c.op.starts_with("pto.vcb")) {
    c.run(listed({a.name, mask.name}), {vector_of(c.type, out), mask_of(c.type, matches)});
    return;
  }
  for (size_t i = 0; i < c.lanes && out.size() == 1; ++i) {
    if (mask[i] && encode(a(i), c.type) == out[0]) out.push_back(i);
  }
  c.run(listed({a.name, mask.name}), {vector_of(c.type, out)});
}

void histogram(Case& c) {
  const size_t half = c.pick(2);
  const Vector bins = c.vector(DType::kU16);
  const Vector samples = c.vector(c.type);
  const Predicate mask = c.mask(c.type);
  Lanes out = bins.lanes;
  for (size_t bin = 0; bin < 128; ++bin) {
    for (size_t i = 0; i < 256; ++i) {
      const uint64_t value = 128 * half + bin;
      if (mask[i] && (c.op == "pto.chistv2" ? samples.lanes[i] <= value : samples.lanes[i] == value))
        ++out[bin];
    }
  }
  c.run(listed({bins.name, samples.name, mask.name, c.number(DType::kI32, half).name}),
        {vector_of(DType::kU16, out)});
}

}  // namespace

void add_reductions(References& all) {
  constexpr DTypeSet kCommon = sets::kInt16 | sets::kInt32 | sets::kHalfAndSingle;
  all.add("pto.vcadd", kCommon | sets::kInt8 | sets::kInt64, sum);
  all.add("pto.vcgadd", kCommon, sum);
  all.add("pto.vcpadd", sets::kHalfAndSingle, sum);
  all.add("pto.vcmax pto.vcmin pto.vcgmax pto.vcgmin", kCommon | sets::kInt64, extreme);
  all.add("pto.vcbmax pto.vcbmin", kCommon | sets::kInt8, extreme);
  all.add("pto.dhistv2 pto.chistv2", sets::kInt8, histogram);
}

}  // namespace aivsim::reference
