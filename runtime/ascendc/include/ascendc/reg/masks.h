// Making and combining mask registers.
#pragma once

#include "ascendc/reg/read_only.h"

namespace AscendC::Reg {
namespace detail {

/// A mask for a wide type is made for its parts, and then spread if both are in one register.
template <class T>
using MaskLane = Unsigned<kWide<T> ? sizeof(T) / 2 : sizeof(T)>;

}  // namespace detail

#define AIVSIM_REG_MASK_LOGIC(Name, instruction)                                \
  inline void Name(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask) { \
    instruction(dst, src0, src1, mask);                                         \
  }
#define AIVSIM_REG_MASK_RESIZE(Name, instruction)   \
  template <HighLowPart part = HighLowPart::LOWEST> \
  void Name(MaskReg& dst, MaskReg& src) {           \
    instruction(dst, src, detail::half_of(part));   \
  }
#define AIVSIM_REG_MASK_SHUFFLE(Name, instruction)                                               \
  template <class T>                                                                             \
  void Name(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1) {                        \
    static_assert(sizeof(T) <= 4, "Reg::" #Name " takes masks for elements of 1, 2 or 4 bytes"); \
    constexpr auto kShuffle = sizeof(T) == 1   ? instruction##_b8                                \
                              : sizeof(T) == 2 ? instruction##_b16                               \
                                               : instruction##_b32;                              \
    kShuffle(dst0, dst1, src0, src1);                                                            \
  }

// Each has an older name too.
AIVSIM_REG_MASK_LOGIC(And, pand)
AIVSIM_REG_MASK_LOGIC(MaskAnd, pand)
AIVSIM_REG_MASK_LOGIC(Or, por)
AIVSIM_REG_MASK_LOGIC(MaskOr, por)
AIVSIM_REG_MASK_LOGIC(Xor, pxor)
AIVSIM_REG_MASK_LOGIC(MaskXor, pxor)
AIVSIM_REG_MASK_LOGIC(Select, psel)
AIVSIM_REG_MASK_LOGIC(MaskSel, psel)
AIVSIM_REG_MASK_RESIZE(Pack, ppack)
AIVSIM_REG_MASK_RESIZE(MaskPack, ppack)
AIVSIM_REG_MASK_RESIZE(UnPack, punpack)
AIVSIM_REG_MASK_RESIZE(MaskUnPack, punpack)
AIVSIM_REG_MASK_SHUFFLE(Interleave, pintlv)
AIVSIM_REG_MASK_SHUFFLE(MaskInterleave, pintlv)
AIVSIM_REG_MASK_SHUFFLE(DeInterleave, pdintlv)
AIVSIM_REG_MASK_SHUFFLE(MaskDeInterleave, pdintlv)
#undef AIVSIM_REG_MASK_LOGIC
#undef AIVSIM_REG_MASK_RESIZE
#undef AIVSIM_REG_MASK_SHUFFLE

inline void Not(MaskReg& dst, MaskReg& src, MaskReg& mask) { pnot(dst, src, mask); }
inline void Move(MaskReg& dst, MaskReg& src) { pmov(dst, src); }
inline void Move(MaskReg& dst, MaskReg& src, MaskReg& mask) { And(dst, src, src, mask); }
inline void MaskNot(MaskReg& dst, MaskReg& src, MaskReg& mask) { Not(dst, src, mask); }
inline void MaskMov(MaskReg& dst, MaskReg& src) { Move(dst, src); }
inline void MaskMov(MaskReg& dst, MaskReg& src, MaskReg& mask) { Move(dst, src, mask); }

template <class T, MaskPattern mode = MaskPattern::ALL, RegTrait regTrait = RegTraitNumOne>
MaskReg CreateMask() {
  using L = detail::MaskLane<T>;
  constexpr bool kSpread = detail::kWide<T> && regTrait.REG_NUM == 1;
  // Spreading keeps only the lower half of the pattern.
  constexpr MaskPattern kPattern = kSpread && mode == MaskPattern::H ? MaskPattern::Q
                                   : kSpread && mode == MaskPattern::Q
                                       ? (sizeof(T) == 8 ? MaskPattern::VL8 : MaskPattern::VL16)
                                       : mode;
  MaskReg mask = aivsim::ascendc::pattern_mask<L>(static_cast<Pat>(kPattern));
  if constexpr (kSpread) UnPack(mask, mask);
  return mask;
}

/// The first `scalarValue` elements. It then takes a register's worth off `scalarValue`, stopping at 0.
template <class T, RegTrait regTrait = RegTraitNumOne>
MaskReg UpdateMask(uint32_t& scalarValue) {
  using L = detail::MaskLane<T>;
  const uint32_t count = scalarValue;
  MaskReg mask = aivsim::ascendc::leading_mask<L>(scalarValue);
  if constexpr (detail::kWide<T> && regTrait.REG_NUM == 1) {
    constexpr uint32_t kElements = detail::kVectorBytes / sizeof(T);
    UnPack(mask, mask);
    scalarValue = count > kElements ? count - kElements : 0;
  }
  return mask;
}

/// What SetVectorMask last wrote.
template <class T>
MaskReg MoveMask() {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "Reg::MoveMask takes elements of 2 or 4 bytes");
  return sizeof(T) == 2 ? movp_b16() : movp_b32();
}

template <class T = DefaultType, int16_t offset, detail::Tensor U>
void MaskGenWithRegTensor(MaskReg& dst, U& srcReg) {
  AIVSIM_REG_TAKES(MaskGenWithRegTensor, T, U, detail::kAnyType);
  constexpr int kBytes = sizeof(detail::Element<U>);
  static_assert(kBytes == 2 || kBytes == 4, "Reg::MaskGenWithRegTensor takes elements of 2 or 4 bytes");
  static_assert(offset >= 0 && offset < 8 * kBytes,
                "Reg::MaskGenWithRegTensor takes an offset below 16 for 2-byte elements, and below 32 for 4");
  movvp(dst, srcReg.reg[0], offset);
}

}  // namespace AscendC::Reg
