// Takes loads and stores to UB, oldest first, as the memory barriers allow.
#pragma once

#include "sim/timing/vector/writeback_stage.h"

namespace aivsim {

class LoadStoreStage {
 public:
  LoadStoreStage(SharedState& state, WritebackStage& writeback)
      : state_(state), writeback_(writeback), barriers_(state.config) {}

  void begin();
  void take_barrier(const Decoded& decoded);
  void take_access(Uop& uop, std::span<const Span> spans);

  void release_barriers() { barriers_.advance(); }
  void run();

  size_t pending_barriers() { return barriers_.pending(state_.now); }
  /// Forgets the barriers that have retired, all but the last.
  const Decoded* oldest_barrier();

 private:
  void issue_accesses(UopKind kind);

  SharedState& state_;
  WritebackStage& writeback_;
  Barriers barriers_;
  std::deque<const Decoded*> barrier_queue_;
  /// The cycles in which some access takes longer than it should, and the latest such.
  Cycle late_from_ = 0;
  Cycle late_until_ = 0;
  const Decoded* late_access_ = nullptr;
};

}  // namespace aivsim
