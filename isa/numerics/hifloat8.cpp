#include "isa/numerics/hifloat8.h"

#include <array>
#include <cstdlib>

namespace aivsim {
namespace {

constexpr uint8_t kSign = 0x80;
constexpr uint8_t kNan = 0x80;
constexpr uint8_t kInfinity = 0x6f;
constexpr uint8_t kLargest = 0x6e;
constexpr int kMaxExponent = 15;
/// Codes 1 to 7 are the powers of two above 2^kDenormalBase.
constexpr int kDenormalBase = -23;

/// After the sign, a prefix says how many exponent bits follow: their sign, then their magnitude
/// without its leading one.
struct Layout {
  unsigned prefix;
  unsigned mantissa_bits;
};
constexpr std::array<Layout, 5> kByExponentBits{{{0x08, 3}, {0x10, 3}, {0x20, 3}, {0x40, 2}, {0x60, 1}}};

unsigned exponent_bits(int exponent) { return std::bit_width(static_cast<unsigned>(std::abs(exponent))); }

int mantissa_bits(int exponent) {
  return exponent < -kMaxExponent ? 0
                                  : static_cast<int>(kByExponentBits[exponent_bits(exponent)].mantissa_bits);
}

unsigned assemble(int exponent, unsigned mantissa) {
  if (exponent < -kMaxExponent) return exponent - kDenormalBase;
  const unsigned width = exponent_bits(exponent);
  const Layout layout = kByExponentBits[width];
  const unsigned top = (1U << width) / 2;
  const unsigned field = (std::abs(exponent) - top) | (exponent < 0 ? top : 0);
  return layout.prefix | (field << layout.mantissa_bits) | mantissa;
}

/// Hybrid rounding goes up when the top discarded bits reach a threshold made of the source's lowest
/// bits: 14 of them for f32, and for f16 its last bit followed by a one.
bool hybrid_rounds_up(const Exact& value, int unit, uint64_t source_bits, DType source) {
  const int width = source == DType::kF16 ? 2 : 14;
  const uint64_t low = (uint64_t{1} << width) - 1;
  const uint64_t threshold = source == DType::kF16 ? ((source_bits & 1U) << 1U) | 1U : source_bits & low;
  return (value.in_units(unit - width, Rounding::kZero) & low) >= threshold;
}

unsigned encode_magnitude(const Exact& value, Rounding rounding, uint64_t source_bits, DType source) {
  if (value.kind == Exact::Kind::kInfinite) return kInfinity;
  if (value.magnitude == 0 || value.top_exponent() < kDenormalBase) return 0;
  int exponent = value.top_exponent();
  if (exponent > kMaxExponent) return kInfinity;
  const int unit = exponent == kDenormalBase ? exponent + 1 : exponent - mantissa_bits(exponent);
  uint64_t units = value.in_units(unit, Rounding::kNearestAway);
  if (rounding == Rounding::kHybrid && std::abs(exponent) > 3) {
    units =
        value.in_units(unit, Rounding::kZero) + (hybrid_rounds_up(value, unit, source_bits, source) ? 1 : 0);
  }
  if (exponent == kDenormalBase) return units;
  const unsigned one = 1U << mantissa_bits(exponent);
  if (units < 2 * uint64_t{one}) return assemble(exponent, units - one);
  return ++exponent > kMaxExponent ? kInfinity : assemble(exponent, 0);
}

}  // namespace

Exact decode_hifloat8(uint8_t bits) {
  const bool negative = (bits & kSign) != 0;
  const unsigned rest = bits & ~unsigned{kSign};
  if (bits == kNan) return {Exact::Kind::kNan};
  if (rest == kInfinity) return {Exact::Kind::kInfinite, negative};
  if (rest < kByExponentBits[0].prefix) {
    return {Exact::Kind::kFinite, negative, rest == 0 ? 0U : 1U, kDenormalBase + static_cast<int>(rest)};
  }
  unsigned width = kByExponentBits.size() - 1;
  while (rest < kByExponentBits[width].prefix) --width;
  const Layout layout = kByExponentBits[width];
  const unsigned field = (rest - layout.prefix) >> layout.mantissa_bits;
  const unsigned top = (1U << width) / 2;
  const int exponent = static_cast<int>(field | top) * ((field & top) != 0 ? -1 : 1);
  const unsigned one = 1U << layout.mantissa_bits;
  return {Exact::Kind::kFinite, negative, one | (rest & (one - 1)),
          exponent - static_cast<int>(layout.mantissa_bits)};
}

uint8_t encode_hifloat8(const Exact& value, CastMode mode, uint64_t source_bits, DType source) {
  if (value.kind == Exact::Kind::kNan) return mode.saturate ? 0 : kNan;
  unsigned code = encode_magnitude(value, mode.rounding, source_bits, source);
  if (code == kInfinity && mode.saturate) code = kLargest;
  return code | (value.negative && code != 0 ? kSign : 0U);  // There is no negative zero.
}

}  // namespace aivsim
