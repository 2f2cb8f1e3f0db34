// How `aivsim run` finds and calls a kernel in a shared library. The compiler driver adds this to its source:
//
//     extern "C" void aivsim_entry(Entry& entry) { entry = entry_of(add<float>, "add<float>", {"x", "y"}); }
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "aivsim/native/device_flags.h"
#include "aivsim/native/threads.h"

namespace aivsim::native {

struct Entry {
  struct Parameter {
    const char* name;
    size_t size;
    enum Kind : uint8_t { kNumber, kPointer, kStruct } kind;
    /// Its own or what it points to, and bytes for all that is no number.
    DType type;
  };

  const char* name = nullptr;
  const char* file = nullptr;
  uint32_t line = 0;
  DeviceFlags flags;
  std::vector<Parameter> parameters;
  /// Takes the address of each argument.
  std::function<void(const void* const*)> call;
  bool is_simt = false;
};

template <class T>
constexpr bool kIsNumberType = std::is_arithmetic_v<T> || requires {
  DType{T::kType};
};

template <class T>
Entry::Parameter parameter_of(const char* name) {
  using Pointee = std::remove_cv_t<std::remove_pointer_t<T>>;
  static_assert(std::is_trivially_destructible_v<T>,
                "a kernel's parameter must be a pointer or a plain value");
  if constexpr (std::is_enum_v<T>) {
    return parameter_of<std::underlying_type_t<T>>(name);
  } else if constexpr (kIsNumberType<Pointee>) {
    return {name, sizeof(T), std::is_pointer_v<T> ? Entry::Parameter::kPointer : Entry::Parameter::kNumber,
            std::is_same_v<T, bool> ? DType::kBool : dtype_of<Pointee>()};
  } else {
    return {name, sizeof(T), std::is_pointer_v<T> ? Entry::Parameter::kPointer : Entry::Parameter::kStruct,
            DType::kU8};
  }
}

template <class... Args, size_t... Index>
void call_with(void (*kernel)(Args...), [[maybe_unused]] const void* const* arguments,
               std::index_sequence<Index...> /*indices*/) {
  kernel(*static_cast<const Args*>(arguments[Index])...);
}

/// There may be fewer `names` than parameters.
template <bool IsSimt = false, class... Args>
Entry entry_of(void (*kernel)(Args...), const char* name, std::vector<const char*> names,
               const char* file = __builtin_FILE(), uint32_t line = __builtin_LINE()) {
  names.resize(sizeof...(Args), "");
  [[maybe_unused]] auto next = names.begin();
  return {name,
          file,
          line,
          kDeviceFlags,
          {parameter_of<Args>(*next++)...},
          [kernel](const void* const* arguments) {
            const auto body = [&] { call_with(kernel, arguments, std::index_sequence_for<Args...>()); };
            if constexpr (IsSimt) return run_threads(nullptr, body);
            body();
          },
          IsSimt};
}

}  // namespace aivsim::native
