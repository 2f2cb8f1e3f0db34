// The threads' way to UB, to their data cache and to global memory. It serves one access at a time.
#pragma once

#include "sim/timing/memory/memory_port.h"
#include "sim/timing/simt/coalescer.h"
#include "sim/timing/simt/cycle_account.h"
#include "sim/timing/simt/line_cache.h"
#include "sim/timing/units/interfaces.h"

namespace aivsim {

/// When each line of GM can take its next atomic update. The cores of a chip share it.
class AtomicLines {
 public:
  double& free_at(uint64_t line) {
    // Two lines that share a place are rarely both in use.
    constexpr size_t kPlaces = 16381;
    times_.resize(kPlaces);
    return times_[line % kPlaces];
  }

 private:
  std::vector<double> times_;
};

class LoadStoreUnit {
 public:
  struct Access {
    const Inst* inst = nullptr;
    uint32_t ub_passes = 0;
    uint32_t lines = 0;
  };
  struct Outcome {
    /// The warp may go on from then.
    double accepted = 0;
    double done = 0;
    /// Of a wait for that.
    Cause cause = Cause::kDependency;
  };

  LoadStoreUnit(CoreContext& core, CycleAccount& account);

  void begin_launch(MemoryInterface& memory, sc_core::sc_event& changed, AtomicLines& atomics);
  /// The cache starts empty.
  void begin_function(uint64_t free_ub_bytes);
  /// Takes its lines off the front of `requests`. `now` is the simulation's time, which `issued` may be ahead
  /// of.
  Outcome serve(const Access& access, Fifo<LineRequest>& requests, double issued, Cycle now);

 private:
  void occupy(double cycles, const Inst& inst, Cause cause);
  /// Gives when memory has served it, without the way there and back.
  double request(const LineRequest& line, ThreadWork work, Cycle now);
  double load(const Inst& inst, const LineRequest& line, bool is_extra, Cycle now, Outcome& outcome);
  double update(const LineRequest& line, double arrival);

  const Config::Simt& config_;
  const size_t core_;
  CycleAccount& account_;
  MemoryInterface* memory_ = nullptr;
  AtomicLines* atomics_ = nullptr;
  Ticket ticket_;
  LineCache cache_;
  double free_at_ = 0;
  uint64_t& hits_;
  uint64_t& requests_;
  uint64_t& conflicts_;
};

}  // namespace aivsim
