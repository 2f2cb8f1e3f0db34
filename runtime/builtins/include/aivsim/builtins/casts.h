// Conversions between the types of lanes.
#pragma once

#include "aivsim/builtins/operands.h"

namespace aivsim::builtins {

/// A cast takes the modes that apply to its types, in any order.
struct CastModes {
  void take(ROUND mode) { rounding = mode; }
  void take(RoundingSaturation mode) { saturation = mode; }
  void take(Part mode) { part = static_cast<Part_T>(mode); }
  void take(Part_T mode) { part = mode; }
  void take(Mode /*mode*/) {}

  ROUND rounding = kNotGiven<ROUND>;
  RoundingSaturation saturation = kNotGiven<RoundingSaturation>;
  Part_T part = kNotGiven<Part_T>;
};

template <class To, class From, class... Modes>
[[gnu::always_inline]] inline void convert(Vector& dst, const Vector& src, const Predicate& active,
                                           Modes... modes) {
  using Merges = std::integral_constant<Mode, Mode::MERGING_VALUE>;
  CastModes given;
  (given.take(modes), ...);
  masked<From, std::conditional_t<(std::is_same_v<Modes, Merges> || ...), Merges, Zeroing>, To>(
      "pto.vcvt", dst, active, vec<From>(src), mode_attr("rnd", kRoundings, given.rounding),
      mode_attr("sat", kSaturations, given.saturation), mode_attr("part", kParts, given.part));
}

}  // namespace aivsim::builtins

#define AIVSIM_CAST(name, To, From)                                            \
  template <AIVSIM_VEC D, AIVSIM_VEC A, class... Modes>                        \
  void name(D&& dst, A&& src, const vector_bool& active, Modes... modes) {     \
    using namespace aivsim::builtins;                                          \
    aivsim::builtins::convert<To, From>(reg(dst), reg(src), active, modes...); \
  }
AIVSIM_CAST(vcvt, ElementOf<D>, ElementOf<A>)
AIVSIM_CAST(vcvt_f162s4, int4x2_t, half)
AIVSIM_CAST(vcvt_s162s4, int4x2_t, int16_t)
AIVSIM_CAST(vcvt_s42f16, half, int4x2_t)
AIVSIM_CAST(vcvt_s42bf16, bfloat16_t, int4x2_t)
AIVSIM_CAST(vcvt_s42s16, int16_t, int4x2_t)
#undef AIVSIM_CAST

template <AIVSIM_VEC D, AIVSIM_VEC A, AIVSIM_MERGING>
void vtrc(D&& dst, A&& src, ROUND rounding, const vector_bool& active, M /*mode*/ = {}) {
  using namespace aivsim::builtins;
  using T = ElementOf<A>;
  masked<T, M>("pto.vtrc", reg(dst), active, vec<T>(reg(src)), mode_attr("round_mode", kRoundings, rounding));
}

template <AIVSIM_VEC D, AIVSIM_VEC A>
void vmulscvt(D&& dst, A&& src, float scalar, const vector_bool& active, Part part) {
  using namespace aivsim::builtins;
  masked<float, Zeroing, half>("pto.vmulscvt", reg(dst), active, vec<float>(reg(src)), scalar,
                               mode_attr("part", kParts, part));
}
