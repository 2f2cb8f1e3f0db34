// The short vectors of SIMT code. Each is aligned to its size, and one of three is as large as one of four.
#pragma once

#include <bit>
#include <tuple>

#include "aivsim/builtins/types.h"
#include "aivsim/native/threads.h"

namespace aivsim::builtins {

/// In one access, or two for 32 bytes. The host's compiler would otherwise load each member by itself.
template <class Whole>
[[gnu::always_inline]] inline void copy_whole(Whole& to, const Whole& from) {
  constexpr size_t kBytes = sizeof(Whole) < 16 ? sizeof(Whole) : 16;
  using Wide [[gnu::vector_size(16)]] = uint64_t;
  using Word = std::tuple_element_t<std::bit_width(kBytes) - 1,
                                    std::tuple<uint8_t, uint16_t, uint32_t, uint64_t, Wide>>;
  const auto* const source = reinterpret_cast<const char*>(&from);
  auto* const target = reinterpret_cast<char*>(&to);
  for (size_t at = 0; at < sizeof(Whole); at += kBytes) {
    Word word;
    __builtin_memcpy(&word, source + at, kBytes);
    if constexpr (kBytes == 16) {  // NOLINT(bugprone-branch-clone): the constraints differ
      asm("" : "+x"(word));
    } else {
      asm("" : "+r"(word));
    }
    __builtin_memcpy(target + at, &word, kBytes);
  }
}

template <class T, size_t Count>
struct ShortVector;

#define AIVSIM_MEMBERS(...)                                                                  \
  ShortVector() = default;                                                                   \
  [[gnu::always_inline]] ShortVector(const ShortVector& other) { copy_whole(*this, other); } \
  [[gnu::always_inline]] ShortVector& operator=(const ShortVector& other) {                  \
    copy_whole(*this, other);                                                                \
    return *this;                                                                            \
  }                                                                                          \
  T& operator[](size_t at) { return (&x)[at]; }                                              \
  const T& operator[](size_t at) const { return (&x)[at]; }                                  \
  T __VA_ARGS__;

// NOLINTBEGIN(bugprone-unhandled-self-assignment)
template <class T>
struct ShortVector<T, 1> {
  constexpr ShortVector(T only) : x(only) {}
  AIVSIM_MEMBERS(x)
};
template <class T>
struct alignas(2 * sizeof(T)) ShortVector<T, 2> {
  constexpr ShortVector(T first, T second) : x(first), y(second) {}
  AIVSIM_MEMBERS(x, y)
};
template <class T>
struct alignas(4 * sizeof(T)) ShortVector<T, 3> {
  constexpr ShortVector(T first, T second, T third) : x(first), y(second), z(third) {}
  AIVSIM_MEMBERS(x, y, z)
};
template <class T>
struct alignas(4 * sizeof(T)) ShortVector<T, 4> {
  constexpr ShortVector(T first, T second, T third, T fourth) : x(first), y(second), z(third), w(fourth) {}
  AIVSIM_MEMBERS(x, y, z, w)
};
// NOLINTEND(bugprone-unhandled-self-assignment)
#undef AIVSIM_MEMBERS

template <class T>
inline constexpr bool kIsPair = false;
template <class T>
inline constexpr bool kIsPair<ShortVector<T, 2>> = true;

template <class T>
struct PartOf {
  using Type = T;
};
template <class T>
struct PartOf<ShortVector<T, 2>> {
  using Type = T;
};

template <class T>
concept Narrow = std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;
template <class T>
concept NarrowPair = kIsPair<T> && Narrow<typename PartOf<T>::Type>;

inline void count_integers(uint32_t count) { add_thread_work(ThreadArithmetic::kInteger, count); }

/// `function` takes and gives doubles, and its result is rounded once. A pair is two such values.
template <class Function, class T, class... More>
T each_element(const Function& function, const T& first, const More&... more) {
  if constexpr (kIsPair<T>) {
    return {each_element(function, first.x, more.x...), each_element(function, first.y, more.y...)};
  } else {
    return static_cast<T>(function(static_cast<double>(first), static_cast<double>(more)...));
  }
}

/// The same as one instruction.
template <ThreadArithmetic Kind = ThreadArithmetic::kFloat, class Function, class... Operands>
auto compute(const Function& function, const Operands&... operands) {
  add_thread_work(Kind);
  return each_element(function, operands...);
}

#define AIVSIM_PAIR_OPERATOR(sign, kind)                                                       \
  template <NarrowPair T>                                                                      \
  T operator sign(const T& a, const T& b) {                                                    \
    return compute<ThreadArithmetic::kind>([](double x, double y) { return x sign y; }, a, b); \
  }                                                                                            \
  template <NarrowPair T>                                                                      \
  T& operator sign##=(T& a, const T& b) {                                                      \
    return a = a sign b;                                                                       \
  }
AIVSIM_PAIR_OPERATOR(+, kFloat)
AIVSIM_PAIR_OPERATOR(-, kFloat)
AIVSIM_PAIR_OPERATOR(*, kFloat)
AIVSIM_PAIR_OPERATOR(/, kSpecial)
#undef AIVSIM_PAIR_OPERATOR
template <NarrowPair T>
T operator-(const T& a) {
  return compute([](double x) { return -x; }, a);
}

}  // namespace aivsim::builtins

#define AIVSIM_SHORT_VECTORS(name, T)                  \
  using name##1 = aivsim::builtins::ShortVector<T, 1>; \
  using name##2 = aivsim::builtins::ShortVector<T, 2>; \
  using name##3 = aivsim::builtins::ShortVector<T, 3>; \
  using name##4 = aivsim::builtins::ShortVector<T, 4>;
#define AIVSIM_FOR_SHORT_VECTORS(each)                                                               \
  each(char, signed char) each(uchar, unsigned char) each(short, short) each(ushort, unsigned short) \
      each(int, int) each(uint, unsigned) each(long, long) each(ulong, unsigned long)                \
          each(longlong, long long) each(ulonglong, unsigned long long) each(float, float)
AIVSIM_FOR_SHORT_VECTORS(AIVSIM_SHORT_VECTORS)
#undef AIVSIM_SHORT_VECTORS

using half1 = aivsim::builtins::ShortVector<half, 1>;
using half2 = aivsim::builtins::ShortVector<half, 2>;
using bfloat16x2_t = aivsim::builtins::ShortVector<bfloat16_t, 2>;
using hifloat8x2_t = aivsim::builtins::ShortVector<hifloat8_t, 2>;
using float8_e4m3x2_t = aivsim::builtins::ShortVector<float8_e4m3_t, 2>;
using float8_e5m2x2_t = aivsim::builtins::ShortVector<float8_e5m2_t, 2>;

namespace cce {
using dim3 = aivsim::native::Dim3;
}
using dim3 = cce::dim3;
