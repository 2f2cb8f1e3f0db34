// The calls of the C API that stand in vector functions. Each is one instruction, or one unaligned access.
#pragma once

#include "ascendc/vector/walk.h"

namespace aivsim::c_api {

using namespace native;

template <class T>
struct VectorOf : Vector {};
struct Bools : Predicate {};

template <class T>
Bools updated_mask(uint32_t& count) {
  Bools result;
  AscendC::memvec::take_lanes<T>(result, count);
  return result;
}

struct Pattern {
  const char* token;
};

template <class T>
Bools pattern_mask(Pattern pattern) {
  Bools result;
  AscendC::memvec::set_pattern<T>(result, pattern.token);
  return result;
}

struct Barrier {
  const char* token;
};

}  // namespace aivsim::c_api

using vector_bool = aivsim::c_api::Bools;
using vector_int8_t = aivsim::c_api::VectorOf<int8_t>;
using vector_uint8_t = aivsim::c_api::VectorOf<uint8_t>;
using vector_int16_t = aivsim::c_api::VectorOf<int16_t>;
using vector_uint16_t = aivsim::c_api::VectorOf<uint16_t>;
using vector_int32_t = aivsim::c_api::VectorOf<int32_t>;
using vector_uint32_t = aivsim::c_api::VectorOf<uint32_t>;
using vector_half = aivsim::c_api::VectorOf<half>;
using vector_bfloat16_t = aivsim::c_api::VectorOf<bfloat16_t>;
using vector_float = aivsim::c_api::VectorOf<float>;

inline constexpr aivsim::c_api::Pattern PAT_ALL{"PAT_ALL"}, PAT_ALLF{"PAT_ALLF"}, PAT_H{"PAT_H"},
    PAT_Q{"PAT_Q"}, PAT_M3{"PAT_M3"}, PAT_M4{"PAT_M4"}, PAT_VL1{"PAT_VL1"}, PAT_VL2{"PAT_VL2"},
    PAT_VL3{"PAT_VL3"}, PAT_VL4{"PAT_VL4"}, PAT_VL8{"PAT_VL8"}, PAT_VL16{"PAT_VL16"}, PAT_VL32{"PAT_VL32"},
    PAT_VL64{"PAT_VL64"}, PAT_VL128{"PAT_VL128"};
inline constexpr aivsim::c_api::Barrier VV_ALL{"VV_ALL"}, VST_VLD{"VST_VLD"}, VLD_VST{"VLD_VST"},
    VST_VST{"VST_VST"};

#define AIVSIM_MASKS(bits)                                                     \
  inline vector_bool asc_update_mask_b##bits(uint32_t& count) {                \
    return aivsim::c_api::updated_mask<uint##bits##_t>(count);                 \
  }                                                                            \
  inline vector_bool asc_create_mask_b##bits(aivsim::c_api::Pattern pattern) { \
    return aivsim::c_api::pattern_mask<uint##bits##_t>(pattern);               \
  }

AIVSIM_MASKS(8)
AIVSIM_MASKS(16)
AIVSIM_MASKS(32)

inline void asc_mem_bar(aivsim::c_api::Barrier kind) {
  aivsim::native::issue("pto.mem_bar", aivsim::native::attr("kind", kind.token));
}

// The last arguments are the instruction's operands and attributes, without the mask.
#define AIVSIM_CALL(name, types, Result, parameters, instruction, ...)                     \
  template <class T>                                                                       \
  void name(Result& dst, AIVSIM_LIST parameters, const vector_bool& active) {              \
    using namespace aivsim;                                                                \
    static_assert(AscendC::memvec::is_one_of<T>(types), #name " does not take this type"); \
    AscendC::memvec::Lanes<T>{active}(instruction, dst, __VA_ARGS__);                      \
  }                                                                                        \
  AIVSIM_C_POINTERS(name)
#define AIVSIM_LIST(...) __VA_ARGS__
#define AIVSIM_V aivsim::c_api::VectorOf<T>
#define AIVSIM_UNARY(name, types, instruction) \
  AIVSIM_CALL(name, types, AIVSIM_V, (const AIVSIM_V& a), instruction, a)
#define AIVSIM_BINARY(name, types, instruction) \
  AIVSIM_CALL(name, types, AIVSIM_V, (const AIVSIM_V& a, const AIVSIM_V& b), instruction, a, b)
#define AIVSIM_SCALAR(name, types, instruction) \
  AIVSIM_CALL(name, types, AIVSIM_V, (const AIVSIM_V& a, std::type_identity_t<T> b), instruction, a, b)
#define AIVSIM_COMPARE(test)                                                                               \
  AIVSIM_CALL(asc_##test, sets::kNumbers, vector_bool, (const AIVSIM_V& a, const AIVSIM_V& b), "pto.vcmp", \
              a, b, native::attr("cmp_mode", #test))                                                       \
  AIVSIM_CALL(asc_##test##_scalar, sets::kNumbers, vector_bool,                                            \
              (const AIVSIM_V& a, std::type_identity_t<T> b), "pto.vcmps", a, b,                           \
              native::attr("cmp_mode", #test))

template <class T>
void asc_duplicate_scalar(AIVSIM_V& dst, std::type_identity_t<T> value) {
  aivsim::native::issue("pto.vbr", value, aivsim::native::vec_out<T>(dst));
}

AIVSIM_UNARY(asc_abs, sets::kSignedInts | sets::kHalfAndSingle, "pto.vabs")
AIVSIM_UNARY(asc_neg, sets::kSignedInts | sets::kHalfAndSingle, "pto.vneg")
AIVSIM_UNARY(asc_relu, sets::kHalfAndSingle | set_of(DType::kI32), "pto.vrelu")
AIVSIM_UNARY(asc_exp, sets::kHalfAndSingle, "pto.vexp")
AIVSIM_UNARY(asc_ln, sets::kHalfAndSingle, "pto.vln")
AIVSIM_UNARY(asc_sqrt, sets::kHalfAndSingle, "pto.vsqrt")
AIVSIM_UNARY(asc_not, sets::kNumbers, "pto.vnot")
AIVSIM_UNARY(asc_duplicate, sets::kNumbers, "pto.vdup")
AIVSIM_UNARY(asc_reduce_sum, sets::kHalfAndSingle | sets::kInt32, "pto.vcadd")
AIVSIM_UNARY(asc_reduce_max, sets::kHalfAndSingle | sets::kInt16 | sets::kInt32, "pto.vcmax")
AIVSIM_UNARY(asc_reduce_min, sets::kHalfAndSingle | sets::kInt16 | sets::kInt32, "pto.vcmin")
AIVSIM_BINARY(asc_add, sets::kNumbers, "pto.vadd")
AIVSIM_BINARY(asc_sub, sets::kNumbers, "pto.vsub")
AIVSIM_BINARY(asc_mul, sets::kNumbers & ~sets::kInt8, "pto.vmul")
AIVSIM_BINARY(asc_div, sets::kHalfAndSingle | sets::kInt16 | sets::kInt32, "pto.vdiv")
AIVSIM_BINARY(asc_max, sets::kNumbers, "pto.vmax")
AIVSIM_BINARY(asc_min, sets::kNumbers, "pto.vmin")
AIVSIM_BINARY(asc_and, sets::kNumbers, "pto.vand")
AIVSIM_BINARY(asc_or, sets::kNumbers, "pto.vor")
AIVSIM_BINARY(asc_xor, sets::kNumbers, "pto.vxor")
AIVSIM_BINARY(asc_select, sets::kNumbers, "pto.vsel")
AIVSIM_SCALAR(asc_add_scalar, sets::kNumbers, "pto.vadds")
AIVSIM_SCALAR(asc_mul_scalar, sets::kNumbers & ~sets::kInt8, "pto.vmuls")
AIVSIM_SCALAR(asc_max_scalar, sets::kNumbers, "pto.vmaxs")
AIVSIM_SCALAR(asc_min_scalar, sets::kNumbers, "pto.vmins")
AIVSIM_SCALAR(asc_leakyrelu, sets::kHalfAndSingle, "pto.vlrelu")
AIVSIM_CALL(asc_axpy, sets::kHalfAndSingle, AIVSIM_V, (const AIVSIM_V& a, std::type_identity_t<T> b),
            "pto.vaxpy", a, dst, b)
AIVSIM_CALL(asc_madd, sets::kFloats, AIVSIM_V, (const AIVSIM_V& a, const AIVSIM_V& b), "pto.vmadd", dst, a, b)
AIVSIM_CALL(asc_duplicate_scalar, sets::kNumbers, AIVSIM_V, (std::type_identity_t<T> value), "pto.vdup",
            value)
AIVSIM_COMPARE(eq)
AIVSIM_COMPARE(ne)
AIVSIM_COMPARE(lt)
AIVSIM_COMPARE(le)
AIVSIM_COMPARE(gt)
AIVSIM_COMPARE(ge)

template <class T>
void asc_arange(AIVSIM_V& dst, std::type_identity_t<T> first) {
  aivsim::native::issue("pto.vci", first, aivsim::native::vec_out<T>(dst));
}

// Offsets count elements.
#define AIVSIM_LOAD(name, dist)                                              \
  template <class T>                                                         \
  void name(AIVSIM_V& dst, const T* src, int32_t offset = 0) {               \
    using namespace aivsim::native;                                          \
    issue("pto.vlds", ub(src), offset, attr("dist", dist), vec_out<T>(dst)); \
  }

AIVSIM_LOAD(asc_loadalign, "NORM")
AIVSIM_LOAD(asc_loadalign_brc, "BRC")
AIVSIM_LOAD(asc_loadalign_brc_elem, "BRC")

template <class T>
void asc_storealign(T* dst, const AIVSIM_V& src, int32_t offset, const vector_bool& active) {
  using namespace aivsim::native;
  issue("pto.vsts", vec<T>(src), ub(dst), offset, mask<T>(active));
}

template <class T>
void asc_storealign(T* dst, const AIVSIM_V& src, const vector_bool& active) {
  asc_storealign(dst, src, 0, active);
}

/// From any element's address.
template <class T>
void asc_load(AIVSIM_V& dst, const T* src) {
  using namespace aivsim::native;
  Stream state;
  issue("pto.vldas", ub(src), stream_out(state));
  issue("pto.vldus", ub(src), stream(state), vec_out<T>(dst), stream_out(state));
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
