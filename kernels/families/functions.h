// Functions that have no instruction of their own, on registers of f32.
#pragma once

#include "kernels/tiling/lanes.h"

namespace aivsim::functions {

/// 1 / (1 + exp(-x)).
Reg sigmoid(const Reg& x);
/// x * sigmoid(x).
Reg silu(const Reg& x);
Reg tanh(const Reg& x);
/// erfc(-x / sqrt(2)) / 2, with a small relative error also far below zero.
Reg normal_cdf(const Reg& x);
/// x times the approximation of normal_cdf(x) by a tanh.
Reg gelu_by_tanh(const Reg& x);

/// Beyond this an f32 cannot count half turns closely enough, and sin and cos give NaN.
inline constexpr double kLargestAngle = 0x1p22;
/// `type` is the float type that x came from and that the result is rounded to.
Reg sin(const Reg& x, DType type);
Reg cos(const Reg& x, DType type);

/// Also on integers, which wrap, and of which only 1 and -1 have a negative power that is not zero.
Reg power(const Reg& base, long double exponent);

}  // namespace aivsim::functions
