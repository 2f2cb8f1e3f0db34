// Reductions and histograms.
#pragma once

#include "ascendc/reg/wide.h"

namespace AscendC::Reg {
namespace detail {

/// Sums of 16-bit integers have 32 bits.
template <ReduceType Type, class T>
inline constexpr DTypeSet kReduced = Type != ReduceType::SUM || (kSetOf<T> & kInt16) == 0 ? kSetOf<T>
                                     : std::is_signed_v<T>                                ? kSetOf<int32_t>
                                                                                          : kSetOf<uint32_t>;

template <ReduceType Type>
constexpr auto by_reduction(auto sum, auto max, auto min) {
  static_assert(Type != ReduceType::NONE, "Reg::Reduce and Reg::ReduceDataBlock take SUM, MAX or MIN");
  return op::either<Type == ReduceType::SUM>(sum, op::either<Type == ReduceType::MAX>(max, min));
}

/// The result is the first element. MAX and MIN put its index in the second.
template <ReduceType Type, class T, class U, MaskMergeMode Mode, class S, class V>
void reduce(S& dst, const V& src, const MaskReg& mask) {
  AIVSIM_REG_TAKES(Reduce, U, V, kWordsUp | kHalfAndSingle);
  AIVSIM_REG_TAKES(Reduce, T, S, (kReduced<Type, Element<V>>));
  AIVSIM_REG_ZEROES(Reduce, Mode);
  constexpr auto kReduce = by_reduction<Type>(op::vcadd, op::vcmax, op::vcmin);
  if constexpr (!kWide<Element<V>>) {
    kReduce(dst.reg[0], src.reg[0], mask);
  } else if constexpr (Type == ReduceType::SUM) {
    set_planes(dst, Wide<V>(mask).sum(planes_of(src)));
  } else {
    set_planes(dst, Wide<V>(mask).extreme(kReduce, planes_of(src)));
  }
}

/// One result for each 32 bytes, in the first eight elements.
template <ReduceType Type, class T, MaskMergeMode Mode, class S, class V>
void reduce_blocks(S& dst, const V& src, const MaskReg& mask) {
  AIVSIM_REG_TAKES(ReduceDataBlock, T, V, kInt16 | kInt32 | kHalfAndSingle);
  AIVSIM_REG_ZEROES(ReduceDataBlock, Mode);
  emit<Element<V>>(by_reduction<Type>(op::vcgadd, op::vcgmax, op::vcgmin), dst, src, mask);
}

template <ReduceType Type, class T, class U, MaskMergeMode Mode, class S, class V>
void reduce_blocks_to(S& dst, const V& src, const MaskReg& mask) {
  AIVSIM_REG_TAKES(ReduceDataBlock, T, S, (kReduced<Type, Element<V>>));
  reduce_blocks<Type, U, Mode>(dst, src, mask);
}

template <class T, MaskMergeMode Mode, class R>
void sum_pairs(R& dst, const R& src, const MaskReg& mask) {
  AIVSIM_REG_TAKES(PairReduceElem, T, R, kHalfAndSingle);
  AIVSIM_REG_ZEROES(PairReduceElem, Mode);
  emit<Element<R>>(op::vcpadd, dst, src, mask);
}

}  // namespace detail

// The vendor's reductions take their sources by value. Calls go to a second form, which saves the copies.
// The last arguments are the template parameters that come before T.
#define AIVSIM_REG_REDUCTION(Name, how, ...)                                                               \
  template <__VA_ARGS__ __VA_OPT__(, ) class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, \
            detail::Tensor U>                                                                              \
  void Name(U& dstReg, U srcReg, MaskReg mask) {                                                           \
    how(dstReg, srcReg, mask);                                                                             \
  }                                                                                                        \
  template <__VA_ARGS__ __VA_OPT__(, ) class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, \
            class..., class E, const RegTrait& trait>                                                      \
  void Name(RegTensor<E, trait>& dstReg, const RegTensor<E, trait>& srcReg, const MaskReg& mask) {         \
    how(dstReg, srcReg, mask);                                                                             \
  }
// The same, where the result may be wider than the source.
#define AIVSIM_REG_WIDENING(Name, how, ...)                                                   \
  template <__VA_ARGS__ __VA_OPT__(, ) class T = DefaultType, class U = DefaultType,          \
            MaskMergeMode mode = MaskMergeMode::ZEROING, detail::Tensor S, detail::Tensor V>  \
  void Name(S& dstReg, V srcReg, MaskReg mask) {                                              \
    how(dstReg, srcReg, mask);                                                                \
  }                                                                                           \
  template <__VA_ARGS__ __VA_OPT__(, ) class T = DefaultType, class U = DefaultType,          \
            MaskMergeMode mode = MaskMergeMode::ZEROING, class..., detail::Tensor S, class E, \
            const RegTrait& trait>                                                            \
  void Name(S& dstReg, const RegTensor<E, trait>& srcReg, const MaskReg& mask) {              \
    how(dstReg, srcReg, mask);                                                                \
  }

AIVSIM_REG_WIDENING(Reduce, (detail::reduce<type, T, U, mode>), ReduceType type = ReduceType::SUM)
AIVSIM_REG_REDUCTION(ReduceDataBlock, (detail::reduce_blocks<type, T, mode>),
                     ReduceType type = ReduceType::SUM)
AIVSIM_REG_WIDENING(ReduceDataBlock, (detail::reduce_blocks_to<type, T, U, mode>),
                    ReduceType type = ReduceType::SUM)
AIVSIM_REG_REDUCTION(PairReduceElem, (detail::sum_pairs<T, mode>), PairReduce type = PairReduce::SUM)

// The older names.
AIVSIM_REG_WIDENING(ReduceSum, (detail::reduce<ReduceType::SUM, T, U, mode>))
AIVSIM_REG_REDUCTION(ReduceMax, (detail::reduce<ReduceType::MAX, T, T, mode>))
AIVSIM_REG_REDUCTION(ReduceMin, (detail::reduce<ReduceType::MIN, T, T, mode>))
AIVSIM_REG_REDUCTION(ReduceSumWithDataBlock, (detail::reduce_blocks<ReduceType::SUM, T, mode>))
AIVSIM_REG_REDUCTION(ReduceMaxWithDataBlock, (detail::reduce_blocks<ReduceType::MAX, T, mode>))
AIVSIM_REG_REDUCTION(ReduceMinWithDataBlock, (detail::reduce_blocks<ReduceType::MIN, T, mode>))
AIVSIM_REG_REDUCTION(PairReduceSum, (detail::sum_pairs<T, mode>))
#undef AIVSIM_REG_REDUCTION
#undef AIVSIM_REG_WIDENING

/// Adds to the 128 bins of `dstReg`, which are for the bytes from 0 with BIN0 and from 128 with BIN1.
template <class T = DefaultType, class U = DefaultType, HistogramsBinType mode, HistogramsType type,
          detail::Tensor S, detail::Tensor V>
void Histograms(V& dstReg, S& srcReg, MaskReg& mask) {
  using namespace detail;
  AIVSIM_REG_TAKES(Histograms, T, S, kSetOf<uint8_t>);
  AIVSIM_REG_TAKES(Histograms, U, V, kSetOf<uint16_t>);
  static_assert(mode <= HistogramsBinType::BIN1, "Reg::Histograms takes BIN0 or BIN1");
  if constexpr (type == HistogramsType::FREQUENCY) {
    dhistv2(dstReg.reg[0], srcReg.reg[0], mask, static_cast<Bin>(mode));
  } else {
    chistv2(dstReg.reg[0], srcReg.reg[0], mask, static_cast<Bin>(mode));
  }
}

}  // namespace AscendC::Reg
