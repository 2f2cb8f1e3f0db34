// References for the instructions that compute lane by lane.
#include <cmath>

#include "tests/isa/reference/case.h"

namespace aivsim::reference {
namespace {

using D = DType;
using sets::kHalfAndSingle;
using sets::kInts;
using sets::kNumbers;

struct In {
  Real a;
  Real b;
  Real c;
  DType type;
};

enum Rule : uint8_t { kPlain = 0, kMayClamp = 1, kFlushes = 2, kFaithful = 4 };

constexpr uint64_t kIntegersClamp = uint64_t{1} << 53U;
constexpr uint64_t kKeepsInfinity = uint64_t{1} << 48U;

/// `shape` has a `v` for each vector operand and an `s` for each scalar.
std::function<void(Case&)> lanewise(const std::string& shape, unsigned rules, Real (*function)(const In&)) {
  return [=](Case& c) {
    const std::array<uint64_t, 4> modes{0, kIntegersClamp, kCtrlDecides, kCtrlDecides | kKeepsInfinity};
    const uint64_t ctrl = modes[c.pick(modes.size())];
    c.set_ctrl(ctrl);
    const bool clamps = is_float(c.type) ? ctrl == kCtrlDecides && c.type == D::kF16
                                         : ctrl == kIntegersClamp && (rules & kMayClamp) != 0 && c.width < 8;
    const auto flush = [&](uint64_t code) {
      return (rules & kFlushes) != 0 && is_float(c.type) ? flushed(code, c.type) : code;
    };
    Names names;
    std::vector<Lanes> inputs;
    for (const char kind : shape) {
      if (kind == 'v') {
        const Vector vector = c.vector(c.type);
        names.push_back(vector.name);
        inputs.push_back(vector.lanes);
      } else {
        const Number scalar = c.number(c.type);
        names.push_back(scalar.name);
        inputs.emplace_back(c.lanes, scalar.bits);
      }
    }
    inputs.resize(3, Lanes(c.lanes));
    const Predicate mask = c.mask(c.type);
    Lanes low(c.lanes);
    Lanes high(c.lanes);
    for (size_t i = 0; i < c.lanes; ++i) {
      if (!mask[i]) continue;
      const auto in = [&](size_t operand) { return decode(flush(inputs[operand][i]), c.type); };
      const Real value = function({in(0), in(1), in(2), c.type});
      low[i] = high[i] = flush(encode(value, c.type, {is_float(c.type) ? 'R' : 'Z', clamps}));
      if ((rules & kFaithful) == 0) continue;
      low[i] = flush(neighbours(value, c.type, clamps)[0]);
      high[i] = flush(neighbours(value, c.type, clamps)[1]);
    }
    c.run(listed(names) + ", " + mask.name, {vector_of(c.type, low, high)});
  };
}

void add_simple(References& all) {
  constexpr DTypeSet kSigned = sets::kSignedInts | kHalfAndSingle;
  constexpr DTypeSet kMultiplied = kNumbers & ~sets::kInt8;
  for (const std::string shape : {"vv", "vs"}) {
    const std::string s = shape == "vs" ? "s" : "";
    all.add("pto.vadd" + s, kNumbers, lanewise(shape, kMayClamp, [](const In& x) { return x.a + x.b; }));
    all.add("pto.vmul" + s, kMultiplied, lanewise(shape, kMayClamp, [](const In& x) { return x.a * x.b; }));
    all.add("pto.vmax" + s, kNumbers, lanewise(shape, kPlain, [](const In& x) { return max(x.a, x.b); }));
    all.add("pto.vmin" + s, kNumbers, lanewise(shape, kPlain, [](const In& x) { return min(x.a, x.b); }));
    all.add(s.empty() ? "pto.vprelu" : "pto.vlrelu", kHalfAndSingle,
            lanewise(shape, kPlain, [](const In& x) { return x.a.negative() ? x.a * x.b : x.a; }));
  }
  all.add("pto.vsub", kNumbers, lanewise("vv", kMayClamp, [](const In& x) { return x.a - x.b; }));
  all.add("pto.vabs", kSigned, lanewise("v", kMayClamp, [](const In& x) { return abs(x.a); }));
  all.add("pto.vneg", kSigned, lanewise("v", kMayClamp, [](const In& x) { return -x.a; }));
  all.add("pto.vrelu", kHalfAndSingle | set_of(D::kI32, D::kI64),
          lanewise("v", kPlain, [](const In& x) { return max(x.a, 0); }));
  all.add("aiv.vabsdif", kHalfAndSingle | set_of(D::kI64),
          lanewise("vv", kPlain, [](const In& x) { return abs(decode(encode(x.a - x.b, x.type), x.type)); }));
  all.add("pto.vmula", kMultiplied, lanewise("vvv", kMayClamp, [](const In& x) { return x.a + x.b * x.c; }));
  all.add("pto.vmadd", sets::kFloats, lanewise("vvv", kPlain, [](const In& x) { return x.a * x.b + x.c; }));
  all.add("pto.vaxpy", kHalfAndSingle | sets::kInt64,
          lanewise("vvs", kPlain, [](const In& x) { return x.c * x.a + x.b; }));
}

void exp_of_difference(Case& c) {
  const size_t part = c.pick(2);
  const Vector a = c.vector(c.type);
  const Vector b = c.vector(c.type);
  const Predicate mask = c.mask(c.type);
  Lanes low(64);
  Lanes high(64);
  for (size_t i = 0; i < 64; ++i) {
    const size_t from = c.type == D::kF32 ? i : 2 * i + part;
    if (!mask[from]) continue;
    const auto both =
        neighbours(apply(mpfr_exp, decode(encode(a(from) - b(from), D::kF32), D::kF32)), D::kF32);
    low[i] = flushed(both[0], D::kF32);
    high[i] = flushed(both[1], D::kF32);
  }
  c.run(listed({a.name, b.name, mask.name, in_quotes(part == 0 ? "EVEN" : "ODD")}),
        {vector_of(D::kF32, low, high)});
}

void add_transcendental(References& all) {
  const auto divide = [](const In& x) { return !is_float(x.type) && x.b.zero() ? Real(-1) : x.a / x.b; };
  all.add("pto.vdiv", kHalfAndSingle | (kInts & ~sets::kInt8), lanewise("vv", kFlushes, divide));
  all.add("aiv.vdiv_paired", sets::kInt64, lanewise("vv", kPlain, divide));
  all.add("aiv.vmod", kInts & ~sets::kInt8, lanewise("vv", kPlain, [](const In& x) {
            return x.b.zero() ? Real(-1) : x.a - x.b * whole(x.a / x.b, 'F');
          }));
  all.add("aiv.vdiv_exact", set_of(DType::kF32), lanewise("vv", kFlushes, divide));
  all.add("aiv.vdiv_denormal", kHalfAndSingle, lanewise("vv", kPlain, divide));
  const auto unary = [&](const std::string& stem, unsigned rules, Real (*function)(const In&)) {
    all.add("pto." + stem, kHalfAndSingle, lanewise("v", rules | kFlushes, function));
    all.add("aiv." + stem + "_denormal", kHalfAndSingle, lanewise("v", rules, function));
  };
  unary("vexp", kFaithful, [](const In& x) { return apply(mpfr_exp, x.a); });
  unary("vln", kFaithful, [](const In& x) { return apply(mpfr_log, x.a); });
  unary("vsqrt", kPlain, [](const In& x) { return apply(mpfr_sqrt, x.a); });
  all.add("aiv.vlog2", kHalfAndSingle,
          lanewise("v", kFaithful | kFlushes, [](const In& x) { return apply(mpfr_log2, x.a); }));
  all.add("aiv.vlog10", kHalfAndSingle,
          lanewise("v", kFaithful | kFlushes, [](const In& x) { return apply(mpfr_log10, x.a); }));
  all.add("pto.vexpdif", kHalfAndSingle, exp_of_difference);
}

void logic(Case& c) {
  const Vector a = c.vector(c.type);
  const Vector b = c.vector(c.type);
  const Predicate mask = c.mask(c.type);
  Lanes out(c.lanes);
  for (size_t i = 0; i < c.lanes; ++i) {
    const uint64_t x = a.lanes[i];
    const uint64_t y = b.lanes[i];
    if (mask[i])
      out[i] = c.op == "pto.vand" ? x & y : c.op == "pto.vor" ? x | y : c.op == "pto.vxor" ? x ^ y : ~x;
  }
  c.run(c.op == "pto.vnot" ? listed({a.name, mask.name}) : listed({a.name, b.name, mask.name}),
        {vector_of(c.type, out)});
}

void shift(Case& c) {
  const bool by_scalar = c.op.ends_with('s');
  const Vector a = c.vector(c.type);
  // Some scalar counts go beyond what an 8-bit lane can hold.
  Lanes counts(c.lanes, c.pick(4) == 3 ? 257 : c.below(8 * c.width));
  for (size_t i = 0; !by_scalar && i < c.lanes; ++i) counts[i] = c.below(8 * c.width + 8);
  const std::string by = by_scalar ? c.number(D::kI16, counts[0]).name : c.vector(c.type, counts).name;
  const Predicate mask = c.mask(c.type);
  Lanes out(c.lanes);
  for (size_t i = 0; i < c.lanes; ++i) {
    const Real factor = std::ldexp(1, static_cast<int>(counts[i]));
    if (mask[i]) out[i] = encode(c.op.starts_with("pto.vshl") ? a(i) * factor : a(i) / factor, c.type, {'F'});
  }
  c.run(listed({a.name, by, mask.name}), {vector_of(c.type, out)});
}

void carry(Case& c) {
  const bool chained = c.op.ends_with('s');
  const bool adds = c.op.starts_with("pto.vadd");
  const Vector a = c.vector(c.type);
  const Vector b = c.vector(c.type);
  const Predicate carry_in = c.mask(c.type);
  const Predicate mask = c.mask(c.type);
  Lanes out(c.lanes);
  Bits carry_out;
  for (size_t i = 0; i < c.lanes; ++i) {
    if (!mask[i]) continue;
    const uint64_t term = b.lanes[i] + (chained && carry_in[i] == adds ? 1 : 0);
    out[i] = adds ? a.lanes[i] + term : a.lanes[i] - term;
    carry_out[4 * i] = adds ? out[i] >> 32U != 0 : a.lanes[i] >= term;
  }
  c.run(listed({a.name, b.name, chained ? carry_in.name + ", " + mask.name : mask.name}),
        {vector_of(c.type, out), mask_of(c.type, carry_out)});
}

void long_product(Case& c) {
  const Vector a = c.vector(c.type);
  const Vector b = c.vector(c.type);
  const Predicate mask = c.mask(c.type);
  Lanes low(c.lanes);
  Lanes high(c.lanes);
  for (size_t i = 0; i < c.lanes; ++i) {
    low[i] = mask[i] ? encode(a(i) * b(i), D::kU64) : 0;
    high[i] = low[i] >> 32U;
  }
  c.run(listed({a.name, b.name, mask.name}), {vector_of(c.type, low), vector_of(c.type, high)});
}

void complex(Case& c) {
  const Vector a = c.vector(c.type);
  const Vector b = c.vector(c.type);
  const Predicate mask = c.mask(c.type);
  Lanes low(c.lanes);
  Lanes high(c.lanes);
  for (size_t re = 0, im = 1; re < c.lanes; re += 2, im += 2) {
    if (!mask[re]) continue;
    std::array<Real, 2> out{a(re) * b(re) - a(im) * b(im), a(re) * b(im) + a(im) * b(re)};
    const Real norm = b(re) * b(re) + b(im) * b(im);
    if (c.op == "aiv.vdiv_complex")
      out = {(a(re) * b(re) + a(im) * b(im)) / norm, (a(im) * b(re) - a(re) * b(im)) / norm};
    if (c.op == "aiv.vabs_complex") out = {apply(mpfr_sqrt, a(re) * a(re) + a(im) * a(im)), 0};
    for (size_t part = 0; part < 2; ++part) {
      low[re + part] = neighbours(out[part], c.type)[0];
      high[re + part] = neighbours(out[part], c.type)[1];
    }
  }
  c.run(c.op == "aiv.vabs_complex" ? listed({a.name, mask.name}) : listed({a.name, b.name, mask.name}),
        {vector_of(c.type, low, high)});
}

void compare(Case& c) {
  const std::string mode = c.pick("eq ne lt le gt ge");
  const Vector a = c.vector(c.type);
  Lanes others(c.lanes, a.lanes[c.below(c.lanes)]);
  for (size_t i = 0; c.op == "pto.vcmp" && i < c.lanes; ++i)
    others[i] = c.below(4) == 0 ? a.lanes[i] : c.sample(c.type);
  const Vector b = c.vector(c.type, others);
  const Predicate mask = c.mask(c.type);
  Bits out;
  for (size_t i = 0; i < c.lanes; ++i) {
    const bool equal = a(i) == b(i);
    const bool strictly = (mode[0] == 'l' && a(i) < b(i)) || (mode[0] == 'g' && b(i) < a(i));
    out[i * c.width] = mask[i] && (mode == "ne" ? !equal : strictly || (mode[1] != 't' && equal));
  }
  const std::string rhs = c.op == "pto.vcmp" ? b.name : c.number(c.type, others[0]).name;
  c.run(listed({a.name, rhs, mask.name, in_quotes(mode)}), {mask_of(c.type, out)});
}

}  // namespace

void add_arithmetic(References& all) {
  add_simple(all);
  add_transcendental(all);
  all.add("pto.vand pto.vor pto.vxor pto.vnot", sets::kLanes, logic);
  all.add("pto.vshl pto.vshr pto.vshls pto.vshrs", kInts, shift);
  all.add("pto.vaddc pto.vaddcs pto.vsubc pto.vsubcs", sets::kInt32, carry);
  all.add("pto.vmull", sets::kInt32, long_product);
  all.add("aiv.vmul_complex aiv.vdiv_complex aiv.vabs_complex", kHalfAndSingle, complex);
  all.add("pto.vcmp pto.vcmps", kNumbers, compare);
}

}  // namespace aivsim::reference
