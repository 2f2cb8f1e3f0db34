#include "isa/ops/vector/whole.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include "isa/numerics/lane_math.h"
#include "isa/ops/simd.h"

namespace aivsim {
namespace {

constexpr size_t kWords = kVectorBytes / 4;

namespace portable {

void select_lanes(VReg& out, const VReg& on, const VReg& off, const Mask& mask, size_t width) {
  VReg result = off;
  merge_lanes(result, on, mask, width);
  out = result;
}

Mask low_bits(const VReg& flags) {
  Mask mask;
  for (size_t i = 0; i < kVectorBytes / 8; ++i) {
    // The multiplication gathers the eight low bits in the top byte.
    const uint64_t gathered = ((flags.get<uint64_t>(i) & 0x0101010101010101) * 0x0102040810204080) >> 56U;
    mask.words[i / 8] |= gathered << (i % 8 * 8);
  }
  return mask;
}

void widen_f16(WideHalves& out, const VReg& halves) {
  for (size_t i = 0; i < out.size(); ++i) out[i] = lane::from_f16(halves.get<uint16_t>(i));
}

void narrow_f16(VReg& out, const WideHalves& values) {
  for (size_t i = 0; i < values.size(); ++i) out.set(i, lane::to_f16(values[i]));
}

void widen_f16_part(VReg& out, const VReg& halves, size_t part) {
  for (size_t i = 0; i < kWords; ++i)
    out.set(i, lane::to_f32(lane::from_f16(halves.get<uint32_t>(i) >> (16 * part))));
}

void narrow_f16_part(VReg& out, const VReg& singles, size_t part) {
  for (size_t i = 0; i < kWords; ++i)
    out.set(i, uint32_t{lane::to_f16(singles.get<float>(i))} << (16 * part));
}

}  // namespace portable

#if defined(__x86_64__)
namespace wide {

[[gnu::target("avx2")]] inline __m256i block(const VReg& from, size_t index) {
  return _mm256_load_si256(reinterpret_cast<const __m256i*>(from.data()) + index);
}

[[gnu::target("avx2")]] inline void set_block(VReg& out, size_t index, __m256i value) {
  _mm256_store_si256(reinterpret_cast<__m256i*>(out.data()) + index, value);
}

[[gnu::target("avx2")]] inline __m256 canonical(__m256 values) {
  const __m256 nan = _mm256_castsi256_ps(_mm256_set1_epi32(lane::kNanBits));
  return _mm256_blendv_ps(values, nan, _mm256_cmp_ps(values, values, _CMP_UNORD_Q));
}

[[gnu::target("avx2,f16c")]] inline __m128i narrowed(__m256 values) {
  return _mm256_cvtps_ph(canonical(values), _MM_FROUND_TO_NEAREST_INT);
}

[[gnu::target("avx2")]] void select_lanes(VReg& out, const VReg& on, const VReg& off, const Mask& mask,
                                          size_t width) {
  // Each byte fetches the mask's byte for its eight, and tests the bit of its lane's first byte.
  constexpr std::array<uint64_t, 4> kTested{0x8040201008040201, 0x4040101004040101, 0x1010101001010101,
                                            0x0101010101010101};
  const __m256i tested = _mm256_set1_epi64x(kTested[std::countr_zero(width)]);
  const __m256i owner = _mm256_setr_epi64x(0, 0x0101010101010101, 0x0202020202020202, 0x0303030303030303);
  for (size_t i = 0; i < kBlocksPerVector; ++i) {
    const __m256i bits = _mm256_set1_epi32(load_as<int32_t>(reinterpret_cast<const uint8_t*>(&mask) + 4 * i));
    const __m256i active = _mm256_cmpeq_epi8(_mm256_shuffle_epi8(bits, owner) & tested, tested);
    set_block(out, i, _mm256_blendv_epi8(block(off, i), block(on, i), active));
  }
}

[[gnu::target("avx2")]] Mask low_bits(const VReg& flags) {
  Mask mask;
  for (size_t i = 0; i < kBlocksPerVector; ++i) {
    const uint32_t bits = _mm256_movemask_epi8(_mm256_slli_epi16(block(flags, i), 7));
    mask.words[i / 2] |= uint64_t{bits} << (i % 2 * 32);
  }
  return mask;
}

[[gnu::target("avx2,f16c")]] void widen_f16(WideHalves& out, const VReg& halves) {
  for (size_t i = 0; i < out.size() / 8; ++i)
    _mm256_store_ps(&out[8 * i],
                    _mm256_cvtph_ps(_mm_load_si128(reinterpret_cast<const __m128i*>(halves.data()) + i)));
}

[[gnu::target("avx2,f16c")]] void narrow_f16(VReg& out, const WideHalves& values) {
  for (size_t i = 0; i < kBlocksPerVector; ++i) {
    set_block(out, i,
              _mm256_setr_m128i(narrowed(_mm256_load_ps(&values[16 * i])),
                                narrowed(_mm256_load_ps(&values[16 * i + 8]))));
  }
}

[[gnu::target("avx2,f16c")]] void widen_f16_part(VReg& out, const VReg& halves, size_t part) {
  const __m256i picked = _mm256_set1_epi64x(0x0d0c090805040100 + part * 0x0202020202020202);
  for (size_t i = 0; i < kBlocksPerVector; ++i) {
    const __m256i packed = _mm256_permute4x64_epi64(_mm256_shuffle_epi8(block(halves, i), picked), 0x08);
    set_block(out, i, _mm256_castps_si256(canonical(_mm256_cvtph_ps(_mm256_castsi256_si128(packed)))));
  }
}

[[gnu::target("avx2,f16c")]] void narrow_f16_part(VReg& out, const VReg& singles, size_t part) {
  const __m256i shift = _mm256_set1_epi32(16 * part);
  for (size_t i = 0; i < kBlocksPerVector; ++i) {
    const __m128i halves = narrowed(_mm256_castsi256_ps(block(singles, i)));
    set_block(out, i, _mm256_sllv_epi32(_mm256_cvtepu16_epi32(halves), shift));
  }
}

}  // namespace wide
#else
namespace wide = portable;
#endif

template <class Function>
Function* pick(Function* for_baseline, Function* for_others) {
  return simd_target() == SimdTarget::kBaseline ? for_baseline : for_others;
}

}  // namespace

void select_lanes(VReg& out, const VReg& on, const VReg& off, const Mask& mask, size_t width) {
  pick(portable::select_lanes, wide::select_lanes)(out, on, off, mask, width);
}

Mask low_bits(const VReg& flags) { return pick(portable::low_bits, wide::low_bits)(flags); }

void widen_f16(WideHalves& out, const VReg& halves) {
  pick(portable::widen_f16, wide::widen_f16)(out, halves);
}

void narrow_f16(VReg& out, const WideHalves& values) {
  pick(portable::narrow_f16, wide::narrow_f16)(out, values);
}

void widen_f16_part(VReg& out, const VReg& halves, size_t part) {
  pick(portable::widen_f16_part, wide::widen_f16_part)(out, halves, part);
}

void narrow_f16_part(VReg& out, const VReg& singles, size_t part) {
  pick(portable::narrow_f16_part, wide::narrow_f16_part)(out, singles, part);
}

}  // namespace aivsim
