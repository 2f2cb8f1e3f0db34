// Arithmetic on two operands: tensors, a tensor and a scalar, or a list of each.
#include <cmath>

#include "kernels/families/pointwise.h"

namespace aivsim {
namespace {

/// x[0] + sign * alpha * x[1], where the list forms have no alpha.
Pointwise scaled_sum(std::string name, std::string summary, int sign) {
  const auto formula = [sign](const Terms& x) {
    if (x.size() < 3 || x.constant(2) == 1) return sign > 0 ? x[0] + x[1] : x[0] - x[1];
    return vf::mul_add_dst(x[0], x[1], as_type(sign * *x.constant(2), compute_type(x.type)));
  };
  return {
      .name = std::move(name),
      .summary = std::move(summary),
      .formula = formula,
      .reference = exact([sign](const auto& x) { return x[0] + sign * (x.size() < 3 ? 1 : x[2]) * x[1]; }),
      .defaults = {"alpha=1"}};
}

Reg by_squaring(const Reg& base, uint64_t exponent) {
  if (exponent == 1) return base;
  const Reg half = by_squaring(base, exponent / 2);
  return exponent % 2 == 0 ? half * half : half * half * base;
}

Reg integer_power(const Reg& base, int64_t exponent) {
  if (exponent > 0) return by_squaring(base, exponent);
  // Only 1 and -1 have whole reciprocals.
  const Reg size = vf::abs(base);
  return vf::select(exponent % 2 == 0 ? size : base, 0, vf::eq(size, 1));
}

Reg power(const Terms& x) {
  constexpr Real kMostSquared = 16;
  const Real y = *x.constant(1);
  if (y == 0) return vf::full(1, compute_type(x.type));
  const Reg base = x[0];
  if (!is_float(x.type)) return integer_power(base, static_cast<int64_t>(y));
  const bool whole = y == std::trunc(y);
  if (whole && std::abs(y) <= kMostSquared)
    return by_squaring(y > 0 ? base : 1 / base, static_cast<uint64_t>(std::abs(y)));
  if (std::abs(y) == 0.5) return y > 0 ? vf::sqrt(base) : 1 / vf::sqrt(base);
  // A negative base gives NaN for a fractional exponent, as its logarithm does, unless it is infinite.
  const Reg size = whole ? vf::abs(base) : vf::select(INFINITY, base, vf::eq(base, -INFINITY));
  const Reg result = vf::exp(vf::ln(size) * y);
  if (!std::isfinite(y)) return vf::select(1, result, vf::eq(size, 1));
  return std::abs(std::fmod(y, 2)) == 1 ? result | (base & -0.0) : result;
}

Interval power_reference(const std::vector<Real>& x, DType type) {
  if (is_float(type)) {
    const Real value = std::abs(x[1]) == 0.5 ? std::pow(std::sqrt(x[0]), 2 * x[1]) : std::pow(x[0], x[1]);
    // exp magnifies the error of its argument, and each squaring doubles that of its own.
    const Real growth = value == 0 || value == 1 ? 0 : std::abs(std::log(std::abs(value)));
    const bool flushed = x[1] < 0 && std::abs(x[0]) * kTiny > 1;
    return near(value, 4 + 2 * growth + 1.5 * std::min<Real>(std::abs(x[1]), 16),
                flushed ? std::abs(value) : 0);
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

}  // namespace

OperatorList arithmetic_operators() {
  const Pointwise add = scaled_sum("Add", "self + alpha * other", 1);
  const Pointwise sub = scaled_sum("Sub", "self - alpha * other", -1);
  const Pointwise mul{"Mul", "self * other", [](const Terms& x) { return x[0] * x[1]; },
                      exact([](const auto& x) { return x[0] * x[1]; })};
  const Pointwise div{.name = "Div",
                      .summary = "self / other",
                      .formula = [](const Terms& x) { return x[0] / x[1]; },
                      .reference = [](const std::vector<Real>& x, DType) { return near(x[0] / x[1], 1); },
                      .gives = Pointwise::Gives::kFloat};
  const Pointwise maximum{"Maximum", "The greater of self and other; NaN wins",
                          [](const Terms& x) { return vf::max(x[0], x[1]); }, extreme(true)};
  const Pointwise minimum{"Minimum", "The lesser of self and other; NaN wins",
                          [](const Terms& x) { return vf::min(x[0], x[1]); }, extreme(false)};
  const Pointwise pow{"Pow", "self to the power exponent", power, power_reference};
  constexpr DTypeSet kListTypes = sets::kFloats | set_of(DType::kI32);
  return {
      pointwise(add),
      pointwise(renamed(add, "Adds")),
      pointwise(mul),
      pointwise(renamed(mul, "Muls")),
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
