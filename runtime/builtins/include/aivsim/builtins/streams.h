// Loads and stores at any element's address, which pass through a vector_align, and the register AR.
#pragma once

#include "aivsim/builtins/memory.h"

template <class T>
void vldas(vector_align& state, T* base) {
  using namespace aivsim::builtins;
  issue("pto.vldas", at(base), stream_out(state));
}
template <class T>
void vlda(vector_align& state, T* base, vector_address offset) {
  vldas(state, offset_by(base, offset));
}

template <AIVSIM_VEC D, class T>
void vldus(D&& dst, vector_align& state, T* base) {
  using namespace aivsim::builtins;
  issue("pto.vldus", vec_out<MovedOf<D>>(reg(dst)), at(base), stream(state), stream_out(state));
}
template <AIVSIM_VEC D, class T>
void vldus(D&& dst, vector_align& state, T*& base, uint32_t step, Post update) {
  using namespace aivsim::builtins;
  access<Unit<T>>("pto.vldus", update, base, vec_out<MovedOf<D>>(reg(dst)), at(base), stream(state),
                  static_cast<int32_t>(step), stream_out(state));
}
template <AIVSIM_VEC D, class T>
void vldu(D&& dst, vector_align& state, vector_address& offset, T* base, uint32_t step_bytes) {
  vldus(dst, state, offset_by(base, offset));
  offset.bytes += step_bytes;
}

template <AIVSIM_VEC A, class T>
void vstus(vector_align& state, uint32_t count, A&& src, T*& base, Post update) {
  using namespace aivsim::builtins;
  access<Unit<T>>("pto.vstus", update, base, stream(state), static_cast<int32_t>(count),
                  vec<Unit<T>>(reg(src)), at(base), stream_out(state));
}
template <AIVSIM_VEC A, class T>
void vstus(vector_align& state, uint32_t count, A&& src, T* base) {
  vstus(state, count, src, base, NO_POST_UPDATE);
}
template <AIVSIM_VEC A, class T>
void vstu(vector_align& state, vector_address& offset, A&& src, T* base, Post /*update*/) {
  using namespace aivsim::builtins;
  vstus(state, sizeof(Vector) / sizeof(Unit<T>), src, offset_by(base, offset));
  offset.bytes += sizeof(Vector);
}

template <class T>
void vstas(const vector_align& state, T*& base, int32_t offset, Post update) {
  using namespace aivsim::builtins;
  access<Unit<T>>("pto.vstas", update, base, stream(state), at(base), offset);
}
template <class T>
void vstas(const vector_align& state, T* base, int32_t offset) {
  vstas(state, base, offset, NO_POST_UPDATE);
}
template <class T>
void vsta(const vector_align& state, T* base, vector_address offset) {
  vstas(state, offset_by(base, offset), 0);
}

template <AIVSIM_VEC A, class T>
void vstur(vector_align& state, A&& src, T* base, Post update) {
  using namespace aivsim::builtins;
  issue("pto.vstur", stream(state), vec<MovedOf<A>>(reg(src)), at(base), stream_out(state),
        attr("mode", update == POST_UPDATE ? "POST_UPDATE" : "NO_POST_UPDATE"));
}
template <class T>
void vstar(const vector_align& state, T* base) {
  using namespace aivsim::builtins;
  issue("pto.vstar", stream(state), at(base));
}

template <class T>
void pstu(vector_align& state, const vector_bool& src, T*& base) {
  using namespace aivsim::builtins;
  issue("pto.pstu", stream(state), mask<Unit<T>>(src), at(base), stream_out(state), ub_out<Unit<T>>(base));
}

inline void sprclr(Spr /*which*/) {
  const aivsim::native::VectorScope scope;  // Kernels also call this outside their vector functions.
  aivsim::native::issue("pto.sprclr", aivsim::native::attr("spr", "AR"));
}

template <class T>
void sprsts(Spr /*which*/, T*& base, int32_t offset_bytes, Post update) {
  using namespace aivsim::builtins;
  access<uint32_t>("pto.sprsts", update, base, attr("spr", "AR"), ub_as<uint32_t>(base), offset_bytes);
}
template <class T>
void sprsts(Spr which, T* base, int32_t offset_bytes) {
  sprsts(which, base, offset_bytes, NO_POST_UPDATE);
}

/// In bytes.
AIVSIM_ISSUES("aiv.get_ar")
int64_t get_ar();
