// Runs `.pto` text in tests.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sim/launch.h"
#include "tests/support/values.h"

namespace aivsim::testing {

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
