// Runs a kernel: values, checks and timing together.
#pragma once

#include "sim/config/config.h"
#include "sim/exec/buffers.h"
#include "sim/report/result.h"

namespace aivsim {

inline constexpr uint64_t kMaxBlocks = 1 << 20;

struct LaunchOptions {
  uint64_t blocks = 1;
  bool check = true;
  bool timing = true;
  /// Adds a note for each flag or barrier that orders nothing.
  bool report_needless_sync = false;
  /// Counts every step of the executor, folded address arithmetic too.
  uint64_t max_instructions = 1'000'000'000;
};

/// `code` must have been lowered for `config.target()`. `arguments` has one value for each parameter; those
/// of GM pointers come from `memory`. A fault is a diagnostic in the result, not an exception.
LaunchResult launch(const Code& code, const Config& config, const Buffers& memory,
                    const std::vector<uint64_t>& arguments, const LaunchOptions& options = {});

}  // namespace aivsim
