// The links between the pipes of one core, and between the cores of one chip.
#pragma once

#include "sim/stream/calls.h"
#include "sim/timing/core/fusion.h"
#include "sim/timing/core/long_call.h"
#include "sim/timing/fifo.h"
#include "sim/timing/simt/load_store_unit.h"

namespace aivsim {

struct CoreSignals;
class PipeUnit;

/// The barrier across the cores of a chip.
struct AllCoresBarrier {
  size_t cores = 0;
  size_t arrived = 0;
  uint64_t round = 0;
  Cycle release = 0;   ///< Of the round that is filling, so far.
  Cycle released = 0;  ///< Of the last full round.
  std::vector<CoreSignals*> listeners{};
};

/// What the cores share for as long as one launch lasts.
struct LaunchSignals {
  DecodedCode code;
  Stream& stream;
  /// All cores add to its costs.
  LaunchResult& result;
  bool has_arguments = false;
  /// It is timed as the first of its process.
  bool is_first = false;
  /// The earliest start of the next block. The chip hands them out one at a time.
  Cycle next_block = 0;
  AllCoresBarrier barrier{};
  CallMemo<TimedCall> calls{};
  CallMemo<CallShape> shapes{};
  AtomicLines atomics{};
  /// Nothing without shortcuts.
  std::optional<SegmentMemo> segments{};
};

struct ChipSignals {
  CoreClock clock;
  // A launch is over when no pipe is asleep or about to wake, and memory has answered.
  size_t sleepers = 0;
  uint64_t wakeups = 0;
  sc_core::sc_event quiet{};
};

struct CoreSignals {
  CoreContext& context;
  ChipSignals& chip;
  /// Null between launches.
  LaunchSignals* launch = nullptr;
  /// Null unless someone wants the time of every event.
  TimesSink* sink = nullptr;
  std::vector<PipeUnit*> pipes{};
  /// For each flag, when each set that no wait has taken yet arrives.
  std::map<size_t, Fifo<Cycle>> flags{};
  /// For each buffer, how many releases have happened, and when the latest arrives.
  std::array<std::pair<uint64_t, Cycle>, kBufferIds> releases{};

  /// Tells the pipes that something has changed which one of them may be waiting for.
  void announce() const;
};

}  // namespace aivsim
