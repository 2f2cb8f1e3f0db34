// Lane-by-lane arithmetic, logic and comparison.
#pragma once

#include "ascendc/reg/wide.h"

namespace AscendC::Reg {
namespace detail {

/// Logic takes bool as bytes.
template <class R>
using Number = std::conditional_t<std::is_same_v<Element<R>, bool>, uint8_t, Element<R>>;

template <class R>
void compare_wide(CMPMODE mode, MaskReg& dst, const Planes& a, const Planes& b, const MaskReg& mask) {
  dst = Wide<R>(mask).compare(mode, a, b);
  if constexpr (!kPaired<R>) UnPack(dst, dst);
}

}  // namespace detail

// Each row names the built-in, and the member of detail::Wide that stands in for it on 64-bit and complex
// types.
#define AIVSIM_REG_UNARY(Name, instruction, member, types)                                        \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, detail::Tensor U> \
  void Name(U& dstReg, U& srcReg, MaskReg& mask) {                                                \
    using namespace detail;                                                                       \
    AIVSIM_REG_TAKES(Name, T, U, types);                                                          \
    AIVSIM_REG_ZEROES(Name, mode);                                                                \
    if constexpr (kWide<Element<U>>) {                                                            \
      set_planes(dstReg, Wide<U>(mask).member(planes_of(srcReg)));                                \
    } else {                                                                                      \
      emit<Number<U>>(instruction, dstReg, srcReg, mask);                                         \
    }                                                                                             \
  }

AIVSIM_REG_UNARY(Abs, op::vabs, abs, kSignedInts | kHalfAndSingle)
AIVSIM_REG_UNARY(Neg, op::vneg, negate, kSignedInts | kHalfAndSingle)
AIVSIM_REG_UNARY(Relu, op::vrelu, relu, (kOnly<int32_t, int64_t, half, float>))
AIVSIM_REG_UNARY(Not, op::vnot, bit_not, kInts | kHalfAndSingle)
#undef AIVSIM_REG_UNARY

#define AIVSIM_REG_BINARY(Name, instruction, member, types, merges)                               \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, detail::Tensor U> \
  void Name(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask) {                                   \
    using namespace detail;                                                                       \
    AIVSIM_REG_TAKES(Name, T, U, types);                                                          \
    if constexpr ((merges) && mode == MaskMergeMode::MERGING) {                                   \
      U result;                                                                                   \
      Name(result, srcReg0, srcReg1, mask);                                                       \
      merge(dstReg, result, mask);                                                                \
    } else if constexpr (mode != MaskMergeMode::ZEROING) {                                        \
      AIVSIM_REG_ZEROES(Name, mode);                                                              \
    } else if constexpr (kWide<Element<U>>) {                                                     \
      const Planes left = planes_of(srcReg0);                                                     \
      set_planes(dstReg, Wide<U>(mask).member(left, planes_of(srcReg1)));                         \
    } else {                                                                                      \
      emit<Number<U>>(instruction, dstReg, srcReg0, srcReg1, mask);                               \
    }                                                                                             \
  }

AIVSIM_REG_BINARY(Add, op::vadd, add, kNumbers | kComplexes, true)
AIVSIM_REG_BINARY(Sub, op::vsub, subtract, kNumbers | kComplexes, false)
AIVSIM_REG_BINARY(Mul, op::vmul, multiply, kWordsUp | kFloats | kComplexes, false)
AIVSIM_REG_BINARY(Max, op::vmax, max, kNumbers, true)
AIVSIM_REG_BINARY(Min, op::vmin, min, kNumbers, true)
AIVSIM_REG_BINARY(And, op::vand, bit_and, kInts | kBool, false)
AIVSIM_REG_BINARY(Or, op::vor, bit_or, kInts | kBool, false)
AIVSIM_REG_BINARY(Xor, op::vxor, bit_xor, kInts | kBool, false)
AIVSIM_REG_BINARY(AbsSub, op::vabsdif, distance, (kOnly<int64_t, half, float>), false)
AIVSIM_REG_BINARY(FusedAbsSub, op::vabsdif, distance, (kOnly<int64_t, half, float>), false)
#undef AIVSIM_REG_BINARY

#define AIVSIM_REG_WITH_SCALAR(Name, instruction, member, types, ScalarType)                      \
  template <class T = DefaultType, detail::Scalar U, MaskMergeMode mode = MaskMergeMode::ZEROING, \
            detail::Tensor S>                                                                     \
  void Name(S& dstReg, S& srcReg, U scalarValue, MaskReg& mask) {                                 \
    using namespace detail;                                                                       \
    AIVSIM_REG_TAKES(Name, T, S, types);                                                          \
    AIVSIM_REG_ZEROES(Name, mode);                                                                \
    const auto scalar = static_cast<ScalarType>(scalarValue);                                     \
    if constexpr (kWide<Element<S>>) {                                                            \
      const Planes right = broadcast<Element<S>>(scalar);                                         \
      set_planes(dstReg, Wide<S>(mask).member(planes_of(srcReg), right));                         \
    } else {                                                                                      \
      emit<Element<S>>(instruction, dstReg, srcReg, scalar, mask);                                \
    }                                                                                             \
  }

AIVSIM_REG_WITH_SCALAR(Adds, op::vadds, add, kNumbers | kComplexes, Element<S>)
AIVSIM_REG_WITH_SCALAR(Muls, op::vmuls, multiply, kWordsUp | kHalfAndSingle | kComplexes, Element<S>)
AIVSIM_REG_WITH_SCALAR(Maxs, op::vmaxs, max, kNumbers, Element<S>)
AIVSIM_REG_WITH_SCALAR(Mins, op::vmins, min, kNumbers, Element<S>)
AIVSIM_REG_WITH_SCALAR(ShiftLefts, op::vshls, shift_left, kInts, int16_t)
AIVSIM_REG_WITH_SCALAR(ShiftRights, op::vshrs, shift_right, kInts, int16_t)
#undef AIVSIM_REG_WITH_SCALAR

#define AIVSIM_REG_SHIFT(Name, instruction, member)                                                    \
  template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, \
            detail::Tensor S, detail::Tensor V>                                                        \
  void Name(S& dstReg, S& srcReg0, V& srcReg1, MaskReg& mask) {                                        \
    using namespace detail;                                                                            \
    AIVSIM_REG_TAKES(Name, T, S, kInts);                                                               \
    AIVSIM_REG_TAKES(Name, U, V, kSignedInts);                                                         \
    AIVSIM_REG_ZEROES(Name, mode);                                                                     \
    static_assert(sizeof(Element<S>) == sizeof(Element<V>),                                            \
                  "Reg::" #Name " takes counts as wide as the values");                                \
    if constexpr (kWide<Element<S>>) {                                                                 \
      const Planes counts = planes_of(srcReg1);                                                        \
      set_planes(dstReg, Wide<S>(mask).member(planes_of(srcReg0), counts));                            \
    } else {                                                                                           \
      instruction(dstReg.reg[0], srcReg0.reg[0], srcReg1.reg[0], mask);                                \
    }                                                                                                  \
  }

AIVSIM_REG_SHIFT(ShiftLeft, op::vshl, shift_left)
AIVSIM_REG_SHIFT(ShiftRight, op::vshr, shift_right)
#undef AIVSIM_REG_SHIFT

/// The modulus of complex elements.
template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          detail::Tensor S, detail::Tensor V>
requires(!std::is_same_v<S, V>) void Abs(S& dstReg, V& srcReg, MaskReg& mask) {
  AIVSIM_REG_TAKES(Abs, U, V, detail::kComplexes);
  AIVSIM_REG_TAKES(Abs, T, S, detail::kSetOf<detail::Part<detail::Element<V>>>);
  AIVSIM_REG_ZEROES(Abs, mode);
  dstReg.reg[0] = detail::Wide<V>(mask).modulus(detail::planes_of(srcReg));
}

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, detail::Tensor U>
void Prelu(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask) {
  AIVSIM_REG_TAKES(Prelu, T, U, detail::kHalfAndSingle);
  AIVSIM_REG_ZEROES(Prelu, mode);
  vprelu(dstReg.reg[0], srcReg0.reg[0], srcReg1.reg[0], mask);
}

template <class T = DefaultType, detail::Scalar U, MaskMergeMode mode = MaskMergeMode::ZEROING,
          detail::Tensor S>
void LeakyRelu(S& dstReg, S& srcReg, U scalarValue, MaskReg& mask) {
  AIVSIM_REG_TAKES(LeakyRelu, T, S, detail::kHalfAndSingle);
  AIVSIM_REG_ZEROES(LeakyRelu, mode);
  vlrelu(dstReg.reg[0], srcReg.reg[0], scalarValue, mask);
}

/// dstReg += scalarValue * srcReg
template <class T = DefaultType, detail::Scalar U, MaskMergeMode mode = MaskMergeMode::ZEROING,
          detail::Tensor S>
void Axpy(S& dstReg, S& srcReg, U scalarValue, MaskReg& mask) {
  AIVSIM_REG_TAKES(Axpy, T, S, detail::kHalfAndSingle | detail::kInt64);
  AIVSIM_REG_ZEROES(Axpy, mode);
  using E = detail::Element<S>;
  if constexpr (detail::kWide<E>) {
    S product;
    Muls(product, srcReg, scalarValue, mask);
    Add(dstReg, product, dstReg, mask);
  } else {
    vaxpy(dstReg.reg[0], srcReg.reg[0], scalarValue, mask);
  }
}

// The destination is an operand too. Only MulAddDst takes wide types.
#define AIVSIM_REG_FUSED(Name, instruction, types)                                                \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, detail::Tensor U> \
  void Name(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask) {                                   \
    using namespace detail;                                                                       \
    AIVSIM_REG_TAKES(Name, T, U, types);                                                          \
    AIVSIM_REG_ZEROES(Name, mode);                                                                \
    if constexpr (kWide<Element<U>>) {                                                            \
      U product;                                                                                  \
      Mul(product, srcReg0, srcReg1, mask);                                                       \
      Add(dstReg, dstReg, product, mask);                                                         \
    } else {                                                                                      \
      emit<Element<U>>(instruction, dstReg, srcReg0, srcReg1, mask);                              \
    }                                                                                             \
  }

AIVSIM_REG_FUSED(MulAddDst, op::vmula, kWordsUp | kFloats)
AIVSIM_REG_FUSED(Mula, op::vmula, kWordsUp | kFloats)
AIVSIM_REG_FUSED(MulDstAdd, op::vmadd, kFloats)
AIVSIM_REG_FUSED(FusedMulDstAdd, op::vmadd, kFloats)
#undef AIVSIM_REG_FUSED

/// The low and the high words of the product.
template <class T = DefaultType, detail::Tensor U>
void Mull(U& dstReg0, U& dstReg1, U& srcReg0, U& srcReg1, MaskReg& mask) {
  AIVSIM_REG_TAKES(Mull, T, U, detail::kInt32);
  vmull(dstReg0.reg[0], dstReg1.reg[0], srcReg0.reg[0], srcReg1.reg[0], mask);
}

// `Name` gives a carry, and `Chained` takes one as well.
#define AIVSIM_REG_CARRY(Name, Chained, instruction)                                                  \
  template <class T = DefaultType, detail::Tensor U>                                                  \
  void Name(MaskReg& carry, U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask) {                       \
    AIVSIM_REG_TAKES(Name, T, U, detail::kInt32);                                                     \
    instruction(carry, dstReg.reg[0], srcReg0.reg[0], srcReg1.reg[0], mask);                          \
  }                                                                                                   \
  template <class T = DefaultType, detail::Tensor U>                                                  \
  void Chained(MaskReg& carry, U& dstReg, U& srcReg0, U& srcReg1, MaskReg& carrySrc, MaskReg& mask) { \
    AIVSIM_REG_TAKES(Chained, T, U, detail::kInt32);                                                  \
    instruction##s(carry, dstReg.reg[0], srcReg0.reg[0], srcReg1.reg[0], carrySrc, mask);             \
  }

AIVSIM_REG_CARRY(Add, AddC, vaddc)
AIVSIM_REG_CARRY(AddCarryOut, AddCarryOuts, vaddc)
AIVSIM_REG_CARRY(Sub, SubC, vsubc)
AIVSIM_REG_CARRY(SubCarryOut, SubCarryOuts, vsubc)
#undef AIVSIM_REG_CARRY

// The fused functions whose result has another width than their operands, of which `layout` picks the lanes.
#define AIVSIM_REG_FUSED_CASTS(ExpSub, MulsCast)                                              \
  template <class T = DefaultType, class U = DefaultType, RegLayout layout = RegLayout::ZERO, \
            MaskMergeMode mode = MaskMergeMode::ZEROING, detail::Tensor S, detail::Tensor V>  \
  void ExpSub(S& dstReg, V& srcReg0, V& srcReg1, MaskReg& mask) {                             \
    AIVSIM_REG_TAKES(ExpSub, T, S, detail::kSetOf<float>);                                    \
    AIVSIM_REG_TAKES(ExpSub, U, V, detail::kHalfAndSingle);                                   \
    AIVSIM_REG_ZEROES(ExpSub, mode);                                                          \
    static_assert(layout == RegLayout::ZERO || layout == RegLayout::ONE,                      \
                  "Reg::" #ExpSub " takes layout ZERO or ONE");                               \
    vexpdif(dstReg.reg[0], srcReg0.reg[0], srcReg1.reg[0], mask, static_cast<Part>(layout));  \
  }                                                                                           \
  template <class T0 = DefaultType, class T1 = DefaultType, detail::Scalar T2,                \
            RegLayout layout = RegLayout::ZERO, detail::Tensor T3, detail::Tensor T4>         \
  void MulsCast(T3& dstReg, T4& srcReg, T2 scalarValue, MaskReg& mask) {                      \
    AIVSIM_REG_TAKES(MulsCast, T0, T3, detail::kSetOf<half>);                                 \
    AIVSIM_REG_TAKES(MulsCast, T1, T4, detail::kSetOf<float>);                                \
    static_assert(layout == RegLayout::ZERO || layout == RegLayout::ONE,                      \
                  "Reg::" #MulsCast " takes layout ZERO or ONE");                             \
    vmulscvt(dstReg.reg[0], srcReg.reg[0], static_cast<float>(scalarValue), mask,             \
             static_cast<Part>(layout));                                                      \
  }

AIVSIM_REG_FUSED_CASTS(ExpSub, MulsCast)
AIVSIM_REG_FUSED_CASTS(FusedExpSub, FusedMulsCast)
#undef AIVSIM_REG_FUSED_CASTS

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, detail::Tensor U>
void Compare(MaskReg& dst, U& srcReg0, U& srcReg1, MaskReg& mask) {
  using namespace detail;
  AIVSIM_REG_TAKES(Compare, T, U, kNumbers);
  if constexpr (kWide<Element<U>>) {
    const Planes left = planes_of(srcReg0);
    compare_wide<U>(mode, dst, left, planes_of(srcReg1), mask);
  } else {
    emit<Element<U>>(op::Compare{mode}, dst, srcReg0, srcReg1, mask);
  }
}

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, detail::Tensor U, detail::Scalar S>
void Compares(MaskReg& dst, U& srcReg, S scalarValue, MaskReg& mask) {
  using namespace detail;
  AIVSIM_REG_TAKES(Compares, T, U, kNumbers);
  const auto scalar = static_cast<Element<U>>(scalarValue);
  if constexpr (kWide<Element<U>>) {
    const Planes right = broadcast(scalar);
    compare_wide<U>(mode, dst, planes_of(srcReg), right, mask);
  } else {
    emit<Element<U>>(op::Compare{mode}, dst, srcReg, scalar, mask);
  }
}

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, detail::Tensor U, detail::Scalar S>
void CompareScalar(MaskReg& dst, U& srcReg, S scalarValue, MaskReg& mask) {
  Compares<T, mode>(dst, srcReg, scalarValue, mask);
}

}  // namespace AscendC::Reg
