// A kernel's printf, dumps and assertions. They write to stdout at once, and cost no cycles.
#pragma once

#include <cassert>
#include <cstdio>
#include <initializer_list>

#include "ascendc/tensor.h"

namespace aivsim::ascendc {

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
int print(const char* format, std::initializer_list<Printable> arguments);
/// `file` and `line` are for a failure on the host.
[[noreturn]] void fail_assertion(const char* file, int line, const char* condition,
                                 const std::string& message);

template <class Condition, class... Args>
constexpr void check_assertion(const char* file, int line, const char* text, const Condition& holds,
                               const char* format = "", Args... args) {
  if (!holds) fail_assertion(file, line, text, formatted(format, {args...}));
}

enum class Dumped : uint8_t { kUb, kGm, kRegister, kUbOrGm };

struct Dump {
  const void* data;
  Dumped place;
  DType type;
  uint32_t label;
  uint32_t count;
  const AscendC::ShapeInfo* shape = nullptr;
};
void print_dump(const Dump& dump);

template <class T>
void dump(const T* data, Dumped place, uint32_t label, uint32_t count,
          const AscendC::ShapeInfo* shape = nullptr) {
  static_assert(std::is_arithmetic_v<T> || std::is_convertible_v<T, float>,
                "a dump takes integers, or floats of at least 8 bits");
  if (kPrints) print_dump({data, place, native::dtype_of<T>(), label, count, shape});
}

template <class T>
const AscendC::PrimT<T>* pointer_of(const AscendC::GlobalTensor<T>& tensor) {
  return tensor.GetPhyAddr();
}

}  // namespace aivsim::ascendc

namespace AscendC {

template <class... Args>
int printf(const char* format, Args... args) {
  const bool silent = !aivsim::ascendc::kPrints && aivsim::native::in_kernel();
  return silent ? 0 : aivsim::ascendc::print(format, {args...});
}
template <class... Args>
int PRINTF(const char* format, Args... args) {
  return AscendC::printf(format, args...);
}

template <class T, template <class> class Tensor>
void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count) {
  using aivsim::ascendc::Dumped;
  aivsim::ascendc::dump(aivsim::ascendc::pointer_of(tensor), Dumped::kUbOrGm, label, count);
}
template <class T, template <class> class Tensor>
void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count, const ShapeInfo& shape) {
  using aivsim::ascendc::Dumped;
  aivsim::ascendc::dump(aivsim::ascendc::pointer_of(tensor), Dumped::kUbOrGm, label, count, &shape);
}
template <class T, template <class> class Tensor>
void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t label, uint32_t offset, uint32_t count) {
  DumpTensor(tensor[offset], label, count);
}

}  // namespace AscendC

using AscendC::PRINTF;

/// The C library's printf serves every other call, but cannot read these.
template <class... Args>
requires(std::is_class_v<Args> || ...) int printf(const char* format, Args... args) {
  return AscendC::printf(format, args...);
}

#define AIVSIM_DUMP(name, place)                                               \
  template <class T>                                                           \
  void name(T* data, uint32_t label, uint32_t count) {                         \
    aivsim::ascendc::dump(data, aivsim::ascendc::Dumped::place, label, count); \
  }                                                                            \
  template <class..., class T>                                                 \
  void name(const T* data, uint32_t label, uint32_t count) {                   \
    aivsim::ascendc::dump(data, aivsim::ascendc::Dumped::place, label, count); \
  }

AIVSIM_DUMP(asc_dump_gm, kGm)
AIVSIM_DUMP(asc_dump_ubuf, kUb)
AIVSIM_DUMP(asc_dump, kUbOrGm)
#undef AIVSIM_DUMP

template <class T, class Register>
void asc_dump_reg(Register& reg, uint32_t label, uint32_t count) {
  static_assert(sizeof(reg) >= AscendC::VECTOR_REG_WIDTH, "asc_dump_reg takes a vector register");
  aivsim::ascendc::dump(reinterpret_cast<const T*>(&reg), aivsim::ascendc::Dumped::kRegister, label, count);
}
template <class T, class Register>
requires std::is_class_v<Register>
void asc_dump(Register& reg, uint32_t label, uint32_t count) { asc_dump_reg<T>(reg, label, count); }
// For temporaries.
template <class T, class..., class Register>
void asc_dump_reg(const Register&& reg, uint32_t label, uint32_t count) {
  asc_dump_reg<T>(reg, label, count);
}
template <class T, class..., class Register>
requires std::is_class_v<Register>
void asc_dump(const Register&& reg, uint32_t label, uint32_t count) { asc_dump_reg<T>(reg, label, count); }

// The condition may be followed by a format and its arguments. In a kernel, a failure is a fault.
#if defined(NDEBUG) || (defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0)
#define ascendc_assert(...) static_cast<void>(0)
#else
#define ascendc_assert(...) ::aivsim::ascendc::check_assertion(__FILE__, __LINE__, #__VA_ARGS__, __VA_ARGS__)
#endif
#undef assert
#define assert(...) ascendc_assert(__VA_ARGS__)

// A build for the device leaves these out too.
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define KERNEL_LOG(...)
