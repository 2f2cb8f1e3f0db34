// What the compiler driver makes of a launch:
//
//     add<float><<<8, nullptr, stream>>>(x, y + 64)
//     Launch("add<float>", {"x", "y + 64"}, 8, nullptr, stream)(
//         [](auto&... a) { add<float>(a...); }, x, y + 64)
#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <tuple>
#include <vector>

#include "aivsim/native/device_flags.h"
#include "aivsim/native/instruction.h"

namespace aivsim::native {

class Launch {
 public:
  /// The second number between the brackets, which is the size of a UB array that we do not need to know.
  struct Ignored {
    Ignored() = default;
    template <class T>
    Ignored(const T& /*value*/) {}
  };

  Launch(const char* kernel, std::initializer_list<const char*> argument_names, int64_t blocks,
         Ignored /*ub*/ = {}, void* stream = nullptr, const char* file = __builtin_FILE(),
         uint32_t line = __builtin_LINE(), DeviceFlags flags = kDeviceFlags)
      : kernel_(kernel),
        names_(argument_names),
        blocks_(blocks),
        stream_(stream),
        file_(file),
        line_(line),
        flags_(flags) {}

  /// Queues it with copies of the arguments. If that fails, the stream's next synchronisation does too.
  template <class Kernel, class... Args>
  void operator()(Kernel kernel, Args... args) const {
    const auto copies = std::make_shared<std::tuple<Args...>>(args...);
    const auto run_block = [=] {
      std::tuple<Args...> own = *copies;
      std::apply(kernel, own);
    };
    queue(run_block,
          std::apply([](Args&... copy) { return std::vector<Argument>{describe(copy)...}; }, *copies));
  }

  /// Device addresses in it are replaced by host addresses that the kernel can follow.
  struct Argument {
    void* bytes;
    size_t size;
    enum Kind : uint8_t { kNumber, kPointer, kOther } kind;
    DType type;
  };

 private:
  template <class T>
  static Argument describe(T& copy) {
    if constexpr (std::is_pointer_v<T>) {
      return {&copy, sizeof(void*), Argument::kPointer, dtype_of<std::remove_pointer_t<T>>()};
    } else {
      const bool is_number = std::is_arithmetic_v<T> || requires { DType{T::kType}; };
      return {&copy, sizeof(T), is_number ? Argument::kNumber : Argument::kOther, dtype_of<T>()};
    }
  }

  void queue(std::function<void()> body, const std::vector<Argument>& arguments) const noexcept;

  const char* kernel_;
  std::vector<const char*> names_;
  int64_t blocks_;
  void* stream_;
  const char* file_;
  uint32_t line_;
  DeviceFlags flags_;
};

}  // namespace aivsim::native
