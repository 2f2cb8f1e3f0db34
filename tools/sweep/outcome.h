// What became of one point.
#pragma once

#include <array>
#include <optional>
#include <string>

#include <nlohmann/json_fwd.hpp>

namespace aivsim::sweep {

using Json = nlohmann::ordered_json;

enum class Status : uint8_t { kOk, kFaulted, kRefused, kCrashed, kTimeout, kMissing };
inline constexpr std::array<std::string_view, 6> kStatusNames{"ok",      "faulted", "refused",
                                                              "crashed", "timeout", "missing"};
inline std::string_view name_of(Status status) { return kStatusNames[static_cast<size_t>(status)]; }

/// Of the results, after the workload and the varied keys.
inline constexpr std::array<std::string_view, 20> kColumns{
    "cycles",    "time_us",      "status",   "speedup",   "problem",     "bottleneck",  "bottleneck_at",
    "bound",     "instructions", "bytes_in", "bytes_out", "scalar_busy", "vector_busy", "mte2_busy",
    "mte3_busy", "assumed",      "warnings", "cause",     "build",       "key"};

/// The figures mean something only if it is ok.
struct Outcome {
  /// Whether running it again would give the same.
  bool is_final() const { return status <= Status::kRefused; }

  Status status = Status::kMissing;
  std::string cause{};
  uint64_t cycles = 0;
  double time_us = 0;
  uint64_t instructions = 0;
  uint64_t bytes_in = 0;
  uint64_t bytes_out = 0;
  /// By pipe, as a share of the time.
  std::array<double, 4> busy{};
  double assumed = 0;
  uint64_t warnings = 0;
  std::string bottleneck{};
  std::string bottleneck_at{};
  uint64_t bound = 0;
};

/// With the keys of kColumns that it knows.
Json json_of(const Outcome& outcome);
/// On one line.
std::string text_of(const Outcome& outcome);
/// Nothing if the text is damaged.
std::optional<Outcome> outcome_from(std::string_view text);
/// From the JSON report of a host program; nothing if that is damaged.
std::optional<Outcome> outcome_of_report(std::string_view text);

/// To the digits that the results show.
double rounded_share(double share);

}  // namespace aivsim::sweep
