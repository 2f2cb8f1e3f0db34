// The polynomials are minimax fits of the relative error over the ranges given, where each is within 0.2 ULP.
#include "kernels/families/functions.h"

#include <cmath>
#include <numbers>

namespace aivsim::functions {
namespace {

/// Coefficients are from the constant up.
Reg polynomial(const Reg& x, std::initializer_list<double> coefficients) {
  auto next = std::rbegin(coefficients);
  Reg sum = vf::full(*next, DType::kF32);
  while (++next != std::rend(coefficients)) sum = vf::mul_dst_add(sum, x, *next);
  return sum;
}

/// One instruction, where a negation and an exp are two.
Reg exp_of_minus(const Reg& x) { return vf::exp_sub(vf::full(0, DType::kF32), x); }

/// sin(x + phase * pi), as +-sin(r) with r = x - (k - phase) * pi and the nearest whole k.
Reg sine(const Reg& x, double phase, DType type) {
  // Adding this rounds to a whole number, and leaves its parity in the lowest bit.
  constexpr double kRounder = 0x1.8p23;
  const Reg rounded = phase == 0 ? vf::axpy(vf::full(kRounder, DType::kF32), x, std::numbers::inv_pi)
                                 : vf::axpy(vf::full(phase, DType::kF32), x, std::numbers::inv_pi) + kRounder;
  const Reg half_turns = phase == 0 ? rounded + -kRounder : rounded + -kRounder + -phase;
  // Pi to 72 bits. No product is rounded, so nothing is lost where x is near a multiple of pi.
  Reg r = x;
  for (const double part : {0x1.921fb4p1, 0x1.4442dp-23, 0x1.84698ap-47}) r = vf::axpy(r, half_turns, -part);
  // Up to 1.95, since k may be one off for a large x.
  Reg value =
      r * polynomial(r * r, {1, -0.166666657, 8.3333049e-3, -1.98385693e-4, 2.74439208e-6, -2.28678516e-8});
  // It may pass 1 by an ULP, which a narrower type rounds away.
  if (type == DType::kF32) value = vf::max(vf::min(value, 1), -1);
  value = value ^ vf::bit_cast(vf::bit_cast(rounded, DType::kU32) << 31, DType::kF32);
  return type == DType::kF16 ? value : vf::select(value, NAN, vf::le(vf::abs(x), kLargestAngle));
}

Reg by_squaring(const Reg& base, uint64_t exponent) {
  if (exponent == 1) return base;
  const Reg half = by_squaring(base, exponent / 2);
  return exponent % 2 == 0 ? half * half : half * half * base;
}

Reg integer_power(const Reg& base, int64_t exponent) {
  if (exponent > 0) return by_squaring(base, exponent);
  const Reg size = vf::abs(base);
  return vf::select(exponent % 2 == 0 ? size : base, 0, vf::eq(size, 1));
}

}  // namespace

Reg sigmoid(const Reg& x) { return 1 / (exp_of_minus(x) + 1); }

Reg silu(const Reg& x) { return x / (exp_of_minus(x) + 1); }

Reg tanh(const Reg& x) {
  // From 10 on the result is 1, and exp must not overflow.
  const Reg grown = vf::exp(vf::min(x, 10) * 2);
  // Below 0.5, grown - 1 would cancel.
  const Reg square = x * x;
  const Reg small = x * polynomial(square, {1, -0.333331436, 0.133258715, -0.0530449711, 0.0172403734});
  return vf::select(small, (grown + -1) / (grown + 1), vf::lt(square, 0.25));
}

Reg normal_cdf(const Reg& x) {
  // The tail beyond a is exp(-a^2 / 2) times a rational function, up to 14, where f32 has no tail left.
  const Reg a = vf::min(vf::abs(x), 14);
  const Reg below = polynomial(a, {1, 1.6709981, 1.19710565, 0.465999812, 0.100732535, 0.0101452917});
  const Reg ratio = polynomial(a, {0.5, 0.436556637, 0.181922853, 0.0401836969, 0.0040474385}) / below;
  const Reg tail = ratio * vf::exp(a * -0.5 * a);
  const auto positive = vf::gt(x, 0);
  return vf::select(1 - tail, tail, positive);
}

Reg gelu_by_tanh(const Reg& x) {
  // (1 + tanh(u)) / 2 is sigmoid(2 u), which does not cancel below zero.
  const double scale = -2 * std::sqrt(2 * std::numbers::inv_pi);
  return x / (vf::exp(x * polynomial(x * x, {scale, scale * 0.044715})) + 1);
}

Reg sin(const Reg& x, DType type) { return sine(x, 0, type); }

Reg cos(const Reg& x, DType type) { return sine(x, 0.5, type); }

Reg power(const Reg& base, long double exponent) {
  constexpr long double kMostSquared = 16;
  if (exponent == 0) return vf::full(1, base.dtype());
  if (!is_float(base.dtype())) return integer_power(base, static_cast<int64_t>(exponent));
  const bool whole = exponent == std::trunc(exponent);
  if (whole && std::abs(exponent) <= kMostSquared)
    return by_squaring(exponent > 0 ? base : 1 / base, static_cast<uint64_t>(std::abs(exponent)));
  if (std::abs(exponent) == 0.5) return exponent > 0 ? vf::sqrt(base) : 1 / vf::sqrt(base);
  // A negative base gives NaN for a fractional exponent, as its logarithm does, unless it is infinite.
  const Reg size = whole ? vf::abs(base) : vf::select(INFINITY, base, vf::eq(base, -INFINITY));
  const Reg result = vf::exp(vf::ln(size) * exponent);
  if (!std::isfinite(exponent)) return vf::select(1, result, vf::eq(size, 1));
  return std::abs(std::fmod(exponent, 2)) == 1 ? result | (base & -0.0) : result;
}

}  // namespace aivsim::functions
