// Compares two traces, in memory that does not grow with them.
#pragma once

#include <string>

#include "sim/stream/cycle.h"

namespace aivsim {

/// How far two cycles may be apart: a number of cycles, or with `%` a share of the first trace's.
struct Tolerance {
  Tolerance() = default;
  /// Throws InputError.
  explicit Tolerance(std::string_view text);

  bool allows(Cycle first, Cycle second) const;

  double amount = 0;
  bool is_percent = false;
};

struct TraceDifference {
  /// Each includes those before it.
  enum class Kind : uint8_t { kNone, kTiming, kValues, kInstructions };

  Kind kind = Kind::kNone;
  /// One line.
  std::string summary;
  /// The first divergence of that kind, with the lines before it.
  std::string context;
};

/// Reads both to their ends, and throws InputError if either is damaged.
TraceDifference diff_traces(const std::string& first, const std::string& second, const Tolerance& tolerance);

}  // namespace aivsim
