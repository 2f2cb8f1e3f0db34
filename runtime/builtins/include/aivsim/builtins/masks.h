// Making and combining mask registers.
#pragma once

#include "aivsim/builtins/operands.h"

#define AIVSIM_PATTERN(name, T)                                                         \
  inline vector_bool name(Pat pattern) {                                                \
    using namespace aivsim::builtins;                                                   \
    vector_bool result;                                                                 \
    issue("pto." #name, mask_out<T>(result), mode_attr("pattern", kPatterns, pattern)); \
    return result;                                                                      \
  }
#define AIVSIM_SHUFFLE(name, T)                                                               \
  inline void name(vector_bool& first, vector_bool& second, const vector_bool& lhs,           \
                   const vector_bool& rhs) {                                                  \
    using namespace aivsim::builtins;                                                         \
    issue("pto." #name, mask_out<T>(first), mask_out<T>(second), mask<T>(lhs), mask<T>(rhs)); \
  }
#define AIVSIM_MASKS(bits)                                                                \
  AIVSIM_PATTERN(pset_b##bits, uint##bits##_t)                                            \
  AIVSIM_PATTERN(pge_b##bits, uint##bits##_t)                                             \
  AIVSIM_SHUFFLE(pintlv_b##bits, uint##bits##_t)                                          \
  AIVSIM_SHUFFLE(pdintlv_b##bits, uint##bits##_t)                                         \
  inline vector_bool plt_b##bits(uint32_t& count, Post /*update*/) {                      \
    using namespace aivsim::builtins;                                                     \
    vector_bool result;                                                                   \
    issue("pto.plt_b" #bits, mask_out<uint##bits##_t>(result), count, scalar_out(count)); \
    return result;                                                                        \
  }
#define AIVSIM_LOGIC(name)                                                              \
  inline void name(vector_bool& dst, const vector_bool& lhs, const vector_bool& rhs,    \
                   const vector_bool& active) {                                         \
    using namespace aivsim::builtins;                                                   \
    issue("pto." #name, mask_out<uint8_t>(dst), mask<uint8_t>(lhs), mask<uint8_t>(rhs), \
          mask<uint8_t>(active));                                                       \
  }
#define AIVSIM_RESIZE(name)                                                                            \
  inline void name(vector_bool& dst, const vector_bool& src, HiloPart part) {                          \
    using namespace aivsim::builtins;                                                                  \
    issue("pto." #name, mask_out<uint8_t>(dst), mask<uint8_t>(src), mode_attr("part", kHalves, part)); \
  }
#define AIVSIM_FROM_SPR(bits)                                                                    \
  inline vector_bool movp_b##bits() {                                                            \
    vector_bool result;                                                                          \
    aivsim::native::issue("aiv.get_mask_spr", aivsim::native::mask_out<uint##bits##_t>(result)); \
    return result;                                                                               \
  }

AIVSIM_MASKS(8)
AIVSIM_MASKS(16)
AIVSIM_MASKS(32)
AIVSIM_LOGIC(pand)
AIVSIM_LOGIC(por)
AIVSIM_LOGIC(pxor)
AIVSIM_LOGIC(psel)
AIVSIM_RESIZE(ppack)
AIVSIM_RESIZE(punpack)
AIVSIM_FROM_SPR(16)
AIVSIM_FROM_SPR(32)

#undef AIVSIM_PATTERN
#undef AIVSIM_SHUFFLE
#undef AIVSIM_MASKS
#undef AIVSIM_LOGIC
#undef AIVSIM_RESIZE
#undef AIVSIM_FROM_SPR

inline void pnot(vector_bool& dst, const vector_bool& src, const vector_bool& active) {
  using namespace aivsim::builtins;
  issue("pto.pnot", mask_out<uint8_t>(dst), mask<uint8_t>(src), mask<uint8_t>(active));
}

inline void pmov(vector_bool& dst, const vector_bool& src) {
  using namespace aivsim::builtins;
  issue("aiv.pmov", mask_out<uint8_t>(dst), mask<uint8_t>(src));
}
inline void pmov(vector_bool& dst, const vector_bool& src, const vector_bool& active) {
  pand(dst, src, src, active);
}

template <AIVSIM_VEC A>
void movvp(vector_bool& dst, A&& src, int32_t slice) {
  using namespace aivsim::builtins;
  using T = Unsigned<sizeof(ElementOf<A>)>;
  issue("aiv.movvp", mask_out<T>(dst), vec<T>(reg(src)), slice);
}
