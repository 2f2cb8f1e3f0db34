// Loads and stores at any element address, which pass through an UnalignReg.
#pragma once

#include "ascendc/reg/address.h"

namespace AscendC::Reg {
namespace detail {

inline constexpr PostLiteral kAdvance = PostLiteral::POST_MODE_UPDATE;

/// How many of `count` elements belong to the first register of a pair.
template <class T>
uint32_t first_share(uint32_t count) {
  return count < kVectorBytes / sizeof(T) ? count : kVectorBytes / sizeof(T);
}

template <class T>
void prime(UnalignReg& stream, T* pointer, AddrReg offset = {}) {
  vlda(stream, pointer, offset);
}

template <class R, class T>
void load_at(R& dst, UnalignReg& stream, T* pointer, AddrReg offset = {}) {
  AIVSIM_REG_TAKES(LoadUnAlign, T, R, kAnyType);
  AIVSIM_REG_SINGLE(LoadUnAlign, R);
  vldu(typed<Lane<T>>(dst), stream, offset, pointer, 0);
}

template <PostLiteral Mode, class R, class T>
void load_next(R& dst, UnalignReg& stream, T*& pointer, uint32_t stride) {
  AIVSIM_REG_TAKES(LoadUnAlign, T, R, kAnyType);
  static_assert(Mode == kAdvance, "Reg::LoadUnAlign takes a stride only with POST_MODE_UPDATE");
  using L = LaneOf<R>;
  const auto next = [&](Vector& to, uint32_t step) {
    vldus(typed<L>(to), stream, pointer, step, POST_UPDATE);
  };
  if constexpr (kPaired<R>) {
    Planes halves;
    next(halves.low, first_share<T>(stride));
    next(halves.high, stride - first_share<T>(stride));
    set_halves(dst, halves.low, halves.high);
  } else {
    next(dst, stride);
  }
}

template <PostLiteral Mode, class R, class T>
void store_next(T*& pointer, const R& src, UnalignReg& stream, uint32_t count, AddrReg offset = {}) {
  AIVSIM_REG_TAKES(StoreUnAlign, T, R, kAnyType);
  using L = LaneOf<R>;
  const auto next = [&](const Vector& from, uint32_t elements) {
    vstus(stream, elements, typed<L>(from), base_of<Mode>(pointer, offset), post_of(Mode));
  };
  if constexpr (kPaired<R>) {
    const Planes halves = halves_of(src);
    next(halves.low, first_share<T>(count));
    next(halves.high, count - first_share<T>(count));
  } else {
    next(src, count);
  }
}

template <PostLiteral Mode, class T>
void flush(T*& pointer, UnalignReg& stream, int32_t stride, AddrReg offset = {}) {
  vstas(stream, base_of<Mode>(pointer, offset), stride, post_of(Mode));
}

template <class R, class T>
void store_at(T* pointer, const R& src, UnalignReg& stream, AddrReg& offset) {
  AIVSIM_REG_SINGLE(StoreUnAlign, R);
  store_next<PostLiteral::POST_MODE_NORMAL>(pointer, src, stream, kVectorBytes / sizeof(T), offset);
  offset.bytes += kVectorBytes;
}

template <class T>
void flush_at(T* pointer, UnalignReg& stream, AddrReg offset) {
  flush<PostLiteral::POST_MODE_NORMAL>(pointer, stream, 0, offset);
}

}  // namespace detail

// With an AddrReg, a load leaves the offset alone and a store moves it on by a whole register. Neither
// changes the pointer, so each has a second form that takes any expression for it.
#define AIVSIM_REG_UNALIGNED_LOADS(Pre, Name)                                                              \
  template <class T>                                                                                       \
  void Pre(UnalignReg& ureg, T* srcAddr) {                                                                 \
    detail::prime(ureg, srcAddr);                                                                          \
  }                                                                                                        \
  template <class T>                                                                                       \
  void Pre(UnalignReg& ureg, T* srcAddr, AddrReg& areg) {                                                  \
    detail::prime(ureg, srcAddr, areg);                                                                    \
  }                                                                                                        \
  template <class T = DefaultType, detail::Tensor U>                                                       \
  void Name(U& dstReg, UnalignReg& ureg, T* srcAddr) {                                                     \
    detail::load_at(dstReg, ureg, srcAddr);                                                                \
  }                                                                                                        \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, detail::Tensor U> \
  void Name(U& dstReg, UnalignReg& ureg, T*& srcAddr, uint32_t postUpdateStride) {                         \
    detail::load_next<postMode>(dstReg, ureg, srcAddr, postUpdateStride);                                  \
  }                                                                                                        \
  template <class T = DefaultType, detail::Tensor U>                                                       \
  void Name(U& dstReg, UnalignReg& ureg, T*& srcAddr, AddrReg& areg, uint32_t /*inc*/) {                   \
    detail::load_at(dstReg, ureg, srcAddr, areg);                                                          \
  }                                                                                                        \
  template <class T = DefaultType, detail::Tensor U>                                                       \
  void Name(U& dstReg, UnalignReg& ureg, T* const& srcAddr, AddrReg& areg, uint32_t /*inc*/) {             \
    detail::load_at(dstReg, ureg, srcAddr, areg);                                                          \
  }

// Without a count or an AddrReg, a store appends what the last Squeeze kept at the offset in AR.
#define AIVSIM_REG_UNALIGNED_STORES(Name, Post)                                                             \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, detail::Tensor U>  \
  void Name(T*& dstAddr, U& srcReg, UnalignReg& ureg, uint32_t postUpdateStride) {                          \
    static_assert(postMode == detail::kAdvance, "Reg::" #Name " takes a count only with POST_MODE_UPDATE"); \
    detail::store_next<postMode>(dstAddr, srcReg, ureg, postUpdateStride);                                  \
  }                                                                                                         \
  template <class T, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE>                                  \
  void Post(T*& dstAddr, UnalignReg& ureg, int32_t postUpdateStride) {                                      \
    detail::flush<postMode>(dstAddr, ureg, postUpdateStride);                                               \
  }                                                                                                         \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, detail::Tensor U>  \
  void Name(T*& dstAddr, U& srcReg, UnalignReg& ureg, AddrReg& areg) {                                      \
    detail::store_at(dstAddr, srcReg, ureg, areg);                                                          \
  }                                                                                                         \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, detail::Tensor U>  \
  void Name(T* const& dstAddr, U& srcReg, UnalignReg& ureg, AddrReg& areg) {                                \
    detail::store_at(dstAddr, srcReg, ureg, areg);                                                          \
  }                                                                                                         \
  template <class T>                                                                                        \
  void Post(T*& dstAddr, UnalignReg& ureg, AddrReg& areg) {                                                 \
    detail::flush_at(dstAddr, ureg, areg);                                                                  \
  }                                                                                                         \
  template <class T>                                                                                        \
  void Post(T* const& dstAddr, UnalignReg& ureg, AddrReg& areg) {                                           \
    detail::flush_at(dstAddr, ureg, areg);                                                                  \
  }                                                                                                         \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, detail::Tensor U>  \
  void Name(T* dstAddr, U& srcReg, UnalignReg& ureg) {                                                      \
    using namespace detail;                                                                                 \
    AIVSIM_REG_TAKES(Name, T, U, kAnyType);                                                                 \
    AIVSIM_REG_SINGLE(Name, U);                                                                             \
    vstur(ureg, typed<Lane<T>>(srcReg), dstAddr, post_of(postMode));                                        \
  }                                                                                                         \
  template <class T>                                                                                        \
  void Post(T* dstAddr, UnalignReg& ureg) {                                                                 \
    vstar(ureg, dstAddr);                                                                                   \
  }                                                                                                         \
  template <class T>                                                                                        \
  void Name(T*& dstAddr, MaskReg& mask, UnalignReg& ureg) {                                                 \
    using namespace detail;                                                                                 \
    static_assert(sizeof(T) == 2 || sizeof(T) == 4,                                                         \
                  "Reg::" #Name " takes masks for elements of 2 or 4 bytes");                               \
    pstu(ureg, mask, dstAddr);                                                                              \
  }

AIVSIM_REG_UNALIGNED_LOADS(LoadUnAlignPre, LoadUnAlign)
AIVSIM_REG_UNALIGNED_LOADS(DataCopyUnAlignPre, DataCopyUnAlign)
AIVSIM_REG_UNALIGNED_STORES(StoreUnAlign, StoreUnAlignPost)
AIVSIM_REG_UNALIGNED_STORES(DataCopyUnAlign, DataCopyUnAlignPost)
#undef AIVSIM_REG_UNALIGNED_LOADS
#undef AIVSIM_REG_UNALIGNED_STORES

template <class T = DefaultType, detail::Tensor U>
void Load(U& dstReg, T* srcAddr) {
  UnalignReg stream;
  LoadUnAlignPre(stream, srcAddr);
  LoadUnAlign(dstReg, stream, srcAddr);
}

template <class T = DefaultType, detail::Tensor U>
void Store(T* dstAddr, U& srcReg, uint32_t count) {
  UnalignReg stream;
  StoreUnAlign(dstAddr, srcReg, stream, count);
  StoreUnAlignPost(dstAddr, stream, 0);
}

/// Stores 256 bytes.
template <class T = DefaultType, detail::Tensor U>
void Store(T* dstAddr, U& srcReg) {
  Store(dstAddr, srcReg, uint32_t{detail::kVectorBytes / sizeof(T)});
}

}  // namespace AscendC::Reg
