// Where loads and stores go: address registers, post-updates, and the barrier that orders accesses.
#pragma once

#include "ascendc/reg/wide.h"

namespace AscendC::Reg {
namespace detail {

/// A pointer as an operand that counts in lanes of L.
template <class L, class T>
auto ub_as(T* pointer, AddrReg offset = {}) {
  auto address = ub<L>(nullptr);
  address.value = aivsim::native::address_of(pointer) + offset.bytes;
  return address;
}

/// A count of elements of T, in lanes of L.
template <class L, class T>
int32_t in_lanes(int64_t elements) {
  return static_cast<int32_t>(elements * int64_t{sizeof(T)} / int64_t{sizeof(L)});
}

/// As perform(), with `pointer` as one more result if Mode says so. The instruction then takes its offset as
/// the step.
template <class L, PostLiteral Mode, class T, class... Operands>
void access(const char* name, T*& pointer, const Operands&... operands) {
  if constexpr (Mode == PostLiteral::POST_MODE_UPDATE) {
    perform<L>(name, operands..., ub_out<L>(pointer));
  } else {
    perform<L>(name, operands...);
  }
}

constexpr const char* barrier_token(MemType from, MemType to) {
  constexpr std::array<std::array<const char*, 6>, 6> kTokens{
      {{"VST_VST", "VST_VLD", "VST_ST", "VST_LD"},
       {"VLD_VST", nullptr, "VLD_ST"},
       {"ST_VST", "ST_VLD"},
       {"LD_VST"},
       {nullptr, nullptr, nullptr, nullptr, "VV_ALL", "VS_ALL"},
       {nullptr, nullptr, nullptr, nullptr, "SV_ALL"}}};
  return kTokens[static_cast<size_t>(from)][static_cast<size_t>(to)];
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
  constexpr const char* kKind = detail::barrier_token(src, dst);
  static_assert(kKind != nullptr, "Reg::LocalMemBar does not take this pair of MemTypes");
  issue("pto.mem_bar", detail::attr("kind", kKind));
}

template <SpecialPurposeReg spr>
void ClearSpr() {
  const aivsim::native::VectorScope scope;  // Kernels also call this outside their vector functions.
  issue("pto.sprclr", detail::attr("spr", "AR"));
}

/// In bytes.
template <SpecialPurposeReg spr>
int64_t GetSpr() {
  int64_t value = 0;
  issue("aiv.get_ar", aivsim::native::scalar_out(value));
  return value;
}

}  // namespace AscendC::Reg

namespace AscendC {
using Reg::ClearSpr;
using Reg::GetSpr;
}  // namespace AscendC
