// Two result sets, point by point.
#pragma once

#include <filesystem>
#include <string>

namespace aivsim::sweep {

struct Comparison {
  /// Whether a point that was ok is slower by more than the threshold, is not ok, or is gone.
  bool regressed = false;
  std::string text;
};

/// Each path is a results.json or its folder. `threshold` is a share of the time before. Throws InputError.
Comparison compare_results(const std::filesystem::path& before, const std::filesystem::path& after,
                           double threshold);

}  // namespace aivsim::sweep
