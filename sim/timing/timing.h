// Times a launch on the SystemC model of the chip.
#pragma once

#include "sim/config/config.h"
#include "sim/stream/buffers.h"
#include "sim/stream/counters.h"
#include "sim/stream/piece.h"
#include "sim/stream/result.h"
#include "sim/stream/times.h"
#include "sim/timing/history.h"

namespace aivsim {

class Probe;

struct TimedLaunch {
  const Code& code;
  const Buffers& memory;
  Stream& stream;
  /// The stream must keep its `functions` and `insts` as long as the code's.
  LaunchResult& result;
  /// Each has one for each of `result.cores`, which may be null.
  std::vector<TimesSink*> sinks{};
  std::vector<Probe*> probes{};
  /// Null for a cold chip.
  ChipHistory* history = nullptr;
  /// As in LaunchOptions.
  bool shortcuts = true;
};

/// Draws all of the stream through the cores, and fills in the result's cycles, pipe times, counters and
/// costs. The chip and its memory run in a SystemC kernel of their own.
void time_launch(const Config& config, const TimedLaunch& launch);

/// What the modules declare, in order of name.
std::vector<CounterInfo> all_counters();

}  // namespace aivsim
