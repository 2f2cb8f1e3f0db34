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
  /// It has moved to its port. Its consumers follow as if it issued without delay, and wait there if it does
  /// not.
  void wake_early(const Uop& uop);
  /// `late` is how much longer than its latency the instruction takes. All but a store are then given back.
  void issue(Uop& uop, int32_t late);
  /// As soon as that time is known, which for a store is after its issue.
  void retire(const Uop& uop, Cycle issued, Cycle retires);
  /// Of all that has been retired.
  Cycle completion() const { return completion_; }

 private:
  void wake(PhysicalRegister& value, Cycle at);
  void drop(PhysicalRegister& value, Cycle free_from);
  void show(const Uop& uop);

  SharedState& state_;
  Cycle completion_ = 0;
  /// For the waveform: the cycle of the last load, and of the last store, and how many issued in it.
  std::array<std::pair<Cycle, int>, 2> accesses_{};
};

}  // namespace aivsim
