// Where loads and stores go: address registers, post-updates, and the barrier that orders accesses.
#pragma once

#include "ascendc/reg/wide.h"

namespace AscendC::Reg {
namespace detail {

inline constexpr PostLiteral kInPlace = PostLiteral::POST_MODE_NORMAL;

constexpr Post post_of(PostLiteral mode) { return static_cast<Post>(mode); }

/// The variable that an access goes through: the user's if it is updated, and otherwise `spare`.
template <PostLiteral Mode, class T>
T*& base_of(T*& pointer, AddrReg offset, T*&& spare = nullptr) {
  return Mode == kInPlace ? spare = offset_by(pointer, offset) : pointer;
}

constexpr MemBarKind barrier_of(MemType from, MemType to) {
  constexpr MemBarKind kNone = aivsim::builtins::kNotGiven<MemBarKind>;
  constexpr std::array<std::array<MemBarKind, 6>, 6> kKinds{{{VST_VST, VST_VLD, VST_ST, VST_LD, kNone, kNone},
                                                             {VLD_VST, kNone, VLD_ST, kNone, kNone, kNone},
                                                             {ST_VST, ST_VLD, kNone, kNone, kNone, kNone},
                                                             {LD_VST, kNone, kNone, kNone, kNone, kNone},
                                                             {kNone, kNone, kNone, kNone, VV_ALL, VS_ALL},
                                                             {kNone, kNone, kNone, kNone, SV_ALL, kNone}}};
  return kKinds[static_cast<size_t>(from)][static_cast<size_t>(to)];
}

}  // namespace detail

/// The offset of the element at the sum of each index times its stride.
template <class T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0) {
  return {static_cast<uint32_t>(sizeof(T) * index0 * stride0)};
}
template <class T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1, uint32_t stride1) {
  return CreateAddrReg<T>(1, index0 * stride0 + index1 * stride1);
}
template <class T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1, uint32_t stride1, uint16_t index2,
                      uint32_t stride2) {
  return CreateAddrReg<T>(1, index0 * stride0 + index1 * stride1, index2, stride2);
}
template <class T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1, uint32_t stride1, uint16_t index2,
                      uint32_t stride2, uint16_t index3, uint32_t stride3) {
  return CreateAddrReg<T>(1, index0 * stride0 + index1 * stride1, index2, stride2, index3, stride3);
}

template <MemType src, MemType dst>
void LocalMemBar() {
  constexpr MemBarKind kKind = detail::barrier_of(src, dst);
  static_assert(kKind != aivsim::builtins::kNotGiven<MemBarKind>,
                "Reg::LocalMemBar does not take this pair of MemTypes");
  mem_bar(kKind);
}

template <SpecialPurposeReg spr>
void ClearSpr() {
  sprclr(SPR_AR);
}

/// In bytes.
template <SpecialPurposeReg spr>
int64_t GetSpr() {
  return get_ar();
}

}  // namespace AscendC::Reg

namespace AscendC {
using Reg::ClearSpr;
using Reg::GetSpr;
}  // namespace AscendC
