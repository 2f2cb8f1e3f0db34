// Multiply-add, carry chains, wide products and complex numbers.
#include "isa/numerics/convert.h"
#include "isa/ops/vector/lanewise.h"

namespace aivsim {
namespace {

constexpr auto kAccumulate = [](auto lane, auto sum, auto a, auto b) { return lane.fma(a, b, sum); };
constexpr auto kScaleThenAdd = [](auto lane, auto a, auto b, auto addend) { return lane.fma(a, b, addend); };
constexpr auto kAxpy = [](auto lane, auto x, auto y, auto alpha) { return lane.fma(alpha, x, y); };

/// Subtraction adds the complement, so its carry means that nothing was borrowed.
template <bool Subtract>
void add_with_carry(Context& x) {
  const bool chained = x.operand_count() == 4;
  const Mask& active = x.mask(x.operand_count() - 1);
  VReg sums{};
  Mask carries;
  for (size_t i = 0; i < x.lanes(); ++i) {
    if (!active.lane(i, 4)) continue;
    const bool carry_in = chained ? x.p(2).lane(i, 4) : Subtract;
    const auto rhs = x.v(1).get<uint32_t>(i);
    const uint64_t sum = uint64_t{x.v(0).get<uint32_t>(i)} + (Subtract ? ~rhs : rhs) + (carry_in ? 1 : 0);
    sums.set(i, static_cast<uint32_t>(sum));
    carries.set_bit(i * 4, sum > UINT32_MAX);
  }
  x.out_v(0) = sums;
  x.out_p(1) = carries;
}

void multiply_long(Context& x) {
  const VReg& a = x.v(0);
  const VReg& b = x.v(1);
  // A negative operand counts 2^32 too much as unsigned, which adds the other operand to the high half.
  const uint32_t sign = is_signed(x.type()) ? lane::kSignBit : 0;
  VReg low;
  VReg high;
  for (size_t i = 0; i < kVectorBytes / 4; ++i) {
    const auto lhs = a.get<uint32_t>(i);
    const auto rhs = b.get<uint32_t>(i);
    const uint32_t excess = ((lhs & sign) != 0 ? rhs : 0) + ((rhs & sign) != 0 ? lhs : 0);
    low.set(i, lhs * rhs);
    high.set(i, static_cast<uint32_t>(uint64_t{lhs} * rhs >> 32U) - excess);
  }
  select_lanes(x.out_v(0), low, kZeros, x.mask(2), 4);
  select_lanes(x.out_v(1), high, kZeros, x.mask(2), 4);
}

struct Complex {
  double re;
  double im;
};

/// Lanes 2i and 2i + 1 are one number, and the mask bit of the first governs both.
template <Complex (*F)(Complex, Complex)>
void map_complex(Context& x) {
  const size_t width = x.width();
  const auto number = [&](size_t operand, size_t i) {
    return Complex{to_double(x.v(operand).lane(i, width), x.type()),
                   to_double(x.v(operand).lane(i + 1, width), x.type())};
  };
  const size_t mask = x.operand_count() - 1;
  VReg out{};
  for (size_t i = 0; i < x.lanes(); i += 2) {
    if (!x.mask(mask).lane(i, width)) continue;
    const Complex result = F(number(0, i), number(mask - 1, i));
    out.set_lane(i, width, from_double(result.re, x.type()));
    out.set_lane(i + 1, width, from_double(result.im, x.type()));
  }
  x.out_v() = out;
}

Complex product(Complex a, Complex b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
Complex modulus(Complex a, Complex /*unused*/) { return {std::sqrt(a.re * a.re + a.im * a.im), 0}; }
Complex quotient(Complex a, Complex b) {
  const Complex scaled = product(a, {b.re, -b.im});
  const double norm = b.re * b.re + b.im * b.im;
  return {scaled.re / norm, scaled.im / norm};
}

OpInfo on_int32(const char* name, const char* syntax, std::string_view timing, ExecFn exec,
                std::string_view summary) {
  return {.name = name,
          .syntax = syntax,
          .types = sets::kInt32,
          .timing = timing,
          .flow = Flow::kLanewise,
          .summary = summary,
          .exec = exec};
}

OpInfo on_complex(const char* name, const char* syntax, std::string_view timing, ExecFn exec,
                  std::string_view summary) {
  return {.name = name,
          .syntax = syntax,
          .types = sets::kHalfAndSingle,
          .timing = timing,
          .flow = Flow::kLanewise,
          .summary = summary,
          .exec = exec,
          .accuracy = Accuracy::kComposed};
}

}  // namespace

OpList fused_ops() {
  constexpr const char* kAccumulating = "%acc:V, %lhs:V, %rhs:V, %mask:M -> V";
  constexpr const char* kCarryOut = "%lhs:V, %rhs:V, %mask:M -> V, M";
  constexpr const char* kCarryChain = "%lhs:V, %rhs:V, %carry:M, %mask:M -> V, M";
  return {
      lanewise<sets::kNumbers & ~sets::kInt8, Numerics::kSaturable>(
          "pto.vmula", kAccumulating, "vmula", kAccumulate, "acc + lhs * rhs, rounded once"),
      lanewise<sets::kFloats>("pto.vmadd", kAccumulating, "vmadd", kScaleThenAdd,
                              "acc * lhs + rhs, rounded once"),
      lanewise<sets::kHalfAndSingle | sets::kInt64>("pto.vaxpy", "%x:V, %y:V, %alpha:S, %mask:M -> V",
                                                    "vaxpy", kAxpy, "alpha * x + y, rounded once"),
      on_int32("pto.vaddc", kCarryOut, "vaddc", add_with_carry<false>, "lhs + rhs, and the carry out"),
      on_int32("pto.vaddcs", kCarryChain, "vaddc", add_with_carry<false>,
               "lhs + rhs + carry, and the carry out"),
      on_int32("pto.vsubc", kCarryOut, "vaddc", add_with_carry<true>,
               "lhs - rhs, and 1 where nothing was borrowed"),
      on_int32("pto.vsubcs", kCarryChain, "vaddc", add_with_carry<true>,
               "lhs - rhs - (1 - carry), and 1 where nothing was borrowed"),
      on_int32("pto.vmull", "%lhs:V, %rhs:V, %mask:M -> V, V", "vmull", multiply_long,
               "Low and high halves of the 64-bit product"),
      on_complex("aiv.vmul_complex", kBinary, "emulated", map_complex<product>,
                 "Product of (real, imaginary) lane pairs"),
      on_complex("aiv.vdiv_complex", kBinary, "vdiv_complex", map_complex<quotient>,
                 "Quotient of (real, imaginary) lane pairs"),
      on_complex("aiv.vabs_complex", kUnary, "emulated", map_complex<modulus>,
                 "(modulus, 0) of (real, imaginary) lane pairs"),
  };
}

}  // namespace aivsim
