// Calls that interleave tensors, or take them apart again.
#pragma once

#include "ascendc/vector/fill.h"

namespace AscendC::memvec {

inline uint32_t half_of(const Call& call, int32_t count) {
  if (count % 2 != 0) call.refuse("the count is " + std::to_string(count) + "; give an even one");
  return checked(call, "the count", count) / 2;
}

template <class T>
bool on_a_block(const T* address) {
  return address_of(address) % ONE_BLK_SIZE == 0;
}

/// `pairs` elements of each source.
template <class T>
void interleave(const Call& call, T* dest, T* even, T* odd, uint32_t pairs) {
  Walk<T> walk(call, counted(call, 2 * pairs));
  const Lanes<T> x = walk.lanes();
  const auto load = [&](Vector& to, T* from) {
    if (on_a_block(even)) return vlds(typed<T>(to), from, 0, NORM);
    vector_align stream;
    vldas(stream, from);
    vldus(typed<T>(to), stream, from);
  };
  Vector low;
  Vector high;
  for (Loop loop; walk.next(loop);) {
    const uint32_t done = walk.trip() / 2 * kLanes<T>;
    load(low, even + done);
    load(high, odd + done);
    x.unmasked(op::vintlv, low, high, low, high);
    walk.store(Rows<T>{dest}, low);
    walk.step();
    walk.store(Rows<T>{dest}, high);
  }
}

template <class T>
void deinterleave(const Call& call, T* even, T* odd, T* src, uint32_t pairs) {
  Walk<T> walk(call, counted(call, pairs));
  const Lanes<T> x = walk.lanes();
  std::array<Vector, 2> parts;
  for (Loop loop; walk.next(loop);) {
    const uint32_t done = walk.trip() * kLanes<T>;
    for (const uint32_t i : {0U, 1U}) vlds(typed<T>(parts[i]), src + 2 * done + i * kLanes<T>, 0, NORM);
    x.unmasked(op::vdintlv, parts[0], parts[1], parts[0], parts[1]);
    for (const uint32_t i : {0U, 1U}) {
      T* dest = i == 0 ? even : odd;
      if (on_a_block(even)) {
        walk.store(Rows<T>{dest}, parts[i]);
      } else {
        Appender<T> out(dest + done);
        out.append(parts[i], pairs - done < kLanes<T> ? pairs - done : kLanes<T>);
        out.finish();
      }
    }
  }
}

}  // namespace AscendC::memvec

namespace AscendC {

/// dst0 gets the first half of the interleaved elements, and dst1 the second.
template <class T>
void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                const LocalTensor<T>& src1, int32_t count) {
  using namespace memvec;
  const Call call = AIVSIM_THIS_CALL;
  const uint32_t pairs = half_of(call, count);
  auto* const even = moved_rows(src0).base;
  auto* const odd = moved_rows(src1).base;
  const VectorScope scope(call.variant(on_a_block(even + pairs) ? 0 : 1).instance);
  interleave(call, moved_rows(dst0).base, even, odd, pairs);
  interleave(call, moved_rows(dst1).base, even + pairs, odd + pairs, pairs);
}

template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                  const LocalTensor<T>& src1, int32_t count) {
  using namespace memvec;
  const Call call = AIVSIM_THIS_CALL;
  const uint32_t pairs = half_of(call, count);
  auto* const even = moved_rows(dst0).base;
  auto* const odd = moved_rows(dst1).base;
  const VectorScope scope(call.variant(on_a_block(even + pairs) ? 0 : 1).instance);
  deinterleave(call, even, odd, moved_rows(src0).base, pairs);
  deinterleave(call, even + pairs, odd + pairs, moved_rows(src1).base, pairs);
}

template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
                  int32_t srcCount) {
  using namespace memvec;
  deinterleave(AIVSIM_THIS_CALL, moved_rows(dst0).base, moved_rows(dst1).base, moved_rows(src).base,
               half_of(AIVSIM_THIS_CALL, srcCount));
}

}  // namespace AscendC
