// The calls of the C API that stand in vector functions. Each is one instruction, or one unaligned access.
#pragma once

#include "ascendc/vector/walk.h"

using vector_int8_t = vector_s8;
using vector_uint8_t = vector_u8;
using vector_int16_t = vector_s16;
using vector_uint16_t = vector_u16;
using vector_int32_t = vector_s32;
using vector_uint32_t = vector_u32;
using vector_half = vector_f16;
using vector_bfloat16_t = vector_bf16;
using vector_float = vector_f32;

#define AIVSIM_MASKS(bits)                                                                                \
  inline vector_bool asc_update_mask_b##bits(uint32_t& count) { return plt_b##bits(count, POST_UPDATE); } \
  inline vector_bool asc_create_mask_b##bits(Pat pattern) { return pset_b##bits(pattern); }

AIVSIM_MASKS(8)
AIVSIM_MASKS(16)
AIVSIM_MASKS(32)

inline void asc_mem_bar(MemBarKind kind) { mem_bar(kind); }

// The last arguments are the built-in's, between the result and the mask.
#define AIVSIM_CALL(name, types, Result, parameters, instruction, ...)                     \
  template <class T>                                                                       \
  void name(Result& dst, AIVSIM_LIST parameters, const vector_bool& active) {              \
    using namespace aivsim;                                                                \
    static_assert(AscendC::memvec::is_one_of<T>(types), #name " does not take this type"); \
    instruction(dst, __VA_ARGS__, active);                                                 \
  }                                                                                        \
  AIVSIM_C_POINTERS(name)
#define AIVSIM_LIST(...) __VA_ARGS__
#define AIVSIM_V aivsim::builtins::VectorOf<T>
#define AIVSIM_UNARY(name, types, instruction) \
  AIVSIM_CALL(name, types, AIVSIM_V, (const AIVSIM_V& a), instruction, a)
#define AIVSIM_BINARY(name, types, instruction) \
  AIVSIM_CALL(name, types, AIVSIM_V, (const AIVSIM_V& a, const AIVSIM_V& b), instruction, a, b)
#define AIVSIM_SCALAR(name, types, instruction) \
  AIVSIM_CALL(name, types, AIVSIM_V, (const AIVSIM_V& a, std::type_identity_t<T> b), instruction, a, b)
#define AIVSIM_COMPARE(test)                                                                                \
  AIVSIM_CALL(asc_##test, sets::kNumbers, vector_bool, (const AIVSIM_V& a, const AIVSIM_V& b), vcmp_##test, \
              a, b)                                                                                         \
  AIVSIM_CALL(asc_##test##_scalar, sets::kNumbers, vector_bool,                                             \
              (const AIVSIM_V& a, std::type_identity_t<T> b), vcmps_##test, a, b)

template <class T>
void asc_duplicate_scalar(AIVSIM_V& dst, std::type_identity_t<T> value) {
  vbr(dst, value);
}

AIVSIM_UNARY(asc_abs, sets::kSignedInts | sets::kHalfAndSingle, vabs)
AIVSIM_UNARY(asc_neg, sets::kSignedInts | sets::kHalfAndSingle, vneg)
AIVSIM_UNARY(asc_relu, sets::kHalfAndSingle | set_of(DType::kI32), vrelu)
AIVSIM_UNARY(asc_exp, sets::kHalfAndSingle, vexp)
AIVSIM_UNARY(asc_ln, sets::kHalfAndSingle, vln)
AIVSIM_UNARY(asc_sqrt, sets::kHalfAndSingle, vsqrt)
AIVSIM_UNARY(asc_not, sets::kNumbers, vnot)
AIVSIM_UNARY(asc_duplicate, sets::kNumbers, vdup)
AIVSIM_UNARY(asc_reduce_sum, sets::kHalfAndSingle | sets::kInt32, vcadd)
AIVSIM_UNARY(asc_reduce_max, sets::kHalfAndSingle | sets::kInt16 | sets::kInt32, vcmax)
AIVSIM_UNARY(asc_reduce_min, sets::kHalfAndSingle | sets::kInt16 | sets::kInt32, vcmin)
AIVSIM_BINARY(asc_add, sets::kNumbers, vadd)
AIVSIM_BINARY(asc_sub, sets::kNumbers, vsub)
AIVSIM_BINARY(asc_mul, sets::kNumbers & ~sets::kInt8, vmul)
AIVSIM_BINARY(asc_div, sets::kHalfAndSingle | sets::kInt16 | sets::kInt32, vdiv)
AIVSIM_BINARY(asc_max, sets::kNumbers, vmax)
AIVSIM_BINARY(asc_min, sets::kNumbers, vmin)
AIVSIM_BINARY(asc_and, sets::kNumbers, vand)
AIVSIM_BINARY(asc_or, sets::kNumbers, vor)
AIVSIM_BINARY(asc_xor, sets::kNumbers, vxor)
AIVSIM_BINARY(asc_select, sets::kNumbers, vsel)
AIVSIM_SCALAR(asc_add_scalar, sets::kNumbers, vadds)
AIVSIM_SCALAR(asc_mul_scalar, sets::kNumbers & ~sets::kInt8, vmuls)
AIVSIM_SCALAR(asc_max_scalar, sets::kNumbers, vmaxs)
AIVSIM_SCALAR(asc_min_scalar, sets::kNumbers, vmins)
AIVSIM_SCALAR(asc_leakyrelu, sets::kHalfAndSingle, vlrelu)
AIVSIM_CALL(asc_axpy, sets::kHalfAndSingle, AIVSIM_V, (const AIVSIM_V& a, std::type_identity_t<T> b), vaxpy,
            a, b)
AIVSIM_CALL(asc_madd, sets::kFloats, AIVSIM_V, (const AIVSIM_V& a, const AIVSIM_V& b), vmadd, a, b)
AIVSIM_CALL(asc_duplicate_scalar, sets::kNumbers, AIVSIM_V, (std::type_identity_t<T> value), vdup, value)
AIVSIM_COMPARE(eq)
AIVSIM_COMPARE(ne)
AIVSIM_COMPARE(lt)
AIVSIM_COMPARE(le)
AIVSIM_COMPARE(gt)
AIVSIM_COMPARE(ge)

inline void asc_and(vector_bool& dst, const vector_bool& a, const vector_bool& b, const vector_bool& mask) {
  pand(dst, a, b, mask);
}
inline void asc_or(vector_bool& dst, const vector_bool& a, const vector_bool& b, const vector_bool& mask) {
  por(dst, a, b, mask);
}
inline void asc_xor(vector_bool& dst, const vector_bool& a, const vector_bool& b, const vector_bool& mask) {
  pxor(dst, a, b, mask);
}
inline void asc_select(vector_bool& dst, const vector_bool& a, const vector_bool& b,
                       const vector_bool& mask) {
  psel(dst, a, b, mask);
}
inline void asc_not(vector_bool& dst, const vector_bool& a, const vector_bool& mask) { pnot(dst, a, mask); }

template <class T>
void asc_arange(AIVSIM_V& dst, std::type_identity_t<T> first) {
  vci(dst, first);
}

// Offsets count elements.
#define AIVSIM_LOAD(name, dist)                                \
  template <class T>                                           \
  void name(AIVSIM_V& dst, const T* src, int32_t offset = 0) { \
    vlds(dst, src, offset, dist);                              \
  }

AIVSIM_LOAD(asc_loadalign, NORM)
AIVSIM_LOAD(asc_loadalign_brc, aivsim::builtins::kBroadcastLane)
AIVSIM_LOAD(asc_loadalign_brc_elem, aivsim::builtins::kBroadcastLane)

template <class T>
void asc_storealign(T* dst, const AIVSIM_V& src, int32_t offset, const vector_bool& active) {
  vsts(src, dst, offset, NORM, active);
}

template <class T>
void asc_storealign(T* dst, const AIVSIM_V& src, const vector_bool& active) {
  asc_storealign(dst, src, 0, active);
}

/// From any element's address.
template <class T>
void asc_load(AIVSIM_V& dst, const T* src) {
  vector_align state;
  vldas(state, src);
  vldus(dst, state, src);
}

template <class T>
void asc_store(T* dst, const AIVSIM_V& src, uint32_t count = AscendC::memvec::kLanes<T>) {
  AscendC::memvec::Appender<T> out(dst);
  out.append(src, count);
  out.finish();
}

AIVSIM_C_POINTERS(asc_arange)
AIVSIM_C_POINTERS(asc_loadalign)
AIVSIM_C_POINTERS(asc_loadalign_brc)
AIVSIM_C_POINTERS(asc_loadalign_brc_elem)
AIVSIM_C_POINTERS(asc_storealign)
AIVSIM_C_POINTERS(asc_load)
AIVSIM_C_POINTERS(asc_store)

#undef AIVSIM_MASKS
#undef AIVSIM_CALL
#undef AIVSIM_LIST
#undef AIVSIM_V
#undef AIVSIM_UNARY
#undef AIVSIM_BINARY
#undef AIVSIM_SCALAR
#undef AIVSIM_COMPARE
#undef AIVSIM_LOAD
