// Steps on whole registers that compilers do not turn into good SIMD by themselves.
#pragma once

#include "isa/types/registers.h"

namespace aivsim {

/// Copies in the widest pieces that the target has. Compilers give memcpy() narrower ones, and a wide load
/// of what narrow stores have just written has to wait for them.
template <size_t Bytes = kVectorBytes>
void copy_blocks(uint8_t* to, const uint8_t* from) {
  using Block [[gnu::vector_size(kBlockBytes), gnu::aligned(1), gnu::may_alias]] = uint64_t;
#pragma GCC unroll 16
  for (size_t at = 0; at < Bytes; at += kBlockBytes)
    *reinterpret_cast<Block*>(to + at) = *reinterpret_cast<const Block*>(from + at);
}

inline void assign(VReg& to, const VReg& from) { copy_blocks(to.data(), from.data()); }

inline constexpr VReg kZeros{};

// In all of these, `out` may be one of the operands.

/// `on` in the active lanes, and `off` in the others.
void select_lanes(VReg& out, const VReg& on, const VReg& off, const Mask& mask, size_t width);

inline void zero_inactive(VReg& out, const Mask& mask, size_t width) {
  if (!mask.all(width)) [[unlikely]]
    select_lanes(out, out, kZeros, mask, width);
}

/// The mask whose bit i is bit 0 of byte i.
Mask low_bits(const VReg& flags);

/// The lanes of an f16 register as f32.
struct alignas(VReg) WideHalves : std::array<float, kVectorBytes / 2> {};

// Narrowing rounds to nearest. Every NaN becomes the canonical one, except in WideHalves.
void widen_f16(WideHalves& out, const VReg& halves);
void narrow_f16(VReg& out, const WideHalves& values);
/// Between f32 lanes and the even (0) or odd (1) f16 lanes. Narrowing zeroes the other part.
void widen_f16_part(VReg& out, const VReg& halves, size_t part);
void narrow_f16_part(VReg& out, const VReg& singles, size_t part);

}  // namespace aivsim
