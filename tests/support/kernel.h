// Runs `.pto` text in tests.
#pragma once

#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "sim/launch.h"

namespace aivsim::testing {

using Bytes = std::vector<uint8_t>;

template <class T>
Bytes bytes_from(const std::vector<T>& values) {
  Bytes bytes(values.size() * sizeof(T));
  if (!bytes.empty()) std::memcpy(bytes.data(), values.data(), bytes.size());
  return bytes;
}

template <class T>
std::vector<T> values_from(const Bytes& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

struct Setup {
  /// One for each GM pointer parameter, in order.
  std::vector<Bytes> buffers{};
  /// One for each other parameter, in order.
  std::vector<uint64_t> scalars{};
  /// `KEY=VALUE`, on top of the default preset.
  std::vector<std::string> settings{};
  LaunchOptions options{};
};

struct Outcome {
  LaunchResult result;
  std::vector<Bytes> buffers;

  /// All diagnostics as the terminal shows them; empty for a silent run.
  std::string diagnostics() const;
};

/// The file name that diagnostics carry.
inline constexpr const char* kTestFile = "test.pto";

/// The default preset with these settings.
const Config& config_with(const std::vector<std::string>& settings = {});
Code lower_text(const std::string& text, const std::vector<std::string>& settings = {});
Outcome run_text(const std::string& text, Setup setup = {});

/// `file:line:column: message` of the InputError that `action` throws; empty if it throws none.
std::string input_error_of(const std::function<void()>& action);

/// The contents of a file of this repository, such as `kernels/add.pto`.
std::string source_file(const std::string& path);

}  // namespace aivsim::testing
