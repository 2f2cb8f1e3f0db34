#include "simt_api/float_functions.h"

#include <algorithm>
#include <numbers>

namespace aivsim::simt {
namespace {

using std::numbers::inv_sqrtpi;
using std::numbers::pi;

/// Exact at multiples of a half.
double sin_pi(double x) {
  const double within = std::remainder(x, 2);
  const double folded = std::abs(within) > 0.5 ? std::copysign(1, within) - within : within;
  return folded == 0 ? std::copysign(0.0, x) : std::sin(pi * folded);
}

double cos_pi(double x) { return std::sin(pi * (0.5 - std::abs(std::remainder(x, 2)))); }

double scaled_erfc(double x) {
  constexpr double kAsymptotic = 25;
  if (x < kAsymptotic) return std::exp(x * x) * std::erfc(x);
  const double small = 1 / (2 * x * x);
  return inv_sqrtpi / x * (1 - small * (1 - 3 * small * (1 - 5 * small)));
}

/// By Newton's method on the logarithm, which is concave, and so converges from any start.
double inverse_erfc(double y) {
  if (!(y > 0 && y < 2)) return y == 0 ? HUGE_VAL : y == 2 ? -HUGE_VAL : NAN;
  if (y >= 1) return y == 1 ? 0 : -inverse_erfc(2 - y);
  double x = std::sqrt(-std::log(y));
  for (int step = 0; step < 8; ++step) x += std::log(std::erfc(x) / y) * scaled_erfc(x) / (2 * inv_sqrtpi);
  return x;
}

double inverse_erf(double y) {
  // Near 0, the complement has lost the digits.
  constexpr double kSmall = 1e-3;
  return std::abs(y) < kSmall ? y / (2 * inv_sqrtpi) * (1 + pi / 12 * y * y) : inverse_erfc(1 - y);
}

double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

double modified_bessel(int order, double x) {
  constexpr double kBeyondFloats = 100;
  if (std::isnan(x)) return x;
  const double size = std::cyl_bessel_i(order, std::min(std::abs(x), kBeyondFloats));
  return order == 0 ? size : std::copysign(size, x);
}

float counted(uint32_t instructions, double value) {
  native::add_thread_work(native::ThreadArithmetic::kFloat, instructions);
  return static_cast<float>(value);
}

}  // namespace

#define AIVSIM_DEFINE(name, other_name, instructions, formula) \
  float name(float a) {                                        \
    const double x = a;                                        \
    return counted(instructions, formula);                     \
  }
AIVSIM_UNARY_FUNCTIONS(AIVSIM_DEFINE)
#undef AIVSIM_DEFINE

#define AIVSIM_DEFINE(name, other_name, instructions, formula) \
  float name(float a, float b) {                               \
    const double x = a;                                        \
    const double y = b;                                        \
    return counted(instructions, formula);                     \
  }
AIVSIM_BINARY_FUNCTIONS(AIVSIM_DEFINE)
#undef AIVSIM_DEFINE

float jnf(int order, float a) { return counted(200, order < 0 ? NAN : ::jn(order, a)); }
float ynf(int order, float a) { return counted(200, order < 0 ? NAN : ::yn(order, a)); }
float scalblnf(float a, int64_t power) { return counted(10, std::scalbln(double{a}, power)); }

}  // namespace aivsim::simt
