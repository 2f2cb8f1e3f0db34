// The shorthand in which the vector built-ins take their arguments and issue their instructions.
#pragma once

#include <utility>

#include "aivsim/builtins/modes.h"

namespace aivsim::builtins {

template <class R>
concept Vec = requires(R& argument) {
  builtins::reg(argument);
};
template <class S>
concept Number = !Vec<S> && !std::is_pointer_v<S> && !std::is_same_v<S, Predicate>;
template <class M>
concept Merging = std::is_same_v<typename M::value_type, Mode>;
using Zeroing = std::integral_constant<Mode, Mode::ZEROING_VALUE>;

template <class R>
using ElementOf = typename std::remove_reference_t<decltype(builtins::reg(std::declval<R&>()))>::Element;

template <size_t Bytes>
using Unsigned = std::conditional_t<
    Bytes == 1, uint8_t,
    std::conditional_t<Bytes == 2, uint16_t, std::conditional_t<Bytes == 4, uint32_t, uint64_t>>>;

/// The type as which an instruction moves the lanes of R, or works on their bits.
template <class R>
using MovedOf = std::conditional_t<sizeof(ElementOf<R>) == 1, uint8_t, ElementOf<R>>;

/// A scalar operand for lanes of T. An integer is taken as the bits of an 8-bit float.
template <class T, class Value>
auto lane_value(Value value) {
  if constexpr (sizeof(T) > 1 || std::is_integral_v<T>) {
    return static_cast<T>(value);
  } else if constexpr (std::is_integral_v<Value>) {
    return static_cast<uint8_t>(value);
  } else {
    return static_cast<T>(value).bits;
  }
}

template <class T>
void merge(Vector& dst, const Vector& src, const Predicate& active) {
  issue("aiv.vmov_merge", vec_out<T>(dst), vec<T>(src), vec<T>(dst), mask<T>(active));
}

/// An instruction with a result of Result, whose last operand is a mask for lanes of T. Instructions only
/// zero inactive lanes, so merging takes one more.
template <class T, class M, class Result = T, class... Operands>
[[gnu::always_inline]] inline void masked(const char* name, Vector& dst, const Predicate& active,
                                          Operands... operands) {
  if constexpr (M::value == Mode::MERGING_VALUE) {
    Vector result;
    issue(name, vec_out<Result>(result), operands..., mask<T>(active));
    merge<Unsigned<sizeof(Result)>>(dst, result, active);
  } else {
    issue(name, vec_out<Result>(dst), operands..., mask<T>(active));
  }
}

/// Calls `use` with a zero of an unsigned type of that size.
template <class Use>
void with_unsigned(size_t bytes, Use use) {
  bytes == 1 ? use(uint8_t{}) : bytes == 2 ? use(uint16_t{}) : bytes == 4 ? use(uint32_t{}) : use(uint64_t{});
}

}  // namespace aivsim::builtins

// The head of a built-in with one, two or three vector registers, and its optional merging mode.
#define AIVSIM_VEC aivsim::builtins::Vec
#define AIVSIM_MERGING aivsim::builtins::Merging M = aivsim::builtins::Zeroing
