// References for scalar arithmetic, as MLIR's arith and math dialects define it.
#include <cmath>

#include "tests/isa/reference/case.h"

namespace aivsim::reference {
namespace {

using D = DType;

constexpr DTypeSet kIntegers = sets::kInts | set_of(D::kBool);
constexpr DTypeSet kFloats = sets::kFloats | set_of(D::kF64);
constexpr size_t kSamples = 12;

using Build = std::function<void(Case&)>;
using Binary = Real (*)(const Real&, const Real&);

unsigned size_of(D type) { return type == D::kBool ? 1 : bits_of(type); }

/// Integers are signed unless the operation's name says otherwise.
bool reads_unsigned(const Case& c) { return c.op.find("ui") != std::string::npos && c.op != "arith.fptoui"; }
Real value_of(const Case& c, const Number& number) {
  return is_float(c.type) ? decode(number.bits, c.type)
                          : decode_integer(number.bits, size_of(c.type), !reads_unsigned(c));
}
Result result_of(D type, const Real& value, char rounding = 'R') {
  return number_of(type, is_float(type) ? encode(value, type, {rounding})
                                        : encode_integer(value, size_of(type), false, {rounding}));
}

Build repeated(const Build& once) {
  return [=](Case& c) {
    for (size_t i = 0; i < kSamples; ++i) once(c);
  };
}

Build arithmetic(size_t operands, Binary function, char rounding = 'R', bool faithful = false) {
  return repeated([=](Case& c) {
    const Number a = c.number(c.type);
    Number b = c.number(c.type);
    const bool divides = c.op.find("div") != std::string::npos || c.op.starts_with("arith.rem");
    if (!is_float(c.type) && divides && b.bits == 0) b = c.number(c.type, 1);
    if (c.op.starts_with("arith.sh")) b = c.number(c.type, c.below(size_of(c.type)));
    const Real value = function(value_of(c, a), value_of(c, b));
    Result result = result_of(c.type, value, rounding);
    if (faithful) {
      result.bytes = pack({neighbours(value, c.type)[0]}, bits_of(c.type));
      result.or_else = pack({neighbours(value, c.type)[1]}, bits_of(c.type));
    }
    c.run(operands == 1 ? a.name : listed({a.name, b.name}), {result});
  });
}

void bitwise(Case& c) {
  const Number a = c.number(c.type);
  const Number b = c.number(c.type);
  const uint64_t bits = c.op == "arith.andi"  ? a.bits & b.bits
                        : c.op == "arith.ori" ? a.bits | b.bits
                                              : a.bits ^ b.bits;
  c.run(listed({a.name, b.name}), {number_of(c.type, bits)});
}

void extended(Case& c) {
  const Number a = c.number(c.type);
  const Number b = c.number(c.type);
  const bool adds = c.op == "arith.addui_extended";
  const Real exact = adds ? value_of(c, a) + value_of(c, b) : value_of(c, a) * value_of(c, b);
  const Real high = exact / std::ldexp(1, static_cast<int>(size_of(c.type)));
  c.run(listed({a.name, b.name}), {result_of(c.type, exact), result_of(adds ? D::kBool : c.type, high, 'F')});
}

void compare_scalars(Case& c) {
  const std::string predicate =
      c.pick(is_float(c.type) ? "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"
                              : "eq ne slt sle sgt sge ult ule ugt uge");
  const std::string relation = predicate.substr(predicate.size() - 2);
  for (size_t i = 0; i < kSamples; ++i) {
    const Number a = i == 0 && is_float(c.type) ? c.number(c.type, encode(NAN, c.type)) : c.number(c.type);
    const Number b = i % 4 == 1 ? a : c.number(c.type);
    const auto value = [&](const Number& n) {
      return is_float(c.type) ? decode(n.bits, c.type)
                              : decode_integer(n.bits, size_of(c.type), predicate[0] != 'u');
    };
    const bool less = value(a) < value(b);
    const bool equal = value(a) == value(b);
    const bool greater = value(b) < value(a);
    const std::map<std::string, bool> ordered{{"eq", equal},
                                              {"ne", less || greater},
                                              {"lt", less},
                                              {"le", less || equal},
                                              {"gt", greater},
                                              {"ge", greater || equal},
                                              {"rd", less || equal || greater},
                                              {"no", false},
                                              {"se", false},
                                              {"ue", true}};
    const bool holds = ordered.at(relation) || (predicate[0] == 'u' && !less && !equal && !greater);
    c.run(listed({predicate, a.name, b.name}), {number_of(D::kBool, holds ? 1 : 0)});
  }
}

void convert_scalars(Case& c) {
  const bool to_float = c.op.ends_with('f') || c.op.ends_with("tofp");
  const D to = dtype_named(c.pick(to_float ? "f16 bf16 f32 f64" : "i8 i16 i32 i64 ui32"));
  const std::string mode = c.op == "arith.truncf" ? c.pick("r a f c z o") : "";
  for (size_t i = 0; i < kSamples; ++i) {
    const Number a = c.number(c.type);
    const Real value = value_of(c, a);
    // A float out of an integer's range is poison in MLIR; here it clamps.
    const Result result =
        c.op.starts_with("arith.fpto")
            ? number_of(to, encode_integer(value, bits_of(to), c.op == "arith.fptosi", {'Z', true}))
            : result_of(to, value, mode.empty() ? 'R' : static_cast<char>(std::toupper(mode[0])));
    c.run(a.name + (mode.empty() ? "" : " round(" + mode + ")"), {result});
  }
}

Real power_of_two(const Real& exponent) { return apply(mpfr_exp2, exponent); }

void add_integers(References& all) {
  using R = const Real&;
  const Binary quotient = [](R a, R b) { return a / b; };
  all.add("arith.addi", kIntegers, arithmetic(2, [](R a, R b) { return a + b; }));
  all.add("arith.subi", kIntegers, arithmetic(2, [](R a, R b) { return a - b; }));
  all.add("arith.muli", kIntegers, arithmetic(2, [](R a, R b) { return a * b; }));
  all.add("arith.divsi arith.divui", kIntegers, arithmetic(2, quotient, 'Z'));
  all.add("arith.ceildivsi arith.ceildivui", kIntegers, arithmetic(2, quotient, 'C'));
  all.add("arith.floordivsi", kIntegers, arithmetic(2, quotient, 'F'));
  all.add("arith.remsi arith.remui", kIntegers,
          arithmetic(2, [](R a, R b) { return a - b * whole(a / b, 'Z'); }));
  all.add("arith.shli", kIntegers, arithmetic(2, [](R a, R b) { return a * power_of_two(b); }));
  all.add("arith.shrsi arith.shrui", kIntegers,
          arithmetic(
              2, [](R a, R b) { return a / power_of_two(b); }, 'F'));
  all.add("arith.maxsi arith.maxui", kIntegers, arithmetic(2, max));
  all.add("arith.minsi arith.minui", kIntegers, arithmetic(2, min));
  all.add("pto.negi", kIntegers, arithmetic(1, [](R a, R) { return -a; }));
  all.add("math.absi", kIntegers, arithmetic(1, [](R a, R) { return abs(a); }));
  all.add("arith.andi arith.ori arith.xori", kIntegers, repeated(bitwise));
  all.add("arith.addui_extended arith.mulsi_extended arith.mului_extended", kIntegers, repeated(extended));
  all.add("arith.cmpi", kIntegers, compare_scalars);
  all.add(
      "arith.extsi arith.extui arith.trunci arith.index_cast arith.index_castui arith.sitofp arith.uitofp",
      kIntegers, convert_scalars);
}

void add_floats(References& all) {
  using R = const Real&;
  all.add("arith.addf", kFloats, arithmetic(2, [](R a, R b) { return a + b; }));
  all.add("arith.subf", kFloats, arithmetic(2, [](R a, R b) { return a - b; }));
  all.add("arith.mulf", kFloats, arithmetic(2, [](R a, R b) { return a * b; }));
  all.add("arith.divf", kFloats, arithmetic(2, [](R a, R b) { return a / b; }));
  all.add("arith.remf", kFloats, arithmetic(2, [](R a, R b) { return apply(mpfr_fmod, a, b); }));
  all.add("arith.negf", kFloats, arithmetic(1, [](R a, R) { return -a; }));
  all.add("arith.maximumf", kFloats, arithmetic(2, max));
  all.add("arith.minimumf", kFloats, arithmetic(2, min));
  all.add("arith.maxnumf", kFloats, arithmetic(2, [](R a, R b) { return apply(mpfr_max, a, b); }));
  all.add("arith.minnumf", kFloats, arithmetic(2, [](R a, R b) { return apply(mpfr_min, a, b); }));
  all.add("math.absf", kFloats, arithmetic(1, [](R a, R) { return abs(a); }));
  all.add("math.sqrt", kFloats, arithmetic(1, [](R a, R) { return apply(mpfr_sqrt, a); }));
  all.add("math.exp", sets::kFloats,
          arithmetic(
              1, [](R a, R) { return apply(mpfr_exp, a); }, 'R', true));
  all.add("math.log", sets::kFloats,
          arithmetic(
              1, [](R a, R) { return apply(mpfr_log, a); }, 'R', true));
  all.add("math.powf", sets::kFloats,
          arithmetic(
              2, [](R a, R b) { return apply(mpfr_pow, a, b); }, 'R', true));
  all.add("math.fma", sets::kFloats, repeated([](Case& c) {
            const std::array<Number, 3> in{c.number(c.type), c.number(c.type), c.number(c.type)};
            c.run(listed({in[0].name, in[1].name, in[2].name}),
                  {result_of(c.type, value_of(c, in[0]) * value_of(c, in[1]) + value_of(c, in[2]))});
          }));
  all.add("arith.cmpf", kFloats, compare_scalars);
  all.add("arith.fptosi arith.fptoui arith.extf arith.truncf", kFloats, convert_scalars);
}

}  // namespace

void add_scalars(References& all) {
  add_integers(all);
  add_floats(all);
  all.add("arith.bitcast", sets::kInts | kFloats, repeated([](Case& c) {
            const Number a = c.number(c.type);
            c.run(a.name, {number_of(c.type == D::kI32 ? D::kF32 : integer_of(c.width, true), a.bits)});
          }));
  all.add("arith.constant", kIntegers | kFloats, repeated([](Case& c) {
            const Number a = c.number(c.type);
            c.expect(a.name, number_of(c.type, a.bits));
          }));
  all.add("arith.select", set_of(D::kI8, D::kF32, D::kI64), [](Case& c) {
    const Number condition = c.number(D::kBool, c.pick(2));
    const std::array<Number, 2> numbers{c.number(c.type), c.number(c.type)};
    const std::array<Vector, 2> vectors{c.vector(c.type), c.vector(c.type)};
    const std::array<Predicate, 2> masks{c.mask(c.type), c.mask(c.type)};
    const size_t chosen = 1 - condition.bits;
    c.run(listed({condition.name, numbers[0].name, numbers[1].name}),
          {number_of(c.type, numbers[chosen].bits)});
    c.run(listed({condition.name, vectors[0].name, vectors[1].name}),
          {vector_of(c.type, vectors[chosen].lanes)});
    c.run(listed({condition.name, masks[0].name, masks[1].name}), {mask_of(c.type, masks[chosen].bits)});
  });
}

}  // namespace aivsim::reference
