// Calls that move elements by index, or that keep those whose bits are set.
#pragma once

#include "ascendc/vector/fill.h"
#include "ascendc/vector/select.h"

namespace AscendC::memvec {

/// Indexed accesses to elements of T, from byte offsets in UB. Bytes go in 16-bit lanes.
template <class T>
class Indexed {
 public:
  using Bits = Unsigned<sizeof(T)>;
  using Lane = Wider<uint16_t, Bits>;
  using Index = Lane;

  Indexed(const Call& call, Extent extent, T* base, uint32_t base_offset, const uint32_t* offsets)
      : walk(call, {extent.masking, extent.count, extent.repeats, false}),
        base_(reinterpret_cast<Bits*>(base) + base_offset / sizeof(T)),
        offsets_(offsets) {
    static_assert(!IsHalfByteDataType<T>(), "elements of 4 bits have no offsets");
    if (base_offset % sizeof(T) != 0)
      call.refuse("the base offset counts bytes, and must be a multiple of the element's size");
  }

  void gather(Vector& value) {
    const Lanes<Lane> x = load_indices();
    vgather2(typed<Lane>(value), base_, typed<Index>(indices_), x.active);
  }
  void scatter(const Vector& value) {
    const Lanes<Lane> x = load_indices();
    vscatter(typed<Bits>(value), base_, typed<Index>(indices_), x.active);
  }

  Walk<Lane, Bits> walk;

 private:
  Lanes<Lane> load_indices() {
    constexpr int16_t kShift = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
    const Lanes<Lane> x = walk.lanes();
    const uint32_t* from = offsets_ + walk.trip() * kLanes<Lane>;
    if constexpr (sizeof(Lane) == 2) {
      std::array<Vector, 2> halves;
      Predicate active;
      for (const unsigned i : {0U, 1U}) {
        vlds(typed<uint32_t>(halves[i]), from + i * kLanes<uint32_t>, 0, NORM);
        punpack(active, x.active, static_cast<HiloPart>(i));
        Lanes<uint32_t>{active}(op::vshrs, halves[i], halves[i], kShift);
      }
      x.unmasked(op::vdintlv, indices_, halves[1], halves[0], halves[1]);
    } else {
      vlds(typed<Lane>(indices_), from, 0, sizeof(Lane) == 8 ? UNPK_B32() : NORM());
      x(op::vshrs, indices_, indices_, kShift);
    }
    return x;
  }

  Bits* base_;
  const uint32_t* offsets_;
  Vector indices_;
};

template <class T>
void gather(const Call& call, const Extent& extent, const Rows<T>& dest, T* src, const uint32_t* offsets,
            uint32_t base_offset) {
  Indexed<T> indexed(call, extent, src, base_offset, offsets);
  Vector value;
  for (Loop loop; indexed.walk.next(loop);) {
    indexed.gather(value);
    indexed.walk.store(dest, value);
  }
}

template <class T>
void scatter(const Call& call, const Extent& extent, T* dest, const Rows<T>& src, const uint32_t* offsets,
             uint32_t base_offset) {
  Indexed<T> indexed(call, extent, dest, base_offset, offsets);
  Vector value;
  for (Loop loop; indexed.walk.next(loop);) {
    indexed.walk.load(value, src);
    indexed.scatter(value);
  }
}

/// Patterns 1 and 2 keep one of every two elements, 3 to 6 one of every four, and 7 all.
template <class T>
void make_pattern(Predicate& result, uint8_t pattern) {
  using Bits = Unsigned<sizeof(T)>;
  Vector positions;
  Vector period;
  const Predicate all = pattern_mask<T>(PAT_ALL);
  const Lanes<Bits> x{all};
  x.unmasked(op::vci, positions, Bits{0});
  x.unmasked(op::vbr, period, static_cast<Bits>(pattern <= 2 ? 1 : pattern <= 6 ? 3 : 0));
  x(op::vand, positions, positions, period);
  x(op::Compare{CMPMODE::EQ}, result, positions,
    static_cast<Bits>(pattern <= 2 ? pattern - 1 : (pattern - 3) % 4));
}

/// Packs the elements that `bits`, or without them `pattern`, keeps, and returns their number.
template <class T>
uint64_t squeeze(const Call& call, T* dest, T* src, const uint8_t* bits, uint8_t pattern, uint32_t count,
                 const GatherMaskParams& params) {
  static_assert(sizeof(T) <= 4, "GatherMask does not take this type");
  const Extent extent{Extent::kCounted, checked(call, "the mask", count), 0, true};
  {
    const VectorScope scope(call.variant(extent.vectors(kLanes<T>) % kVectorsPerLoad<T>).instance);
    Predicate fixed;
    Predicate kept;
    Vector value;
    sprclr(SPR_AR);
    vector_align out;
    if (bits == nullptr) make_pattern<T>(fixed, pattern);
    uint32_t i = 0;
    for (Loop repeats; repeats.trip(i < params.repeatTimes); ++i) {
      Walk<T> walk(call, extent);
      const Rows<T> row{src + i * params.src0RepeatStride * (ONE_BLK_SIZE / sizeof(T)),
                        8 * params.src0BlockStride, params.src0BlockStride};
      const auto keep = [&](const Predicate& wanted) {
        walk.load(value, row);
        pand(kept, wanted, wanted, walk.lanes().active);
        vsqz(typed<Moved<T>>(value), typed<Moved<T>>(value), kept, MODE_STORED);
        vstur(out, typed<Moved<T>>(value), dest, POST_UPDATE);
      };
      if (bits != nullptr) {
        walk_with_bits(walk, bits + i * params.src1RepeatStride * ONE_BLK_SIZE, keep);
      } else {
        for (Loop loop; walk.next(loop);) keep(fixed);
      }
    }
    vstar(out, dest);
  }
  return static_cast<uint64_t>(get_ar()) / sizeof(T);
}

}  // namespace AscendC::memvec

namespace AscendC {

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
            uint32_t srcBaseOffset, uint32_t count) {
  using namespace memvec;
  gather(AIVSIM_THIS_CALL, counted(AIVSIM_THIS_CALL, count), rows(dst), pointer_of(src),
         pointer_of(srcOffset), srcBaseOffset);
}

template <class T, class Mask>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
            uint32_t srcBaseOffset, Mask mask, AIVSIM_REPEATS repeatTime, uint16_t dstRepStride) {
  using namespace memvec;
  gather(AIVSIM_THIS_CALL, repeated<PrimT<T>>(AIVSIM_THIS_CALL, mask, in_a_byte(repeatTime)),
         rows(dst, 1, dstRepStride), pointer_of(src), pointer_of(srcOffset), srcBaseOffset);
}

template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& dstOffset,
             uint32_t dstBaseAddr, uint32_t count) {
  using namespace memvec;
  scatter(AIVSIM_THIS_CALL, counted(AIVSIM_THIS_CALL, count), pointer_of(dst), rows(src),
          pointer_of(dstOffset), dstBaseAddr);
}

template <class T, class Mask>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& dstOffset,
             uint32_t dstBaseAddr, Mask mask, AIVSIM_REPEATS repeatTime, uint8_t srcRepStride) {
  using namespace memvec;
  scatter(AIVSIM_THIS_CALL, repeated<PrimT<T>>(AIVSIM_THIS_CALL, mask, in_a_byte(repeatTime)),
          pointer_of(dst), rows(src, 1, srcRepStride), pointer_of(dstOffset), dstBaseAddr);
}

/// Each repeat gathers 8 blocks.
template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offset,
             AIVSIM_REPEATS repeatTime, const GatherRepeatParams& strides) {
  using namespace memvec;
  Walk<uint32_t> walk(AIVSIM_THIS_CALL, whole_repeats(kLanes<uint32_t>, in_a_byte(repeatTime)));
  const Lanes<uint32_t> x = walk.lanes();
  Vector value;
  for (Loop loop; walk.next(loop);) {
    vlds(typed<uint32_t>(value), pointer_of(offset) + 8 * walk.trip(), 0, BLK);
    vgatherb(typed<uint32_t>(value), reinterpret_cast<uint32_t*>(pointer_of(src)), typed<uint32_t>(value),
             x.active);
    walk.store(dst_rows(dst.template ReinterpretCast<uint32_t>(), strides), value);
  }
}

/// With `reduceMode`, a repeat has `mask` elements. Without, it has one vector.
template <class T, class U, GatherMaskMode mode = GatherMaskMode::VERSION_V1>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1Pattern,
                bool reduceMode, uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt) {
  using namespace memvec;
  rsvdCnt = squeeze(AIVSIM_THIS_CALL, moved_rows(dst).base, moved_rows(src0).base,
                    reinterpret_cast<const uint8_t*>(pointer_of(src1Pattern)), 0,
                    reduceMode ? mask : kLanes<PrimT<T>>, params);
}

template <class T, GatherMaskMode mode = GatherMaskMode::VERSION_V1>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t src1Pattern, bool reduceMode,
                uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt) {
  using namespace memvec;
  if (src1Pattern < 1 || src1Pattern > 7)
    AIVSIM_THIS_CALL.refuse("the pattern is " + std::to_string(src1Pattern) + "; give 1 to 7");
  rsvdCnt = squeeze(AIVSIM_THIS_CALL, moved_rows(dst).base, moved_rows(src0).base, nullptr, src1Pattern,
                    reduceMode ? mask : kLanes<PrimT<T>>, params);
}

}  // namespace AscendC
