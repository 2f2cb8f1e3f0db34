// The qualifiers, the number types and the register types of device code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#include "aivsim/native/block.h"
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
#define __simt_vf__
#define __simt_callee__
#define __launch_bounds__(threads)
#define __no_simd_vf_fusion__
#define __ubuf__
#define __local_mem__
#define __gm__
#define __VEC_SCOPE__ if (const ::aivsim::native::VectorScope aivsim_scope(__PRETTY_FUNCTION__); true)
#endif

#define __forceinline__ inline
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
// NOLINTEND(bugprone-reserved-identifier)

/// Tells the reference page the instructions of a built-in that is defined in the library.
#ifndef AIVSIM_ISSUES
#define AIVSIM_ISSUES(...)
#endif

using half = aivsim::native::NarrowFloat<aivsim::DType::kF16>;
using bfloat16_t = aivsim::native::NarrowFloat<aivsim::DType::kBF16>;
using hifloat8_t = aivsim::native::NarrowFloat<aivsim::DType::kHF8>;
using float8_e5m2_t = aivsim::native::NarrowFloat<aivsim::DType::kF8E5M2>;
using float8_e4m3_t = aivsim::native::NarrowFloat<aivsim::DType::kF8E4M3>;
using float8_e8m0_t = aivsim::native::NarrowFloat<aivsim::DType::kF8E8M0>;
using float4_e2m1x2_t = aivsim::native::OpaqueByte<aivsim::DType::kF4E2M1x2>;
using float4_e1m2x2_t = aivsim::native::OpaqueByte<aivsim::DType::kF4E1M2x2>;
using int4x2_t = aivsim::native::OpaqueByte<aivsim::DType::kI4>;
inline constexpr int32_t CCE_VL = 256;
inline constexpr int32_t ELE_CNT_B8 = CCE_VL;
inline constexpr int32_t ELE_CNT_B16 = CCE_VL / 2;
inline constexpr int32_t ELE_CNT_B32 = CCE_VL / 4;

using float16_t = half;
using float32_t = float;

namespace aivsim::builtins {

using namespace native;

template <class T>
uint64_t bit_pattern(const T& value) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "a scalar has at most 8 bytes");
  uint64_t bits = 0;
  std::memcpy(&bits, static_cast<const void*>(&value), sizeof(T));
  return bits;
}
template <class T>
T from_bit_pattern(uint64_t bits) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "a scalar has at most 8 bytes");
  T value{};
  std::memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

template <class T>
struct VectorOf : Vector {
  using Element = T;

  VectorOf() = default;
  /// A cast between vector types keeps the bits.
  explicit VectorOf(const Vector& other) : Vector(other) {}
  using Vector::operator=;
};

/// Any register, as one with lanes of T.
template <class T>
VectorOf<T>& typed(const Vector& any) {
  return static_cast<VectorOf<T>&>(const_cast<Vector&>(any));
}

/// The register that an argument is, or that it converts to as a library's RegTensor does.
template <class T>
VectorOf<T>& reg(const VectorOf<T>& itself) {
  return typed<T>(itself);
}

struct Unaligned : Stream {
  Unaligned() {
    if (in_vector_function()) issue("pto.init_align", stream_out(*this));
  }
};

struct Offset {
  uint32_t bytes = 0;
};

}  // namespace aivsim::builtins

// NOLINTBEGIN(bugprone-macro-parentheses): these are types.
#define AIVSIM_VECTOR_TYPE(name, T)                             \
  using name = aivsim::builtins::VectorOf<T>;                   \
  namespace aivsim::builtins {                                  \
  inline name& reg(const name& held) { return typed<T>(held); } \
  }
// NOLINTEND(bugprone-macro-parentheses)
AIVSIM_VECTOR_TYPE(vector_s8, int8_t)
AIVSIM_VECTOR_TYPE(vector_u8, uint8_t)
AIVSIM_VECTOR_TYPE(vector_s16, int16_t)
AIVSIM_VECTOR_TYPE(vector_u16, uint16_t)
AIVSIM_VECTOR_TYPE(vector_s32, int32_t)
AIVSIM_VECTOR_TYPE(vector_u32, uint32_t)
AIVSIM_VECTOR_TYPE(vector_s64, int64_t)
AIVSIM_VECTOR_TYPE(vector_u64, uint64_t)
AIVSIM_VECTOR_TYPE(vector_f16, half)
AIVSIM_VECTOR_TYPE(vector_bf16, bfloat16_t)
AIVSIM_VECTOR_TYPE(vector_f32, float)
AIVSIM_VECTOR_TYPE(vector_hif8, hifloat8_t)
AIVSIM_VECTOR_TYPE(vector_f8e4m3, float8_e4m3_t)
AIVSIM_VECTOR_TYPE(vector_f8e5m2, float8_e5m2_t)
AIVSIM_VECTOR_TYPE(vector_f8e8m0, float8_e8m0_t)
AIVSIM_VECTOR_TYPE(vector_f4e2m1x2, float4_e2m1x2_t)
AIVSIM_VECTOR_TYPE(vector_f4e1m2x2, float4_e1m2x2_t)
AIVSIM_VECTOR_TYPE(vector_s4x2, int4x2_t)
#undef AIVSIM_VECTOR_TYPE

using vector_bool = aivsim::native::Predicate;
using vector_align = aivsim::builtins::Unaligned;
using vector_address = aivsim::builtins::Offset;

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
