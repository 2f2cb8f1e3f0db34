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

template <class L, size_t Part>
void exp_of_difference(VReg& out, const VReg& a, const VReg& b, const VReg& /*unused*/) {
  using Stored = typename L::Stored;
  std::array<uint32_t, kVectorBytes / 4> result;
  for (size_t i = 0; i < result.size(); ++i) {
    const auto pick = [&](const VReg& from) {
      return L::load(static_cast<Stored>(from.get<uint32_t>(i) >> (16 * Part)));
    };
    result[i] = Flushing<F32Lane>::store(lane::exp(pick(a) - pick(b)));
  }
  std::memcpy(out.data(), result.data(), kVectorBytes);
}

Binding bind_exp_of_difference(const Form& form) {
  if (form.type == DType::kF32) return {run_lanewise, simd::dispatch<exp_of_difference<F32Lane, 0>>()};
  const ExecFn widening = [](Context& x) {
    x.inst->binding.lanes(x.out_v(), x.v(0), x.v(1), x.v(1));
    zero_inactive(x.out_v(), widened_mask(x.mask(2), static_cast<size_t>(x.attr(0)) * 2), 4);
  };
  return {widening, form.attrs[0] == 0 ? simd::dispatch<exp_of_difference<F16Lane, 0>>()
                                       : simd::dispatch<exp_of_difference<F16Lane, 1>>()};
}

OpInfo division() {
  OpInfo op = lanewise<sets::kHalfAndSingle | (sets::kInts & ~sets::kInt8), Numerics::kFlushing>(
      "pto.vdiv", kBinary, "vdiv", kDivide,
      "lhs / rhs; float denormals flush; integers truncate, and give all ones for a zero divisor",
      Accuracy::kOneUlp);
  op.timing_of = [](const Form& form) -> std::string_view {
    return is_float(form.type) ? "vdiv" : "emulated";
  };
  return op;
}

}  // namespace

OpList transcendental_ops() {
  constexpr DTypeSet kTypes = sets::kHalfAndSingle;
  constexpr Numerics kFlushing = Numerics::kFlushing;
  constexpr Accuracy kUlp = Accuracy::kOneUlp;
  return {
      division(),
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
      lanewise<kTypes>("aiv.vdiv_denormal", kBinary, "emulated", kDivide, "As vdiv, keeping denormals", kUlp),
      lanewise<kTypes>("aiv.vexp_denormal", kUnary, "emulated", kExp, "As vexp, keeping denormals", kUlp),
      lanewise<kTypes>("aiv.vln_denormal", kUnary, "emulated", kLn, "As vln, keeping denormals", kUlp),
      lanewise<kTypes>("aiv.vsqrt_denormal", kUnary, "emulated", kSqrt, "As vsqrt, keeping denormals", kUlp),
  };
}

}  // namespace aivsim
