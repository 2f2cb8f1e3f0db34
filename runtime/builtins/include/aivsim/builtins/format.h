// The text that a kernel's printf makes.
#pragma once

#include <initializer_list>
#include <string>

#include "aivsim/builtins/types.h"

namespace aivsim::builtins {

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
constexpr bool kPrints = false;
#else
constexpr bool kPrints = true;
#endif

/// An argument of printf. Its own type decides how it is read, whatever length the format gives.
struct Printable {
  Printable(uint64_t pattern, DType of) : bits(pattern), type(of) {}
  template <class T>
  Printable(T value)
      : bits(bit_pattern(value)), type(native::dtype_of<T>()), is_pointer(std::is_pointer_v<T>) {
    static_assert(
        std::is_scalar_v<T> || requires { T::kType; }, "printf takes numbers, strings and pointers");
    if constexpr (std::is_enum_v<T>) type = native::dtype_of<std::underlying_type_t<T>>();
  }

  uint64_t bits;
  DType type;
  bool is_pointer = false;
};

std::string formatted(const char* format, std::initializer_list<Printable> arguments);

/// `file` and `line` are for a failure on the host.
[[noreturn]] void fail_assertion(const char* file, int line, const char* condition,
                                 const std::string& message);

template <class Condition, class... Args>
constexpr void check_assertion(const char* file, int line, const char* text, const Condition& holds,
                               const char* format = "", Args... args) {
  if (!holds) fail_assertion(file, line, text, formatted(format, {args...}));
}

}  // namespace aivsim::builtins
