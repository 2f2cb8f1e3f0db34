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

  /// The instructions want their base on a block, so what `base_offset` has over goes into the indices.
  Indexed(const Call& call, Extent extent, T* base, uint32_t base_offset, const uint32_t* offsets)
      : walk(call.variant(base_offset % ONE_BLK_SIZE == 0 ? 0 : Walk<Lane>::kVariants),
             {extent.masking, extent.count, extent.repeats, false}),
        base_(reinterpret_cast<Bits*>(base) + base_offset / ONE_BLK_SIZE * (ONE_BLK_SIZE / sizeof(T))),
        skipped_(static_cast<Index>(base_offset % ONE_BLK_SIZE / sizeof(T))),
        offsets_(offsets) {
    static_assert(!IsHalfByteDataType<T>(), "elements of 4 bits have no offsets");
    if (base_offset % sizeof(T) != 0)
      call.refuse("the base offset counts bytes, and must be a multiple of the element's size");
  }

  void gather(Vector& value) {
    const Lanes<Lane> x = load_indices();
    issue("pto.vgather2", ub(base_), vec<Index>(indices_), mask<Lane>(x.active), vec_out<Lane>(value));
  }
  void scatter(const Vector& value) {
    const Lanes<Lane> x = load_indices();
    issue("pto.vscatter", vec<Bits>(value), ub(base_), vec<Index>(indices_), mask<Lane>(x.active));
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
        issue("pto.vlds", ub(from + i * kLanes<uint32_t>), 0, vec_out<uint32_t>(halves[i]));
        widen_mask<uint32_t>(active, x.active, i == 1);
        Lanes<uint32_t>{active}("pto.vshrs", halves[i], halves[i], kShift);
      }
      issue("pto.vdintlv", x.in(halves[0]), x.in(halves[1]), x.out(indices_), x.out(halves[1]));
    } else {
      issue("pto.vlds", ub(from), 0, attr("dist", sizeof(Lane) == 8 ? "UNPK_B32" : "NORM"), x.out(indices_));
      x("pto.vshrs", indices_, indices_, kShift);
    }
    if (skipped_ != 0) x("pto.vadds", indices_, indices_, skipped_);
    return x;
  }

  Bits* base_;
  Index skipped_;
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
  Predicate all;
  Vector positions;
  Vector period;
  set_pattern<T>(all, "PAT_ALL");
  const Lanes<Bits> x{all};
  x.unmasked("pto.vci", positions, Bits{0});
  x.unmasked("pto.vbr", period, static_cast<Bits>(pattern <= 2 ? 1 : pattern <= 6 ? 3 : 0));
  x("pto.vand", positions, positions, period);
  x("pto.vcmps", result, positions, static_cast<Bits>(pattern <= 2 ? pattern - 1 : (pattern - 3) % 4),
    attr("cmp_mode", "eq"));
}

/// Packs the elements that `bits`, or without them `pattern`, keeps, and returns their number.
template <class T>
uint64_t squeeze(const Call& call, T* dest, T* src, const uint8_t* bits, uint8_t pattern, uint32_t count,
                 const GatherMaskParams& params) {
  static_assert(sizeof(T) <= 4, "GatherMask does not take this type");
  const Extent extent{Extent::kCounted, checked(call, "the mask", count), 0, true};
  {
    const VectorScope scope(call.variant(extent.vectors(kLanes<T>) % kVectorsPerLoad<T>).instance);
    Stream out;
    Predicate fixed;
    Predicate kept;
    Vector value;
    issue("pto.sprclr", attr("spr", "AR"));
    issue("pto.init_align", stream_out(out));
    if (bits == nullptr) make_pattern<T>(fixed, pattern);
    uint32_t i = 0;
    for (Loop repeats; repeats.trip(i < params.repeatTimes); ++i) {
      Walk<T> walk(call, extent);
      const Rows<T> row{src + i * params.src0RepeatStride * (ONE_BLK_SIZE / sizeof(T)),
                        8 * params.src0BlockStride, params.src0BlockStride};
      const auto keep = [&](const Predicate& wanted) {
        walk.load(value, row);
        walk.lanes()("pto.pand", kept, mask<T>(wanted), mask<T>(wanted));
        Lanes<T>{kept}("pto.vsqz", value, value);
        issue("pto.vstur", stream(out), vec<T>(value), ub(dest), attr("mode", "POST_UPDATE"),
              stream_out(out));
      };
      if (bits != nullptr) {
        walk_with_bits(walk, bits + i * params.src1RepeatStride * ONE_BLK_SIZE, keep);
      } else {
        for (Loop loop; walk.next(loop);) keep(fixed);
      }
    }
    issue("pto.vstar", stream(out), ub(dest));
  }
  int64_t bytes = 0;
  issue("aiv.get_ar", scalar_out(bytes));
  return static_cast<uint64_t>(bytes) / sizeof(T);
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
            uint32_t srcBaseOffset, Mask mask, uint8_t repeatTime, uint16_t dstRepStride) {
  using namespace memvec;
  gather(AIVSIM_THIS_CALL, repeated<PrimT<T>>(AIVSIM_THIS_CALL, mask, repeatTime), rows(dst, 1, dstRepStride),
         pointer_of(src), pointer_of(srcOffset), srcBaseOffset);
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
             uint32_t dstBaseAddr, Mask mask, uint8_t repeatTime, uint8_t srcRepStride) {
  using namespace memvec;
  scatter(AIVSIM_THIS_CALL, repeated<PrimT<T>>(AIVSIM_THIS_CALL, mask, repeatTime), pointer_of(dst),
          rows(src, 1, srcRepStride), pointer_of(dstOffset), dstBaseAddr);
}

/// Each repeat gathers 8 blocks.
template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offset,
             uint8_t repeatTime, const GatherRepeatParams& strides) {
  using namespace memvec;
  Walk<uint32_t> walk(AIVSIM_THIS_CALL, whole_repeats(kLanes<uint32_t>, repeatTime));
  const Lanes<uint32_t> x = walk.lanes();
  Vector value;
  for (Loop loop; walk.next(loop);) {
    x.unmasked("pto.vlds", value, ub(pointer_of(offset) + 8 * walk.trip()), 0, attr("dist", "BRC_BLK"));
    x("pto.vgatherb", value, ub(reinterpret_cast<uint32_t*>(pointer_of(src))), value);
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
