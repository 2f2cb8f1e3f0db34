// Float arithmetic for one lane.
//
// Everything here is free of branches and library calls, so that compilers turn a loop over lanes into
// host SIMD, and uses only correctly rounded IEEE steps, so that every host gives the same bits.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

namespace aivsim::lane {

/// Every NaN that arithmetic produces has this pattern, cut to the lane's width.
inline constexpr uint32_t kNanBits = 0x7fffffff;
inline constexpr uint32_t kSignBit = 0x80000000;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

inline uint32_t bits(float value) { return std::bit_cast<uint32_t>(value); }
inline float from_bits(uint32_t pattern) { return std::bit_cast<float>(pattern); }
inline bool is_nan(float value) { return std::isnan(value); }
inline bool sign_set(float value) { return static_cast<int32_t>(bits(value)) < 0; }
/// All ones or all zeros. Compilers multiply out a chain of `?:` into more work than masking with this takes.
inline uint32_t all_if(bool condition) { return 0U - static_cast<uint32_t>(condition); }

inline uint32_t to_f32(float value) { return is_nan(value) ? kNanBits : bits(value); }

inline float from_f16(uint16_t half) {
  const uint32_t shifted = (half & 0x7fffU) << 13U;
  const uint32_t rebiased = shifted + (shifted >= 0x0f800000U ? 0x70000000U : 0x38000000U);
  const uint32_t denormal = bits(from_bits(rebiased + 0x00800000U) - 0x1p-14F);
  return from_bits((shifted < 0x00800000U ? denormal : rebiased) | ((half & 0x8000U) << 16U));
}

inline uint16_t to_f16(float value) {
  const uint32_t magnitude = bits(value) & ~kSignBit;
  // Adding 0.5 rounds to a multiple of 2^-24, the step between f16 denormals.
  const uint32_t denormal = bits(from_bits(magnitude) + 0.5F) - bits(0.5F);
  const uint32_t normal = (magnitude - 0x38000000U + 0xfffU + ((magnitude >> 13U) & 1U)) >> 13U;
  const uint32_t finite = magnitude < bits(0x1p-14F) ? denormal : normal;
  const uint32_t code = (finite < 0x7c00U ? finite : 0x7c00U) | ((bits(value) >> 16U) & 0x8000U);
  return static_cast<uint16_t>(is_nan(value) ? kNanBits >> 16U : code);
}

inline float from_bf16(uint16_t half) { return from_bits(uint32_t{half} << 16U); }

/// As to_bf16(), for loops that stay with 32-bit lanes.
inline uint32_t to_bf16_word(float value) {
  const uint32_t rounded = bits(value) + 0x7fffU + ((bits(value) >> 16U) & 1U);
  return (is_nan(value) ? kNanBits : rounded) >> 16U;
}

inline uint16_t to_bf16(float value) { return static_cast<uint16_t>(to_bf16_word(value)); }

/// NaN wins, and -0 is less than +0.
template <class T>
T maximum(T a, T b) {
  const T larger = a > b ? a : b;
  if constexpr (std::is_integral_v<T>) {
    return larger;
  } else {
    const T ordered = a == b ? from_bits(bits(a) & bits(b)) : larger;
    return is_nan(a) ? a : ordered;
  }
}

template <class T>
T minimum(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return a < b ? a : b;
  } else {
    return -maximum(-a, -b);
  }
}

template <class T>
T absolute(T a) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::fabs(a);
  } else {
    return a < 0 ? static_cast<T>(-a) : a;
  }
}

/// a * b + c for 16-bit floats, rounded to odd, so that the rounding to 16 bits is the only one that shows.
/// Wide must hold every product exactly.
template <class Wide>
float fused_to_odd(float a, float b, float c) {
  const Wide product = static_cast<Wide>(a) * b;
  const Wide sum = product + c;
  const Wide taken = sum - product;
  const Wide lost = (product - (sum - taken)) + (c - taken);
  const auto nearest = static_cast<float>(sum);
  const Wide error = (sum - nearest) + lost;  // NaN unless everything is finite.
  const Wide outward = sign_set(nearest) ? -error : error;
  const uint32_t truncated = bits(nearest) - (outward < 0 ? 1 : 0);
  return from_bits(truncated | (std::fabs(error) > 0 ? 1U : 0U));
}

/// The steps of exp(). e^x = 2^n * e^r, with a minimax polynomial for (e^r - 1 - r) / r^2.
struct ExpParts {
  /// Adding this rounds to a whole number, and leaves in the low bits the sum of two biased exponents.
  static constexpr float kRoundToWhole = 0x1.8p23F + 2 * 127;
  /// Up to this magnitude of x, 2^n and the result are normal floats.
  static constexpr float kMostOrdinary = 80;

  static ExpParts of(float x) {
    const float sum = x * std::numbers::log2e_v<float> + kRoundToWhole;
    const float n = sum - kRoundToWhole;
    // ln 2 is in two parts, so that `high` is exact.
    return {sum, x - n * 0x1.62e4p-1F, n * 0x1.7f7d1cp-20F};
  }

  float reduced() const {
    const float r = high - low;
    const float r2 = r * r;
    const float series = (0x1.fffffcp-2F + r * 0x1.555492p-3F) +
                         r2 * ((0x1.5558acp-5F + r * 0x1.123978p-7F) + r2 * 0x1.6a509ep-10F);
    return 1 + (high + (r2 * series - low));
  }
  /// The bits of exp() for an ordinary x.
  uint32_t ordinary_result() const { return bits(reduced()) + ((bits(shifted) - 2 * 127) << 23U); }

  float shifted;
  float high;
  float low;
};

/// Within 0.91 ULP for every input.
inline float exp(float x) {
  // Limits x to [-110, 90] by a signed and an unsigned minimum, which is cheaper than comparing floats.
  constexpr auto kMost = std::bit_cast<int32_t>(90.0F);
  constexpr auto kLeast = std::bit_cast<uint32_t>(-110.0F);
  const auto pattern = std::bit_cast<int32_t>(x);
  const uint32_t capped = pattern < kMost ? pattern : kMost;
  const ExpParts parts = ExpParts::of(from_bits(capped < kLeast ? capped : kLeast));
  // 2^n may be no float, so it is applied in two halves.
  const uint32_t half = bits(parts.shifted) >> 1U;
  const float result =
      parts.reduced() * from_bits(half << 23U) * from_bits((bits(parts.shifted) - half) << 23U);
  return from_bits(bits(result) | all_if(is_nan(x)) >> 1U);
}

/// scale * ln(x), evaluated in double from the series of 2 atanh((m - 1) / (m + 1)).
inline float scaled_log(float x, double scale) {
  const bool denormal = x < std::numeric_limits<float>::min();
  const float enlarged = x * 0x1p24F;
  const uint32_t pattern = bits(denormal ? enlarged : x);
  const int32_t exponent = static_cast<int32_t>(pattern - bits(0.70710677F)) >> 23;
  const double m = from_bits(pattern - (static_cast<uint32_t>(exponent) << 23U));
  const double s = (m - 1) / (m + 1);
  const double z = s * s;
  const double series =
      2 + z * (2.0 / 3 + z * (2.0 / 5 + z * (2.0 / 7 + z * (2.0 / 9 + z * (2.0 / 11 + z * (2.0 / 13))))));
  const auto result =
      static_cast<float>(((exponent - (denormal ? 24 : 0)) * std::numbers::ln2 + s * series) * scale);
  const float at_most_zero = x == 0 ? -kInfinity : kNan;
  const float positive = x == kInfinity ? x : result;
  return x > 0 ? positive : at_most_zero;
}

}  // namespace aivsim::lane
