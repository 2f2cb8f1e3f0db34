// What follows from an issue: consumers wake, and registers are given back.
#pragma once

#include "sim/timing/vector/shared_state.h"

namespace aivsim {

class WritebackStage {
 public:
  explicit WritebackStage(SharedState& state) : state_(state) {}

  void begin() {
    completion_ = state_.now;
    accesses_.fill({-1, 0});
  }
  /// `late` is how much longer than its latency the instruction takes. A load or store has no `port`.
  void issue(Uop& uop, int32_t late, int64_t port = -1);
  /// Of all that has issued.
  Cycle completion() const { return completion_; }

 private:
  void drop(PhysicalRegister& value, Cycle free_from);
  void show(const Uop& uop, int64_t port);

  SharedState& state_;
  Cycle completion_ = 0;
  /// For the waveform: the cycle of the last load, and of the last store, and how many issued in it.
  std::array<std::pair<Cycle, int>, 2> accesses_{};
};

}  // namespace aivsim
