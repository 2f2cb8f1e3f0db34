// The qualifiers and number types of Ascend C.
#pragma once

#include <cstddef>
#include <cstdint>

#include "aivsim/native/structure.h"

// The compiler driver defines these otherwise while it rewrites a file, so that it can find them.
#ifndef AIVSIM_KEEP_QUALIFIERS
#define __global__
#define __vector__
#define __aicore__
#define __host_aicore__
#define __simd_vf__
#define __simd_callee__
#define __ubuf__
#define __local_mem__
#define __gm__
#define __VEC_SCOPE__ if (const ::aivsim::native::VectorScope aivsim_scope({}, __PRETTY_FUNCTION__); true)
#endif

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
