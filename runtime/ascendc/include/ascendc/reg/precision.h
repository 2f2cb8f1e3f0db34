// Division, roots, exponentials and logarithms, with their modes of precision.
#pragma once

#include "ascendc/reg/arithmetic.h"

namespace AscendC::Reg {
namespace detail {

struct Precision {
  bool valid = false;
  MaskMergeMode merge = MaskMergeMode::ZEROING;
  bool denormals = false;
  bool correctly_rounded = false;
};

/// `mode` is a MaskMergeMode, or the address of one of the `Options` structs.
template <class... Options, class Mode>
constexpr Precision precision_of(Mode mode) {
  if constexpr (std::is_same_v<Mode, MaskMergeMode>) {
    return {true, mode};
  } else if constexpr (kOneOf<Mode, const Options*...>) {
    using Algo = decltype(mode->algo);
    Precision precision{true, mode->mrgMode, mode->algo == Algo::PRECISION_1ULP_FTZ_FALSE};
    if constexpr (kOneOf<Algo, DivAlgo, SqrtAlgo>) {
      precision.correctly_rounded = mode->precisionMode || mode->algo == Algo::PRECISION_0ULP_FTZ_FALSE;
      if constexpr (std::is_same_v<Algo, DivAlgo>) {
        precision.correctly_rounded |= mode->algo == Algo::PRECISION_0ULP_FTZ_TRUE;
        precision.denormals |= mode->algo == Algo::PRECISION_0ULP_FTZ_FALSE;
      } else {
        precision.correctly_rounded |= mode->algo == Algo::FAST_INVERSE;
        precision.denormals |= precision.correctly_rounded;
      }
    }
    return precision;
  } else {
    return {};
  }
}

/// Scales denormals into the normal range first, and takes the logarithm of the scale off again.
template <class T, class Op>
void log_of_denormals(Op logarithm, float log_of_two, Vector& dst, const Vector& src, const MaskReg& mask) {
  constexpr int kBits = std::numeric_limits<T>::digits - 1;
  const auto tiny = make<T, MaskReg>(op::Compare{CMPMODE::LT}, src, std::numeric_limits<T>::min(), mask);
  const Vector scaled = make<T>(op::vmuls, src, static_cast<T>(1 << kBits), mask);
  const Vector log = make<T>(logarithm, make<T>(op::vsel, scaled, src, tiny), mask);
  const Vector lowered = make<T>(op::vadds, log, static_cast<T>(-kBits * log_of_two), mask);
  emit<T>(op::vsel, dst, lowered, log, tiny);
}

/// One instruction stands for the vendor's long routine, on elements as they lie in memory.
template <class R>
void divide_wide(R& dst, const R& a, const R& b, const MaskReg& mask) {
  using T = Element<R>;
  using L = std::conditional_t<kComplex<T>, Part<T>, T>;
  constexpr auto kDivide =
      op::either<kComplex<T>>(op::vdiv_complex, op::either<kPaired<R>>(op::vdiv_paired, op::vdiv));
  const MemoryMasks<R> masks(mask);
  if constexpr (kPaired<R>) {
    const Planes left = halves_of(a);
    const Planes right = halves_of(b);
    const Vector first = make<L>(kDivide, left.low, right.low, masks.first);
    set_halves(dst, first, make<L>(kDivide, left.high, right.high, masks.second));
  } else {
    emit<L>(kDivide, dst, a, b, masks.first);
  }
}

}  // namespace detail

#define AIVSIM_REG_PRECISION(Name, ...)                                                                      \
  constexpr detail::Precision kPrecision = detail::precision_of<__VA_ARGS__>(mode);                          \
  static_assert(kPrecision.valid,                                                                            \
                "Reg::" #Name " takes a MaskMergeMode or the address of a constexpr " #Name "SpecificMode"); \
  AIVSIM_REG_ZEROES(Name, kPrecision.merge)

#define AIVSIM_REG_FUNCTION(Name, instruction, ...)                                                    \
  template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, detail::Tensor U>               \
  void Name(U& dstReg, U& srcReg, MaskReg& mask) {                                                     \
    AIVSIM_REG_PRECISION(Name, __VA_ARGS__);                                                           \
    AIVSIM_REG_TAKES(Name, T, U,                                                                       \
                     kPrecision.correctly_rounded ? detail::kSetOf<float> : detail::kHalfAndSingle);   \
    detail::emit<detail::Element<U>>(detail::op::either<kPrecision.denormals>(                         \
                                         detail::op::instruction##_denormal, detail::op::instruction), \
                                     dstReg, srcReg, mask);                                            \
  }

AIVSIM_REG_FUNCTION(Exp, vexp, ExpSpecificMode)
AIVSIM_REG_FUNCTION(Ln, vln, LnSpecificMode, LogSpecificMode)
AIVSIM_REG_FUNCTION(Log, vln, LnSpecificMode, LogSpecificMode)
#undef AIVSIM_REG_FUNCTION

template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, detail::Tensor U>
void Sqrt(U& dstReg, U& srcReg, MaskReg& mask) {
  AIVSIM_REG_PRECISION(Sqrt, SqrtSpecificMode);
  AIVSIM_REG_TAKES(Sqrt, T, U, kPrecision.correctly_rounded ? detail::kSetOf<float> : detail::kHalfAndSingle);
  if constexpr (kPrecision.correctly_rounded) {
    aivsim::ascendc::root_by_inverse(dstReg.reg[0], srcReg.reg[0], mask);
  } else {
    detail::emit<detail::Element<U>>(
        detail::op::either<kPrecision.denormals>(detail::op::vsqrt_denormal, detail::op::vsqrt), dstReg,
        srcReg, mask);
  }
}

#define AIVSIM_REG_LOGARITHM(Name, instruction, log_of_two)                                        \
  template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, detail::Tensor U>           \
  void Name(U& dstReg, U& srcReg, MaskReg& mask) {                                                 \
    AIVSIM_REG_PRECISION(Name, Name##SpecificMode);                                                \
    AIVSIM_REG_TAKES(Name, T, U, detail::kHalfAndSingle);                                          \
    if constexpr (kPrecision.denormals) {                                                          \
      detail::log_of_denormals<detail::Element<U>>(instruction, log_of_two, dstReg, srcReg, mask); \
    } else {                                                                                       \
      detail::emit<detail::Element<U>>(instruction, dstReg, srcReg, mask);                         \
    }                                                                                              \
  }

AIVSIM_REG_LOGARITHM(Log2, detail::op::vlog2, 1.0F)
AIVSIM_REG_LOGARITHM(Log10, detail::op::vlog10, 0.30103F)
#undef AIVSIM_REG_LOGARITHM

template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, detail::Tensor U>
void Div(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask) {
  using namespace detail;
  AIVSIM_REG_PRECISION(Div, DivSpecificMode);
  constexpr DTypeSet kTypes = (kWordsUp | kHalfAndSingle | kComplexes) &
                              (kPrecision.denormals ? kHalfAndSingle : kAnyType) &
                              (kPrecision.correctly_rounded ? kOnly<float, complex64> : kAnyType);
  AIVSIM_REG_TAKES(Div, T, U, kTypes);
  if constexpr (kWide<Element<U>>) {
    divide_wide(dstReg, srcReg0, srcReg1, mask);
  } else {
    constexpr auto kFlushing = op::either<kPrecision.correctly_rounded>(op::vdiv_exact, op::vdiv);
    emit<Element<U>>(op::either<kPrecision.denormals>(op::vdiv_denormal, kFlushing), dstReg, srcReg0, srcReg1,
                     mask);
  }
}
#undef AIVSIM_REG_PRECISION

}  // namespace AscendC::Reg
