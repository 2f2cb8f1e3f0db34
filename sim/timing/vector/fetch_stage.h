// Loops, scalar work and pointer updates: what keeps the next instruction from reaching dispatch.
#pragma once

#include "sim/timing/vector/shared_state.h"

namespace aivsim {

/// It runs ahead of dispatch by the few instructions that may wait there, which hides part of its pauses.
class FetchStage {
 public:
  struct Hold {
    Cycle until = 0;
    Cause cause = Cause::kLaunch;
    const Decoded* culprit = nullptr;
  };

  explicit FetchStage(SharedState& state)
      : state_(state), window_(state.config.dispatch_width + state.config.fetch_ahead) {}

  void begin(const Decoded& function, uint32_t chains);

  const Hold& hold() const { return hold_; }
  bool is_held() const { return hold_.until > state_.now; }
  Cycle next_cycle() const { return std::max(state_.now, hold_.until); }

  /// One that is not folded away.
  void take_scalar(const Decoded& decoded);
  void take_loop_edge(const Event& event, const Decoded& decoded);
  /// Around the wait of a vector instruction for its dispatch.
  void offer(const Decoded& decoded);
  void pass(const Decoded& decoded);

  void describe(StateWords& state) const;

 private:
  void hold_until(Cycle until, Cause why, const Decoded& culprit) {
    if (until > hold_.until) hold_ = {until, why, &culprit};
  }
  /// When the next instruction comes to wait for dispatch.
  Cycle arrival() { return fetched_ = std::max(fetched_, window_[oldest_] + 1); }
  void leave_window(Cycle at);
  void pause(Cycle cycles, const Decoded& edge);
  /// An `exclusive` one has its cycle of dispatch to itself.
  void dispatch_scalar(const Decoded& decoded, bool exclusive);
  void enter_inner_loop(const Decoded& decoded);
  void begin_outer_trip(const Decoded& decoded, bool follows_exit);

  SharedState& state_;
  Hold hold_;
  std::vector<Cycle> pointer_free_;
  /// When the last instructions were dispatched, as a ring.
  std::vector<Cycle> window_;
  size_t oldest_ = 0;
  Cycle fetched_ = 0;
  Cycle last_dispatch_ = 0;
  Cycle last_scalar_ = 0;

  /// Of the innermost loop: the earliest fetch of its next trip, and the dispatch of its last.
  Cycle next_trip_ = 0;
  Cycle trip_began_ = 0;
  bool begins_trip_ = false;  ///< The next instruction is the first of such a trip.
  bool has_looped_ = false;
  bool has_addresses_ = false;
  bool has_just_exited_ = false;
  const Decoded* loop_ = nullptr;  ///< The last edge of a loop.
};

}  // namespace aivsim
