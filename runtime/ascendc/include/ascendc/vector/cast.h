// Conversions between tensors of different element types.
#pragma once

#include "ascendc/vector/walk.h"

namespace AscendC::memvec {

template <class T, class U>
constexpr bool kHalfToSingle = is_one_of<T>(set_of(DType::kF32)) && is_one_of<U>(set_of(DType::kF16));

/// A conversion that cannot round is given kNotGiven<ROUND>.
template <class To, class From>
void convert(Lanes<From> x, Vector& out, const Vector& in, ROUND rounding,
             RoundingSaturation saturation = RS_ENABLE) {
  vcvt(typed<To>(out), typed<From>(in), x.active, rounding, saturation);
}

/// To the type of the lanes, if it has not that already.
template <class From, class To>
void widen(Lanes<To> x, Vector& value) {
  if constexpr (!std::is_same_v<From, To>)
    convert<To>(as<From>(x), value, value, aivsim::builtins::kNotGiven<ROUND>);
}

template <class To, class From>
void narrow(Lanes<From> x, Vector& value) {
  if constexpr (std::is_same_v<From, int16_t>) {
    convert<half>(x, value, value, ROUND_R);
    narrow<To>(as<half>(x), value);
  } else {
    convert<To>(x, value, value, ROUND_R);
  }
}

struct DeqScale {
  half scale;
  bool given;
};

/// int32 to half, times the scale of SetDeqScale. The steps through 2^-17 are the device's, and decide what
/// flushes.
inline void dequantise(Lanes<int32_t> x, Vector& out, const Vector& in, bool relu) {
  const DeqScale deq = block_local<DeqScale>();
  const Lanes<float> single = as<float>(x);
  convert<float>(x, out, in, ROUND_R);
  for (const float factor : {0x1p-17F, deq.given ? static_cast<float>(deq.scale) : 1.0F, 0x1p17F})
    single(op::vmuls, out, out, factor);
  if (relu) single(op::vmaxs, out, out, 0.0F);
  convert<half>(single, out, out, ROUND_R, relu ? RS_ENABLE() : RS_DISABLE());
}

constexpr unsigned mode_bit(RoundMode mode) { return 1U << static_cast<unsigned>(mode); }

/// The modes that Cast takes for a pair of types, one bit each. None if it does not take the pair.
constexpr unsigned cast_modes(DType from, DType to) {
  using D = DType;
  constexpr unsigned kNone = mode_bit(RoundMode::CAST_NONE);
  constexpr unsigned kRint = mode_bit(RoundMode::CAST_RINT);
  constexpr unsigned kOdd = mode_bit(RoundMode::CAST_ODD);
  constexpr unsigned kTapered = mode_bit(RoundMode::CAST_ROUND) | mode_bit(RoundMode::CAST_HYBRID);
  constexpr unsigned kUsual = kRint | mode_bit(RoundMode::CAST_FLOOR) | mode_bit(RoundMode::CAST_CEIL) |
                              mode_bit(RoundMode::CAST_ROUND) | mode_bit(RoundMode::CAST_TRUNC);
  const auto into = [=](unsigned modes, auto... types) {
    return aivsim::contains(set_of(types...), to) ? modes : 0;
  };
  switch (from) {
    case D::kI4: return into(kNone, D::kI16, D::kF16, D::kBF16);
    case D::kI8: return into(kNone, D::kI16, D::kI32, D::kF16);
    case D::kU8: return into(kNone, D::kU16, D::kU32, D::kF16);
    case D::kI16:
      return into(kNone, D::kI4, D::kU8, D::kI32, D::kU32, D::kF32) | into(kNone | kUsual, D::kF16);
    case D::kU16: return into(kNone, D::kU8, D::kU32);
    case D::kI32:
      return into(kNone, D::kU8, D::kI16, D::kU16, D::kI64) | into(kNone | kUsual, D::kF32) |
             into(kNone | kUsual | kOdd | kTapered, D::kF16);
    case D::kU32: return into(kNone, D::kU8, D::kI16, D::kU16);
    case D::kI64: return into(kNone, D::kI32) | into(kUsual, D::kF32);
    case D::kF16:
      return into(kNone, D::kF32) | into(kNone | kUsual, D::kI4, D::kI8, D::kU8) |
             into(kUsual, D::kI16, D::kI32, D::kBF16) | into(kTapered, D::kHF8);
    case D::kBF16: return into(kNone, D::kF32) | into(kUsual, D::kI32, D::kF16, D::kF4E2M1x2, D::kF4E1M2x2);
    case D::kF32:
      return into(kNone | kUsual | kOdd, D::kF16) |
             into(kUsual, D::kI16, D::kI32, D::kI64, D::kBF16, D::kF32) |
             into(kRint, D::kF8E4M3, D::kF8E5M2) | into(kTapered, D::kHF8);
    case D::kHF8: return into(kNone, D::kF16, D::kF32);
    case D::kF8E4M3:
    case D::kF8E5M2: return into(kNone, D::kF32);
    case D::kF4E2M1x2:
    case D::kF4E1M2x2: return into(kNone, D::kBF16);
    default: return 0;
  }
}

inline constexpr auto kRoundingNames = std::array{"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                                  "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};

/// Faults on a mode that is not among `modes`, with which the device would do nothing.
inline ROUND checked_rounding(const Call& call, RoundMode mode, unsigned modes) {
  if (mode <= RoundMode::CAST_HYBRID && (modes & mode_bit(mode)) != 0)
    return aivsim::ascendc::rounding_of(mode);
  std::string problem = "these types do not convert in this rounding mode; use one of";
  for (size_t i = 0; i < kRoundingNames.size(); ++i) {
    if ((modes >> i & 1U) != 0) problem.append(" ").append(kRoundingNames[i]);
  }
  call.refuse(problem);
}

template <class To, class From>
void cast(const Call& call, const Extent& extent, const Rows<To>& dest, const Rows<From>& src,
          RoundMode mode) {
  constexpr unsigned kModes = cast_modes(dtype_of<From>(), dtype_of<To>());
  static_assert(kModes != 0 && (kIsNumber<To> || sizeof(To) == 1) && (kIsNumber<From> || sizeof(From) == 1),
                "Cast does not convert between these types");
  const ROUND rounding = checked_rounding(call, mode, kModes);
  map<From, kUnordered>(call.variant(Walk<To>::kVariants * static_cast<unsigned>(mode)), extent, dest, src,
                        NoSource{}, [=](auto x, Vector& out, Vector& a, Vector&) {
                          if constexpr (std::is_same_v<From, int32_t> && std::is_same_v<To, half>) {
                            dequantise(as<From>(x), out, a, false);
                          } else if constexpr (std::is_same_v<From, To>) {
                            x(op::vtrc, out, a, rounding);
                          } else {
                            convert<To>(as<From>(x), out, a, rounding);
                          }
                        });
}

}  // namespace AscendC::memvec

namespace AscendC {

inline void SetDeqScale(half scale) { memvec::block_local<memvec::DeqScale>() = {scale, true}; }

template <class T, class U, AIVSIM_NUMBER(RoundMode, Mode)>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, Mode roundMode, uint32_t count) {
  using namespace memvec;
  cast(AIVSIM_THIS_CALL, counted(AIVSIM_THIS_CALL, count), rows(dst), rows(src), roundMode);
}

template <class T, class U, bool isSetMask = true, class Mask, AIVSIM_NUMBER(RoundMode, Mode)>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, Mode roundMode, Mask mask,
          AIVSIM_REPEATS repeatTime, const UnaryRepeatParams& strides) {
  using namespace memvec;
  cast(AIVSIM_THIS_CALL,
       repeated<Wider<PrimT<T>, PrimT<U>>, isSetMask>(AIVSIM_THIS_CALL, mask, in_a_byte(repeatTime)),
       dst_rows(dst, strides), src_rows(src, strides), roundMode);
}

template <class T, RoundMode roundMode>
void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  using namespace memvec;
  constexpr unsigned kModes = cast_modes(DType::kF32, DType::kF32);
  static_assert(is_one_of<T>(sets::kFloats), "Truncate does not take this type");
  static_assert((kModes & mode_bit(roundMode)) != 0, "Truncate does not take this rounding mode");
  const ROUND mode = checked_rounding(AIVSIM_THIS_CALL, roundMode, kModes);
  map<PrimT<T>>(AIVSIM_THIS_CALL, counted(AIVSIM_THIS_CALL, count), rows(dst), rows(src), NoSource{},
                [=](auto x, Vector& out, Vector& a, Vector&) { x(op::vtrc, out, a, mode); });
}

}  // namespace AscendC
