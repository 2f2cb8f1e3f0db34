// Gathers and scatters between UB and registers.
#pragma once

#include "ascendc/reg/address.h"

namespace AscendC::Reg {
namespace detail {

/// The index types for elements of T.
template <class T>
inline constexpr DTypeSet kIndices = sizeof(T) <= 2   ? kSetOf<uint16_t>
                                     : sizeof(T) == 4 ? kSetOf<uint32_t>
                                                      : kOnly<uint32_t, uint64_t>;

/// Where the two words of each 64-bit element lie, counted in words.
template <class R, class Index>
Planes word_indices(const Index& index, const MaskReg& mask) {
  static_assert(!kPaired<R> || !kTwoPart<Index> || kPaired<Index>,
                "Reg::Gather and Reg::Scatter need 64 indices for a register with RegTraitNumTwo");
  Planes words;
  if constexpr (kTwoPart<Index>) {
    words.low = planes_of(index).low;
  } else {
    words.low = index.reg[0];
  }
  emit<uint32_t>(op::vmuls, words.low, words.low, 2U, mask);
  emit<uint32_t>(op::vadds, words.high, words.low, 1U, mask);
  return words;
}

template <class T>
const uint32_t* words_at(const T* elements) {
  return reinterpret_cast<const uint32_t*>(elements);
}

}  // namespace detail

/// dstReg[i] = baseAddr[index[i]]. Bytes are extended to 16 bits with zeros.
template <class T0 = DefaultType, class T1, class T2 = DefaultType, detail::Tensor T3, detail::Tensor T4>
void Gather(T3& dstReg, T1* baseAddr, T4& index, MaskReg& mask) {
  using namespace detail;
  AIVSIM_REG_TAKES(Gather, T0, T3, kAnyType);
  AIVSIM_REG_TAKES(Gather, T2, T4, kIndices<T1>);
  static_assert(sizeof(Element<T3>) == (sizeof(T1) == 1 ? 2 : sizeof(T1)),
                "Reg::Gather gives elements as wide as those in UB, or of 16 bits for bytes");
  if constexpr (sizeof(T1) == 8) {
    const MaskReg active = plane_mask<T3>(mask);
    const Planes words = word_indices<T3>(index, active);
    Planes values;
    vgather2(typed<uint32_t>(values.low), words_at(baseAddr), typed<uint32_t>(words.low), active);
    vgather2(typed<uint32_t>(values.high), words_at(baseAddr), typed<uint32_t>(words.high), active);
    set_planes(dstReg, values);
  } else {
    vgather2(dstReg.reg[0], baseAddr, index.reg[0], mask);
  }
}

/// Block i of `dstReg` comes from index[i] bytes after `baseAddr`.
template <class T = DefaultType, detail::Tensor U, detail::Tensor S>
void GatherB(U& dstReg, T* baseAddr, S& index, MaskReg& mask) {
  using namespace detail;
  AIVSIM_REG_TAKES(GatherB, T, U, kAnyType);
  AIVSIM_REG_TAKES(GatherB, DefaultType, S, kSetOf<uint32_t>);
  AIVSIM_REG_SINGLE(GatherB, U);
  const auto gather = [&](const MaskReg& active) {
    vgatherb(typed<Lane<T>>(dstReg), reinterpret_cast<const Lane<T>*>(baseAddr), index.reg[0], active);
  };
  if constexpr (kTwoPart<U>) {
    gather(plane_mask<U>(mask));
  } else {
    gather(mask);
  }
}

/// baseAddr[index[i]] = srcReg[i], or srcReg[2 * i] for bytes.
template <class T = DefaultType, class U = DefaultType, detail::Tensor S, detail::Tensor V>
void Scatter(T* baseAddr, S& srcReg, V& index, MaskReg& mask) {
  using namespace detail;
  AIVSIM_REG_TAKES(Scatter, T, S, kAnyType);
  AIVSIM_REG_TAKES(Scatter, U, V, kIndices<T>);
  if constexpr (sizeof(T) == 8) {
    const MaskReg active = plane_mask<S>(mask);
    const Planes words = word_indices<S>(index, active);
    const Planes values = planes_of(srcReg);
    vscatter(typed<uint32_t>(values.low), words_at(baseAddr), typed<uint32_t>(words.low), active);
    vscatter(typed<uint32_t>(values.high), words_at(baseAddr), typed<uint32_t>(words.high), active);
  } else {
    vscatter(srcReg.reg[0], baseAddr, index.reg[0], mask);
  }
}

// The older names.
template <class T0 = DefaultType, class T1, class T2 = DefaultType, detail::Tensor T3, detail::Tensor T4>
void DataCopyGather(T3& dstReg, T1* baseAddr, T4& index, MaskReg& mask) {
  Gather<T0, T1, T2>(dstReg, baseAddr, index, mask);
}
template <class T = DefaultType, detail::Tensor U, detail::Tensor S>
void DataCopyGatherB(U& dstReg, T* baseAddr, S& index, MaskReg& mask) {
  GatherB(dstReg, baseAddr, index, mask);
}
template <class T = DefaultType, class U = DefaultType, detail::Tensor S, detail::Tensor V>
void DataCopyScatter(T* baseAddr, S& srcReg, V& index, MaskReg& mask) {
  Scatter<T, U>(baseAddr, srcReg, index, mask);
}

}  // namespace AscendC::Reg
