// Takes loads and stores to UB, oldest first, as the memory barriers allow. Stores wait in a buffer for the
// banks that loads leave free.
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

  size_t buffered_stores() const { return store_buffer_.size(); }
  size_t pending_barriers() { return barriers_.pending(state_.now); }
  /// Forgets the barriers that have retired, all but the last.
  const Decoded* oldest_barrier();

  const Barriers& barriers() const { return barriers_; }
  void describe(UopGraph& graph) const;

 private:
  struct BufferedStore {
    Uop* uop;
    Cycle issued;
  };

  /// Offers `issue` the oldest accesses of that kind that may go, until it refuses one.
  template <class Issue>
  void issue_accesses(UopKind kind, const Issue& issue);
  bool issue_load(Uop& uop);
  void write_stores();
  /// False if UB has refused it.
  bool is_granted(const UbInterface::Grant& grant, const Decoded& decoded);

  SharedState& state_;
  WritebackStage& writeback_;
  Barriers barriers_;
  std::deque<const Decoded*> barrier_queue_;
  std::deque<BufferedStore> store_buffer_;
  /// The cycles in which some access takes longer than it should, and the latest such.
  Cycle late_from_ = 0;
  Cycle late_until_ = 0;
  const Decoded* late_access_ = nullptr;
};

}  // namespace aivsim
