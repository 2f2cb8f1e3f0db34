// Arithmetic on two operands: tensors, a tensor and a scalar, or a list of each.
#include <cmath>

#include "kernels/families/functions.h"
#include "kernels/families/pointwise.h"

namespace aivsim {
namespace {

void check_alpha(const Args& args, DType common) {
  const Number& alpha = args.number("alpha");
  if (is_float(alpha.type) && !is_float(common))
    throw Refusal(Refusal::kInvalid, "alpha is {}, a float, but the operands are {}", alpha.value,
                  name_of(common));
}

/// The long doubles on both sides of a + b. What the sum drops of a tiny addend can still break a tie in f32.
Interval around_sum(Real a, Real b) {
  const Real sum = a + b;
  const Real dropped = std::abs(a) < std::abs(b) ? a - (sum - b) : b - (sum - a);
  return {dropped < 0 ? std::nextafter(sum, -INFINITY) : sum,
          dropped > 0 ? std::nextafter(sum, INFINITY) : sum};
}

/// x[0] + sign * alpha * x[1], where the list forms have no alpha.
Pointwise scaled_sum(std::string name, std::string summary, int sign) {
  const auto formula = [sign](const Terms& x) {
    if (x.size() < 3 || x.constant(2) == 1) return sign > 0 ? x[0] + x[1] : x[0] - x[1];
    return vf::mul_add_dst(x[0], x[1], as_type(sign * *x.constant(2), compute_type(x.type)));
  };
  const auto scaled = [sign](const auto& x) { return sign * (x.size() < 3 ? 1 : x[2]) * x[1]; };
  const PointReference wrapping = exact([scaled](const auto& x) { return x[0] + scaled(x); });
  return {.name = std::move(name),
          .summary = std::move(summary),
          .formula = formula,
          .reference =
              [=](const std::vector<Real>& x, DType type) {
                return is_float(type) ? around_sum(x[0], scaled(x)) : wrapping(x, type);
              },
          .numbers = Pointwise::Numbers::kWidening,
          .check = check_alpha,
          .defaults = {"alpha=1"}};
}

void check_exponent(const Args& args, DType common) {
  const Real exponent = args.number("exponent").value;
  if (common == DType::kBool) throw Refusal(Refusal::kInvalid, "self and exponent are both bool");
  if (!is_float(common) && exponent < 0)
    throw Refusal(Refusal::kInvalid, "exponent is {}, but integers have no negative powers", exponent);
  const Real held = as_type(exponent, common);
  if (is_float(common) ? std::isfinite(exponent) != std::isfinite(held) : exponent != held)
    throw Refusal(Refusal::kInvalid, "exponent is {}, which overflows {}", exponent, name_of(common));
}

Interval power_reference(const std::vector<Real>& x, DType type) {
  if (is_float(type)) {
    const Real value = std::abs(x[1]) == 0.5 ? std::pow(std::sqrt(x[0]), 2 * x[1]) : std::pow(x[0], x[1]);
    // exp magnifies the error of its argument, and each squaring doubles that of its own.
    const Real growth = value == 0 || value == 1 ? 0 : std::abs(std::log(std::abs(value)));
    const bool flushed = x[1] < 0 && std::abs(x[0]) * kTiny > 1;
    return near(value, 4 + 2 * growth + 1.5 * std::fmin(std::abs(x[1]), 16), flushed ? std::abs(value) : 0);
  }
  if (x[1] < 0) return exactly(std::trunc(x[0] == 0 ? 0 : std::pow(x[0], x[1])));
  int64_t result = 1;
  auto square = static_cast<int64_t>(x[0]);
  for (auto rest = static_cast<int64_t>(x[1]); rest != 0; rest /= 2, square *= square)
    result *= rest % 2 == 0 ? 1 : square;
  return exactly(static_cast<Real>(result));
}

/// NaN wins.
PointReference extreme(bool greatest) {
  return exact([greatest](const auto& x) {
    return std::isnan(x[0]) || (greatest ? x[0] > x[1] : x[0] < x[1]) ? x[0] : x[1];
  });
}

Pointwise clamp() {
  return {.name = "Clamp",
          .summary = "max(min(self, clipValueMax), clipValueMin); NaN wins",
          .formula =
              [](const Terms& x) {
                const Reg capped = x.has(2) ? vf::min(x[0], x[2]) : x[0];
                return x.has(1) ? vf::max(capped, x[1]) : capped;
              },
          .reference =
              [](const std::vector<Real>& x, DType) {
                if (std::isnan(x[0]) || std::isnan(x[1]) || std::isnan(x[2])) return exactly(NAN);
                return exactly(std::max(std::min(x[0], x[2]), x[1]));
              },
          .types = kCommonTypes & ~set_of(DType::kBool),
          .numbers = Pointwise::Numbers::kBounds,
          .optional = {{"clipValueMin", -INFINITY}, {"clipValueMax", INFINITY}},
          .check =
              [](const Args& args, DType) {
                if (!args.has(1) && !args.has(2))
                  throw Refusal(Refusal::kNull, "clipValueMin and clipValueMax are both null");
              },
          .limits = "A bound beyond an integer type is taken as that type's limit"};
}

}  // namespace

OperatorList arithmetic_operators() {
  const Pointwise add = scaled_sum("Add", "self + alpha * other", 1);
  const Pointwise sub = scaled_sum("Sub", "self - alpha * other", -1);
  const Pointwise mul{"Mul", "self * other", [](const Terms& x) { return x[0] * x[1]; },
                      exact([](const auto& x) { return x[0] * x[1]; })};
  Pointwise mul_into_any = mul;
  mul_into_any.gives = Pointwise::Gives::kAnyOutput;
  const Pointwise div{.name = "Div",
                      .summary = "self / other",
                      .formula = [](const Terms& x) { return x[0] / x[1]; },
                      .reference = [](const std::vector<Real>& x, DType) { return near(x[0] / x[1], 1); },
                      .gives = Pointwise::Gives::kFloat,
                      .flushes = true};
  Pointwise divs = renamed(div, "Divs");
  divs.limits = "CANN multiplies floats by the reciprocal of a float, so its last bit may differ";
  const Pointwise maximum{"Maximum", "The greater of self and other; NaN wins",
                          [](const Terms& x) { return vf::max(x[0], x[1]); }, extreme(true)};
  const Pointwise minimum{"Minimum", "The lesser of self and other; NaN wins",
                          [](const Terms& x) { return vf::min(x[0], x[1]); }, extreme(false)};
  const Pointwise pow{
      .name = "Pow",
      .summary = "self to the power exponent",
      .formula = [](const Terms& x) { return functions::power(x[0], *x.constant(1)); },
      .reference = power_reference,
      .flushes = true,
      .check = check_exponent,
      .limits = "In f32 the error grows by 2 ULP for each factor of e between the result and 1"};
  constexpr DTypeSet kListTypes = sets::kFloats | set_of(DType::kI32);
  return {
      pointwise(add),
      pointwise(renamed(add, "Adds")),
      pointwise(mul_into_any),
      pointwise(renamed(mul, "Muls")),
      pointwise(sub),
      pointwise(renamed(sub, "Subs")),
      with_formats(Formats::kPublic, pointwise(div)),
      with_formats(Formats::kPublic, pointwise(divs)),
      pointwise(maximum),
      pointwise(minimum),
      pointwise(renamed(pow, "PowTensorScalar")),
      pointwise(clamp()),
      for_each_scalar(add, kListTypes),
      for_each_scalar(sub, kListTypes),
      for_each_scalar(mul, kListTypes),
      for_each_scalar(div, sets::kFloats),
      for_each_scalar(maximum, kListTypes),
      for_each_scalar(minimum, kListTypes),
      for_each_scalar(pow, kListTypes),
  };
}

}  // namespace aivsim
