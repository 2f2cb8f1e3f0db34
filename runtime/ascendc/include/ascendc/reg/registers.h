// The register types of AscendC::Reg, and the shorthand in which its functions check types and call
// the built-ins.
#pragma once

#include "ascendc/ops.h"
#include "ascendc/reg/options.h"

namespace AscendC::Reg {
namespace detail {

template <class T>
concept HasParts = requires {
  typename T::EleType;
};
/// The lanes of the built-in register that holds elements of T.
template <class T>
using Held = std::conditional_t<std::is_same_v<T, bool>, int8_t,
                                std::conditional_t<HasParts<T>, aivsim::builtins::Unsigned<sizeof(T)>, T>>;

}  // namespace detail

/// With RegTraitNumTwo, `reg[0]` has the low words or real parts, and `reg[1]` the high words or imaginary
/// parts.
template <class T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
  using ActualT = T;
  using RegType = aivsim::builtins::VectorOf<detail::Held<T>>;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = regTrait.REG_NUM;

  operator RegType&() { return reg[0]; }
  operator const RegType&() const { return reg[0]; }

  RegType reg[REG_NUM];  // NOLINT(modernize-avoid-c-arrays)
};

using MaskReg = vector_bool;
using UnalignReg = vector_align;
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;
using AddrReg = vector_address;

namespace detail {

using aivsim::DTypeSet;
using aivsim::ascendc::emit;
using aivsim::builtins::offset_by;
using aivsim::builtins::typed;
using aivsim::native::Predicate;
using aivsim::native::Vector;
namespace op = aivsim::ascendc::op;

template <class R>
concept Tensor = !std::is_const_v<R> && requires {
  typename R::ActualT;
  R::REG_NUM;
};
template <class S>
concept Scalar = !Tensor<S> && !std::is_base_of_v<Predicate, S> && !std::is_pointer_v<S>;

template <class R>
using Element = typename R::ActualT;
template <class T, class... Others>
inline constexpr bool kOneOf = (std::is_same_v<T, Others> || ...);
template <class T>
inline constexpr bool kComplex = kOneOf<T, complex32, complex64>;
/// The hardware lacks these types, so their arithmetic works on the two parts in separate registers.
template <class T>
inline constexpr bool kWide = sizeof(T) == 8 || kComplex<T>;
template <class R>
inline constexpr bool kPaired = R::REG_NUM == 2 && kWide<Element<R>>;
/// Whether even a move has to treat the two parts of an element apart.
template <class R>
inline constexpr bool kTwoPart = sizeof(Element<R>) == 8 || kPaired<R>;

template <size_t Bytes>
using Unsigned = std::conditional_t<Bytes == 1, uint8_t, std::conditional_t<Bytes == 2, uint16_t, uint32_t>>;
/// The type as which an instruction moves elements of T, or for 8 bytes their halves.
template <class T>
using Lane = std::conditional_t<sizeof(T) == 1 || kWide<T>, Unsigned<sizeof(T)>, T>;
/// Either half of a wide type.
template <class T>
using Part =
    std::conditional_t<std::is_same_v<T, complex32>, half, std::conditional_t<kComplex<T>, float, uint32_t>>;
template <class R>
using LaneOf = std::conditional_t<kPaired<R>, Part<Element<R>>, Lane<Element<R>>>;

inline constexpr uint32_t kVectorBytes = sizeof(Vector);

// Sets of element types.
using namespace aivsim::sets;
inline constexpr DTypeSet kBool = aivsim::set_of(aivsim::DType::kBool);
inline constexpr DTypeSet kComplexes = DTypeSet{1} << 31U;
inline constexpr DTypeSet kAnyType = ~DTypeSet{0};
inline constexpr DTypeSet kWordsUp = kInts & ~kInt8;

template <class T>
inline constexpr DTypeSet kSetOf = kComplex<T>               ? kComplexes
                                   : std::is_same_v<T, bool> ? kBool
                                                             : aivsim::set_of(aivsim::native::dtype_of<T>());
template <class... Types>
inline constexpr DTypeSet kOnly = (kSetOf<Types> | ...);

/// As emit(), into a new register.
template <class T, class Result = Vector, class Op, class... Operands>
Result make(Op op, const Operands&... operands) {
  Result result;
  emit<T>(op, result, operands...);
  return result;
}

constexpr HiloPart half_of(HighLowPart part) { return static_cast<HiloPart>(part); }

}  // namespace detail
}  // namespace AscendC::Reg

// These are macros so that the compiler's message has the function's name.
// NOLINTBEGIN(bugprone-macro-parentheses): R is a type.
#define AIVSIM_REG_TAKES(Name, T, R, types)                                                             \
  static_assert(detail::kOneOf<T, DefaultType, detail::Element<R>>,                                     \
                "Reg::" #Name ": a type argument or pointer differs from its register's element type"); \
  static_assert((detail::kSetOf<detail::Element<R>> & (types)) != 0,                                    \
                "Reg::" #Name " does not take this element type")
// NOLINTEND(bugprone-macro-parentheses)
#define AIVSIM_REG_ZEROES(Name, mode) \
  static_assert((mode) == MaskMergeMode::ZEROING, "Reg::" #Name " takes only MaskMergeMode::ZEROING")
#define AIVSIM_REG_SINGLE(Name, R) \
  static_assert(R::REG_NUM == 1, "this form of Reg::" #Name " takes only RegTraitNumOne")
