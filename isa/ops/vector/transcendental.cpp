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
  Values<Flushing<F32Lane>>::store(x.out_v(), [&](size_t i) { return lane::exp(a[i] - b[i]); });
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
      lanewise<kTypes, kFlushing>("pto.vexp", kUnary, "vexp", kExp, "e to the input; denormals flush", kUlp),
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
