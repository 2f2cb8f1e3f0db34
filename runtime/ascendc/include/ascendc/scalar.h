// Arithmetic on single numbers. Like all code of these headers, it costs no cycles.
#pragma once

#include <limits>

#include "ascendc/modes.h"
#include "ascendc/tensor.h"

namespace AscendC {

constexpr int32_t CeilDivision(int32_t value, int32_t divisor) {
  return divisor == 0 ? 0 : Std::ceil_division(value, divisor);
}
constexpr uint32_t DivCeil(uint32_t value, uint32_t divisor) {
  return divisor == 0 ? 0 : Std::ceil_division(value, divisor);
}
constexpr uint32_t Ceil(uint32_t value, uint32_t divisor) { return DivCeil(value, divisor); }
constexpr uint32_t ConstCeil(uint32_t value, uint32_t divisor) { return DivCeil(value, divisor); }
constexpr uint32_t AlignUp(uint32_t value, uint32_t multiple) { return DivCeil(value, multiple) * multiple; }

/// n / divisor is (n + the upper half of n * magic) >> shift.
template <class T>
void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
  static_assert(SupportType<T, uint32_t, uint64_t>(), "GetUintDivMagicAndShift takes uint32_t or uint64_t");
  __extension__ using Wide = unsigned __int128;
  shift = std::bit_width(static_cast<T>(divisor - 1));
  magic = static_cast<T>((((Wide{1} << shift) - divisor) << 8 * sizeof(T)) / divisor + 1);
}

template <int Bit>
constexpr int64_t GetBitCount(uint64_t value) {
  static_assert(Bit == 0 || Bit == 1, "GetBitCount counts zeros or ones");
  return __builtin_popcountll(Bit == 1 ? value : ~value);
}
/// The lowest place of that bit, or -1.
template <int Bit>
constexpr int64_t GetSFFValue(uint64_t value) {
  static_assert(Bit == 0 || Bit == 1, "GetSFFValue finds a zero or a one");
  return __builtin_ffsll(static_cast<int64_t>(Bit == 1 ? value : ~value)) - 1;
}
constexpr int64_t CountLeadingZero(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }
constexpr int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

template <int Bit>
constexpr int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<Bit>(value);
}
template <int Bit>
constexpr int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<Bit>(value);
}
constexpr int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

template <class T>
uint64_t GetScalarBitcodeValue(T value) {
  return aivsim::ascendc::bit_pattern(value);
}
template <class From, class To>
To GetScalarBitcodeValue(From value) {
  return aivsim::ascendc::from_bit_pattern<To>(aivsim::ascendc::bit_pattern(value));
}

template <class From, class To, RoundMode Mode>
To ScalarCast(From value) {
  using aivsim::Rounding;
  using R = RoundMode;
  constexpr bool to_half = std::is_same_v<To, half> && Mode == R::CAST_ODD;
  constexpr bool to_integer = std::is_same_v<To, int32_t> &&
                              SupportEnum<Mode, R::CAST_RINT, R::CAST_ROUND, R::CAST_FLOOR, R::CAST_CEIL>();
  static_assert(
      std::is_same_v<From, float> && (to_half || to_integer),
      "a scalar Cast takes a float to half with CAST_ODD, or to int32_t with CAST_RINT, CAST_ROUND, "
      "CAST_FLOOR or CAST_CEIL");
  constexpr Rounding rounding = to_half                 ? Rounding::kOdd
                                : Mode == R::CAST_ROUND ? Rounding::kNearestAway
                                : Mode == R::CAST_FLOOR ? Rounding::kFloor
                                : Mode == R::CAST_CEIL  ? Rounding::kCeil
                                                        : Rounding::kNearestEven;
  return aivsim::ascendc::from_bit_pattern<To>(
      aivsim::from_double(value, aivsim::native::dtype_of<To>(), {rounding, to_integer}));
}
template <class From, class To, RoundMode Mode>
To Cast(From value) {
  return ScalarCast<From, To, Mode>(value);
}

inline bfloat16_t ToBfloat16(const float& value) { return value; }
inline bfloat16_t Cast(const float& value) { return value; }

/// Of two 4-bit floats, the lower.
template <class T>
float ToFloat(const T& value) {
  static_assert(
      SupportType<T, bfloat16_t, hifloat8_t, fp8_e5m2_t, fp8_e4m3fn_t, fp4x2_e1m2_t, fp4x2_e2m1_t>(),
      "ToFloat and the scalar Cast to float take bfloat16_t or a float of 8 or 4 bits");
  using aivsim::DType;
  if constexpr (IsHalfByteDataType<T>()) {
    const DType single = std::is_same_v<T, fp4x2_e2m1_t> ? DType::kF4E2M1 : DType::kF4E1M2;
    return static_cast<float>(aivsim::to_double(value.bits & 15U, single));
  } else {
    return value;
  }
}
template <class From, class To = float>
requires(std::is_class_v<From>&& std::is_same_v<To, float>) To Cast(From value) { return ToFloat(value); }

/// With a tensor and a count, each of these fills the tensor.
template <class T>
class NumericLimits {
  static_assert(std::is_arithmetic_v<T> || SupportType<T, half, bfloat16_t>(),
                "NumericLimits takes an integer, half, bfloat16_t or float");
  using Standard = std::numeric_limits<T>;

  static constexpr T of_float(uint16_t half_bits, uint16_t bfloat_bits, T otherwise) {
    if constexpr (std::is_class_v<T>) {
      return T::from_bits(std::is_same_v<T, half> ? half_bits : bfloat_bits);
    } else {
      return otherwise;
    }
  }
  static constexpr T only_of_float(uint16_t half_bits, uint16_t bfloat_bits, T otherwise) {
    static_assert(!std::is_integral_v<T>, "only floats have this member of NumericLimits");
    return of_float(half_bits, bfloat_bits, otherwise);
  }

 public:
#define AIVSIM_LIMIT(Name, value)             \
  static constexpr T Name() { return value; } \
  static void Name(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, Name(), count); }
  AIVSIM_LIMIT(Max, of_float(0x7bff, 0x7f7f, Standard::max()))
  AIVSIM_LIMIT(Lowest, of_float(0xfbff, 0xff7f, Standard::lowest()))
  AIVSIM_LIMIT(Min, of_float(0x0400, 0x0080, Standard::min()))
  AIVSIM_LIMIT(Infinity, only_of_float(0x7c00, 0x7f80, Standard::infinity()))
  AIVSIM_LIMIT(NegativeInfinity, only_of_float(0xfc00, 0xff80, -Standard::infinity()))
  AIVSIM_LIMIT(QuietNaN, only_of_float(0x7e00, 0x7fc0, Standard::quiet_NaN()))
  AIVSIM_LIMIT(SignalingNaN, only_of_float(0x7d00, 0x7fa0, Standard::signaling_NaN()))
  AIVSIM_LIMIT(DeNormMin, only_of_float(0x0001, 0x0001, Standard::denorm_min()))
#undef AIVSIM_LIMIT
};

}  // namespace AscendC
