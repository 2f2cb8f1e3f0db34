// Calls that sort. A sorted record has 8 bytes: a score, and at byte 4 its index.
#pragma once

#include "ascendc/copy.h"
#include "ascendc/vector/gather.h"

namespace AscendC {

template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<uint32_t>& src1,
            int32_t repeatTime) {
  using namespace memvec;
  static_assert(is_one_of<T>(sets::kHalfAndSingle), "Sort32 does not take this type");
  vbitsort(pointer_of(dst), pointer_of(src0), pointer_of(src1), repeatTime);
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
  const std::array lists{pointer_of(src.src1), pointer_of(src.src2), pointer_of(src.src3),
                         pointer_of(src.src4)};
  vmrgsort4(pointer_of(dst), lists.data(), __builtin_bit_cast(uint64_t, params.elementLengths), config);
}

/// How many records of each list the last MrgSort took before one list ended.
inline void GetMrgSortResult(uint16_t& list1, uint16_t& list2, uint16_t& list3, uint16_t& list4) {
  const auto counts = std::bit_cast<std::array<uint16_t, 4>>(get_vms4_sr());
  std::tie(list1, list2, list3, list4) = std::tuple_cat(counts);
}

/// In elements of T.
template <class T>
constexpr uint32_t GetSortLen(uint32_t elemCount) {
  return elemCount * (8 / sizeof(PrimT<T>));
}
template <class T>
constexpr uint32_t GetSortOffset(uint32_t elemOffset) {
  return GetSortLen<T>(elemOffset);
}

template <class T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList, const uint16_t* elementCountList,
             uint32_t* sortedNum, uint16_t validBit, int32_t repeatTime) {
  MrgSort(dst, sortList, MrgSort4Info(elementCountList, isExhaustedSuspension, validBit, repeatTime));
  if constexpr (isExhaustedSuspension) {
    const auto counts = std::bit_cast<std::array<uint16_t, 4>>(get_vms4_sr());
    for (size_t i = 0; i < counts.size(); ++i) sortedNum[i] = counts[i];
  }
}

/// This chip sorts scores as they are, so `concat` becomes `src`.
template <class T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& /*tmp*/,
            int32_t /*repeatTime*/) {
  concat = src;
}

/// Each repeat has 32 elements. With `isFullSort`, their runs are merged four at a time, by way of `tmp`.
template <class T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat, const LocalTensor<uint32_t>& index,
          LocalTensor<T>& tmp, int32_t repeatTime) {
  Sort32(dst, concat, index, repeatTime);
  if constexpr (isFullSort) {
    const auto total = static_cast<uint32_t>(repeatTime) * 32;
    LocalTensor<T> from = dst;
    LocalTensor<T> to = tmp;
    for (uint32_t run = 32; run < total; run *= 4, std::swap(from, to)) {
      for (uint32_t first = 0; first < total; first += 4 * run) {
        MrgSort4Info info;
        const auto list = [&](uint32_t i) {
          const uint32_t begin = first + i * run;
          if (begin >= total) return from;
          info.elementLengths[i] = static_cast<uint16_t>(Std::min(run, total - begin));
          info.validBit |= 1U << i;
          return from[GetSortOffset<T>(begin)];
        };
        const MrgSortSrcList<T> lists{list(0), list(1), list(2), list(3)};
        const LocalTensor<T> merged = to[GetSortOffset<T>(first)];
        info.validBit == 1 ? DataCopy(merged, lists.src1, GetSortLen<T>(total - first))
                           : MrgSort(merged, lists, info);
      }
    }
    if (from.GetPhyAddr() != dst.GetPhyAddr()) DataCopy(dst, from, GetSortLen<T>(total));
  }
}

/// Takes 32 records apart in each repeat.
template <class T>
void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex,
             const LocalTensor<T>& sorted, int32_t repeatTime) {
  const GatherMaskParams repeats{1, static_cast<uint16_t>(repeatTime), DEFAULT_REPEAT_STRIDE, 0};
  uint64_t kept = 0;
  GatherMask(dstValue, sorted, sizeof(PrimT<T>) == 2 ? 3 : 1, false, 0, repeats, kept);
  GatherMask(dstIndex, sorted.template ReinterpretCast<uint32_t>(), 2, false, 0, repeats, kept);
}

}  // namespace AscendC
