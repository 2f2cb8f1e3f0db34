// The device's narrow number types as C++ classes, with the simulator's rounding.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/numerics/convert.h"

namespace aivsim::native {

/// A float of 8 or 16 bits. It computes as a float, except that two of one type give that type again.
template <DType Type>
struct NarrowFloat {
  static constexpr DType kType = Type;
  using Bits = std::conditional_t<bits_of(Type) == 16, uint16_t, uint8_t>;

  NarrowFloat() = default;
  template <class T>
  requires std::is_arithmetic_v<T>
  constexpr NarrowFloat(T value) : bits(rounded(static_cast<double>(value))) {}
  template <DType Other>
  explicit NarrowFloat(NarrowFloat<Other> other) : NarrowFloat(static_cast<float>(other)) {}

  static constexpr NarrowFloat from_bits(Bits pattern) {
    NarrowFloat number{};
    number.bits = pattern;
    return number;
  }

  constexpr operator float() const {
    if constexpr (Type == DType::kBF16) return __builtin_bit_cast(float, uint32_t{bits} << 16U);
    if (!std::is_constant_evaluated() || Type != DType::kF16)
      return static_cast<float>(to_double(bits, Type));
    const unsigned exponent = (bits >> 10U) & 31U;
    const unsigned fraction = bits & 1023U;
    const float size =
        exponent == 0
            ? static_cast<float>(fraction) * 0x1p-24F
            : __builtin_bit_cast(float, (exponent == 31 ? 255 : exponent + 112) << 23U | fraction << 13U);
    return bits >= 0x8000 ? -size : size;
  }

  constexpr NarrowFloat operator-() const { return -static_cast<float>(*this); }
  constexpr NarrowFloat& operator+=(float other) { return *this = static_cast<float>(*this) + other; }
  constexpr NarrowFloat& operator-=(float other) { return *this = static_cast<float>(*this) - other; }
  constexpr NarrowFloat& operator*=(float other) { return *this = static_cast<float>(*this) * other; }
  constexpr NarrowFloat& operator/=(float other) { return *this = static_cast<float>(*this) / other; }

  // A built-in type may be volatile. As templates, these leave it trivial to copy.
  template <class T>
  requires std::is_same_v<T, NarrowFloat> NarrowFloat(const volatile T& other) : bits(other.bits) {}
  template <class = void>
  void operator=(NarrowFloat other) volatile {  // NOLINT(misc-unconventional-assign-operator)
    bits = other.bits;
  }
  operator float() const volatile { return from_bits(bits); }

  Bits bits;

 private:
  static constexpr Bits rounded(double value) {
    if (!std::is_constant_evaluated() || bits_of(Type) != 16)
      return static_cast<Bits>(from_double(value, Type));
    // The library's conversion cannot run at compile time.
    constexpr int kFractionBits = Type == DType::kF16 ? 10 : 7;
    constexpr int kBias = Type == DType::kF16 ? 15 : 127;
    constexpr uint64_t kInfinity = uint64_t{2 * kBias + 1} << kFractionBits;
    if (value != value) return static_cast<Bits>(0x7fff);
    const auto all = __builtin_bit_cast(uint64_t, value);
    const int exponent = static_cast<int>((all >> 52U) & 0x7ffU) - 1023 + kBias;
    const int dropped = 52 - kFractionBits + (exponent < 1 ? 1 - exponent : 0);
    const uint64_t significand = (all & ((uint64_t{1} << 52U) - 1)) | uint64_t{1} << 52U;
    uint64_t size = 0;
    if (dropped < 64) {
      size = (significand + (uint64_t{1} << (dropped - 1)) - 1 + ((significand >> dropped) & 1U)) >> dropped;
      size += exponent < 1 ? 0 : static_cast<uint64_t>(exponent - 1) << kFractionBits;
    }
    return static_cast<Bits>((all >> 63U) << 15U | (size < kInfinity ? size : kInfinity));
  }
};

template <DType Type>
constexpr NarrowFloat<Type> operator+(NarrowFloat<Type> a, NarrowFloat<Type> b) {
  return a += b;
}
template <DType Type>
constexpr NarrowFloat<Type> operator-(NarrowFloat<Type> a, NarrowFloat<Type> b) {
  return a -= b;
}
template <DType Type>
constexpr NarrowFloat<Type> operator*(NarrowFloat<Type> a, NarrowFloat<Type> b) {
  return a *= b;
}
template <DType Type>
constexpr NarrowFloat<Type> operator/(NarrowFloat<Type> a, NarrowFloat<Type> b) {
  return a /= b;
}

/// A byte that holds two 4-bit values, or one that only vector instructions can read.
template <DType Type>
struct OpaqueByte {
  static constexpr DType kType = Type;
  uint8_t bits;
};

/// The simulator's type for a C++ type. Any that it lacks counts as the unsigned integer of its size.
template <class Qualified>
constexpr DType dtype_of() {
  using T = std::remove_cv_t<Qualified>;
  if constexpr (std::is_void_v<T>) {
    return DType::kU8;
  } else if constexpr (requires { DType{T::kType}; }) {
    return T::kType;
  } else if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? DType::kF32 : DType::kF64;
  } else if constexpr (std::is_signed_v<T>) {
    return sizeof(T) == 1   ? DType::kI8
           : sizeof(T) == 2 ? DType::kI16
           : sizeof(T) == 4 ? DType::kI32
                            : DType::kI64;
  } else {
    return sizeof(T) == 2   ? DType::kU16
           : sizeof(T) == 4 ? DType::kU32
           : sizeof(T) == 8 ? DType::kU64
                            : DType::kU8;
  }
}

}  // namespace aivsim::native
