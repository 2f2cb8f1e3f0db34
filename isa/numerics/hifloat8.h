// HiFloat8, the tapered 8-bit float: three mantissa bits near 1, and fewer as the exponent grows.
#pragma once

#include "isa/numerics/exact.h"

namespace aivsim {

Exact decode_hifloat8(uint8_t bits);

/// Hybrid rounding draws its threshold from the low bits of the source, so it needs `source_bits`.
uint8_t encode_hifloat8(const Exact& value, CastMode mode, uint64_t source_bits, DType source);

}  // namespace aivsim
