// The register types of AscendC::Reg, and the shorthand in which its functions check types and issue
// instructions.
#pragma once

#include "aivsim/native/block.h"
#include "ascendc/reg/options.h"
#include "ascendc/types.h"

namespace AscendC::Reg {

/// With RegTraitNumTwo, `reg[0]` has the low words or real parts, and `reg[1]` the high words or imaginary
/// parts.
template <class T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
  using ActualT = T;
  using RegType = aivsim::native::Vector;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = regTrait.REG_NUM;

  operator RegType&() { return reg[0]; }
  operator const RegType&() const { return reg[0]; }

  RegType reg[REG_NUM];  // NOLINT(modernize-avoid-c-arrays)
};

struct MaskReg : aivsim::native::Predicate {};

/// The three names are one type on the device too.
struct UnalignReg : aivsim::native::Stream {
  UnalignReg() {
    if (aivsim::native::in_vector_function()) issue("pto.init_align", stream_out(*this));
  }
};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

struct AddrReg {
  uint32_t bytes = 0;
};

namespace detail {

using aivsim::DTypeSet;
using aivsim::native::attr;
using aivsim::native::issue;
using aivsim::native::mask_out;
using aivsim::native::Predicate;
using aivsim::native::stream_out;
using aivsim::native::ub;
using aivsim::native::ub_out;
using aivsim::native::vec;
using aivsim::native::vec_out;
using aivsim::native::Vector;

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

/// An operand or result for lanes of T, if it is a register.
template <class T, class Operand>
auto operand(const Operand& value) {
  if constexpr (std::is_convertible_v<const Operand&, const Vector&>) {
    return vec<T>(value);
  } else if constexpr (std::is_base_of_v<Predicate, Operand>) {
    return aivsim::native::mask<T>(value);
  } else if constexpr (std::is_same_v<Operand, UnalignReg>) {
    return aivsim::native::stream(value);
  } else {
    return value;
  }
}

/// Issues an instruction whose registers all have lanes of T, with `result` as its first result.
template <class T, class... Operands>
void emit(const char* name, Vector& result, const Operands&... operands) {
  issue(name, vec_out<T>(result), operand<T>(operands)...);
}
template <class T, class... Operands>
void emit(const char* name, Predicate& result, const Operands&... operands) {
  issue(name, mask_out<T>(result), operand<T>(operands)...);
}
/// As emit(), into a new register.
template <class T, class Result = Vector, class... Operands>
Result make(const char* name, const Operands&... operands) {
  Result result;
  emit<T>(name, result, operands...);
  return result;
}
/// As emit(), for an instruction without a vector or mask result.
template <class T, class... Operands>
void perform(const char* name, const Operands&... operands) {
  issue(name, operand<T>(operands)...);
}

template <class T>
constexpr const char* by_width(const char* b8, const char* b16, const char* b32) {
  return sizeof(T) == 1 ? b8 : sizeof(T) == 2 ? b16 : b32;
}

inline auto half_attr(HighLowPart part) {
  return attr("part", part == HighLowPart::LOWEST ? "LOWER" : "HIGHER");
}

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
