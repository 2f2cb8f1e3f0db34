// Calls that change the order of elements: interleaving, transposing and sorting.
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
  const char* load = on_a_block(even) ? "pto.vlds" : "pto.uvld";
  Vector low;
  Vector high;
  for (Loop loop; walk.next(loop);) {
    const uint32_t done = walk.trip() / 2 * kLanes<T>;
    x.unmasked(load, low, ub(even + done), 0);
    x.unmasked(load, high, ub(odd + done), 0);
    issue("pto.vintlv", x.in(low), x.in(high), x.out(low), x.out(high));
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
    for (const uint32_t i : {0U, 1U}) x.unmasked("pto.vlds", parts[i], ub(src + 2 * done + i * kLanes<T>), 0);
    issue("pto.vdintlv", x.in(parts[0]), x.in(parts[1]), x.out(parts[0]), x.out(parts[1]));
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

/// Of 16 x 16 elements.
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
  using namespace memvec;
  static_assert(sizeof(PrimT<T>) == 2, "Transpose takes 16-bit types");
  aivsim::ascendc::before_vector_work();
  issue("pto.vtranspose", ub(pointer_of(dst)), ub(pointer_of(src)));
}

template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<uint32_t>& src1,
            int32_t repeatTime) {
  using namespace memvec;
  static_assert(is_one_of<T>(sets::kHalfAndSingle), "Sort32 does not take this type");
  aivsim::ascendc::before_vector_work();
  issue("pto.vbitsort", ub(pointer_of(dst)), ub(pointer_of(src0)), ub(pointer_of(src1)), repeatTime);
}

inline constexpr int32_t MRG_SORT_ELEMENT_LEN = 4;

struct MrgSort4Info {
  MrgSort4Info() = default;
  MrgSort4Info(const uint16_t* lengths, bool stop_when_one_ends, uint16_t valid_lists, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stop_when_one_ends),
        validBit(valid_lists),
        repeatTimes(static_cast<uint8_t>(repeats)) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};  // NOLINT(modernize-avoid-c-arrays): kernels pass it on
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                 const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1;
  LocalTensor<T> src2;
  LocalTensor<T> src3;
  LocalTensor<T> src4;
};

template <class T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params) {
  using namespace memvec;
  static_assert(is_one_of<T>(sets::kHalfAndSingle), "MrgSort does not take this type");
  const uint64_t config =
      params.repeatTimes | (params.validBit & 15U) << 8U | (params.ifExhaustedSuspension ? 1U << 12U : 0);
  aivsim::ascendc::before_vector_work();
  issue("pto.vmrgsort4", ub(pointer_of(dst)), ub(pointer_of(src.src1)), ub(pointer_of(src.src2)),
        ub(pointer_of(src.src3)), ub(pointer_of(src.src4)),
        __builtin_bit_cast(uint64_t, params.elementLengths), config);
}

/// How many records of each list the last MrgSort took before one list ended.
inline void GetMrgSortResult(uint16_t& list1, uint16_t& list2, uint16_t& list3, uint16_t& list4) {
  using namespace memvec;
  issue("pto.get_vms4_sr", scalar_out(list1), scalar_out(list2), scalar_out(list3), scalar_out(list4));
}

/// In elements of T. A sorted record has 8 bytes.
template <class T>
constexpr uint32_t GetSortLen(uint32_t elemCount) {
  return elemCount * (8 / sizeof(PrimT<T>));
}
template <class T>
constexpr uint32_t GetSortOffset(uint32_t elemOffset) {
  return GetSortLen<T>(elemOffset);
}

}  // namespace AscendC
