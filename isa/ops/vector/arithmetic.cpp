// Arithmetic with at most one rounding per lane.
#include "isa/ops/vector/lanewise.h"

namespace aivsim {
namespace {

constexpr auto kAdd = [](auto a, auto b) { return a + b; };
constexpr auto kSubtract = [](auto a, auto b) { return a - b; };
constexpr auto kMultiply = [](auto a, auto b) { return a * b; };
constexpr auto kMaximum = [](auto a, auto b) { return lane::maximum(a, b); };
constexpr auto kMinimum = [](auto a, auto b) { return lane::minimum(a, b); };
constexpr auto kNegate = [](auto a) { return -a; };
constexpr auto kAbsolute = [](auto a) { return lane::absolute(a); };
constexpr auto kRelu = [](auto a) { return lane::maximum(a, decltype(a){0}); };
constexpr auto kLeakyRelu = [](float a, float slope) { return lane::sign_set(a) ? a * slope : a; };
constexpr auto kDistance = [](auto a, auto b) { return lane::absolute(static_cast<decltype(a)>(a - b)); };

constexpr DTypeSet kMultiplied = sets::kNumbers & ~sets::kInt8;
constexpr DTypeSet kSigned = sets::kSignedInts | sets::kHalfAndSingle;
constexpr DTypeSet kRectified = sets::kHalfAndSingle | set_of(DType::kI32, DType::kI64);
constexpr Numerics kSaturable = Numerics::kSaturable;

/// The compiler makes a float negation into a multiplication by -1.
OpInfo negation() {
  OpInfo op = lanewise<kSigned, kSaturable>("pto.vneg", kUnary, "vneg", kNegate, "-input");
  op.timing_of = [](const Form& form) -> std::string_view { return is_float(form.type) ? "vmuls" : "vneg"; };
  return op;
}

}  // namespace

OpList arithmetic_ops() {
  using sets::kHalfAndSingle;
  using sets::kNumbers;
  return {
      lanewise<kNumbers, kSaturable>("pto.vadd", kBinary, "vadd", kAdd, "lhs + rhs"),
      lanewise<kNumbers, kSaturable>("pto.vadds", kWithScalar, "vadds", kAdd, "input + scalar"),
      lanewise<kNumbers, kSaturable>("pto.vsub", kBinary, "vsub", kSubtract, "lhs - rhs"),
      lanewise<kMultiplied, kSaturable>("pto.vmul", kBinary, "vmul", kMultiply, "lhs * rhs"),
      lanewise<kMultiplied, kSaturable>("pto.vmuls", kWithScalar, "vmuls", kMultiply, "input * scalar"),
      lanewise<kNumbers>("pto.vmax", kBinary, "vmax", kMaximum, "The greater; NaN propagates and -0 < +0"),
      lanewise<kNumbers>("pto.vmaxs", kWithScalar, "vmax", kMaximum, "As vmax, against a scalar"),
      lanewise<kNumbers>("pto.vmin", kBinary, "vmin", kMinimum, "The lesser; NaN propagates and -0 < +0"),
      lanewise<kNumbers>("pto.vmins", kWithScalar, "vmin", kMinimum, "As vmin, against a scalar"),
      lanewise<kSigned, kSaturable>("pto.vabs", kUnary, "vabs", kAbsolute, "abs(input)"),
      negation(),
      lanewise<kHalfAndSingle | set_of(DType::kI64), kSaturable>("aiv.vabsdif", kBinary, "vabsdif", kDistance,
                                                                 "abs(lhs - rhs)"),
      lanewise<kRectified>("pto.vrelu", kUnary, "vrelu", kRelu, "max(input, +0); NaN stays"),
      lanewise<kHalfAndSingle>("pto.vlrelu", kWithScalar, "vlrelu", kLeakyRelu,
                               "input * scalar where the sign bit is set, otherwise input"),
      lanewise<kHalfAndSingle>("pto.vprelu", kBinary, "vprelu", kLeakyRelu,
                               "lhs * rhs where the sign bit of lhs is set, otherwise lhs"),
  };
}

}  // namespace aivsim
