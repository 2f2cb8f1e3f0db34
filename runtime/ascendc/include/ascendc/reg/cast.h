// Conversions between element types.
#pragma once

#include "ascendc/reg/wide.h"

namespace AscendC::Reg {
namespace detail {

template <class T>
inline constexpr DTypeSet kCastsTo = 0;
#define AIVSIM_REG_CASTS(From, ...) \
  template <>                       \
  inline constexpr DTypeSet kCastsTo<From> = kOnly<__VA_ARGS__>

AIVSIM_REG_CASTS(int4x2_t, int16_t, half, bfloat16_t);
AIVSIM_REG_CASTS(int8_t, int16_t, int32_t, half);
AIVSIM_REG_CASTS(uint8_t, uint16_t, uint32_t, half);
AIVSIM_REG_CASTS(int16_t, int4x2_t, uint8_t, int32_t, uint32_t, half, float);
AIVSIM_REG_CASTS(uint16_t, uint8_t, uint32_t);
AIVSIM_REG_CASTS(int32_t, uint8_t, int16_t, uint16_t, int64_t, float);
AIVSIM_REG_CASTS(uint32_t, uint8_t, int16_t, uint16_t);
AIVSIM_REG_CASTS(int64_t, int32_t, float);
AIVSIM_REG_CASTS(half, int4x2_t, int8_t, uint8_t, int16_t, int32_t, bfloat16_t, float, hifloat8_t);
AIVSIM_REG_CASTS(bfloat16_t, int32_t, half, float, fp8_e8m0_t, fp4x2_e2m1_t, fp4x2_e1m2_t);
AIVSIM_REG_CASTS(float, int16_t, int32_t, int64_t, half, bfloat16_t, hifloat8_t, fp8_e4m3fn_t, fp8_e5m2_t);
AIVSIM_REG_CASTS(hifloat8_t, half, float);
AIVSIM_REG_CASTS(fp8_e4m3fn_t, float);
AIVSIM_REG_CASTS(fp8_e5m2_t, float);
AIVSIM_REG_CASTS(fp8_e8m0_t, bfloat16_t);
AIVSIM_REG_CASTS(fp4x2_e2m1_t, bfloat16_t);
AIVSIM_REG_CASTS(fp4x2_e1m2_t, bfloat16_t);
#undef AIVSIM_REG_CASTS

/// Which fields of a CastTrait apply to a pair of types. The others are ignored.
template <class To, class From>
struct Conversion {
  static constexpr aivsim::DType kTo = aivsim::unpacked(aivsim::native::dtype_of<To>());
  static constexpr aivsim::DType kFrom = aivsim::unpacked(aivsim::native::dtype_of<From>());
  static constexpr bool kWidens = bits_of(kTo) > bits_of(kFrom);
  static constexpr int kParts = kWidens ? bits_of(kTo) / bits_of(kFrom) : bits_of(kFrom) / bits_of(kTo);
  static constexpr bool kRounds =
      is_float(kTo) ? !kWidens && !std::is_same_v<To, fp8_e8m0_t> : is_float(kFrom);
  static constexpr bool kSaturates =
      !is_float(kTo) || (is_float(kFrom) && !kWidens && !(std::is_same_v<From, half> && kParts == 1));

  static constexpr bool takes(RoundMode mode) {
    if (!kRounds || mode == RoundMode::CAST_NONE || mode == RoundMode::UNKNOWN) return true;
    if (std::is_same_v<To, hifloat8_t>)
      return mode == RoundMode::CAST_ROUND || mode == RoundMode::CAST_HYBRID;
    if (kOneOf<To, fp8_e4m3fn_t, fp8_e5m2_t>) return mode == RoundMode::CAST_RINT;
    return mode <= (std::is_same_v<To, half> && std::is_same_v<From, float> ? RoundMode::CAST_ODD
                                                                            : RoundMode::CAST_TRUNC);
  }

  template <CastTrait Trait>
  static void run(Vector& dst, const Vector& src, const MaskReg& mask, RegLayout layout) {
    using aivsim::builtins::kNotGiven;
    vcvt(typed<To>(dst), typed<From>(src), mask,
         kRounds ? aivsim::ascendc::rounding_of(Trait.roundMode) : kNotGiven<ROUND>,
         kSaturates ? static_cast<RoundingSaturation>(Trait.satMode) : kNotGiven<RoundingSaturation>,
         kParts == 1 ? kNotGiven<Part_T> : static_cast<Part_T>(layout));
  }
};

/// Between 64 elements of 32 bits and a pair of registers, half of them at a time.
template <CastTrait Trait, class S, class V>
void cast_pair(S& dst, const V& src, const MaskReg& mask) {
  using Cast = Conversion<Element<S>, Element<V>>;
  const MemoryMasks<std::conditional_t<kPaired<S>, S, V>> masks(mask);
  Planes halves = shuffle<uint32_t>(op::vintlv, src.reg[0], src.reg[V::REG_NUM - 1]);
  Cast::template run<Trait>(halves.low, halves.low, masks.first, RegLayout::ZERO);
  Cast::template run<Trait>(halves.high, halves.high, masks.second, RegLayout::ZERO);
  const Planes planes = shuffle<uint32_t>(op::vdintlv, halves.low, halves.high);
  dst.reg[0] = planes.low;
  if constexpr (kPaired<S>) dst.reg[1] = planes.high;
}

}  // namespace detail

template <class T = DefaultType, class U = DefaultType, CastTrait trait = castTrait, detail::Tensor S,
          detail::Tensor V>
void Cast(S& dstReg, V& srcReg, MaskReg& mask) {
  using namespace detail;
  AIVSIM_REG_TAKES(Cast, U, V, kAnyType);
  AIVSIM_REG_TAKES(Cast, T, S, kAnyType);
  static_assert((kCastsTo<Element<V>> & kSetOf<Element<S>>) != 0,
                "Reg::Cast does not convert between these types");
  using Rules = Conversion<Element<S>, Element<V>>;
  constexpr bool kInPairs = kPaired<S> || kPaired<V>;
  static_assert(Rules::takes(trait.roundMode), "Reg::Cast does not take this roundMode for these types");
  static_assert(kInPairs || Rules::kParts != 2 || trait.layoutMode == RegLayout::ZERO ||
                    trait.layoutMode == RegLayout::ONE,
                "Reg::Cast takes layoutMode ZERO or ONE when one type is twice as wide as the other");
  static_assert(trait.mrgMode != MaskMergeMode::MERGING || trait.layoutMode <= RegLayout::ZERO,
                "Reg::Cast takes MaskMergeMode::MERGING only with layoutMode ZERO");
  with_mode<trait.mrgMode>(dstReg, mask, [&](S& result) {
    if constexpr (kInPairs) {
      cast_pair<trait>(result, srcReg, mask);
    } else {
      Rules::template run<trait>(result, srcReg, mask, trait.layoutMode);
    }
  });
}

/// Rounds to a whole number of the same type.
template <class T = DefaultType, RoundMode roundMode = RoundMode::CAST_NONE,
          MaskMergeMode mode = MaskMergeMode::ZEROING, detail::Tensor S>
void Truncate(S& dstReg, S& srcReg, MaskReg& mask) {
  using namespace detail;
  AIVSIM_REG_TAKES(Truncate, T, S, kFloats);
  AIVSIM_REG_ZEROES(Truncate, mode);
  static_assert(roundMode <= RoundMode::CAST_TRUNC, "Reg::Truncate does not take this roundMode");
  vtrc(dstReg.reg[0], srcReg.reg[0],
       aivsim::ascendc::rounding_of(roundMode == RoundMode::CAST_NONE ? RoundMode::CAST_RINT : roundMode),
       mask);
}

}  // namespace AscendC::Reg

// The vendor's headers let these out of their implementation, and programs use them.
namespace AscendC {

#define AIVSIM_CAST_TRAIT(name, layout, saturation, rounding)                                          \
  inline constexpr Reg::CastTrait name {                                                               \
    Reg::RegLayout::layout, Reg::SatMode::saturation, Reg::MaskMergeMode::ZEROING, RoundMode::rounding \
  }

AIVSIM_CAST_TRAIT(layoutZMrgZ, ZERO, UNKNOWN, UNKNOWN);
AIVSIM_CAST_TRAIT(layoutZMrgZRndR, ZERO, UNKNOWN, CAST_RINT);
AIVSIM_CAST_TRAIT(layoutZMrgZRndA, ZERO, UNKNOWN, CAST_ROUND);
AIVSIM_CAST_TRAIT(layoutZMrgZRndC, ZERO, UNKNOWN, CAST_CEIL);
AIVSIM_CAST_TRAIT(layoutZMrgZRndF, ZERO, UNKNOWN, CAST_FLOOR);
AIVSIM_CAST_TRAIT(layoutZMrgZRndZ, ZERO, UNKNOWN, CAST_TRUNC);
AIVSIM_CAST_TRAIT(layoutZSatSMrgZ, ZERO, SAT, UNKNOWN);
AIVSIM_CAST_TRAIT(layoutZSatSMrgZRndR, ZERO, SAT, CAST_RINT);
AIVSIM_CAST_TRAIT(layoutZSatSMrgZRndA, ZERO, SAT, CAST_ROUND);
AIVSIM_CAST_TRAIT(layoutZSatSMrgZRndH, ZERO, SAT, CAST_HYBRID);
AIVSIM_CAST_TRAIT(LayoutZMrgZRndRSatS, ZERO, SAT, CAST_RINT);
AIVSIM_CAST_TRAIT(LayoutZMrgZRndASatS, ZERO, SAT, CAST_ROUND);
AIVSIM_CAST_TRAIT(LayoutZMrgZRndRSatNS, ZERO, NO_SAT, CAST_RINT);
AIVSIM_CAST_TRAIT(LayoutZMrgZRndASatNS, ZERO, NO_SAT, CAST_ROUND);
AIVSIM_CAST_TRAIT(MrgZRndR, UNKNOWN, UNKNOWN, CAST_RINT);
AIVSIM_CAST_TRAIT(MrgZRndA, UNKNOWN, UNKNOWN, CAST_ROUND);
AIVSIM_CAST_TRAIT(MrgZRndZ, UNKNOWN, UNKNOWN, CAST_TRUNC);
AIVSIM_CAST_TRAIT(MrgZRndRSatS, UNKNOWN, SAT, CAST_RINT);
AIVSIM_CAST_TRAIT(MrgZRndASatS, UNKNOWN, SAT, CAST_ROUND);
AIVSIM_CAST_TRAIT(MrgZRndZSatS, UNKNOWN, SAT, CAST_TRUNC);
AIVSIM_CAST_TRAIT(MrgZRndRSatNS, UNKNOWN, NO_SAT, CAST_RINT);
// In these four, the vendor's F rounds up and its C down.
AIVSIM_CAST_TRAIT(MrgZRndF, UNKNOWN, UNKNOWN, CAST_CEIL);
AIVSIM_CAST_TRAIT(MrgZRndC, UNKNOWN, UNKNOWN, CAST_FLOOR);
AIVSIM_CAST_TRAIT(MrgZRndFSatS, UNKNOWN, SAT, CAST_CEIL);
AIVSIM_CAST_TRAIT(MrgZRndCSatS, UNKNOWN, SAT, CAST_FLOOR);
#undef AIVSIM_CAST_TRAIT

}  // namespace AscendC
