// Filling registers, and moving lanes within and between them.
#pragma once

#include "aivsim/builtins/operands.h"

template <AIVSIM_VEC D, aivsim::builtins::Number S>
void vbr(D&& dst, S scalar) {
  using namespace aivsim::builtins;
  issue("pto.vbr", vec_out<MovedOf<D>>(reg(dst)), lane_value<ElementOf<D>>(scalar));
}

template <AIVSIM_VEC D, aivsim::builtins::Number S, AIVSIM_MERGING>
void vdup(D&& dst, S scalar, const vector_bool& active, M /*mode*/ = {}) {
  using namespace aivsim::builtins;
  using T = std::conditional_t<std::is_same_v<ElementOf<D>, int8_t>, int8_t, MovedOf<D>>;
  masked<T, M>("pto.vdup", reg(dst), active, lane_value<ElementOf<D>>(scalar));
}

template <AIVSIM_VEC D, AIVSIM_VEC A, AIVSIM_MERGING>
void vdup(D&& dst, A&& src, const vector_bool& active, Pos lane = POS_LOWEST, M /*mode*/ = {}) {
  using namespace aivsim::builtins;
  using T = MovedOf<D>;
  masked<T, M>("pto.vdup", reg(dst), active, vec<T>(reg(src)), mode_attr("position", kPositions, lane));
}

template <AIVSIM_VEC D, aivsim::builtins::Number S>
void vci(D&& dst, S first, Order order = INC_ORDER) {
  using namespace aivsim::builtins;
  using T = ElementOf<D>;
  issue("pto.vci", vec_out<T>(reg(dst)), static_cast<T>(first), mode_attr("order", kOrders, order));
}

template <AIVSIM_VEC D, AIVSIM_VEC A>
void vmov(D&& dst, A&& src) {
  using namespace aivsim::builtins;
  issue("pto.vmov", vec_out<MovedOf<D>>(reg(dst)), vec<MovedOf<D>>(reg(src)));
}

template <AIVSIM_VEC D, AIVSIM_VEC A,
          aivsim::builtins::Merging M = std::remove_const_t<decltype(MODE_MERGING)>>
void vmov(D&& dst, A&& src, const vector_bool& active, M /*mode*/ = {}) {
  using namespace aivsim::builtins;
  static_assert(M::value != Mode::ZEROING_VALUE, "vmov under a mask takes only MODE_MERGING");
  aivsim::builtins::merge<MovedOf<D>>(reg(dst), reg(src), active);
}

template <AIVSIM_VEC D, AIVSIM_VEC A, AIVSIM_VEC B>
void vsel(D&& dst, A&& on, B&& off, const vector_bool& active) {
  using namespace aivsim::builtins;
  using T = MovedOf<D>;
  masked<T, Zeroing>("pto.vsel", reg(dst), active, vec<T>(reg(on)), vec<T>(reg(off)));
}

template <AIVSIM_VEC D, AIVSIM_VEC A, AIVSIM_VEC I>
void vselr(D&& dst, A&& src, I&& indices) {
  using namespace aivsim::builtins;
  issue("pto.vselr", vec_out<MovedOf<D>>(reg(dst)), vec<MovedOf<D>>(reg(src)),
        vec<ElementOf<I>>(reg(indices)));
}

#define AIVSIM_SHUFFLE(name)                                                               \
  template <AIVSIM_VEC D, AIVSIM_VEC E, AIVSIM_VEC A, AIVSIM_VEC B>                        \
  void name(D&& first, E&& second, A&& lhs, B&& rhs) {                                     \
    using namespace aivsim::builtins;                                                      \
    using T = MovedOf<D>;                                                                  \
    issue("pto." #name, vec_out<T>(reg(first)), vec_out<T>(reg(second)), vec<T>(reg(lhs)), \
          vec<T>(reg(rhs)));                                                               \
  }
AIVSIM_SHUFFLE(vintlv)
AIVSIM_SHUFFLE(vdintlv)
#undef AIVSIM_SHUFFLE

template <AIVSIM_VEC D, AIVSIM_VEC A>
void vsqz(D&& dst, A&& src, const vector_bool& active, StoreMode size = MODE_STORED) {
  using namespace aivsim::builtins;
  using T = MovedOf<D>;
  masked<T, Zeroing>(size == MODE_STORED ? "pto.vsqz" : "aiv.vsqz_unrecorded", reg(dst), active,
                     vec<T>(reg(src)));
}

template <AIVSIM_VEC D>
void vusqz(D&& dst, const vector_bool& active) {
  using namespace aivsim::builtins;
  masked<ElementOf<D>, Zeroing>("pto.vusqz", reg(dst), active, vec<ElementOf<D>>(reg(dst)));
}

template <AIVSIM_VEC D, AIVSIM_VEC A, AIVSIM_MERGING>
void vpack(D&& dst, A&& src, HiloPart part, M /*mode*/ = {}) {
  using namespace aivsim::builtins;
  static_assert(M::value != Mode::MERGING_VALUE, "vpack does not take MODE_MERGING");
  issue("pto.vpack", vec_out<Unsigned<sizeof(ElementOf<D>)>>(reg(dst)), vec<ElementOf<A>>(reg(src)),
        mode_attr("part", kHalves, part));
}

template <AIVSIM_VEC D, AIVSIM_VEC A>
void vunpack(D&& dst, A&& src, HiloPart part) {
  using namespace aivsim::builtins;
  using T = ElementOf<A>;
  issue(std::is_signed_v<T> ? "pto.vsunpack" : "pto.vzunpack", vec_out<ElementOf<D>>(reg(dst)),
        vec<T>(reg(src)), static_cast<int32_t>(part));
}
