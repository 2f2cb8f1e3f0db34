// The qualifiers and number types of Ascend C.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "aivsim/native/structure.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the language has these names.
// The compiler driver defines these otherwise while it rewrites a file, so that it can find them.
#ifndef AIVSIM_KEEP_QUALIFIERS
#define __global__
#define __vector__
#define __aicore__
#define __host_aicore__
#define __simd_vf__
#define __simd_callee__
#define __no_simd_vf_fusion__
#define __ubuf__
#define __local_mem__
#define __gm__
#define __VEC_SCOPE__ if (const ::aivsim::native::VectorScope aivsim_scope(__PRETTY_FUNCTION__); true)
#endif

#define __forceinline__ inline
// NOLINTEND(bugprone-reserved-identifier)
#define GM_ADDR __gm__ uint8_t*

using half = aivsim::native::NarrowFloat<aivsim::DType::kF16>;
using bfloat16_t = aivsim::native::NarrowFloat<aivsim::DType::kBF16>;
using hifloat8_t = aivsim::native::NarrowFloat<aivsim::DType::kHF8>;
using fp8_e5m2_t = aivsim::native::NarrowFloat<aivsim::DType::kF8E5M2>;
using fp8_e4m3fn_t = aivsim::native::NarrowFloat<aivsim::DType::kF8E4M3>;
using fp8_e8m0_t = aivsim::native::NarrowFloat<aivsim::DType::kF8E8M0>;
using fp4x2_e2m1_t = aivsim::native::OpaqueByte<aivsim::DType::kF4E2M1x2>;
using fp4x2_e1m2_t = aivsim::native::OpaqueByte<aivsim::DType::kF4E1M2x2>;
using int4x2_t = aivsim::native::OpaqueByte<aivsim::DType::kI4>;
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;

namespace AscendC {

/// The element of a tensor of 4-bit integers, which registers hold in pairs as int4x2_t.
struct int4b_t : int4x2_t {};

template <class T>
struct Complex {
  using EleType = T;

  constexpr Complex() : real(0), imag(0) {}
  constexpr Complex(T real_part, T imaginary_part) : real(real_part), imag(imaginary_part) {}
  template <class Real>
  requires std::is_constructible_v<T, Real>
  constexpr Complex(Real real_part) : real(real_part), imag(0) {}

  constexpr bool operator==(const Complex& other) const { return real == other.real && imag == other.imag; }

  T real;
  T imag;
};

}  // namespace AscendC

using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;

/// For half and bfloat16_t. Streams and <cmath> need nothing, since they take both as floats.
template <aivsim::DType Type>
requires(aivsim::bits_of(Type) == 16) struct std::numeric_limits<aivsim::native::NarrowFloat<Type>>
    : std::numeric_limits<float> {
 private:
  using Number = aivsim::native::NarrowFloat<Type>;
  static constexpr bool kHalf = Type == aivsim::DType::kF16;

 public:
  static constexpr bool is_iec559 = kHalf;
  static constexpr int digits = kHalf ? 11 : 8;
  static constexpr int digits10 = kHalf ? 3 : 2;
  static constexpr int max_digits10 = kHalf ? 5 : 4;
  static constexpr int min_exponent = kHalf ? -13 : -125;
  static constexpr int min_exponent10 = kHalf ? -4 : -37;
  static constexpr int max_exponent = kHalf ? 16 : 128;
  static constexpr int max_exponent10 = kHalf ? 4 : 38;

  static constexpr Number min() { return Number::from_bits(1 << (digits - 1)); }
  static constexpr Number max() { return Number::from_bits(infinity().bits - 1); }
  static constexpr Number lowest() { return -max(); }
  static constexpr Number epsilon() { return 1.0 / (1 << (digits - 1)); }
  static constexpr Number round_error() { return 0.5; }
  static constexpr Number infinity() { return Number::from_bits(kHalf ? 0x7c00 : 0x7f80); }
  static constexpr Number quiet_NaN() { return Number::from_bits(0x7fff); }
  static constexpr Number signaling_NaN() { return Number::from_bits(infinity().bits + 1); }
  static constexpr Number denorm_min() { return Number::from_bits(1); }
};
