// What the lnexp unit computes, and the vendor library's software versions of it.
#include "isa/ops/vector/lanewise.h"
#include "isa/ops/vector/placement.h"

namespace aivsim {
namespace {

constexpr auto kExp = [](float a) { return lane::exp(a); };
constexpr auto kLn = [](float a) { return lane::scaled_log(a, 1); };
constexpr auto kLog2 = [](float a) { return lane::scaled_log(a, std::numbers::log2e); };
constexpr auto kLog10 = [](float a) { return lane::scaled_log(a, std::numbers::log10e); };
constexpr auto kSqrt = [](float a) { return std::sqrt(a); };

/// Integers truncate, and a zero divisor gives all ones.
constexpr auto kDivide = []<class T>(T a, T b) -> T {
  if constexpr (std::is_integral_v<T>) {
    if (b == 0) return static_cast<T>(-1);
    if (std::is_signed_v<T> && b == static_cast<T>(-1)) return static_cast<T>(-a);
  }
  return static_cast<T>(a / b);
};

constexpr auto kModulo = []<class T>(T a, T b) -> T {
  if (b == 0) return static_cast<T>(-1);
  if (std::is_signed_v<T> && b == static_cast<T>(-1)) return 0;
  const auto rest = static_cast<T>(a % b);
  return rest != 0 && (rest > 0) != (b > 0) ? static_cast<T>(rest + b) : rest;
};

/// Sets each f32 lane to e to the `power_at(lane)`, with denormals flushed. Ordinary powers take under half
/// the time, and less still in two loops, whose chains of dependent steps are short enough for the host to
/// overlap.
template <class PowerAt>
void set_to_exp(VReg& out, PowerAt power_at) {
  constexpr size_t kLanes = kLanesOf<F32Lane>;
  std::array<float, kLanes> shifted;
  std::array<float, kLanes> high;
  std::array<float, kLanes> low;
  uint32_t largest = 0;
  for (size_t i = 0; i < kLanes; ++i) {
    const float power = power_at(i);
    largest = std::max(largest, lane::bits(power) & ~lane::kSignBit);
    const lane::ExpParts parts = lane::ExpParts::of(power);
    shifted[i] = parts.shifted;
    high[i] = parts.high;
    low[i] = parts.low;
  }
  if (largest > lane::bits(lane::ExpParts::kMostOrdinary))
    return Values<Flushing<F32Lane>>::store(out, [&](size_t i) { return lane::exp(power_at(i)); });
  set_each<uint32_t>(out, [&](size_t i) {
    return lane::ExpParts{shifted[i], high[i], low[i]}.ordinary_result();
  });
}

/// A denormal power gives 1, flushed or not.
void exp_of_singles(Context& x) {
  const Values<F32Lane> powers(x.v(0));
  set_to_exp(x.out_v(), [&](size_t i) { return powers[i]; });
  zero_inactive(x.out_v(), x.mask(1), sizeof(float));
}

OpInfo with_quick_singles(OpInfo exp) {
  exp.bind = [](const Form& form) {
    return form.type == DType::kF32
               ? simd::dispatch<exp_of_singles>()
               : bind_lanewise<set_of(DType::kF16), Numerics::kFlushing, decltype(kExp)>(form);
  };
  return exp;
}

template <bool Widens>
void exp_of_difference(Context& x) {
  const size_t part = Widens ? x.attr(0) : 0;
  const auto operand = [&](size_t i, VReg& spare) -> const VReg& {
    if (!Widens) return x.v(i);
    widen_f16_part(spare, x.v(i), part);
    return spare;
  };
  std::array<VReg, 2> spares;
  const Values<F32Lane> a(operand(0, spares[0]));
  const Values<F32Lane> b(operand(1, spares[1]));
  set_to_exp(x.out_v(), [&](size_t i) { return a[i] - b[i]; });
  zero_inactive_slots(x.out_v(), x.mask(2), 2 * part, 4);
}

Binding bind_exp_of_difference(const Form& form) {
  return form.type == DType::kF32 ? simd::dispatch<exp_of_difference<false>>()
                                  : simd::dispatch<exp_of_difference<true>>();
}

}  // namespace

OpList transcendental_ops() {
  constexpr DTypeSet kTypes = sets::kHalfAndSingle;
  constexpr Numerics kFlushing = Numerics::kFlushing;
  constexpr Accuracy kUlp = Accuracy::kOneUlp;
  return {
      lanewise<kTypes | (sets::kInts & ~sets::kInt8), kFlushing>(
          "pto.vdiv", kBinary, "vdiv", kDivide,
          "lhs / rhs; float denormals flush; integers truncate, and give all ones for a zero divisor", kUlp),
      lanewise<sets::kInt64>("aiv.vdiv_paired", kBinary, "vdiv_paired", kDivide,
                             "As vdiv, for half of a pair of registers that one sequence divides"),
      lanewise<sets::kInts & ~sets::kInt8>("aiv.vmod", kBinary, "vmod", kModulo,
                                           "The remainder with the sign of rhs; all ones for a zero divisor",
                                           Accuracy::kInferred),
      with_quick_singles(lanewise<kTypes, kFlushing>("pto.vexp", kUnary, "vexp", kExp,
                                                     "e to the input; denormals flush", kUlp)),
      lanewise<kTypes, kFlushing>("pto.vln", kUnary, "vln", kLn, "Natural logarithm; denormals flush", kUlp),
      lanewise<kTypes, kFlushing>("pto.vsqrt", kUnary, "vsqrt", kSqrt, "Square root; denormals flush", kUlp),
      {.name = "pto.vexpdif",
       .syntax = "%input:V, %max:V, %mask:M, @part -> W",
       .types = kTypes,
       .attrs = {{"part", "EVEN ODD", 0}},
       .timing = "vexpdif",
       .flow = Flow::kLanewise,
       .summary = "exp(input - max) in f32; `part` picks the lanes of f16 operands",
       .bind = bind_exp_of_difference,
       .check = [](const Form& form, const Signature&) -> std::string {
         return form.type2 == DType::kF32 ? "" : "the result must be f32";
       },
       .accuracy = kUlp},
      lanewise<kTypes, kFlushing>("aiv.vlog2", kUnary, "vlog", kLog2, "Logarithm to base 2; denormals flush",
                                  Accuracy::kComposed),
      lanewise<kTypes, kFlushing>("aiv.vlog10", kUnary, "vlog", kLog10,
                                  "Logarithm to base 10; denormals flush", Accuracy::kComposed),
      lanewise<set_of(DType::kF32), kFlushing>("aiv.vdiv_exact", kBinary, "vdiv_exact", kDivide,
                                               "As vdiv, correctly rounded"),
      lanewise<kTypes>("aiv.vdiv_denormal", kBinary, "vdiv_denormal", kDivide, "As vdiv, keeping denormals",
                       kUlp),
      lanewise<kTypes>("aiv.vexp_denormal", kUnary, "vexp_denormal", kExp, "As vexp, keeping denormals",
                       kUlp),
      lanewise<kTypes>("aiv.vln_denormal", kUnary, "vln_denormal", kLn, "As vln, keeping denormals", kUlp),
      lanewise<kTypes>("aiv.vsqrt_denormal", kUnary, "vsqrt_denormal", kSqrt, "As vsqrt, keeping denormals",
                       kUlp),
  };
}

}  // namespace aivsim
