// Loads and stores of vectors and masks at aligned addresses: LoadAlign and StoreAlign, once both called
// DataCopy.
#pragma once

#include "ascendc/reg/address.h"

namespace AscendC::Reg {
namespace detail {

constexpr bool is_dual(LoadDist dist) {
  return dist == LoadDist::DIST_DINTLV_B8 || dist == LoadDist::DIST_DINTLV_B16 ||
         dist == LoadDist::DIST_DINTLV_B32;
}
constexpr bool is_dual(StoreDist dist) {
  return dist == StoreDist::DIST_INTLV_B8 || dist == StoreDist::DIST_INTLV_B16 ||
         dist == StoreDist::DIST_INTLV_B32;
}
constexpr bool is_single(LoadDist dist) {
  return !is_dual(dist) && dist != LoadDist::DIST_BDINTLV && dist < LoadDist::DIST_SPLT4CHN_B8;
}
constexpr bool is_single(StoreDist dist) {
  return !is_dual(dist) && (dist < StoreDist::DIST_MRG4CHN_B8 || dist == StoreDist::DIST_NORM);
}

template <PostLiteral Mode, LoadDist How, class R, class T>
void load(R& dst, T*& pointer, int32_t stride, AddrReg offset = {}) {
  AIVSIM_REG_TAKES(LoadAlign, T, R, kAnyType);
  static_assert(is_single(How), "Reg::LoadAlign does not take this LoadDist for one register");
  using L = LaneOf<R>;
  if constexpr (kPaired<R>) {
    vlds(typed<L>(dst.reg[0]), typed<L>(dst.reg[1]), base_of<Mode>(pointer, offset), stride,
         sizeof(L) == 2 ? DINTLV_B16() : DINTLV_B32(), post_of(Mode));
  } else if constexpr (Mode == kInPlace) {
    vlds(typed<L>(dst), offset_by(pointer, offset), stride, static_cast<Dist>(How));
  } else {
    vlds(typed<L>(dst), pointer, stride, static_cast<Dist>(How), POST_UPDATE);
  }
}

template <PostLiteral Mode, LoadDist How, class R, class T>
void load_dual(R& even, R& odd, T*& pointer, int32_t stride, AddrReg offset = {}) {
  AIVSIM_REG_TAKES(LoadAlign, T, R, kAnyType);
  AIVSIM_REG_SINGLE(LoadAlign, R);
  static_assert(is_dual(How), "Reg::LoadAlign does not take this LoadDist for two registers");
  using L = LaneOf<R>;
  vlds(typed<L>(even), typed<L>(odd), base_of<Mode>(pointer, offset), stride, static_cast<Dist>(How),
       post_of(Mode));
}

template <PostLiteral Mode, StoreDist How, class R, class T>
void store(T*& pointer, const R& src, const MaskReg& mask, int32_t stride, AddrReg offset = {}) {
  AIVSIM_REG_TAKES(StoreAlign, T, R, kAnyType);
  static_assert(is_single(How), "Reg::StoreAlign does not take this StoreDist for one register");
  using L = LaneOf<R>;
  constexpr auto kDist = static_cast<DistVST>(How);
  T* const address = offset_by(pointer, offset);
  const auto store_first = [&](const Vector& lanes, const MaskReg& active) {
    if constexpr (Mode == kInPlace) {
      vsts(typed<L>(lanes), address, stride, kDist, active);
    } else {
      vsts(typed<L>(lanes), pointer, stride, kDist, active, POST_UPDATE);
    }
  };
  if constexpr (kPaired<R>) {
    const MemoryMasks<R> masks(mask);
    const Planes halves = halves_of(src);
    store_first(halves.low, masks.first);
    vsts(typed<L>(halves.high), address, (Mode == kInPlace ? stride : 0) + int32_t{kVectorBytes / sizeof(T)},
         kDist, masks.second);
  } else if constexpr (kTwoPart<R>) {
    store_first(src, MemoryMasks<R>(mask).first);
  } else {
    store_first(src, mask);
  }
}

template <StoreDist How, class R, class T>
void store_dual(T* pointer, const R& even, const R& odd, const MaskReg& mask, AddrReg offset = {}) {
  AIVSIM_REG_TAKES(StoreAlign, T, R, kAnyType);
  AIVSIM_REG_SINGLE(StoreAlign, R);
  static_assert(is_dual(How), "Reg::StoreAlign does not take this StoreDist for two registers");
  vst(typed<LaneOf<R>>(even), typed<LaneOf<R>>(odd), pointer, offset, static_cast<DistVST>(How), mask);
}

// Both strides count 32-byte blocks.
template <PostLiteral Mode, class R, class T>
void load_blocks(R& dst, T*& pointer, uint32_t block_stride, uint32_t repeat_stride, const MaskReg& mask) {
  AIVSIM_REG_TAKES(LoadAlign, T, R, kTwoPart<R> ? 0 : kAnyType);
  vsldb(typed<LaneOf<R>>(dst), pointer, block_stride << 16U | (repeat_stride & 0xffffU), mask, post_of(Mode));
}

template <PostLiteral Mode, class R, class T>
void store_blocks(T*& pointer, const R& src, uint32_t block_stride, uint32_t repeat_stride,
                  const MaskReg& mask) {
  AIVSIM_REG_TAKES(StoreAlign, T, R, kTwoPart<R> ? 0 : kAnyType);
  vsstb(typed<LaneOf<R>>(src), pointer, block_stride << 16U | (repeat_stride & 0xffffU), mask, post_of(Mode));
}

template <PostLiteral Mode, MaskDist How, class T>
void load_mask(MaskReg& mask, T*& pointer, int32_t bytes, AddrReg offset = {}) {
  plds(mask, base_of<Mode>(pointer, offset), bytes, static_cast<Dist>(How), post_of(Mode));
}

template <PostLiteral Mode, MaskDist How, class T>
void store_mask(T*& pointer, const MaskReg& mask, int32_t bytes, AddrReg offset = {}) {
  static_assert(How != MaskDist::DIST_DS, "Reg::StoreAlign takes DIST_NORM or DIST_PACK for a mask");
  psts(mask, base_of<Mode>(pointer, offset), bytes, static_cast<Dist>(How), post_of(Mode));
}

}  // namespace detail

#define AIVSIM_REG_LOADS(Name)                                                                        \
  template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, detail::Tensor U>             \
  void Name(U& dstReg, T* srcAddr) {                                                                  \
    detail::load<detail::kInPlace, dist>(dstReg, srcAddr, 0);                                         \
  }                                                                                                   \
  template <class T = DefaultType, PostLiteral postMode, LoadDist dist = LoadDist::DIST_NORM,         \
            detail::Tensor U>                                                                         \
  void Name(U& dstReg, T*& srcAddr, int32_t postUpdateStride) {                                       \
    detail::load<postMode, dist>(dstReg, srcAddr, postUpdateStride);                                  \
  }                                                                                                   \
  template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, detail::Tensor U>             \
  void Name(U& dstReg, T* srcAddr, AddrReg offset) {                                                  \
    detail::load<detail::kInPlace, dist>(dstReg, srcAddr, 0, offset);                                 \
  }                                                                                                   \
  template <class T = DefaultType, LoadDist dist, detail::Tensor U>                                   \
  void Name(U& dstReg0, U& dstReg1, T* srcAddr) {                                                     \
    detail::load_dual<detail::kInPlace, dist>(dstReg0, dstReg1, srcAddr, 0);                          \
  }                                                                                                   \
  template <class T = DefaultType, PostLiteral postMode, LoadDist dist, detail::Tensor U>             \
  void Name(U& dstReg0, U& dstReg1, T*& srcAddr, int32_t postUpdateStride) {                          \
    detail::load_dual<postMode, dist>(dstReg0, dstReg1, srcAddr, postUpdateStride);                   \
  }                                                                                                   \
  template <class T = DefaultType, LoadDist dist, detail::Tensor U>                                   \
  void Name(U& dstReg0, U& dstReg1, T* srcAddr, AddrReg offset) {                                     \
    detail::load_dual<detail::kInPlace, dist>(dstReg0, dstReg1, srcAddr, 0, offset);                  \
  }                                                                                                   \
  template <class T = DefaultType, DataCopyMode dataMode, detail::Tensor U>                           \
  void Name(U& dstReg, T* srcAddr, uint32_t dataBlockStride, MaskReg& mask) {                         \
    detail::load_blocks<detail::kInPlace>(dstReg, srcAddr, dataBlockStride, 0, mask);                 \
  }                                                                                                   \
  template <class T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, detail::Tensor U>     \
  void Name(U& dstReg, T*& srcAddr, uint32_t dataBlockStride, uint32_t repeatStride, MaskReg& mask) { \
    detail::load_blocks<postMode>(dstReg, srcAddr, dataBlockStride, repeatStride, mask);              \
  }                                                                                                   \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                             \
  void Name(MaskReg& mask, T* srcAddr) {                                                              \
    detail::load_mask<detail::kInPlace, dist>(mask, srcAddr, 0);                                      \
  }                                                                                                   \
  template <class T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>                       \
  void Name(MaskReg& mask, T*& srcAddr, int32_t offset) {                                             \
    detail::load_mask<postMode, dist>(mask, srcAddr, offset);                                         \
  }                                                                                                   \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                             \
  void Name(MaskReg& mask, T* srcAddr, AddrReg offset) {                                              \
    detail::load_mask<detail::kInPlace, dist>(mask, srcAddr, 0, offset);                              \
  }

#define AIVSIM_REG_STORES(Name)                                                                       \
  template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, detail::Tensor U>           \
  void Name(T* dstAddr, U& srcReg, MaskReg& mask) {                                                   \
    detail::store<detail::kInPlace, dist>(dstAddr, srcReg, mask, 0);                                  \
  }                                                                                                   \
  template <class T = DefaultType, PostLiteral postMode, StoreDist dist = StoreDist::DIST_NORM,       \
            detail::Tensor U>                                                                         \
  void Name(T*& dstAddr, U& srcReg, int32_t postUpdateStride, MaskReg& mask) {                        \
    detail::store<postMode, dist>(dstAddr, srcReg, mask, postUpdateStride);                           \
  }                                                                                                   \
  template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, detail::Tensor U>           \
  void Name(T* dstAddr, U& srcReg, AddrReg offset, MaskReg& mask) {                                   \
    detail::store<detail::kInPlace, dist>(dstAddr, srcReg, mask, 0, offset);                          \
  }                                                                                                   \
  template <class T = DefaultType, StoreDist dist, detail::Tensor U>                                  \
  void Name(T* dstAddr, U& srcReg0, U& srcReg1, MaskReg& mask) {                                      \
    detail::store_dual<dist>(dstAddr, srcReg0, srcReg1, mask);                                        \
  }                                                                                                   \
  template <class T = DefaultType, StoreDist dist, detail::Tensor U>                                  \
  void Name(T* dstAddr, U& srcReg0, U& srcReg1, AddrReg offset, MaskReg& mask) {                      \
    detail::store_dual<dist>(dstAddr, srcReg0, srcReg1, mask, offset);                                \
  }                                                                                                   \
  template <class T = DefaultType, DataCopyMode dataMode, detail::Tensor U>                           \
  void Name(T* dstAddr, U& srcReg, uint32_t dataBlockStride, MaskReg& mask) {                         \
    detail::store_blocks<detail::kInPlace>(dstAddr, srcReg, dataBlockStride, 0, mask);                \
  }                                                                                                   \
  template <class T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, detail::Tensor U>     \
  void Name(T*& dstAddr, U& srcReg, uint32_t dataBlockStride, uint32_t repeatStride, MaskReg& mask) { \
    detail::store_blocks<postMode>(dstAddr, srcReg, dataBlockStride, repeatStride, mask);             \
  }                                                                                                   \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                             \
  void Name(T* dstAddr, MaskReg& mask) {                                                              \
    detail::store_mask<detail::kInPlace, dist>(dstAddr, mask, 0);                                     \
  }                                                                                                   \
  template <class T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>                       \
  void Name(T*& dstAddr, MaskReg& mask, int32_t offset) {                                             \
    detail::store_mask<postMode, dist>(dstAddr, mask, offset);                                        \
  }                                                                                                   \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                             \
  void Name(T* dstAddr, MaskReg& mask, AddrReg offset) {                                              \
    detail::store_mask<detail::kInPlace, dist>(dstAddr, mask, 0, offset);                             \
  }

AIVSIM_REG_LOADS(LoadAlign)
AIVSIM_REG_LOADS(DataCopy)
AIVSIM_REG_STORES(StoreAlign)
AIVSIM_REG_STORES(DataCopy)
#undef AIVSIM_REG_LOADS
#undef AIVSIM_REG_STORES

}  // namespace AscendC::Reg
