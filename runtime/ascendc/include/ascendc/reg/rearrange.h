// Filling registers, and moving elements within and between them.
#pragma once

#include "ascendc/reg/arithmetic.h"

namespace AscendC::Reg {
namespace detail {

inline constexpr DTypeSet kFillable = kLanes | kBool | kComplexes;

template <class R, class Op>
void shuffle_tensors(Op shuffle, R& dst0, R& dst1, const R& src0, const R& src1) {
  using L = LaneOf<R>;
  emit<L>(shuffle, dst0.reg[0], dst1.reg[0], src0.reg[0], src1.reg[0]);
  if constexpr (kPaired<R>) emit<L>(shuffle, dst0.reg[1], dst1.reg[1], src0.reg[1], src1.reg[1]);
}

template <class T, MaskMergeMode Mode, class R>
void move_active(R& dst, const R& src, const MaskReg& mask) {
  AIVSIM_REG_TAKES(Move, T, R, kNumbers | kBool | kComplexes);
  static_assert(Mode == MaskMergeMode::MERGING, "Reg::Move takes only MaskMergeMode::MERGING");
  merge(dst, src, mask);
}

}  // namespace detail

template <class T = DefaultType, detail::Scalar U, detail::Tensor S>
void Duplicate(S& dstReg, U scalarValue) {
  using namespace detail;
  AIVSIM_REG_TAKES(Duplicate, T, S, kFillable);
  using E = Element<S>;
  if constexpr (kWide<E>) {
    set_planes(dstReg, broadcast(static_cast<E>(scalarValue)));
  } else {
    vbr(typed<E>(dstReg), scalarValue);
  }
}

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, detail::Scalar U,
          detail::Tensor S>
void Duplicate(S& dstReg, U scalarValue, MaskReg& mask) {
  using namespace detail;
  AIVSIM_REG_TAKES(Duplicate, T, S, kFillable);
  using E = Element<S>;
  if constexpr (mode == MaskMergeMode::MERGING) {
    with_mode<mode>(dstReg, mask, [&](S& all) { Duplicate(all, scalarValue); });
  } else if constexpr (kWide<E>) {
    set_planes(dstReg, Wide<S>(mask).fill(static_cast<E>(scalarValue)));
  } else {
    vdup(typed<E>(dstReg), scalarValue, mask);
  }
}

/// The lowest or highest element of `srcReg` in every active lane.
template <class T = DefaultType, HighLowPart pos = HighLowPart::LOWEST,
          MaskMergeMode mode = MaskMergeMode::ZEROING, detail::Tensor S>
void Duplicate(S& dstReg, S& srcReg, MaskReg& mask) {
  using namespace detail;
  AIVSIM_REG_TAKES(Duplicate, T, S, kFillable);
  const auto position = static_cast<Pos>(pos);
  with_mode<mode>(dstReg, mask, [&](S& result) {
    if constexpr (kWide<Element<S>>) {
      set_planes(result, Wide<S>(mask).repeat(planes_of(srcReg), position));
    } else {
      emit<LaneOf<S>>(op::vdup, result, srcReg, mask, position);
    }
  });
}

/// scalarValue, scalarValue + 1 and so on, or the same values in reverse.
template <class T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, detail::Scalar U,
          detail::Tensor S>
void Arange(S& dstReg, U scalarValue) {
  using namespace detail;
  AIVSIM_REG_TAKES(Arange, T, S, kSignedInts | kHalfAndSingle);
  using E = Element<S>;
  const auto direction = static_cast<Order>(order);
  if constexpr (kWide<E>) {
    // One register keeps only the first half of the lanes.
    constexpr int32_t kBase = order == IndexOrder::DECREASE_ORDER && !kPaired<S> ? -32 : 0;
    const Planes steps{make<int32_t>(op::vci, kBase, direction), make<int32_t>(op::vbr, 0)};
    const Wide<RegTensor<E, RegTraitNumTwo>> all(CreateMask<int32_t>());
    set_planes(dstReg, all.add(steps, broadcast(static_cast<E>(scalarValue))));
  } else {
    emit<E>(op::vci, dstReg, static_cast<E>(scalarValue), direction);
  }
}

// Calls go to the second form, which saves the copy of the mask.
#define AIVSIM_REG_MOVE(Name)                                                                      \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, detail::Tensor U>  \
  void Name(U& dstReg, U& srcReg, MaskReg mask) {                                                  \
    detail::move_active<T, mode>(dstReg, srcReg, mask);                                            \
  }                                                                                                \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, class..., class E, \
            const RegTrait& trait>                                                                 \
  void Name(RegTensor<E, trait>& dstReg, RegTensor<E, trait>& srcReg, MaskReg& mask) {             \
    detail::move_active<T, mode>(dstReg, srcReg, mask);                                            \
  }                                                                                                \
  template <class T = DefaultType, detail::Tensor U>                                               \
  void Name(U& dstReg, U& srcReg) {                                                                \
    using namespace detail;                                                                        \
    AIVSIM_REG_TAKES(Name, T, U, kNumbers | kBool | kComplexes);                                   \
    emit<LaneOf<U>>(op::vmov, dstReg, srcReg);                                                     \
    if constexpr (kPaired<U>) emit<LaneOf<U>>(op::vmov, dstReg.reg[1], srcReg.reg[1]);             \
  }

AIVSIM_REG_MOVE(Move)
AIVSIM_REG_MOVE(Copy)
#undef AIVSIM_REG_MOVE

template <class T = DefaultType, detail::Tensor U>
void Select(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask) {
  using namespace detail;
  AIVSIM_REG_TAKES(Select, T, U, kAnyType);
  if constexpr (kTwoPart<U>) {
    const Planes chosen = planes_of(srcReg0);
    set_planes(dstReg, Wide<U>(mask).select(chosen, planes_of(srcReg1)));
  } else {
    emit<LaneOf<U>>(op::vsel, dstReg, srcReg0, srcReg1, mask);
  }
}

#define AIVSIM_REG_SHUFFLE(Name, instruction)                                       \
  template <class T = DefaultType, detail::Tensor U>                                \
  void Name(U& dstReg0, U& dstReg1, U& srcReg0, U& srcReg1) {                       \
    AIVSIM_REG_TAKES(Name, T, U, detail::kAnyType);                                 \
    static_assert(detail::kTwoPart<U> == detail::kPaired<U>,                        \
                  "Reg::" #Name " takes 64-bit elements only with RegTraitNumTwo"); \
    detail::shuffle_tensors(instruction, dstReg0, dstReg1, srcReg0, srcReg1);       \
  }

AIVSIM_REG_SHUFFLE(Interleave, detail::op::vintlv)
AIVSIM_REG_SHUFFLE(DeInterleave, detail::op::vdintlv)
#undef AIVSIM_REG_SHUFFLE

/// The low half of each element, in one half of the result.
template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          detail::Tensor S, detail::Tensor V>
void Pack(S& dstReg, V& srcReg) {
  using namespace detail;
  AIVSIM_REG_TAKES(Pack, U, V, kWordsUp);
  AIVSIM_REG_TAKES(Pack, T, S, kSetOf<Unsigned<sizeof(Element<V>) / 2>>);
  if constexpr (kPaired<V>) {
    emit<uint32_t>(op::vmov, dstReg, srcReg);
  } else if constexpr (kTwoPart<V>) {
    const Vector zeros = make<uint32_t>(op::vbr, 0U);
    const Vector& words = srcReg;
    constexpr bool kLowest = part == HighLowPart::LOWEST;
    dstReg.reg[0] = shuffle<uint32_t>(op::vdintlv, kLowest ? words : zeros, kLowest ? zeros : words).low;
  } else {
    vpack(dstReg.reg[0], srcReg.reg[0], half_of(part));
  }
}

/// One half of the elements, each extended to twice its width.
template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          detail::Tensor S, detail::Tensor V>
void UnPack(S& dstReg, V& srcReg) {
  using namespace detail;
  AIVSIM_REG_TAKES(UnPack, T, S, kWordsUp);
  AIVSIM_REG_TAKES(UnPack, U, V, kInts);
  using From = Element<V>;
  using To = Element<S>;
  static_assert(sizeof(To) == 2 * sizeof(From) && std::is_signed_v<To> == std::is_signed_v<From>,
                "Reg::UnPack gives elements of twice the width and the same signedness");
  if constexpr (kWide<To>) {
    const Vector high = std::is_signed_v<From> ? make<From>(op::vshrs, srcReg, 31, CreateMask<From>())
                                               : make<From>(op::vbr, 0);
    if constexpr (kPaired<S>) {
      set_planes(dstReg, {srcReg.reg[0], high});
    } else {
      const Planes halves = shuffle<From>(op::vintlv, srcReg, high);
      dstReg.reg[0] = part == HighLowPart::LOWEST ? halves.low : halves.high;
    }
  } else {
    vunpack(dstReg.reg[0], srcReg.reg[0], half_of(part));
  }
}

/// dstReg[i] = srcReg[indexReg[i]]
template <class T = DefaultType, class U = DefaultType, detail::Tensor S, detail::Tensor V>
void Gather(S& dstReg, S& srcReg, V& indexReg) {
  using namespace detail;
  AIVSIM_REG_TAKES(Gather, T, S, kTwoPart<S> ? 0 : kAnyType);
  AIVSIM_REG_TAKES(Gather, U, V, kSetOf<Unsigned<sizeof(Element<S>)>>);
  vselr(typed<LaneOf<S>>(dstReg), typed<LaneOf<S>>(srcReg), indexReg.reg[0]);
}

// The first packs the active elements to the front, and the second counts the active elements below each.
#define AIVSIM_REG_SQUEEZE(Squeeze, Unsqueeze)                                                            \
  template <class T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, detail::Tensor U> \
  void Squeeze(U& dstReg, U& srcReg, MaskReg& mask) {                                                     \
    using namespace detail;                                                                               \
    AIVSIM_REG_TAKES(Squeeze, T, U, (kInts & ~kInt64) | kHalfAndSingle);                                  \
    vsqz(dstReg.reg[0], srcReg.reg[0], mask, static_cast<::StoreMode>(store));                            \
  }                                                                                                       \
  template <class T = DefaultType, detail::Tensor U>                                                      \
  void Unsqueeze(U& dstReg, MaskReg& mask) {                                                              \
    using namespace detail;                                                                               \
    AIVSIM_REG_TAKES(Unsqueeze, T, U, kInts & ~kInt64);                                                   \
    vusqz(dstReg.reg[0], mask);                                                                           \
  }

AIVSIM_REG_SQUEEZE(Squeeze, Unsqueeze)
AIVSIM_REG_SQUEEZE(GatherMask, PrefixSum)
#undef AIVSIM_REG_SQUEEZE

}  // namespace AscendC::Reg
