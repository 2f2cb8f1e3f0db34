// The functions of AscendC::Reg take their sources by plain reference, as the vendor's do. These overloads
// let a source be const or a temporary. Explicit template arguments alone never select one, so a function
// that is named without a call is always the vendor's form.
#pragma once

#include <utility>

#include "ascendc/reg/registers.h"

namespace AscendC::Reg {
namespace detail {

template <class R>
concept AnyRegister = Tensor<R> || kOneOf<R, MaskReg, AddrReg>;

/// For the type that a forwarding reference deduces.
template <class Argument>
concept ReadOnly =
    AnyRegister<std::remove_cvref_t<Argument>> && !std::is_same_v<Argument, std::remove_cvref_t<Argument>&>;

template <class... Arguments>
concept AnyReadOnly = (ReadOnly<Arguments> || ...);

/// The same argument, as a plain reference if it is a register.
template <class Argument>
using Plain = std::conditional_t<ReadOnly<Argument>, std::remove_cvref_t<Argument>&, Argument&&>;

}  // namespace detail

#define AIVSIM_LIST(...) __VA_ARGS__
#define AIVSIM_PLAIN_ARGUMENTS (std::forward<First>(first), const_cast<detail::Plain<Rest>>(rest)...)
#define AIVSIM_FORWARD(Name, parameters, ...)                                   \
  template <AIVSIM_LIST parameters, class... Types, class First, class... Rest> \
  requires detail::AnyReadOnly<Rest...>                                         \
  void Name(First&& first, Rest&&... rest) { Name<__VA_ARGS__, Types...> AIVSIM_PLAIN_ARGUMENTS; }

// NOLINTBEGIN(bugprone-macro-parentheses): Name is a template.
// Each macro passes on one pattern of leading template arguments, with T for a type and V for a value.
#define AIVSIM_T(Name)                                  \
  template <class... Types, class First, class... Rest> \
  requires detail::AnyReadOnly<Rest...>                 \
  void Name(First&& first, Rest&&... rest) {            \
    if constexpr (sizeof...(Types) == 0) {              \
      Name AIVSIM_PLAIN_ARGUMENTS;                      \
    } else {                                            \
      Name<Types...> AIVSIM_PLAIN_ARGUMENTS;            \
    }                                                   \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define AIVSIM_V(Name) AIVSIM_FORWARD(Name, (auto A), A)
#define AIVSIM_TV(Name) AIVSIM_FORWARD(Name, (class T, auto A), T, A)
#define AIVSIM_TVV(Name) AIVSIM_FORWARD(Name, (class T, auto A, auto B), T, A, B)
#define AIVSIM_TTV(Name) AIVSIM_FORWARD(Name, (class T, class U, auto A), T, U, A)
#define AIVSIM_TTVV(Name) AIVSIM_FORWARD(Name, (class T, class U, auto A, auto B), T, U, A, B)
#define AIVSIM_TTTV(Name) AIVSIM_FORWARD(Name, (class T, class U, class V, auto A), T, U, V, A)

// A name needs the patterns of all its overloads, and those that their defaults shorten them to.
#define AIVSIM_T_TV(Name) AIVSIM_T(Name) AIVSIM_TV(Name)
#define AIVSIM_T_TTV(Name) AIVSIM_T(Name) AIVSIM_TTV(Name)
#define AIVSIM_T_TV_TVV(Name) AIVSIM_T_TV(Name) AIVSIM_TVV(Name)

// clang-format off
AIVSIM_T(AddC) AIVSIM_T(AddCarryOut) AIVSIM_T(AddCarryOuts) AIVSIM_T(Mull) AIVSIM_T(Select)
AIVSIM_T(SubC) AIVSIM_T(SubCarryOut) AIVSIM_T(SubCarryOuts) AIVSIM_T(Unsqueeze) AIVSIM_T(PrefixSum)
AIVSIM_T(Interleave) AIVSIM_T(DeInterleave) AIVSIM_T(MaskInterleave) AIVSIM_T(MaskDeInterleave)
AIVSIM_T(MaskAnd) AIVSIM_T(MaskOr) AIVSIM_T(MaskXor) AIVSIM_T(MaskNot) AIVSIM_T(MaskSel) AIVSIM_T(MaskMov)
AIVSIM_T(Gather) AIVSIM_T(GatherB) AIVSIM_T(Scatter) AIVSIM_T(Store)
AIVSIM_T(DataCopyGather) AIVSIM_T(DataCopyGatherB) AIVSIM_T(DataCopyScatter)
AIVSIM_T(LoadUnAlignPre) AIVSIM_T(LoadUnAlign) AIVSIM_T(StoreUnAlignPost)
AIVSIM_T(DataCopyUnAlignPre) AIVSIM_T(DataCopyUnAlignPost)

AIVSIM_T_TV(Abs) AIVSIM_T_TV(Neg) AIVSIM_T_TV(Relu) AIVSIM_T_TV(Prelu) AIVSIM_T_TV(Not) AIVSIM_T_TV(And)
AIVSIM_T_TV(Or) AIVSIM_T_TV(Xor) AIVSIM_T_TV(Add) AIVSIM_T_TV(Sub) AIVSIM_T_TV(Mul) AIVSIM_T_TV(Div)
AIVSIM_T_TV(Max) AIVSIM_T_TV(Min) AIVSIM_T_TV(AbsSub) AIVSIM_T_TV(FusedAbsSub)
AIVSIM_T_TV(MulAddDst) AIVSIM_T_TV(Mula) AIVSIM_T_TV(MulDstAdd) AIVSIM_T_TV(FusedMulDstAdd)
AIVSIM_T_TV(Exp) AIVSIM_T_TV(Sqrt) AIVSIM_T_TV(Ln) AIVSIM_T_TV(Log) AIVSIM_T_TV(Log2) AIVSIM_T_TV(Log10)
AIVSIM_T_TV(Compare) AIVSIM_T_TV(Compares) AIVSIM_T_TV(CompareScalar) AIVSIM_T_TV(Move) AIVSIM_T_TV(Copy)
AIVSIM_T_TV(Squeeze) AIVSIM_T_TV(GatherMask) AIVSIM_T_TV(StoreUnAlign) AIVSIM_T_TV(DataCopyUnAlign)

AIVSIM_T_TTV(Adds) AIVSIM_T_TTV(Muls) AIVSIM_T_TTV(Maxs) AIVSIM_T_TTV(Mins) AIVSIM_T_TTV(Axpy)
AIVSIM_T_TTV(ShiftLeft) AIVSIM_T_TTV(ShiftLefts) AIVSIM_T_TTV(ShiftRight) AIVSIM_T_TTV(ShiftRights)
AIVSIM_T_TTV(LeakyRelu) AIVSIM_TTV(Abs)

AIVSIM_T_TV_TVV(Duplicate) AIVSIM_T_TV_TVV(Truncate) AIVSIM_T_TV_TVV(StoreAlign) AIVSIM_T_TV_TVV(DataCopy)
AIVSIM_TV(LoadAlign) AIVSIM_TVV(LoadAlign) AIVSIM_TV(MaskGenWithRegTensor) AIVSIM_TTVV(Histograms)

AIVSIM_T_TTV(Pack) AIVSIM_V(Pack) AIVSIM_T(MaskPack) AIVSIM_V(MaskPack)
AIVSIM_T_TTV(UnPack) AIVSIM_V(UnPack) AIVSIM_T(MaskUnPack) AIVSIM_V(MaskUnPack)
AIVSIM_T_TTV(ExpSub) AIVSIM_TTVV(ExpSub) AIVSIM_T_TTV(FusedExpSub) AIVSIM_TTVV(FusedExpSub)
AIVSIM_T(MulsCast) AIVSIM_TTTV(MulsCast) AIVSIM_T(FusedMulsCast) AIVSIM_TTTV(FusedMulsCast)
AIVSIM_T(Cast) AIVSIM_FORWARD(Cast, (class T, class U, CastTrait trait), T, U, trait)
// clang-format on

#undef AIVSIM_LIST
#undef AIVSIM_PLAIN_ARGUMENTS
#undef AIVSIM_FORWARD
#undef AIVSIM_T
#undef AIVSIM_V
#undef AIVSIM_TV
#undef AIVSIM_TVV
#undef AIVSIM_TTV
#undef AIVSIM_TTVV
#undef AIVSIM_TTTV
#undef AIVSIM_T_TV
#undef AIVSIM_T_TTV
#undef AIVSIM_T_TV_TVV

}  // namespace AscendC::Reg
