// Verdicts as JUnit XML, which CI systems read.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace aivsim {

struct TestResult {
  enum class Kind : uint8_t { kPassed, kSkipped, kFailed, kError };

  std::string name;
  Kind kind = Kind::kPassed;
  std::string summary{};
  std::string details{};
  /// Shown whatever the verdict.
  std::string output{};
};

std::string junit(std::string_view suite, std::string_view class_name,
                  const std::vector<TestResult>& results);

}  // namespace aivsim
