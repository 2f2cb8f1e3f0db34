// A launch's cycles by source line, and what limits it.
#pragma once

#include "sim/config/config.h"
#include "sim/stream/result.h"

namespace aivsim {

/// All instructions of one line on one pipe, summed over cores.
struct LineCost {
  /// With the stack of its costliest instruction.
  SourceLoc loc;
  Pipe pipe = Pipe::kScalar;
  /// These three are of its costliest instruction.
  std::string_view name;
  uint64_t executions = 0;
  bool is_estimate = false;
  uint64_t cycles = 0;
  /// In a vector function, `cycles` by cause.
  CauseCycles causes{};
  /// The part of `cycles` that is due to spills and reloads.
  uint64_t spill_cycles = 0;
  /// The part of `cycles` that is the estimate for a compiled kernel's scalar code.
  uint64_t estimated_cycles = 0;
  /// In a compiled kernel, each instruction's place and cycles.
  std::vector<std::pair<SourceLoc, uint64_t>> parts{};
  /// The id of its costliest instruction.
  size_t costliest = 0;
};

/// The lines that ran, the costliest first.
std::vector<LineCost> line_costs(const LaunchResult& result);

/// A line's cycles for each of its stacks, as public_frames() has them, the costliest first.
std::vector<std::pair<SourceLoc, uint64_t>> stack_costs(const LineCost& line);

/// The part of the pipe's busy time that is the estimate for a compiled kernel's scalar code.
uint64_t estimated_cycles(const LaunchResult& result, Pipe pipe);
/// A sentence on the share of those cycles; empty if there are none.
std::string estimate_sentence(const LaunchResult& result);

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
/// Such as `1,234 cycles`.
std::string counted(uint64_t count, std::string_view noun);
/// Such as `1.5 KiB`.
std::string size_text(uint64_t bytes);
/// Such as `12%` or `<1%`, for a part that is not 0.
std::string percent_text(uint64_t part, uint64_t whole);
/// `file:line`, with only the file's name.
std::string short_place(const SourceLoc& loc);

}  // namespace aivsim
