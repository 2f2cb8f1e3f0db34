// Loops, scalar work and pointer updates: what keeps the next instruction from reaching dispatch.
#pragma once

#include "sim/timing/vector/shared_state.h"

namespace aivsim {

class FetchStage {
 public:
  struct Hold {
    Cycle until = 0;
    Cause cause = Cause::kLaunch;
    const Decoded* culprit = nullptr;
  };

  explicit FetchStage(SharedState& state) : state_(state) {}

  void begin(const Decoded& function, uint32_t chains);

  const Hold& hold() const { return hold_; }
  bool is_held() const { return hold_.until > state_.now; }
  Cycle next_cycle() const { return std::max(state_.now, hold_.until); }

  /// Each takes the cycle in which its event came up.
  void take_scalar(Cycle at, const Decoded& decoded);
  void take_loop_edge(Cycle at, const Event& event, const Decoded& decoded);
  /// Around the wait of a vector instruction for its dispatch.
  void offer(const Decoded& decoded);
  void pass(const Decoded& decoded);

 private:
  void hold_until(Cycle until, Cause why, const Decoded& culprit) {
    if (until > hold_.until) hold_ = {until, why, &culprit};
  }

  SharedState& state_;
  Hold hold_;
  std::vector<Cycle> pointer_free_;
  Cycle inner_loop_from_ = 0;
  Cycle trip_began_ = 0;
  bool begins_trip_ = false;       ///< The next instruction is the first of an innermost loop's trip.
  const Decoded* loop_ = nullptr;  ///< The last edge of an innermost loop.
};

}  // namespace aivsim
