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
constexpr const char* by_reduction(const char* sum, const char* max, const char* min) {
  static_assert(Type != ReduceType::NONE, "Reg::Reduce and Reg::ReduceDataBlock take SUM, MAX or MIN");
  return Type == ReduceType::SUM ? sum : Type == ReduceType::MAX ? max : min;
}

}  // namespace detail

/// The result is the first element. MAX and MIN put its index in the second.
template <ReduceType type = ReduceType::SUM, class T = DefaultType, class U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, detail::Tensor S, detail::Tensor V>
void Reduce(S& dstReg, const V& srcReg, const MaskReg& mask) {
  using namespace detail;
  AIVSIM_REG_TAKES(Reduce, U, V, kWordsUp | kHalfAndSingle);
  AIVSIM_REG_TAKES(Reduce, T, S, (kReduced<type, Element<V>>));
  AIVSIM_REG_ZEROES(Reduce, mode);
  const char* name = by_reduction<type>("pto.vcadd", "pto.vcmax", "pto.vcmin");
  if constexpr (!kWide<Element<V>>) {
    perform<Element<V>>(name, vec_out<Element<S>>(dstReg), srcReg, mask);
  } else if constexpr (type == ReduceType::SUM) {
    set_planes(dstReg, Wide<V>(mask).sum(planes_of(srcReg)));
  } else {
    set_planes(dstReg, Wide<V>(mask).extreme(name, planes_of(srcReg)));
  }
}

/// One result for each 32 bytes, in the first eight elements.
template <ReduceType type = ReduceType::SUM, class T = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, detail::Tensor U>
void ReduceDataBlock(U& dstReg, const U& srcReg, const MaskReg& mask) {
  using namespace detail;
  AIVSIM_REG_TAKES(ReduceDataBlock, T, U, kInt16 | kInt32 | kHalfAndSingle);
  AIVSIM_REG_ZEROES(ReduceDataBlock, mode);
  emit<Element<U>>(by_reduction<type>("pto.vcgadd", "pto.vcgmax", "pto.vcgmin"), dstReg, srcReg, mask);
}

template <ReduceType type = ReduceType::SUM, class T = DefaultType, class U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, detail::Tensor S, detail::Tensor V>
void ReduceDataBlock(S& dstReg, const V& srcReg, const MaskReg& mask) {
  AIVSIM_REG_TAKES(ReduceDataBlock, T, S, (detail::kReduced<type, detail::Element<V>>));
  ReduceDataBlock<type, U, mode, V>(reinterpret_cast<V&>(dstReg), srcReg, mask);
}

template <PairReduce type = PairReduce::SUM, class T = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, detail::Tensor U>
void PairReduceElem(U& dstReg, const U& srcReg, const MaskReg& mask) {
  AIVSIM_REG_TAKES(PairReduceElem, T, U, detail::kHalfAndSingle);
  AIVSIM_REG_ZEROES(PairReduceElem, mode);
  detail::emit<detail::Element<U>>("pto.vcpadd", dstReg, srcReg, mask);
}

// The older names.
template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          detail::Tensor S, detail::Tensor V>
void ReduceSum(S& dstReg, const V& srcReg, const MaskReg& mask) {
  Reduce<ReduceType::SUM, T, U, mode>(dstReg, srcReg, mask);
}

#define AIVSIM_REG_REDUCTION(Name, ...)                                                           \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, detail::Tensor U> \
  void Name(U& dstReg, const U& srcReg, const MaskReg& mask) {                                    \
    __VA_ARGS__(dstReg, srcReg, mask);                                                            \
  }

AIVSIM_REG_REDUCTION(ReduceMax, Reduce<ReduceType::MAX, T, T, mode>)
AIVSIM_REG_REDUCTION(ReduceMin, Reduce<ReduceType::MIN, T, T, mode>)
AIVSIM_REG_REDUCTION(ReduceSumWithDataBlock, ReduceDataBlock<ReduceType::SUM, T, mode>)
AIVSIM_REG_REDUCTION(ReduceMaxWithDataBlock, ReduceDataBlock<ReduceType::MAX, T, mode>)
AIVSIM_REG_REDUCTION(ReduceMinWithDataBlock, ReduceDataBlock<ReduceType::MIN, T, mode>)
AIVSIM_REG_REDUCTION(PairReduceSum, PairReduceElem<PairReduce::SUM, T, mode>)
#undef AIVSIM_REG_REDUCTION

/// Adds to the 128 bins of `dstReg`, which are for the bytes from 0 with BIN0 and from 128 with BIN1.
template <class T = DefaultType, class U = DefaultType, HistogramsBinType mode, HistogramsType type,
          detail::Tensor S, detail::Tensor V>
void Histograms(V& dstReg, const S& srcReg, const MaskReg& mask) {
  using namespace detail;
  AIVSIM_REG_TAKES(Histograms, T, S, kSetOf<uint8_t>);
  AIVSIM_REG_TAKES(Histograms, U, V, kSetOf<uint16_t>);
  static_assert(mode <= HistogramsBinType::BIN1, "Reg::Histograms takes BIN0 or BIN1");
  perform<uint8_t>(type == HistogramsType::FREQUENCY ? "pto.dhistv2" : "pto.chistv2",
                   vec_out<uint16_t>(dstReg), vec<uint16_t>(dstReg), srcReg, mask,
                   static_cast<int32_t>(mode));
}

}  // namespace AscendC::Reg
