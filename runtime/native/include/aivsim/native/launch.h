// What the compiler driver makes of a launch:
//
//     add<float><<<8, nullptr, stream>>>(x, y + 64)
//     Launch("add<float>", {"x", "y + 64"}, 8, nullptr, stream)(
//         [](auto&... a) { add<float>(a...); }, x, y + 64)
#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "aivsim/native/device_flags.h"
#include "aivsim/native/threads.h"

namespace aivsim::native {

class Launch {
 public:
  /// The size of the dynamic UB, for which older programs give a null pointer.
  struct UbBytes {
    UbBytes() : count(0) {}
    template <class T>
    UbBytes(const T& value) : count(0) {
      if constexpr (std::is_integral_v<T>) count = static_cast<uint64_t>(value);
    }

    uint64_t count;  // NOLINT(modernize-use-default-member-init): a default argument below could not use it.
  };

  Launch(const char* kernel, std::initializer_list<const char*> argument_names, int64_t blocks,
         UbBytes ub = {}, void* stream = nullptr, const char* file = __builtin_FILE(),
         uint32_t line = __builtin_LINE(), DeviceFlags flags = kDeviceFlags)
      : kernel_(kernel),
        names_(argument_names),
        blocks_(blocks),
        ub_bytes_(ub.count),
        stream_(stream),
        file_(file),
        line_(line),
        flags_(flags) {}

  /// Queues it with copies of the arguments. If that fails, the stream's next synchronisation does too.
  template <class Kernel, class... Args>
  void operator()(Kernel kernel, Args... args) const {
    queue_copies([=](std::tuple<Args...>& own) { std::apply(kernel, own); }, args...);
  }

  /// Device addresses in it are replaced by host addresses that the kernel can follow.
  struct Argument {
    void* bytes;
    size_t size;
    enum Kind : uint8_t { kNumber, kPointer, kOther } kind;
    DType type;
  };

 protected:
  template <class Block, class... Args>
  void queue_copies(Block block, Args... args) const {
    const auto copies = std::make_shared<std::tuple<Args...>>(args...);
    const auto run_block = [=] {
      std::tuple<Args...> own = *copies;
      block(own);
    };
    queue(run_block,
          std::apply([](Args&... copy) { return std::vector<Argument>{describe(copy)...}; }, *copies));
  }

  /// Of a SIMT kernel.
  std::optional<std::pair<Dim3, Dim3>> grid_and_threads_;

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
  uint64_t ub_bytes_;
  void* stream_;
  const char* file_;
  uint32_t line_;
  DeviceFlags flags_;
};

/// The same for `kernel<<<grid, threads, bytes, stream>>>`.
class ThreadLaunch : public Launch {
 public:
  ThreadLaunch(const char* kernel, std::initializer_list<const char*> argument_names, Dim3 grid, Dim3 threads,
               UbBytes ub = {}, void* stream = nullptr, const char* file = __builtin_FILE(),
               uint32_t line = __builtin_LINE(), DeviceFlags flags = kDeviceFlags)
      : Launch(kernel, argument_names, count_of(grid), ub, stream, file, line, flags) {
    grid_and_threads_ = {grid, threads};
  }

  template <class Kernel, class... Args>
  void operator()(Kernel kernel, Args... args) const {
    queue_copies([=](std::tuple<Args...>& own) { run_threads(nullptr, [&] { std::apply(kernel, own); }); },
                 args...);
  }

 private:
  static int64_t count_of(const Dim3& grid) {
    int64_t count = 0;
    return __builtin_mul_overflow(uint64_t{grid.x} * grid.y, grid.z, &count) ? INT64_MAX : count;
  }
};

}  // namespace aivsim::native
