// AscendC::Std, which is the standard library under another name, and the API's own questions about types.
#pragma once

#include <tuple>
#include <type_traits>
#include <utility>

#include "ascendc/types.h"

namespace AscendC {
namespace Std {

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_volatile, std::add_volatile_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t;
using std::add_pointer, std::add_pointer_t, std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::conditional, std::conditional_t, std::decay, std::decay_t, std::enable_if, std::enable_if_t;
using std::declval, std::forward, std::move;
using std::forward_as_tuple, std::get, std::ignore, std::make_tuple, std::tie, std::tuple;
using std::index_sequence, std::make_index_sequence;
using std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_class, std::is_class_v;
using std::is_const, std::is_const_v, std::is_convertible, std::is_convertible_v;
using std::is_function, std::is_function_v, std::is_integral, std::is_integral_v;
using std::is_lvalue_reference, std::is_lvalue_reference_v;
using std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v;
using std::is_rvalue_reference, std::is_rvalue_reference_v;
using std::is_same, std::is_same_v, std::is_union, std::is_union_v, std::is_void, std::is_void_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t;
using std::remove_cvref, std::remove_cvref_t, std::remove_extent, std::remove_extent_t;
using std::remove_pointer, std::remove_pointer_t, std::remove_reference, std::remove_reference_t;
using std::remove_volatile, std::remove_volatile_t;
using std::tuple_element, std::tuple_size, std::tuple_size_v;

template <size_t Value>
using Int = integral_constant<size_t, Value>;

template <class T, class... Choices>
using is_one_of = bool_constant<(is_same_v<T, Choices> || ...)>;
template <class T, class... Choices>
inline constexpr bool is_one_of_v = is_one_of<T, Choices...>::value;

template <class T>
using is_floating_point = is_one_of<remove_cv_t<T>, half, float, double, long double>;
template <class T>
inline constexpr bool is_floating_point_v = is_floating_point<T>::value;

template <class T>
inline constexpr bool is_tuple_v = requires {
  tuple_size<T>::value;
};
template <class T>
using is_tuple = bool_constant<is_tuple_v<T>>;

// Unlike the standard's, these take two types.
template <class T, class U>
constexpr auto min(const T& a, const U& b) {
  return a < b ? a : b;
}
template <class T, class U>
constexpr auto max(const T& a, const U& b) {
  return a > b ? a : b;
}
template <class T, class U>
constexpr auto ceil_division(const T& value, const U& divisor) {
  return (value + divisor - 1) / divisor;
}
template <class T, class U>
constexpr auto ceil_align(const T& value, const U& multiple) {
  return ceil_division(value, multiple) * multiple;
}

template <class T>
T abs(T value) {
  static_assert(is_one_of_v<T, int8_t, int16_t, int32_t, int64_t, float>,
                "Std::abs takes a signed integer or a float");
  return static_cast<T>(value <= 0 ? 0 - value : value);
}
template <class T>
T sqrt(T value) {
  static_assert(is_one_of_v<T, int64_t, float>, "Std::sqrt takes an int64_t or a float");
  return static_cast<T>(__builtin_sqrtl(value));
}

}  // namespace Std

using TrueType = std::true_type;
using FalseType = std::false_type;

template <class T, class U>
struct IsSameType : std::is_same<T, U> {};

template <bool Condition, class IfTrue, class IfFalse>
struct Conditional : std::conditional<Condition, IfTrue, IfFalse> {};

/// A list of types, for SupportType to compare as one.
template <class... Types>
struct Tuple {};

template <class T, class... Choices>
constexpr bool SupportType() {
  return Std::is_one_of_v<T, Choices...>;
}
template <auto Value, auto... Choices>
constexpr bool SupportEnum() {
  return ((Value == Choices) || ...);
}
template <class T, int... Sizes>
constexpr bool SupportBytes() {
  return ((sizeof(T) == Sizes) || ...);
}

/// Whether sizes and offsets of T count 4-bit values.
template <class T>
constexpr bool IsHalfByteDataType() {
  constexpr bool is_int4 =
      aivsim::native::dtype_of<T>() == aivsim::DType::kI4 && !std::is_same_v<T, int4x2_t>;
  return is_int4 || SupportType<T, fp4x2_e2m1_t, fp4x2_e1m2_t>();
}

template <class T>
struct SizeOfBits : std::integral_constant<uint32_t, IsHalfByteDataType<T>() ? 4 : 8 * sizeof(T)> {};

}  // namespace AscendC

namespace aivsim::ascendc {

template <class T>
struct Primitive : std::type_identity<T> {};
template <class T>
requires requires { typename T::LiteType; }
struct Primitive<T> : std::type_identity<typename T::LiteType> {};

template <class T, class Count>
constexpr Count bytes_in(Count elements) {
  return AscendC::IsHalfByteDataType<T>() ? elements / 2 : static_cast<Count>(elements * sizeof(T));
}
template <class T, class Count>
constexpr Count elements_in(Count bytes) {
  return AscendC::IsHalfByteDataType<T>() ? bytes * 2 : static_cast<Count>(bytes / sizeof(T));
}

}  // namespace aivsim::ascendc

namespace AscendC {

/// The element type of a tensor of T, which may be a TensorTrait.
template <class T>
using PrimT = typename aivsim::ascendc::Primitive<T>::type;

}  // namespace AscendC
