// The number types of Ascend C.
#pragma once

#include "aivsim/builtins.h"

#define GM_ADDR __gm__ uint8_t*

using fp8_e5m2_t = float8_e5m2_t;
using fp8_e4m3fn_t = float8_e4m3_t;
using fp8_e8m0_t = float8_e8m0_t;
using fp4x2_e2m1_t = float4_e2m1x2_t;
using fp4x2_e1m2_t = float4_e1m2x2_t;

namespace aivsim::ascendc {
using namespace builtins;
}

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
