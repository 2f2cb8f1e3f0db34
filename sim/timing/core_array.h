// The cores of a chip and their port to memory. It runs one launch at a time.
#pragma once

#include "sim/timing/core/core.h"
#include "sim/timing/timing.h"

namespace aivsim {

class CoreArray final : public sc_core::sc_module {
  ChipSignals signals_;

 public:
  CoreArray(const sc_core::sc_module_name& name, const Config& config, size_t cores,
            const sc_core::sc_time& period, const Transport& transport, const CoreParts& parts);
  ~CoreArray() override;

  MemoryPort port;

  /// The launch begins in the next delta cycle, and must last until done(). `addresses` is as for the port.
  void start(const TimedLaunch& launch, const std::vector<uint64_t>& addresses = {});
  /// At the launch's last cycle, when its result is complete.
  const sc_core::sc_event& done() const { return done_; }
  /// Throws what the stream threw, if anything.
  void rethrow();

  const Counters& counters_of(size_t core) const { return cores_[core]->counters(); }

 private:
  class GuardedStream;

  void begin_launch();
  void watch_for_end();
  void end_launch();

  const Config& config_;
  std::vector<std::unique_ptr<Core>> cores_;
  const TimedLaunch* launch_ = nullptr;
  std::unique_ptr<GuardedStream> stream_;
  std::optional<LaunchSignals> running_;
  uint64_t seen_wakeups_ = 0;
  int quiet_deltas_ = 0;
  sc_core::sc_event start_;
  sc_core::sc_event done_;
};

}  // namespace aivsim
