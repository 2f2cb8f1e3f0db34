// A launch's cycles by source line, and what limits it.
#pragma once

#include "sim/config/config.h"
#include "sim/stream/result.h"

namespace aivsim {

/// All instructions of one line on one pipe, summed over cores.
struct LineCost {
  SourceLoc loc;
  Pipe pipe = Pipe::kScalar;
  /// Both of its costliest instruction.
  std::string_view name;
  uint64_t executions = 0;
  uint64_t cycles = 0;
  /// In a vector function, `cycles` by cause.
  CauseCycles causes{};
  /// The part of `cycles` that is due to spills and reloads.
  uint64_t spill_cycles = 0;
};

/// The lines that ran, the costliest first.
std::vector<LineCost> line_costs(const LaunchResult& result);

struct Bottleneck {
  /// A name of kCauseNames, or `spills`, `dma`, `memory`, `transfer` or `scalar`. Empty if nothing was timed.
  std::string_view cause;
  SourceLoc loc;
  /// The cycles that the launch would take if nothing else held it up.
  uint64_t bound = 0;
  std::string sentence;
};

Bottleneck bottleneck_of(const LaunchResult& result, const Config& config);

/// Such as `1,234`.
std::string grouped(uint64_t number);
/// `file:line`, with only the file's name.
std::string short_place(const SourceLoc& loc);

}  // namespace aivsim
