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
void prime(Site site, UnalignReg& stream, T* pointer, AddrReg offset = {}) {
  issue(site, "pto.vldas", ub_as<Lane<T>>(pointer, offset), stream_out(stream));
}

template <class R, class T>
void load_at(Site site, R& dst, UnalignReg& stream, T* pointer, AddrReg offset = {}) {
  AIVSIM_REG_TAKES(LoadUnAlign, T, R, kAnyType);
  AIVSIM_REG_SINGLE(LoadUnAlign, R);
  emit<Lane<T>>(site, "pto.vldus", dst, ub_as<Lane<T>>(pointer, offset), stream, stream_out(stream));
}

template <PostLiteral Mode, class R, class T>
void load_next(Site site, R& dst, UnalignReg& stream, T*& pointer, uint32_t stride) {
  AIVSIM_REG_TAKES(LoadUnAlign, T, R, kAnyType);
  static_assert(Mode == kAdvance, "Reg::LoadUnAlign takes a stride only with POST_MODE_UPDATE");
  using L = LaneOf<R>;
  const auto next = [&](Vector& to, uint32_t step) {
    emit<L>(site, "pto.vldus", to, ub_as<L>(pointer), stream, in_lanes<L, T>(step), stream_out(stream),
            ub_out<L>(pointer));
  };
  if constexpr (kPaired<R>) {
    Planes halves;
    next(halves.low, first_share<T>(stride));
    next(halves.high, stride - first_share<T>(stride));
    set_halves(site, dst, halves.low, halves.high);
  } else {
    next(dst, stride);
  }
}

template <PostLiteral Mode, class R, class T>
void store_next(Site site, T*& pointer, const R& src, UnalignReg& stream, uint32_t count,
                AddrReg offset = {}) {
  AIVSIM_REG_TAKES(StoreUnAlign, T, R, kAnyType);
  using L = LaneOf<R>;
  const auto next = [&](const Vector& from, uint32_t elements) {
    access<L, Mode>(site, "pto.vstus", pointer, stream, in_lanes<L, T>(elements), from,
                    ub_as<L>(pointer, offset), stream_out(stream));
  };
  if constexpr (kPaired<R>) {
    const Planes halves = halves_of(site, src);
    next(halves.low, first_share<T>(count));
    next(halves.high, count - first_share<T>(count));
  } else {
    next(src, count);
  }
}

template <PostLiteral Mode, class T>
void flush(Site site, T*& pointer, UnalignReg& stream, int32_t stride, AddrReg offset = {}) {
  using L = Lane<T>;
  access<L, Mode>(site, "pto.vstas", pointer, stream, ub_as<L>(pointer, offset), in_lanes<L, T>(stride));
}

}  // namespace detail

// With an AddrReg, a load leaves the offset alone and a store moves it on by a whole register.
#define AIVSIM_REG_UNALIGNED_LOADS(Pre, Name)                                                              \
  template <class T>                                                                                       \
  void Pre(UnalignReg& ureg, T* srcAddr, Site site = {}) {                                                 \
    detail::prime(site, ureg, srcAddr);                                                                    \
  }                                                                                                        \
  template <class T>                                                                                       \
  void Pre(UnalignReg& ureg, T* srcAddr, const AddrReg& areg, Site site = {}) {                            \
    detail::prime(site, ureg, srcAddr, areg);                                                              \
  }                                                                                                        \
  template <class T = DefaultType, detail::Tensor U>                                                       \
  void Name(U& dstReg, UnalignReg& ureg, T* srcAddr, Site site = {}) {                                     \
    detail::load_at(site, dstReg, ureg, srcAddr);                                                          \
  }                                                                                                        \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, detail::Tensor U> \
  void Name(U& dstReg, UnalignReg& ureg, T*& srcAddr, uint32_t postUpdateStride, Site site = {}) {         \
    detail::load_next<postMode>(site, dstReg, ureg, srcAddr, postUpdateStride);                            \
  }                                                                                                        \
  template <class T = DefaultType, detail::Tensor U>                                                       \
  void Name(U& dstReg, UnalignReg& ureg, T* srcAddr, const AddrReg& areg, uint32_t /*inc*/,                \
            Site site = {}) {                                                                              \
    detail::load_at(site, dstReg, ureg, srcAddr, areg);                                                    \
  }

// Without a count or an AddrReg, a store appends what the last Squeeze kept at the offset in AR.
#define AIVSIM_REG_UNALIGNED_STORES(Name, Post)                                                             \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, detail::Tensor U>  \
  void Name(T*& dstAddr, const U& srcReg, UnalignReg& ureg, uint32_t postUpdateStride, Site site = {}) {    \
    static_assert(postMode == detail::kAdvance, "Reg::" #Name " takes a count only with POST_MODE_UPDATE"); \
    detail::store_next<postMode>(site, dstAddr, srcReg, ureg, postUpdateStride);                            \
  }                                                                                                         \
  template <class T, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE>                                  \
  void Post(T*& dstAddr, UnalignReg& ureg, int32_t postUpdateStride, Site site = {}) {                      \
    detail::flush<postMode>(site, dstAddr, ureg, postUpdateStride);                                         \
  }                                                                                                         \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, detail::Tensor U>  \
  void Name(T* dstAddr, const U& srcReg, UnalignReg& ureg, AddrReg& areg, Site site = {}) {                 \
    AIVSIM_REG_SINGLE(Name, U);                                                                             \
    detail::store_next<PostLiteral::POST_MODE_NORMAL>(site, dstAddr, srcReg, ureg,                          \
                                                      detail::kVectorBytes / sizeof(T), areg);              \
    areg.bytes += detail::kVectorBytes;                                                                     \
  }                                                                                                         \
  template <class T>                                                                                        \
  void Post(T* dstAddr, UnalignReg& ureg, const AddrReg& areg, Site site = {}) {                            \
    detail::flush<PostLiteral::POST_MODE_NORMAL>(site, dstAddr, ureg, 0, areg);                             \
  }                                                                                                         \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, detail::Tensor U>  \
  void Name(T* dstAddr, const U& srcReg, UnalignReg& ureg, Site site = {}) {                                \
    using namespace detail;                                                                                 \
    AIVSIM_REG_TAKES(Name, T, U, kAnyType);                                                                 \
    AIVSIM_REG_SINGLE(Name, U);                                                                             \
    perform<Lane<T>>(site, "pto.vstur", ureg, srcReg, ub_as<Lane<T>>(dstAddr), stream_out(ureg),            \
                     attr("mode", postMode == kAdvance ? "POST_UPDATE" : "NO_POST_UPDATE"));                \
  }                                                                                                         \
  template <class T>                                                                                        \
  void Post(T* dstAddr, UnalignReg& ureg, Site site = {}) {                                                 \
    detail::perform<T>(site, "pto.vstar", ureg, detail::ub_as<detail::Lane<T>>(dstAddr));                   \
  }                                                                                                         \
  template <class T>                                                                                        \
  void Name(T*& dstAddr, const MaskReg& mask, UnalignReg& ureg, Site site = {}) {                           \
    using namespace detail;                                                                                 \
    static_assert(sizeof(T) == 2 || sizeof(T) == 4,                                                         \
                  "Reg::" #Name " takes masks for elements of 2 or 4 bytes");                               \
    using L = Unsigned<sizeof(T)>;                                                                          \
    access<L, kAdvance>(site, "pto.pstu", dstAddr, ureg, mask, ub_as<L>(dstAddr), stream_out(ureg));        \
  }

AIVSIM_REG_UNALIGNED_LOADS(LoadUnAlignPre, LoadUnAlign)
AIVSIM_REG_UNALIGNED_LOADS(DataCopyUnAlignPre, DataCopyUnAlign)
AIVSIM_REG_UNALIGNED_STORES(StoreUnAlign, StoreUnAlignPost)
AIVSIM_REG_UNALIGNED_STORES(DataCopyUnAlign, DataCopyUnAlignPost)
#undef AIVSIM_REG_UNALIGNED_LOADS
#undef AIVSIM_REG_UNALIGNED_STORES

template <class T = DefaultType, detail::Tensor U>
void Load(U& dstReg, T* srcAddr, Site site = {}) {
  UnalignReg stream(site);
  LoadUnAlignPre(stream, srcAddr, site);
  LoadUnAlign(dstReg, stream, srcAddr, site);
}

template <class T = DefaultType, detail::Tensor U>
void Store(T* dstAddr, const U& srcReg, uint32_t count, Site site = {}) {
  UnalignReg stream(site);
  StoreUnAlign(dstAddr, srcReg, stream, count, site);
  StoreUnAlignPost(dstAddr, stream, 0, site);
}

/// Stores 256 bytes.
template <class T = DefaultType, detail::Tensor U>
void Store(T* dstAddr, const U& srcReg, Site site = {}) {
  Store(dstAddr, srcReg, uint32_t{detail::kVectorBytes / sizeof(T)}, site);
}

}  // namespace AscendC::Reg
