// The built-ins as objects, so that a formula can be given its instruction as an argument.
#pragma once

#include "ascendc/modes.h"
#include "ascendc/types.h"

namespace aivsim::ascendc {

/// A register as one with lanes of T, and anything else as it is.
template <class T, class Operand>
decltype(auto) lanes_of(Operand& operand) {
  if constexpr (std::is_convertible_v<const Operand&, const Vector&>) {
    return typed<T>(operand);
  } else {
    return operand;
  }
}

/// Calls a built-in with lanes of T in all its registers.
template <class T, class Op, class Result, class... Operands>
void emit(Op op, Result& result, const Operands&... operands) {
  op(lanes_of<T>(result), lanes_of<T>(operands)...);
}

template <class T>
Predicate pattern_mask(Pat pattern) {
  return sizeof(T) == 1 ? pset_b8(pattern) : sizeof(T) == 2 ? pset_b16(pattern) : pset_b32(pattern);
}

/// Enables the first `count` lanes, and leaves in `count` what is over. It counts a 64-bit lane as two.
template <class T>
Predicate leading_mask(uint32_t& count) {
  return sizeof(T) == 1   ? plt_b8(count, POST_UPDATE)
         : sizeof(T) == 2 ? plt_b16(count, POST_UPDATE)
                          : plt_b32(count, POST_UPDATE);
}

constexpr ROUND rounding_of(AscendC::RoundMode mode) {
  using enum AscendC::RoundMode;
  switch (mode) {
    case CAST_RINT: return ROUND_R;
    case CAST_FLOOR: return ROUND_F;
    case CAST_CEIL: return ROUND_C;
    case CAST_ROUND: return ROUND_A;
    case CAST_TRUNC: return ROUND_Z;
    case CAST_ODD: return ROUND_O;
    case CAST_HYBRID: return ROUND_H;
    default: return kNotGiven<ROUND>;
  }
}

namespace op {

#define AIVSIM_OP(scope, name) \
  inline constexpr auto name = [](auto&&... arguments) { scope::name(arguments...); };
// clang-format off
AIVSIM_OP(, vabs) AIVSIM_OP(, vabsdif) AIVSIM_OP(, vadd) AIVSIM_OP(, vaddc) AIVSIM_OP(, vaddcs)
AIVSIM_OP(, vadds) AIVSIM_OP(, vand) AIVSIM_OP(, vaxpy) AIVSIM_OP(, vbr) AIVSIM_OP(, vcadd)
AIVSIM_OP(, vcgadd) AIVSIM_OP(, vcgmax) AIVSIM_OP(, vcgmin) AIVSIM_OP(, vci) AIVSIM_OP(, vcmax)
AIVSIM_OP(, vcmin) AIVSIM_OP(, vcpadd) AIVSIM_OP(, vdintlv) AIVSIM_OP(, vdiv) AIVSIM_OP(, vdup)
AIVSIM_OP(, vexp) AIVSIM_OP(, vintlv) AIVSIM_OP(, vln) AIVSIM_OP(, vlrelu) AIVSIM_OP(, vmadd)
AIVSIM_OP(, vmax) AIVSIM_OP(, vmaxs) AIVSIM_OP(, vmin) AIVSIM_OP(, vmins) AIVSIM_OP(, vmov)
AIVSIM_OP(, vmul) AIVSIM_OP(, vmula) AIVSIM_OP(, vmull) AIVSIM_OP(, vmuls) AIVSIM_OP(, vneg)
AIVSIM_OP(, vnot) AIVSIM_OP(, vor) AIVSIM_OP(, vprelu) AIVSIM_OP(, vrelu) AIVSIM_OP(, vsel)
AIVSIM_OP(, vshl) AIVSIM_OP(, vshls) AIVSIM_OP(, vshr) AIVSIM_OP(, vshrs) AIVSIM_OP(, vsqrt)
AIVSIM_OP(, vsub) AIVSIM_OP(, vsubc) AIVSIM_OP(, vsubcs) AIVSIM_OP(, vtrc) AIVSIM_OP(, vxor)
AIVSIM_OP(builtins, vdiv_complex) AIVSIM_OP(builtins, vdiv_denormal) AIVSIM_OP(builtins, vdiv_exact)
AIVSIM_OP(builtins, vexp_denormal) AIVSIM_OP(builtins, vln_denormal) AIVSIM_OP(builtins, vlog10)
AIVSIM_OP(builtins, vlog2) AIVSIM_OP(builtins, vsqrt_denormal) AIVSIM_OP(builtins, vdiv_paired)
#undef AIVSIM_OP

template <bool First, class A, class B>
constexpr std::conditional_t<First, A, B> either(A /*first*/, B /*second*/) {
  return {};
}
// clang-format on

/// Its right side is a register or a scalar.
struct Compare {
  template <class A, class B>
  void operator()(Predicate& dst, A& lhs, B& rhs, const Predicate& active) const {
    using enum AscendC::CMPMODE;
#define AIVSIM_TEST(MODE, test)                   \
  if (mode == (MODE)) {                           \
    if constexpr (Vec<B>) {                       \
      return vcmp_##test(dst, lhs, rhs, active);  \
    } else {                                      \
      return vcmps_##test(dst, lhs, rhs, active); \
    }                                             \
  }
    AIVSIM_TEST(EQ, eq)
    AIVSIM_TEST(NE, ne)
    AIVSIM_TEST(LT, lt)
    AIVSIM_TEST(LE, le)
    AIVSIM_TEST(GT, gt)
    AIVSIM_TEST(GE, ge)
#undef AIVSIM_TEST
    fault("invalid-operand", "the mode of a comparison is no CMPMODE");
  }

  AscendC::CMPMODE mode;
};

}  // namespace op
/// The vendor's fast square root of a float, which gives 0 where the inverse would be a denormal.
inline void root_by_inverse(native::Vector& out, const native::Vector& in, const native::Predicate& active) {
  constexpr float kLargest = 0x1p126F;
  native::Predicate in_range;
  vcmps_gt(in_range, builtins::typed<float>(in), kLargest, active);
  pnot(in_range, in_range, active);
  emit<float>(op::vsqrt_denormal, out, in, in_range);
}

}  // namespace aivsim::ascendc
