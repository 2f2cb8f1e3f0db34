// A kernel's printf, dumps and assertions. They write to stdout at once, and cost no cycles.
#pragma once

#include <cstdio>
#include <initializer_list>

#include "aivsim/assertion.h"
#include "ascendc/tensor.h"

namespace aivsim::ascendc {

int print(const char* format, std::initializer_list<Printable> arguments);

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

// A build for the device leaves these out too.
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define KERNEL_LOG(...)
