// Making and combining mask registers.
#pragma once

#include "ascendc/reg/read_only.h"

namespace AscendC::Reg {
namespace detail {

inline constexpr std::array<const char*, 16> kPatterns{
    "PAT_ALL",  "PAT_VL1",   "PAT_VL2", "PAT_VL3", "PAT_VL4", "PAT_VL8", "PAT_VL16", "PAT_VL32",
    "PAT_VL64", "PAT_VL128", "PAT_M3",  "PAT_M4",  "PAT_H",   "PAT_Q",   nullptr,    "PAT_ALLF"};

/// A mask for a wide type is made for its parts, and then spread if both are in one register.
template <class T>
using MaskLane = Unsigned<kWide<T> ? sizeof(T) / 2 : sizeof(T)>;

}  // namespace detail

#define AIVSIM_REG_MASK_LOGIC(Name, instruction)                                \
  inline void Name(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask) { \
    detail::emit<uint8_t>(instruction, dst, src0, src1, mask);                  \
  }
#define AIVSIM_REG_MASK_RESIZE(Name, instruction)                          \
  template <HighLowPart part = HighLowPart::LOWEST>                        \
  void Name(MaskReg& dst, MaskReg& src) {                                  \
    detail::emit<uint8_t>(instruction, dst, src, detail::half_attr(part)); \
  }
#define AIVSIM_REG_MASK_SHUFFLE(Name, instruction)                                                        \
  template <class T>                                                                                      \
  void Name(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1) {                                 \
    static_assert(sizeof(T) <= 4, "Reg::" #Name " takes masks for elements of 1, 2 or 4 bytes");          \
    using L = detail::Unsigned<sizeof(T)>;                                                                \
    detail::emit<L>(detail::by_width<L>(instruction "_b8", instruction "_b16", instruction "_b32"), dst0, \
                    detail::mask_out<L>(dst1), src0, src1);                                               \
  }

// Each has an older name too.
AIVSIM_REG_MASK_LOGIC(And, "pto.pand")
AIVSIM_REG_MASK_LOGIC(MaskAnd, "pto.pand")
AIVSIM_REG_MASK_LOGIC(Or, "pto.por")
AIVSIM_REG_MASK_LOGIC(MaskOr, "pto.por")
AIVSIM_REG_MASK_LOGIC(Xor, "pto.pxor")
AIVSIM_REG_MASK_LOGIC(MaskXor, "pto.pxor")
AIVSIM_REG_MASK_LOGIC(Select, "pto.psel")
AIVSIM_REG_MASK_LOGIC(MaskSel, "pto.psel")
AIVSIM_REG_MASK_RESIZE(Pack, "pto.ppack")
AIVSIM_REG_MASK_RESIZE(MaskPack, "pto.ppack")
AIVSIM_REG_MASK_RESIZE(UnPack, "pto.punpack")
AIVSIM_REG_MASK_RESIZE(MaskUnPack, "pto.punpack")
AIVSIM_REG_MASK_SHUFFLE(Interleave, "pto.pintlv")
AIVSIM_REG_MASK_SHUFFLE(MaskInterleave, "pto.pintlv")
AIVSIM_REG_MASK_SHUFFLE(DeInterleave, "pto.pdintlv")
AIVSIM_REG_MASK_SHUFFLE(MaskDeInterleave, "pto.pdintlv")
#undef AIVSIM_REG_MASK_LOGIC
#undef AIVSIM_REG_MASK_RESIZE
#undef AIVSIM_REG_MASK_SHUFFLE

inline void Not(MaskReg& dst, MaskReg& src, MaskReg& mask) {
  detail::emit<uint8_t>("pto.pnot", dst, src, mask);
}
inline void Move(MaskReg& dst, MaskReg& src) { detail::emit<uint8_t>("aiv.pmov", dst, src); }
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
  MaskReg mask;
  detail::emit<L>(detail::by_width<L>("pto.pset_b8", "pto.pset_b16", "pto.pset_b32"), mask,
                  detail::attr("pattern", detail::kPatterns[static_cast<size_t>(kPattern)]));
  if constexpr (kSpread) UnPack(mask, mask);
  return mask;
}

/// The first `scalarValue` elements. It then takes a register's worth off `scalarValue`, stopping at 0.
template <class T, RegTrait regTrait = RegTraitNumOne>
MaskReg UpdateMask(uint32_t& scalarValue) {
  using L = detail::MaskLane<T>;
  const uint32_t count = scalarValue;
  MaskReg mask;
  detail::emit<L>(detail::by_width<L>("pto.plt_b8", "pto.plt_b16", "pto.plt_b32"), mask, count,
                  aivsim::native::scalar_out(scalarValue));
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
  return detail::make<detail::Unsigned<sizeof(T)>, MaskReg>("aiv.get_mask_spr");
}

template <class T = DefaultType, int16_t offset, detail::Tensor U>
void MaskGenWithRegTensor(MaskReg& dst, U& srcReg) {
  AIVSIM_REG_TAKES(MaskGenWithRegTensor, T, U, detail::kAnyType);
  constexpr int kBytes = sizeof(detail::Element<U>);
  static_assert(kBytes == 2 || kBytes == 4, "Reg::MaskGenWithRegTensor takes elements of 2 or 4 bytes");
  static_assert(offset >= 0 && offset < 8 * kBytes,
                "Reg::MaskGenWithRegTensor takes an offset below 16 for 2-byte elements, and below 32 for 4");
  detail::emit<detail::Unsigned<kBytes>>("aiv.movvp", dst, srcReg, int32_t{offset});
}

}  // namespace AscendC::Reg
