// What launches cost. Only those that have run count, so synchronise first.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "acl/acl_base.h"
#include "sim/stream/result.h"

namespace aivsim {

/// How many launches are kept one by one. Totals cover them all.
inline constexpr size_t kLaunchesKept = 1000;

struct LaunchRecord {
  std::string name;      ///< Of the operator, such as `aclnnAdd`, or of a user's kernel.
  std::string operands;  ///< Such as `f16[4,8] f16[8]`.
  aclrtStream stream = nullptr;
  double time_us = 0;
  LaunchResult result;
};

struct Cost {
  uint64_t launches = 0;
  double time_us = 0;
  /// Counts, pipe times and counters are added up, and equal diagnostics merged. `cores` is the most used.
  LaunchResult sum;
};

Cost total_cost();
/// Null is the current context's own stream. Nothing, with aclGetRecentErrMsg set, if there is no such
/// stream.
std::optional<Cost> stream_cost(aclrtStream stream);

/// Those of the last kLaunchesKept launches, oldest first.
std::vector<LaunchRecord> recent_launches();
std::vector<LaunchRecord> recent_launches(aclrtStream stream);
std::optional<LaunchRecord> last_launch(aclrtStream stream);

/// One row for each operator and shape.
std::string cost_table();
/// What `--report` writes.
std::string cost_json();

}  // namespace aivsim
