// Runs a lambda as a natively compiled kernel, on a freshly started runtime. It has not been through
// aivsim-c++, so its scalar code and its raw accesses are not seen.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "aivsim/native/instruction.h"

namespace aivsim::testing {

/// A vector whose bytes are device memory during a run.
struct Shared {
  template <class T>
  Shared(std::vector<T>& values) : data(values.data()), bytes(values.size() * sizeof(T)) {}

  void* data;
  size_t bytes;
};

struct NativeOutcome {
  int status = 0;  ///< Of the synchronising call.
  /// Every diagnostic, as `file:line: severity: message [kind]`.
  std::string diagnostics;
  uint64_t cycles = 0;
  uint64_t function_cycles = 0;
  uint64_t vector_instructions = 0;
  uint64_t spills = 0;
  size_t code_size = 0;  ///< In instructions.
  std::set<std::string> instructions;

  /// It ran, and the checker was silent.
  ::testing::AssertionResult is_clean() const;
  /// A diagnostic has this text.
  ::testing::AssertionResult says(const std::string& part) const;
};

/// How a diagnostic names that line of the caller's file.
inline std::string at_line(int line, const char* path = __builtin_FILE()) {
  const std::string file = path;
  return file.substr(file.rfind('/') + 1) + ":" + std::to_string(line) + ":";
}

struct NativeOptions {
  int64_t blocks = 1;
  std::string flags{};  ///< As in AIVSIM_OPTIONS.
};

inline constexpr size_t kMostShared = 6;

NativeOutcome run_on_bytes(const NativeOptions& options, const std::vector<Shared>& vectors,
                           const std::function<void(void* const*)>& kernel);

/// Calls `kernel` with a GM pointer for each vector: `run_kernel({}, [](float* x, half* y) {...}, x, y)`.
template <class Kernel, class... T>
NativeOutcome run_kernel(const NativeOptions& options, const Kernel& kernel, std::vector<T>&... vectors) {
  static_assert(sizeof...(T) <= kMostShared);
  return run_on_bytes(options, {Shared(vectors)...}, [&]([[maybe_unused]] void* const* pointers) {
    [&]<size_t... I>(std::index_sequence<I...>) { kernel(static_cast<T*>(pointers[I])...); }
    (std::index_sequence_for<T...>());
  });
}

}  // namespace aivsim::testing
