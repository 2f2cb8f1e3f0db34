// Calls that fill a tensor without arithmetic on their sources: copies, broadcasts and runs of indices.
#pragma once

#include "ascendc/vector/walk.h"

namespace AscendC::memvec {

template <class T, class Source>
void transfer(const Call& call, const Extent& extent, const Rows<T>& dest, const Source& source) {
  Walk<Moved<T>> walk(call, extent);
  Vector value;
  walk.prepare(value, source);
  for (Loop loop; walk.next(loop);) {
    if constexpr (std::is_same_v<Source, Rows<T>>) walk.order_repeats();
    walk.load(value, source);
    walk.store(dest, value);
  }
}

template <class T>
void count_up(const Call& call, const Extent& extent, const Rows<T>& dest, T first) {
  static_assert(is_one_of<T>(sets::kSignedInts | sets::kHalfAndSingle),
                "CreateVecIndex does not take this type");
  Walk<T> walk(call, extent);
  Vector indices;
  walk.lanes().unmasked(op::vci, indices, first);
  for (Loop loop; walk.next(loop);) {
    walk.store(dest, indices);
    walk.lanes()(op::vadds, indices, indices, static_cast<T>(kLanes<T>));
  }
}

/// Elements of 4 bits are moved in pairs.
template <class T>
Rows<Moved<PrimT<T>>> moved_rows(const LocalTensor<T>& tensor) {
  return rows(tensor.template ReinterpretCast<Moved<PrimT<T>>>());
}
template <class T>
Extent moved_extent(const Call& call, int64_t count) {
  return counted(call, IsHalfByteDataType<PrimT<T>>() && count > 0 ? (count + 1) / 2 : count);
}

}  // namespace AscendC::memvec

namespace AscendC {

template <class T, AIVSIM_COUNT>
void Duplicate(const LocalTensor<T>& dst, const PrimT<T>& scalar, Count count) {
  using namespace memvec;
  using Bits = Moved<PrimT<T>>;
  transfer(AIVSIM_THIS_CALL, moved_extent<T>(AIVSIM_THIS_CALL, static_cast<int32_t>(count)), moved_rows(dst),
           Constant<Bits>{__builtin_bit_cast(Bits, scalar)});
}

/// With the first element of `src`.
template <class T, AIVSIM_COUNT>
void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& src, Count count) {
  using namespace memvec;
  transfer(AIVSIM_THIS_CALL, moved_extent<T>(AIVSIM_THIS_CALL, static_cast<int32_t>(count)), moved_rows(dst),
           FirstElement<PrimT<T>>{pointer_of(src)});
}

template <class T, bool isSetMask = true, class Mask>
void Duplicate(const LocalTensor<T>& dst, const PrimT<T>& scalar, Mask mask, AIVSIM_REPEATS repeatTime,
               uint16_t dstBlockStride, uint8_t dstRepeatStride) {
  using namespace memvec;
  transfer(AIVSIM_THIS_CALL, repeated<PrimT<T>, isSetMask>(AIVSIM_THIS_CALL, mask, in_a_byte(repeatTime)),
           rows(dst, dstBlockStride, dstRepeatStride), Constant<PrimT<T>>{scalar});
}

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  using namespace memvec;
  transfer(AIVSIM_THIS_CALL, moved_extent<T>(AIVSIM_THIS_CALL, count), moved_rows(dst), moved_rows(src));
}

/// In counter mode, unlike the other calls, this still makes its repeats, and the count is that of each.
template <class T, bool isSetMask = true, class Mask>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, AIVSIM_REPEATS repeatTime,
          const CopyRepeatParams& strides) {
  using namespace memvec;
  const Call call = AIVSIM_THIS_CALL;
  const Extent extent = repeated<PrimT<T>, isSetMask>(call, mask, in_a_byte(repeatTime));
  if (extent.masking != Extent::kCounted) {
    return transfer(call, extent, rows(dst, strides.dstStride, strides.dstRepeatSize),
                    rows(src, strides.srcStride, strides.srcRepeatSize));
  }
  constexpr uint32_t kPerBlock = ONE_BLK_SIZE / sizeof(PrimT<T>);
  const VectorScope scope(call.instance);
  Loop loop;
  for (uint32_t i = 0; loop.trip(i < extent.repeats); ++i) {
    transfer(call, extent,
             rows(dst[i * strides.dstRepeatSize * kPerBlock], strides.dstStride, 8 * strides.dstStride),
             rows(src[i * strides.srcRepeatSize * kPerBlock], strides.srcStride, 8 * strides.srcStride));
  }
}

/// Each repeat spreads 8 elements over 8 blocks.
template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, AIVSIM_REPEATS repeatTime,
          const BrcbRepeatParams& strides) {
  using namespace memvec;
  using Bits = Moved<PrimT<T>>;
  constexpr uint32_t kPerBlock = ONE_BLK_SIZE / sizeof(Bits);
  const Call call = AIVSIM_THIS_CALL;
  const uint16_t block_stride = strides.dstBlkStride == 0 ? 1 : strides.dstBlkStride;
  const uint8_t count = in_a_byte(repeatTime);
  Bits* const from = moved_rows(src).base;
  Bits* const to = moved_rows(dst).base;
  Vector value;
  if constexpr (sizeof(Bits) == 2 || sizeof(Bits) == 4) {
    Walk<Bits> walk(call, whole_repeats(kLanes<Bits>, count));
    for (Loop loop; walk.next(loop);) {
      vlds(typed<Bits>(value), from + 8 * walk.trip(), 0, sizeof(Bits) == 2 ? E2B_B16() : E2B_B32());
      walk.store(Rows<Bits>{to, strides.dstRepStride, block_stride}, value);
    }
  } else {
    // No load spreads elements of these widths, so each has its own.
    const VectorScope scope(call.instance);
    Loop repeats;
    for (uint32_t i = 0; repeats.trip(i < count); ++i) {
      Walk<Bits> walk(call, {Extent::kLeading, kPerBlock, 8, false});
      for (Loop loop; walk.next(loop);) {
        walk.prepare(value, FirstElement<Bits>{from + 8 * i + walk.trip()});
        walk.store(Rows<Bits>{to + i * strides.dstRepStride * kPerBlock, block_stride}, value);
      }
    }
  }
}

template <class T>
void CreateVecIndex(LocalTensor<T> dst, const PrimT<T>& firstValue, uint32_t count) {
  using namespace memvec;
  count_up(AIVSIM_THIS_CALL, counted(AIVSIM_THIS_CALL, count), rows(dst), firstValue);
}

template <class T, class Mask>
void CreateVecIndex(const LocalTensor<T>& dst, const PrimT<T>& firstValue, Mask mask,
                    AIVSIM_REPEATS repeatTime, uint16_t dstBlkStride, uint8_t dstRepStride) {
  using namespace memvec;
  count_up(AIVSIM_THIS_CALL, repeated<PrimT<T>>(AIVSIM_THIS_CALL, mask, in_a_byte(repeatTime)),
           rows(dst, dstBlkStride, dstRepStride), firstValue);
}
template <class T, class Mask>
void CreateVecIndex(LocalTensor<T>& dst, const PrimT<T>& firstValue, Mask mask, AIVSIM_REPEATS repeatTime,
                    uint16_t dstBlkStride, uint8_t dstRepStride) {
  CreateVecIndex(std::as_const(dst), firstValue, mask, memvec::in_a_byte(repeatTime), dstBlkStride,
                 dstRepStride);
}

}  // namespace AscendC
