// The arithmetic of threads. The float functions take half, bfloat16_t and their pairs too, and round once.
#pragma once

#include <bit>
#include <cmath>

#include "aivsim/builtins/modes.h"
#include "aivsim/builtins/simt_types.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the language has these names.
namespace aivsim::builtins {

/// From a float to its own type, it rounds to a whole number.
uint64_t convert_in_thread(uint64_t bits, DType from, DType to, ROUND round, bool saturates);

template <class To, ROUND Round, bool Saturates, class From>
To converted(const From& value) {
  add_thread_work(ThreadArithmetic::kFloat);
  using Each = typename PartOf<To>::Type;
  const auto one = [](auto each) {
    return from_bit_pattern<Each>(
        convert_in_thread(bit_pattern(each), dtype_of<decltype(each)>(), dtype_of<Each>(), Round, Saturates));
  };
  if constexpr (kIsPair<To>) {
    return {one(value.x), one(value.y)};
  } else {
    return one(value);
  }
}

/// The order of zeros counts, and a number is preferred to NaN.
inline double larger(double a, double b) { return a == b ? (std::signbit(a) ? b : a) : std::fmax(a, b); }
inline double smaller(double a, double b) { return -larger(-a, -b); }
inline double nan_or(double a, double b, double otherwise) {
  return std::isunordered(a, b) ? a + b : otherwise;
}

template <class T>
T integer_result(T value, uint32_t instructions = 1) {
  count_integers(instructions);
  return value;
}

}  // namespace aivsim::builtins

/// The C library has these names too, so the driver sends the calls of SIMT code here.
namespace aivsim::simt {

#define AIVSIM_UNARY(name, kind, formula)                                                              \
  template <class T>                                                                                   \
  T name(const T& value) {                                                                             \
    return builtins::compute<native::ThreadArithmetic::kind>([](double x) { return formula; }, value); \
  }
AIVSIM_UNARY(__expf, kSpecial, std::exp(x))
AIVSIM_UNARY(__exp, kSpecial, std::exp(x))
AIVSIM_UNARY(__logf, kSpecial, std::log(x))
AIVSIM_UNARY(__log, kSpecial, std::log(x))
AIVSIM_UNARY(__sqrtf, kSpecial, std::sqrt(x))
AIVSIM_UNARY(__fabsf, kFloat, std::fabs(x))
AIVSIM_UNARY(__floorf, kFloat, std::floor(x))
AIVSIM_UNARY(__ceilf, kFloat, std::ceil(x))
AIVSIM_UNARY(__rintf, kFloat, std::rint(x))
AIVSIM_UNARY(__roundf, kFloat, std::round(x))
#undef AIVSIM_UNARY

/// The C library's would make an `int` of a float.
template <class T>
T abs(T value) {
  if constexpr (std::is_integral_v<T>) {
    return builtins::integer_result<T>(value < 0 ? T{0} - value : value);
  } else {
    return simt::__fabsf(value);
  }
}

template <class T>
T __powf(const T& base, const std::type_identity_t<T>& power) {
  builtins::count_integers(4);
  return builtins::compute<native::ThreadArithmetic::kSpecial>(
      [](double x, double y) { return std::pow(x, y); }, base, power);
}
template <class T>
T __fma(const T& a, const std::type_identity_t<T>& b, const std::type_identity_t<T>& c) {
  const auto fused = [](double x, double y, double z) {
    return std::is_same_v<T, float>
               ? std::fmaf(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z))
               : std::fma(x, y, z);
  };
  return builtins::compute(fused, a, b, c);
}
template <class T>
T __fmaxf(const T& a, const std::type_identity_t<T>& b) {
  return builtins::compute(builtins::larger, a, b);
}
template <class T>
T __fminf(const T& a, const std::type_identity_t<T>& b) {
  return builtins::compute(builtins::smaller, a, b);
}
inline bool __isnan(float value) { return builtins::integer_result(std::isnan(value)); }
inline bool __isinf(float value) { return builtins::integer_result(std::isinf(value)); }

}  // namespace aivsim::simt

inline bool __isfinite(float value) { return aivsim::builtins::integer_result(std::isfinite(value)); }
inline int signbitf(float value) { return aivsim::builtins::integer_result(std::signbit(value) ? 1 : 0); }
template <class T>
T __max(const T& a, const T& b) {
  if constexpr (std::is_integral_v<T>) return aivsim::builtins::integer_result(a > b ? a : b);
  return aivsim::simt::__fmaxf(a, b);
}
template <class T>
T __min(const T& a, const T& b) {
  if constexpr (std::is_integral_v<T>) return aivsim::builtins::integer_result(a < b ? a : b);
  return aivsim::simt::__fminf(a, b);
}
/// NaN gives 0.
inline float __saturatef(float value) {
  return aivsim::builtins::compute([](double x) { return x > 0 ? std::fmin(x, 1) : 0; }, value);
}
inline float __fdividef(float a, float b) {
  return aivsim::builtins::compute<aivsim::native::ThreadArithmetic::kSpecial>(
      [](double x, double y) { return x / y; }, a, b);
}

#define AIVSIM_CONVERSION(To)                                                                                \
  template <ROUND Round, RoundingSaturation Saturation, class From>                                          \
  To __cvt_##To(const From& value) {                                                                         \
    return aivsim::builtins::converted<To, Round, Saturation == RoundingSaturation::RS_ENABLE_VALUE>(value); \
  }
AIVSIM_CONVERSION(float)
AIVSIM_CONVERSION(half)
AIVSIM_CONVERSION(bfloat16_t)
AIVSIM_CONVERSION(int32_t)
AIVSIM_CONVERSION(uint32_t)
AIVSIM_CONVERSION(int64_t)
AIVSIM_CONVERSION(uint64_t)
AIVSIM_CONVERSION(float2)
AIVSIM_CONVERSION(half2)
AIVSIM_CONVERSION(bfloat16x2_t)
AIVSIM_CONVERSION(hifloat8x2_t)
AIVSIM_CONVERSION(float8_e4m3x2_t)
AIVSIM_CONVERSION(float8_e5m2x2_t)
#undef AIVSIM_CONVERSION

// Of half or bfloat16_t, and with `x2` of their pairs.
#define AIVSIM_NARROW(single, pair, kind, formula)                                            \
  template <aivsim::builtins::Narrow T>                                                       \
  T single(T a, T b) {                                                                        \
    using namespace aivsim::builtins;                                                         \
    return compute<ThreadArithmetic::kind>([](double x, double y) { return formula; }, a, b); \
  }                                                                                           \
  template <aivsim::builtins::NarrowPair T>                                                   \
  T pair(const T& a, const T& b) {                                                            \
    using namespace aivsim::builtins;                                                         \
    return compute<ThreadArithmetic::kind>([](double x, double y) { return formula; }, a, b); \
  }
AIVSIM_NARROW(__hadd, __haddx2, kFloat, x + y)
AIVSIM_NARROW(__hsub, __hsubx2, kFloat, x - y)
AIVSIM_NARROW(__hmul, __hmulx2, kFloat, (x * y))
AIVSIM_NARROW(__hdiv, __hdivx2, kSpecial, x / y)
AIVSIM_NARROW(__hmax_nan, __hmaxx2_nan, kFloat, nan_or(x, y, larger(x, y)))
AIVSIM_NARROW(__hmin_nan, __hminx2_nan, kFloat, nan_or(x, y, smaller(x, y)))
#undef AIVSIM_NARROW

template <aivsim::builtins::Narrow T>
T __hneg(T a) {
  return aivsim::builtins::compute([](double x) { return -x; }, a);
}
template <class T>
T __hfma_relu(const T& a, const T& b, const T& c) {
  return aivsim::builtins::each_element([](double x) { return x <= 0 ? 0 : x; },
                                        aivsim::simt::__fma(a, b, c));
}
template <aivsim::builtins::NarrowPair T>
T __hnegx2(const T& a) {
  return -a;
}
template <aivsim::builtins::NarrowPair T>
T __habsx2(const T& a) {
  return aivsim::simt::__fabsf(a);
}
template <aivsim::builtins::NarrowPair T>
T __hmaxx2(const T& a, const T& b) {
  return aivsim::simt::__fmaxf(a, b);
}
template <aivsim::builtins::NarrowPair T>
T __hminx2(const T& a, const T& b) {
  return aivsim::simt::__fminf(a, b);
}
template <aivsim::builtins::NarrowPair T>
T __hfmax2(const T& a, const T& b, const T& c) {
  return aivsim::simt::__fma(a, b, c);
}
template <aivsim::builtins::NarrowPair T>
T __hfmax2_relu(const T& a, const T& b, const T& c) {
  return __hfma_relu(a, b, c);
}
/// Each pair is a complex number.
template <aivsim::builtins::NarrowPair T>
T __hcmadd(const T& a, const T& b, const T& c) {
  using aivsim::simt::__fma;
  return __fma(T(-a.y, a.y), T(b.y, b.x), __fma(T(a.x, a.x), b, c));
}
template <aivsim::builtins::NarrowPair T>
T __isnanx2(const T& a) {
  return aivsim::builtins::compute([](double x) { return std::isnan(x) ? 1.0 : 0.0; }, a);
}

// A comparison with `u` holds for NaN too. Of pairs it gives 1 or 0 in each half, whether both hold, or a
// mask.
#define AIVSIM_COMPARISON(name, formula)                                                              \
  template <aivsim::builtins::Narrow T>                                                               \
  bool __h##name(T x, T y) {                                                                          \
    return aivsim::builtins::integer_result(formula);                                                 \
  }                                                                                                   \
  template <aivsim::builtins::NarrowPair T>                                                           \
  T __h##name##x2(const T& a, const T& b) {                                                           \
    return aivsim::builtins::compute([](double x, double y) { return (formula) ? 1.0 : 0.0; }, a, b); \
  }                                                                                                   \
  template <aivsim::builtins::NarrowPair T>                                                           \
  unsigned __h##name##x2_mask(const T& a, const T& b) {                                               \
    const T both = __h##name##x2(a, b);                                                               \
    return (both.x.bits != 0 ? 0xffffU : 0) | (both.y.bits != 0 ? 0xffff0000U : 0);                   \
  }                                                                                                   \
  template <aivsim::builtins::NarrowPair T>                                                           \
  bool __hb##name##x2(const T& a, const T& b) {                                                       \
    return __h##name##x2_mask(a, b) == ~0U;                                                           \
  }
AIVSIM_COMPARISON(eq, x == y)
AIVSIM_COMPARISON(ne, x<y || x> y)
AIVSIM_COMPARISON(lt, x < y)
AIVSIM_COMPARISON(le, x <= y)
AIVSIM_COMPARISON(gt, x > y)
AIVSIM_COMPARISON(ge, x >= y)
AIVSIM_COMPARISON(equ, !(x < y || x > y))
AIVSIM_COMPARISON(neu, x != y)
AIVSIM_COMPARISON(ltu, !(x >= y))
AIVSIM_COMPARISON(leu, !(x > y))
AIVSIM_COMPARISON(gtu, !(x <= y))
AIVSIM_COMPARISON(geu, !(x < y))
#undef AIVSIM_COMPARISON

#define AIVSIM_INTEGER(Result, name, Operand, instructions, formula)                     \
  inline Result name(Operand a, Operand b) {                                             \
    return aivsim::builtins::integer_result(static_cast<Result>(formula), instructions); \
  }
AIVSIM_INTEGER(int, __mulhi, int, 1, (int64_t{a} * b) >> 32)
AIVSIM_INTEGER(unsigned, __umulhi, unsigned, 1, (uint64_t{a} * b) >> 32)
AIVSIM_INTEGER(long long, __mul64hi, long long, 6, (static_cast<__int128_t>(a) * b) >> 64)
AIVSIM_INTEGER(unsigned long long, __umul64hi, unsigned long long, 6, (static_cast<__uint128_t>(a) * b) >> 64)
AIVSIM_INTEGER(long long, __mul_i32toi64, int, 1, (int64_t{a} * b))
AIVSIM_INTEGER(unsigned long long, __mul_i32toi64, unsigned, 1, (uint64_t{a} * b))
AIVSIM_INTEGER(int, __mul24, int, 1, (int64_t{a << 8 >> 8} * (b << 8 >> 8)))
AIVSIM_INTEGER(unsigned, __umul24, unsigned, 1, (a << 8 >> 8) * (b << 8 >> 8))
AIVSIM_INTEGER(int, __hadd, int, 3, (int64_t{a} + b) >> 1)
AIVSIM_INTEGER(int, __rhadd, int, 3, (int64_t{a} + b + 1) >> 1)
AIVSIM_INTEGER(unsigned, __uhadd, unsigned, 3, (uint64_t{a} + b) >> 1)
AIVSIM_INTEGER(unsigned, __urhadd, unsigned, 3, (uint64_t{a} + b + 1) >> 1)
#undef AIVSIM_INTEGER

inline unsigned __sad(int a, int b, unsigned sum) {
  return aivsim::builtins::integer_result(
      static_cast<unsigned>(a > b ? int64_t{a} - b : int64_t{b} - a) + sum, 2);
}
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) {
  return aivsim::builtins::integer_result((a > b ? a - b : b - a) + sum, 2);
}
/// Each group of four bits in `selectors` picks one of the eight bytes.
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  const uint64_t bytes = uint64_t{high} << 32U | low;
  unsigned picked = 0;
  for (unsigned i = 0; i < 4; ++i)
    picked |= static_cast<unsigned>(bytes >> 8 * (selectors >> 4 * i & 7U) & 0xffU) << 8 * i;
  return aivsim::builtins::integer_result(picked);
}

// Of 32 bits, or of 64.
template <class T>
int __popc(T value) {
  return aivsim::builtins::integer_result(
      std::popcount(static_cast<std::make_unsigned_t<decltype(+value)>>(value)));
}
template <class T>
int __clz(T value) {
  return aivsim::builtins::integer_result(
      std::countl_zero(static_cast<std::make_unsigned_t<decltype(+value)>>(value)));
}
/// The lowest bit that is set, from 1; or 0.
template <class T>
int __ffs(T value) {
  return aivsim::builtins::integer_result(__builtin_ffsll(static_cast<long long>(value)), 2);
}
template <class T>
auto __brev(T value) {
  std::make_unsigned_t<decltype(+value)> reversed = 0;
  for (unsigned bit = 0; bit < 8 * sizeof reversed; ++bit) reversed = reversed << 1U | (+value >> bit & 1U);
  return aivsim::builtins::integer_result(reversed);
}
// NOLINTEND(bugprone-reserved-identifier)
