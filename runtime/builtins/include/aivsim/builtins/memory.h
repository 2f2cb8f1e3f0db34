// Loads and stores of vectors and masks: aligned, by blocks, and by indices.
#pragma once

#include <initializer_list>

#include "aivsim/builtins/masks.h"

namespace aivsim::builtins {

/// The type whose size an offset from a T* counts in.
template <class T>
using Unit = Unsigned<sizeof(std::conditional_t<std::is_void_v<T>, char, T>)>;

template <class As, class T>
[[gnu::always_inline]] inline auto ub_as(T* pointer, Offset offset = {}) {
  return Arg<ArgKind::kUb, dtype_of<As>()>{{address_of(pointer) + offset.bytes}};
}
template <class T>
[[gnu::always_inline]] inline auto at(T* pointer, Offset offset = {}) {
  return ub_as<Unit<T>>(pointer, offset);
}

/// With POST_UPDATE, `pointer` is one more result, and the instruction takes its offset as the step.
template <class As, class T, class... Operands>
[[gnu::always_inline]] inline void access(const char* name, Post update, T*& pointer, Operands... operands) {
  if (update == POST_UPDATE) return issue(name, operands..., ub_out<As>(pointer));
  issue(name, operands...);
}

/// A store without a width of its own may be given the NORM of loads.
struct StoreDist {
  template <class Given>
  requires std::is_convertible_v<Given, DistVST> StoreDist(Given given) : dist(given) {}
  StoreDist(std::integral_constant<Dist, Dist{}> /*norm*/) : dist(kWholeLanes) {}

  auto token() const { return mode_attr("dist", kStores, dist); }

  DistVST dist;
};

/// The strides are for the innermost hardware loops, from the outermost of them on.
Offset loop_offset(uint32_t element_bytes, std::initializer_list<uint32_t> strides);

}  // namespace aivsim::builtins

#define AIVSIM_ADDRESS(bits)                                                               \
  template <class... Strides>                                                              \
  vector_address vag_b##bits(Strides... strides) {                                         \
    return aivsim::builtins::loop_offset((bits) / 8, {static_cast<uint32_t>(strides)...}); \
  }
AIVSIM_ADDRESS(8)
AIVSIM_ADDRESS(16)
AIVSIM_ADDRESS(32)
#undef AIVSIM_ADDRESS

template <AIVSIM_VEC D, class T>
void vlds(D&& dst, T*& base, int32_t offset, Dist dist, Post update) {
  using namespace aivsim::builtins;
  access<Unit<T>>("pto.vlds", update, base, vec_out<MovedOf<D>>(reg(dst)), at(base), offset,
                  mode_attr("dist", kLoads, dist));
}
template <AIVSIM_VEC D, class T>
void vlds(D&& dst, T* base, int32_t offset, Dist dist) {
  using namespace aivsim::builtins;
  issue("pto.vlds", vec_out<MovedOf<D>>(reg(dst)), at(base), offset, mode_attr("dist", kLoads, dist));
}
template <AIVSIM_VEC D, AIVSIM_VEC E, class T>
void vlds(D&& even, E&& odd, T*& base, int32_t offset, Dist dist, Post update) {
  using namespace aivsim::builtins;
  access<Unit<T>>("pto.vldsx2", update, base, vec_out<MovedOf<D>>(reg(even)), vec_out<MovedOf<D>>(reg(odd)),
                  at(base), offset, mode_attr("dist", kLoads, dist));
}
template <AIVSIM_VEC D, AIVSIM_VEC E, class T>
void vlds(D&& even, E&& odd, T* base, int32_t offset, Dist dist) {
  vlds(even, odd, base, offset, dist, NO_POST_UPDATE);
}

template <AIVSIM_VEC A, class T>
void vsts(A&& src, T*& base, int32_t offset, aivsim::builtins::StoreDist dist, const vector_bool& active,
          Post update) {
  using namespace aivsim::builtins;
  using L = MovedOf<A>;
  access<Unit<T>>("pto.vsts", update, base, vec<L>(reg(src)), at(base), offset, mask<L>(active),
                  dist.token());
}
template <AIVSIM_VEC A, class T>
void vsts(A&& src, T* base, int32_t offset, aivsim::builtins::StoreDist dist, const vector_bool& active) {
  using namespace aivsim::builtins;
  using L = MovedOf<A>;
  issue("pto.vsts", vec<L>(reg(src)), at(base), offset, mask<L>(active), dist.token());
}
template <AIVSIM_VEC A, AIVSIM_VEC B, class T>
void vsts(A&& even, B&& odd, T*& base, int32_t offset, aivsim::builtins::StoreDist dist,
          const vector_bool& active, Post update) {
  using namespace aivsim::builtins;
  using L = MovedOf<A>;
  access<Unit<T>>("pto.vstsx2", update, base, vec<L>(reg(even)), vec<L>(reg(odd)), at(base), offset,
                  mask<L>(active), dist.token());
}
template <AIVSIM_VEC A, AIVSIM_VEC B, class T>
void vsts(A&& even, B&& odd, T* base, int32_t offset, aivsim::builtins::StoreDist dist,
          const vector_bool& active) {
  vsts(even, odd, base, offset, dist, active, NO_POST_UPDATE);
}

// For masks, offsets count bytes.
template <class T>
void plds(vector_bool& dst, T*& base, int32_t offset, Dist dist, Post update) {
  using namespace aivsim::builtins;
  access<uint8_t>("pto.plds", update, base, mask_out<uint8_t>(dst), ub_as<uint8_t>(base), offset,
                  mode_attr("dist", kMaskLoads, dist));
}
template <class T>
void plds(vector_bool& dst, T* base, int32_t offset, Dist dist) {
  plds(dst, base, offset, dist, NO_POST_UPDATE);
}
template <class T>
void psts(const vector_bool& src, T*& base, int32_t offset, Dist dist, Post update) {
  using namespace aivsim::builtins;
  access<uint8_t>("pto.psts", update, base, mask<uint8_t>(src), ub_as<uint8_t>(base), offset,
                  mode_attr("dist", kMaskStores, dist));
}
template <class T>
void psts(const vector_bool& src, T* base, int32_t offset, Dist dist) {
  psts(src, base, offset, dist, NO_POST_UPDATE);
}

namespace aivsim::builtins {
template <class T>
T* offset_by(T* base, Offset offset) {
  return reinterpret_cast<T*>(address_of(base) + offset.bytes);  // NOLINT(performance-no-int-to-ptr)
}
}  // namespace aivsim::builtins

// The same accesses at the offset in an address register.
template <AIVSIM_VEC D, class T>
void vld(D&& dst, T* base, vector_address offset, Dist dist) {
  vlds(dst, offset_by(base, offset), 0, dist);
}
template <AIVSIM_VEC D, AIVSIM_VEC E, class T>
void vld(D&& even, E&& odd, T* base, vector_address offset, Dist dist) {
  vlds(even, odd, offset_by(base, offset), 0, dist);
}
template <AIVSIM_VEC A, class T>
void vst(A&& src, T* base, vector_address offset, aivsim::builtins::StoreDist dist,
         const vector_bool& active) {
  vsts(src, offset_by(base, offset), 0, dist, active);
}
template <AIVSIM_VEC A, AIVSIM_VEC B, class T>
void vst(A&& even, B&& odd, T* base, vector_address offset, aivsim::builtins::StoreDist dist,
         const vector_bool& active) {
  vsts(even, odd, offset_by(base, offset), 0, dist, active);
}
template <class T>
void pld(vector_bool& dst, T* base, vector_address offset, Dist dist) {
  plds(dst, offset_by(base, offset), 0, dist);
}
template <class T>
void pst(const vector_bool& src, T* base, vector_address offset, Dist dist) {
  psts(src, offset_by(base, offset), 0, dist);
}

// `strides` has the block stride in its upper 16 bits and the repeat stride in its lower, both in blocks.
template <AIVSIM_VEC D, class T>
void vsldb(D&& dst, T*& base, uint32_t strides, const vector_bool& active, Post update) {
  using namespace aivsim::builtins;
  using L = MovedOf<D>;
  access<L>("pto.vsldb", update, base, vec_out<L>(reg(dst)), ub_as<L>(base),
            static_cast<int16_t>(strides >> 16U), static_cast<int16_t>(strides), mask<L>(active));
}
template <AIVSIM_VEC D, class T>
void vsldb(D&& dst, T* base, uint32_t strides, const vector_bool& active) {
  vsldb(dst, base, strides, active, NO_POST_UPDATE);
}
template <AIVSIM_VEC A, class T>
void vsstb(A&& src, T*& base, uint32_t strides, const vector_bool& active, Post update) {
  using namespace aivsim::builtins;
  using L = MovedOf<A>;
  access<L>("pto.vsstb", update, base, vec<L>(reg(src)), ub_as<L>(base), static_cast<int16_t>(strides >> 16U),
            static_cast<int16_t>(strides), mask<L>(active));
}
template <AIVSIM_VEC A, class T>
void vsstb(A&& src, T* base, uint32_t strides, const vector_bool& active) {
  vsstb(src, base, strides, active, NO_POST_UPDATE);
}

#define AIVSIM_GATHER(name)                                                                        \
  template <AIVSIM_VEC D, class T, AIVSIM_VEC I>                                                   \
  void name(D&& dst, T* base, I&& indices, const vector_bool& active) {                            \
    using namespace aivsim::builtins;                                                              \
    using L = Unsigned<sizeof(ElementOf<D>)>;                                                      \
    masked<L, Zeroing>("pto." #name, reg(dst), active, at(base), vec<ElementOf<I>>(reg(indices))); \
  }
AIVSIM_GATHER(vgather2)
AIVSIM_GATHER(vgather2_bc)
AIVSIM_GATHER(vgatherb)
#undef AIVSIM_GATHER

template <AIVSIM_VEC D, class T, AIVSIM_VEC I>
void vgatherb(D&& dst, T* base, I&& offsets) {
  vgatherb(dst, base, offsets, pset_b8(PAT_ALL));
}

template <AIVSIM_VEC A, class T, AIVSIM_VEC I>
void vscatter(A&& src, T* base, I&& indices, const vector_bool& active) {
  using namespace aivsim::builtins;
  issue("pto.vscatter", vec<Unit<T>>(reg(src)), at(base), vec<ElementOf<I>>(reg(indices)),
        mask<Unit<T>>(active));
}

inline void mem_bar(MemBarKind kind) {
  using namespace aivsim::builtins;
  issue("pto.mem_bar", mode_attr("kind", kBarriers, kind));
}
