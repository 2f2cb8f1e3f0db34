// Lane-by-lane arithmetic, logic and comparison, and reductions.
#pragma once

#include "aivsim/builtins/operands.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `Of` is a template.
// `Of` gives the type of the lanes: ElementOf, or MovedOf where only bits count.
#define AIVSIM_UNARY(name, instruction, Of)                                 \
  template <AIVSIM_VEC D, AIVSIM_VEC A, AIVSIM_MERGING>                     \
  void name(D&& dst, A&& src, const vector_bool& active, M /*mode*/ = {}) { \
    using namespace aivsim::builtins;                                       \
    masked<Of<A>, M>(instruction, reg(dst), active, vec<Of<A>>(reg(src)));  \
  }
#define AIVSIM_BINARY(name, instruction, Of)                                                     \
  template <AIVSIM_VEC D, AIVSIM_VEC A, AIVSIM_VEC B, AIVSIM_MERGING>                            \
  void name(D&& dst, A&& lhs, B&& rhs, const vector_bool& active, M /*mode*/ = {}) {             \
    using namespace aivsim::builtins;                                                            \
    masked<Of<A>, M>(instruction, reg(dst), active, vec<Of<A>>(reg(lhs)), vec<Of<A>>(reg(rhs))); \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define AIVSIM_WITH_SCALAR(name, instruction, Scalar)                                           \
  template <AIVSIM_VEC D, AIVSIM_VEC A, aivsim::builtins::Number S, AIVSIM_MERGING>             \
  void name(D&& dst, A&& src, S scalar, const vector_bool& active, M /*mode*/ = {}) {           \
    using namespace aivsim::builtins;                                                           \
    using T = ElementOf<A>;                                                                     \
    masked<T, M>(instruction, reg(dst), active, vec<T>(reg(src)), static_cast<Scalar>(scalar)); \
  }
#define AIVSIM_SHIFT(name, instruction)                                                            \
  template <AIVSIM_VEC D, AIVSIM_VEC A, AIVSIM_VEC B, AIVSIM_MERGING>                              \
  void name(D&& dst, A&& src, B&& counts, const vector_bool& active, M /*mode*/ = {}) {            \
    using namespace aivsim::builtins;                                                              \
    using T = ElementOf<A>;                                                                        \
    masked<T, M>(instruction, reg(dst), active, vec<T>(reg(src)), vec<ElementOf<B>>(reg(counts))); \
  }
// The destination is the first operand too.
#define AIVSIM_FUSED(name, instruction)                                                                \
  template <AIVSIM_VEC D, AIVSIM_VEC A, AIVSIM_VEC B, AIVSIM_MERGING>                                  \
  void name(D&& dst, A&& lhs, B&& rhs, const vector_bool& active, M /*mode*/ = {}) {                   \
    using namespace aivsim::builtins;                                                                  \
    using T = ElementOf<D>;                                                                            \
    masked<T, M>(instruction, reg(dst), active, vec<T>(reg(dst)), vec<T>(reg(lhs)), vec<T>(reg(rhs))); \
  }
// `name` gives a carry, and with an `s` it takes one as well.
#define AIVSIM_CARRY(name)                                                                       \
  template <AIVSIM_VEC D, AIVSIM_VEC A, AIVSIM_VEC B>                                            \
  void name(vector_bool& carry, D&& dst, A&& lhs, B&& rhs, const vector_bool& active) {          \
    using namespace aivsim::builtins;                                                            \
    using T = ElementOf<D>;                                                                      \
    masked<T, Zeroing>("pto." #name, reg(dst), active, mask_out<T>(carry), vec<T>(reg(lhs)),     \
                       vec<T>(reg(rhs)));                                                        \
  }                                                                                              \
  template <AIVSIM_VEC D, AIVSIM_VEC A, AIVSIM_VEC B>                                            \
  void name##s(vector_bool& carry, D&& dst, A&& lhs, B&& rhs, const vector_bool& carry_in,       \
               const vector_bool& active) {                                                      \
    using namespace aivsim::builtins;                                                            \
    using T = ElementOf<D>;                                                                      \
    masked<T, Zeroing>("pto." #name "s", reg(dst), active, mask_out<T>(carry), vec<T>(reg(lhs)), \
                       vec<T>(reg(rhs)), mask<T>(carry_in));                                     \
  }
#define AIVSIM_COMPARE(test)                                                                        \
  template <AIVSIM_VEC A, AIVSIM_VEC B>                                                             \
  void vcmp_##test(vector_bool& dst, A&& lhs, B&& rhs, const vector_bool& active) {                 \
    using namespace aivsim::builtins;                                                               \
    using T = ElementOf<A>;                                                                         \
    issue("pto.vcmp", mask_out<T>(dst), vec<T>(reg(lhs)), vec<T>(reg(rhs)), mask<T>(active),        \
          attr("cmp_mode", #test));                                                                 \
  }                                                                                                 \
  template <AIVSIM_VEC A, aivsim::builtins::Number S>                                               \
  void vcmps_##test(vector_bool& dst, A&& src, S scalar, const vector_bool& active) {               \
    using namespace aivsim::builtins;                                                               \
    using T = ElementOf<A>;                                                                         \
    issue("pto.vcmps", mask_out<T>(dst), vec<T>(reg(src)), static_cast<T>(scalar), mask<T>(active), \
          attr("cmp_mode", #test));                                                                 \
  }
#define AIVSIM_HISTOGRAM(name)                                                                          \
  template <AIVSIM_VEC D, AIVSIM_VEC A>                                                                 \
  void name(D&& bins, A&& src, const vector_bool& active, Bin which) {                                  \
    using namespace aivsim::builtins;                                                                   \
    issue("pto." #name, vec_out<uint16_t>(reg(bins)), vec<uint16_t>(reg(bins)), vec<uint8_t>(reg(src)), \
          mask<uint8_t>(active), static_cast<int32_t>(which));                                          \
  }
#define AIVSIM_EXTREME_LANES(name)                                                              \
  template <AIVSIM_VEC D, AIVSIM_VEC A, AIVSIM_MERGING>                                         \
  void name(D&& dst, vector_bool& lanes, A&& src, const vector_bool& active, M /*mode*/ = {}) { \
    using namespace aivsim::builtins;                                                           \
    using T = ElementOf<A>;                                                                     \
    masked<T, M>("pto." #name, reg(dst), active, mask_out<T>(lanes), vec<T>(reg(src)));         \
  }

AIVSIM_UNARY(vabs, "pto.vabs", ElementOf)
AIVSIM_UNARY(vneg, "pto.vneg", ElementOf)
AIVSIM_UNARY(vrelu, "pto.vrelu", ElementOf)
AIVSIM_UNARY(vexp, "pto.vexp", ElementOf)
AIVSIM_UNARY(vln, "pto.vln", ElementOf)
AIVSIM_UNARY(vsqrt, "pto.vsqrt", ElementOf)
AIVSIM_UNARY(vnot, "pto.vnot", MovedOf)
AIVSIM_UNARY(vcmax, "pto.vcmax", ElementOf)
AIVSIM_UNARY(vcmin, "pto.vcmin", ElementOf)
AIVSIM_UNARY(vcgadd, "pto.vcgadd", ElementOf)
AIVSIM_UNARY(vcgmax, "pto.vcgmax", ElementOf)
AIVSIM_UNARY(vcgmin, "pto.vcgmin", ElementOf)
AIVSIM_UNARY(vcpadd, "pto.vcpadd", ElementOf)
AIVSIM_BINARY(vadd, "pto.vadd", ElementOf)
AIVSIM_BINARY(vsub, "pto.vsub", ElementOf)
AIVSIM_BINARY(vmul, "pto.vmul", ElementOf)
AIVSIM_BINARY(vdiv, "pto.vdiv", ElementOf)
AIVSIM_BINARY(vmod, "aiv.vmod", ElementOf)
AIVSIM_BINARY(vmax, "pto.vmax", ElementOf)
AIVSIM_BINARY(vmin, "pto.vmin", ElementOf)
AIVSIM_BINARY(vabsdif, "aiv.vabsdif", ElementOf)
AIVSIM_BINARY(vprelu, "pto.vprelu", ElementOf)
AIVSIM_BINARY(vand, "pto.vand", MovedOf)
AIVSIM_BINARY(vor, "pto.vor", MovedOf)
AIVSIM_BINARY(vxor, "pto.vxor", MovedOf)
AIVSIM_WITH_SCALAR(vadds, "pto.vadds", T)
AIVSIM_WITH_SCALAR(vmuls, "pto.vmuls", T)
AIVSIM_WITH_SCALAR(vmaxs, "pto.vmaxs", T)
AIVSIM_WITH_SCALAR(vmins, "pto.vmins", T)
AIVSIM_WITH_SCALAR(vlrelu, "pto.vlrelu", T)
AIVSIM_WITH_SCALAR(vshls, "pto.vshls", int16_t)
AIVSIM_WITH_SCALAR(vshrs, "pto.vshrs", int16_t)
AIVSIM_SHIFT(vshl, "pto.vshl")
AIVSIM_SHIFT(vshr, "pto.vshr")
AIVSIM_FUSED(vmula, "pto.vmula")
AIVSIM_FUSED(vmadd, "pto.vmadd")
AIVSIM_CARRY(vaddc)
AIVSIM_CARRY(vsubc)
AIVSIM_COMPARE(eq)
AIVSIM_COMPARE(ne)
AIVSIM_COMPARE(lt)
AIVSIM_COMPARE(le)
AIVSIM_COMPARE(gt)
AIVSIM_COMPARE(ge)
AIVSIM_HISTOGRAM(dhistv2)
AIVSIM_HISTOGRAM(chistv2)
AIVSIM_EXTREME_LANES(vcbmax)
AIVSIM_EXTREME_LANES(vcbmin)

// Instructions that stand for what the vendor's libraries compose of several. Our Ascend C uses them.
namespace aivsim::builtins {
AIVSIM_UNARY(vexp_denormal, "aiv.vexp_denormal", ElementOf)
AIVSIM_UNARY(vln_denormal, "aiv.vln_denormal", ElementOf)
AIVSIM_UNARY(vsqrt_denormal, "aiv.vsqrt_denormal", ElementOf)
AIVSIM_UNARY(vlog2, "aiv.vlog2", ElementOf)
AIVSIM_UNARY(vlog10, "aiv.vlog10", ElementOf)
AIVSIM_BINARY(vdiv_exact, "aiv.vdiv_exact", ElementOf)
AIVSIM_BINARY(vdiv_denormal, "aiv.vdiv_denormal", ElementOf)
AIVSIM_BINARY(vdiv_paired, "aiv.vdiv_paired", ElementOf)
AIVSIM_BINARY(vdiv_complex, "aiv.vdiv_complex", ElementOf)
}  // namespace aivsim::builtins

#undef AIVSIM_UNARY
#undef AIVSIM_BINARY
#undef AIVSIM_WITH_SCALAR
#undef AIVSIM_SHIFT
#undef AIVSIM_FUSED
#undef AIVSIM_CARRY
#undef AIVSIM_COMPARE
#undef AIVSIM_HISTOGRAM
#undef AIVSIM_EXTREME_LANES

/// dst += scalar * src
template <AIVSIM_VEC D, AIVSIM_VEC A, aivsim::builtins::Number S, AIVSIM_MERGING>
void vaxpy(D&& dst, A&& src, S scalar, const vector_bool& active, M /*mode*/ = {}) {
  using namespace aivsim::builtins;
  using T = ElementOf<D>;
  masked<T, M>("pto.vaxpy", reg(dst), active, vec<T>(reg(src)), vec<T>(reg(dst)), static_cast<T>(scalar));
}

template <AIVSIM_VEC L, AIVSIM_VEC H, AIVSIM_VEC A, AIVSIM_VEC B>
void vmull(L&& low, H&& high, A&& lhs, B&& rhs, const vector_bool& active) {
  using namespace aivsim::builtins;
  using T = ElementOf<A>;
  masked<T, Zeroing>("pto.vmull", reg(low), active, vec_out<T>(reg(high)), vec<T>(reg(lhs)),
                     vec<T>(reg(rhs)));
}

template <AIVSIM_VEC D, AIVSIM_VEC A, AIVSIM_VEC B>
void vexpdif(D&& dst, A&& lhs, B&& rhs, const vector_bool& active, Part part) {
  using namespace aivsim::builtins;
  using T = ElementOf<A>;
  masked<T, Zeroing, float>("pto.vexpdif", reg(dst), active, vec<T>(reg(lhs)), vec<T>(reg(rhs)),
                            mode_attr("part", kParts, part));
}

template <AIVSIM_VEC D, AIVSIM_VEC A, AIVSIM_MERGING>
void vcadd(D&& dst, A&& src, const vector_bool& active, M /*mode*/ = {}) {
  using namespace aivsim::builtins;
  masked<ElementOf<A>, M, ElementOf<D>>("pto.vcadd", reg(dst), active, vec<ElementOf<A>>(reg(src)));
}
