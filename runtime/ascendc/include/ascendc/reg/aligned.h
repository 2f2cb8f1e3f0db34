// Loads and stores of vectors and masks at aligned addresses: LoadAlign and StoreAlign, once both called
// DataCopy.
#pragma once

#include "ascendc/reg/address.h"

namespace AscendC::Reg {
namespace detail {

inline constexpr PostLiteral kInPlace = PostLiteral::POST_MODE_NORMAL;

// These give null for a mode that the number of registers does not have.
constexpr const char* dist_token(LoadDist dist) {
  switch (dist) {
    case LoadDist::DIST_NORM: return "NORM";
    case LoadDist::DIST_BRC_B8: return "BRC_B8";
    case LoadDist::DIST_BRC_B16: return "BRC_B16";
    case LoadDist::DIST_BRC_B32: return "BRC_B32";
    case LoadDist::DIST_BLK: return "BRC_BLK";
    case LoadDist::DIST_US_B8: return "US_B8";
    case LoadDist::DIST_US_B16: return "US_B16";
    case LoadDist::DIST_DS_B8: return "DS_B8";
    case LoadDist::DIST_DS_B16: return "DS_B16";
    case LoadDist::DIST_UNPACK_B8: return "UNPK_B8";
    case LoadDist::DIST_UNPACK_B16: return "UNPK_B16";
    case LoadDist::DIST_UNPACK_B32: return "UNPK_B32";
    case LoadDist::DIST_UNPACK4_B8: return "UNPK4";
    case LoadDist::DIST_E2B_B16: return "E2B_B16";
    case LoadDist::DIST_E2B_B32: return "E2B_B32";
    default: return nullptr;
  }
}

constexpr const char* dist_token(StoreDist dist) {
  switch (dist) {
    case StoreDist::DIST_NORM: return "NORM";
    case StoreDist::DIST_NORM_B8: return "NORM_B8";
    case StoreDist::DIST_NORM_B16: return "NORM_B16";
    case StoreDist::DIST_NORM_B32: return "NORM_B32";
    case StoreDist::DIST_FIRST_ELEMENT_B8: return "1PT_B8";
    case StoreDist::DIST_FIRST_ELEMENT_B16: return "1PT_B16";
    case StoreDist::DIST_FIRST_ELEMENT_B32: return "1PT_B32";
    case StoreDist::DIST_PACK_B16: return "PK_B16";
    case StoreDist::DIST_PACK_B32: return "PK_B32";
    case StoreDist::DIST_PACK_B64: return "PK_B64";
    case StoreDist::DIST_PACK4_B32: return "PK4_B32";
    default: return nullptr;
  }
}

constexpr const char* dual_dist_token(LoadDist dist) {
  switch (dist) {
    case LoadDist::DIST_DINTLV_B8: return "DINTLV_B8";
    case LoadDist::DIST_DINTLV_B16: return "DINTLV_B16";
    case LoadDist::DIST_DINTLV_B32: return "DINTLV_B32";
    default: return nullptr;
  }
}

constexpr const char* dual_dist_token(StoreDist dist) {
  switch (dist) {
    case StoreDist::DIST_INTLV_B8: return "INTLV_B8";
    case StoreDist::DIST_INTLV_B16: return "INTLV_B16";
    case StoreDist::DIST_INTLV_B32: return "INTLV_B32";
    default: return nullptr;
  }
}

template <PostLiteral Mode, LoadDist Dist, class R, class T>
void load(R& dst, T*& pointer, int32_t stride, AddrReg offset = {}) {
  AIVSIM_REG_TAKES(LoadAlign, T, R, kAnyType);
  constexpr const char* kDist = dist_token(Dist);
  static_assert(kDist != nullptr, "Reg::LoadAlign does not take this LoadDist for one register");
  using L = LaneOf<R>;
  if constexpr (kPaired<R>) {
    access<L, Mode>("pto.vldsx2", pointer, ub_as<L>(pointer, offset), in_lanes<L, T>(stride),
                    attr("dist", "DINTLV"), vec_out<L>(dst.reg[0]), vec_out<L>(dst.reg[1]));
  } else {
    access<L, Mode>("pto.vlds", pointer, ub_as<L>(pointer, offset), in_lanes<L, T>(stride),
                    attr("dist", kDist), vec_out<L>(dst));
  }
}

template <PostLiteral Mode, LoadDist Dist, class R, class T>
void load_dual(R& even, R& odd, T*& pointer, int32_t stride, AddrReg offset = {}) {
  AIVSIM_REG_TAKES(LoadAlign, T, R, kAnyType);
  AIVSIM_REG_SINGLE(LoadAlign, R);
  constexpr const char* kDist = dual_dist_token(Dist);
  static_assert(kDist != nullptr, "Reg::LoadAlign does not take this LoadDist for two registers");
  using L = LaneOf<R>;
  access<L, Mode>("pto.vldsx2", pointer, ub_as<L>(pointer, offset), in_lanes<L, T>(stride),
                  attr("dist", kDist), vec_out<L>(even), vec_out<L>(odd));
}

template <PostLiteral Mode, StoreDist Dist, class R, class T>
void store(T*& pointer, const R& src, const MaskReg& mask, int32_t stride, AddrReg offset = {}) {
  AIVSIM_REG_TAKES(StoreAlign, T, R, kAnyType);
  constexpr const char* kDist = dist_token(Dist);
  static_assert(kDist != nullptr, "Reg::StoreAlign does not take this StoreDist for one register");
  using L = LaneOf<R>;
  const auto address = ub_as<L>(pointer, offset);
  const int32_t step = in_lanes<L, T>(stride);
  if constexpr (kPaired<R>) {
    const MemoryMasks<R> masks(mask);
    const Planes halves = halves_of(src);
    const int32_t second = (Mode == kInPlace ? step : 0) + int32_t{kVectorBytes / sizeof(L)};
    access<L, Mode>("pto.vsts", pointer, halves.low, address, step, masks.first, attr("dist", kDist));
    perform<L>("pto.vsts", halves.high, address, second, masks.second, attr("dist", kDist));
  } else if constexpr (kTwoPart<R>) {
    const MemoryMasks<R> masks(mask);
    access<L, Mode>("pto.vsts", pointer, src, address, step, masks.first, attr("dist", kDist));
  } else {
    access<L, Mode>("pto.vsts", pointer, src, address, step, mask, attr("dist", kDist));
  }
}

template <StoreDist Dist, class R, class T>
void store_dual(T* pointer, const R& even, const R& odd, const MaskReg& mask, AddrReg offset = {}) {
  AIVSIM_REG_TAKES(StoreAlign, T, R, kAnyType);
  AIVSIM_REG_SINGLE(StoreAlign, R);
  constexpr const char* kDist = dual_dist_token(Dist);
  static_assert(kDist != nullptr, "Reg::StoreAlign does not take this StoreDist for two registers");
  using L = LaneOf<R>;
  perform<L>("pto.vstsx2", even, odd, ub_as<L>(pointer, offset), 0, attr("dist", kDist), mask);
}

// Both strides count 32-byte blocks.
template <PostLiteral Mode, class R, class T>
void load_blocks(R& dst, T*& pointer, uint32_t block_stride, uint32_t repeat_stride, const MaskReg& mask) {
  AIVSIM_REG_TAKES(LoadAlign, T, R, kTwoPart<R> ? 0 : kAnyType);
  using L = LaneOf<R>;
  access<L, Mode>("pto.vsldb", pointer, ub_as<L>(pointer), block_stride, repeat_stride, mask,
                  vec_out<L>(dst));
}

template <PostLiteral Mode, class R, class T>
void store_blocks(T*& pointer, const R& src, uint32_t block_stride, uint32_t repeat_stride,
                  const MaskReg& mask) {
  AIVSIM_REG_TAKES(StoreAlign, T, R, kTwoPart<R> ? 0 : kAnyType);
  using L = LaneOf<R>;
  access<L, Mode>("pto.vsstb", pointer, src, ub_as<L>(pointer), block_stride, repeat_stride, mask);
}

template <PostLiteral Mode, MaskDist Dist, class T>
void load_mask(MaskReg& mask, T*& pointer, int32_t bytes, AddrReg offset = {}) {
  constexpr const char* kDist = Dist == MaskDist::DIST_NORM ? "NORM"
                                : Dist == MaskDist::DIST_US ? "US"
                                                            : "DS";
  access<uint8_t, Mode>("pto.plds", pointer, ub_as<uint8_t>(pointer, offset), bytes, attr("dist", kDist),
                        mask_out<uint8_t>(mask));
}

template <PostLiteral Mode, MaskDist Dist, class T>
void store_mask(T*& pointer, const MaskReg& mask, int32_t bytes, AddrReg offset = {}) {
  static_assert(Dist != MaskDist::DIST_DS, "Reg::StoreAlign takes DIST_NORM or DIST_PACK for a mask");
  access<uint8_t, Mode>("pto.psts", pointer, mask, ub_as<uint8_t>(pointer, offset), bytes,
                        attr("dist", Dist == MaskDist::DIST_NORM ? "NORM" : "PK"));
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
