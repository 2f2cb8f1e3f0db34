#include "sim/timing/vector/fetch_stage.h"

namespace aivsim {

void FetchStage::begin(const Decoded& function, uint32_t chains) {
  hold_ = {state_.now, Cause::kLaunch, &function};
  pointer_free_.assign(chains, 0);
  std::fill(window_.begin(), window_.end(), -1);
  fetched_ = next_trip_ = state_.now;
  last_dispatch_ = last_scalar_ = trip_began_ = -1;
  begins_trip_ = has_looped_ = has_addresses_ = has_just_exited_ = false;
  loop_ = &function;
}

void FetchStage::describe(StateWords& state) const {
  state.add_time(hold_.until);
  if (is_held()) state.add(hold_.cause, hold_.culprit);
  for (const Cycle free : pointer_free_) state.add_time(free);
  // Fetch may lag behind the present, but never goes back.
  state.add(fetched_ - state.now);
  for (size_t i = 0; i < window_.size(); ++i)
    state.add_time(window_[(oldest_ + i) % window_.size()], fetched_ - 1);
  state.add_time(next_trip_, fetched_);
  for (const Cycle last : {last_dispatch_, last_scalar_, trip_began_}) state.add_time(last, state.now - 1);
  state.add(begins_trip_, has_looped_, has_addresses_, has_just_exited_, loop_);
}

void FetchStage::leave_window(Cycle at) {
  window_[oldest_] = last_dispatch_ = at;
  oldest_ = oldest_ + 1 == window_.size() ? 0 : oldest_ + 1;
  has_just_exited_ = false;
}

void FetchStage::pause(Cycle cycles, const Decoded& edge) {
  fetched_ += cycles;
  loop_ = &edge;
}

void FetchStage::dispatch_scalar(const Decoded& decoded, bool exclusive) {
  const Cycle at = std::max({next_cycle(), arrival(), (exclusive ? last_dispatch_ : last_scalar_) + 1});
  hold_until(at + (exclusive ? 1 : 0), Cause::kLoop, decoded);
  leave_window(last_scalar_ = at);
}

void FetchStage::take_scalar(const Decoded& decoded) {
  const Cycle at = std::max(next_cycle(), arrival());
  state_.run.scalar_cycles += state_.config.scalar_cycles;
  hold_until(at + state_.config.scalar_cycles, Cause::kLoop, decoded);
  leave_window(at);
}

void FetchStage::enter_inner_loop(const Decoded& decoded) {
  if (decoded.scalars.is_indexed) {
    arrival();
    if (std::exchange(has_addresses_, true)) pause(state_.config.address_cycles, decoded);
    dispatch_scalar(decoded, true);
  }
  arrival();
  pause(state_.config.loop_setup_cycles, decoded);
  next_trip_ = fetched_ + (std::exchange(has_looped_, true) ? 1 : state_.config.loop_fill_cycles);
}

void FetchStage::begin_outer_trip(const Decoded& decoded, bool follows_exit) {
  pause(state_.config.outer_loop_cycles + (follows_exit ? state_.config.loop_end_cycles : 0), decoded);
  if (decoded.scalars.pointers == 0) return;
  arrival();
  pause(state_.config.pointer_cycles, decoded);
  for (uint32_t i = 0; i < decoded.scalars.pointers; ++i) dispatch_scalar(decoded, false);
}

void FetchStage::take_loop_edge(const Event& event, const Decoded& decoded) {
  const bool enters = event.kind == EventKind::kLoopEnter;
  const bool exits = event.kind == EventKind::kLoopExit;
  const bool follows_exit = std::exchange(has_just_exited_, exits);
  for (uint32_t i = 0; enters && i < decoded.scalars.moves; ++i) dispatch_scalar(decoded, false);
  if (!event.inst->hardware_loop) {
    if (enters) return;
    state_.run.branch_cycles += state_.config.software_loop_cycles;
    hold_until(std::max(next_cycle(), arrival()) + state_.config.software_loop_cycles, Cause::kLoop, decoded);
    fetched_ = hold_.until;
    return;
  }
  begins_trip_ = decoded.innermost && !exits;
  if (exits) return;
  if (!decoded.innermost) {
    if (enters) arrival();
    begin_outer_trip(decoded, follows_exit && !enters);
  } else if (enters) {
    enter_inner_loop(decoded);
  } else {
    pause(std::max<Cycle>(next_trip_ - fetched_, 0), decoded);
    next_trip_ = fetched_ + 1;
  }
}

void FetchStage::offer(const Decoded& decoded) {
  const Inst& inst = *decoded.inst;
  for (uint32_t i = 0; i < decoded.scalars.moves; ++i) dispatch_scalar(decoded, false);
  hold_until(fetched_, Cause::kLoop, *loop_);
  arrival();
  if (inst.pointer_chain != kNoChain)
    hold_until(pointer_free_[inst.pointer_chain], Cause::kDependency, decoded);
  if (begins_trip_) hold_until(trip_began_ + 1, Cause::kLoop, *loop_);
}

void FetchStage::pass(const Decoded& decoded) {
  const Inst& inst = *decoded.inst;
  leave_window(state_.now);
  if (std::exchange(begins_trip_, false)) trip_began_ = state_.now;
  if (inst.post_update) pointer_free_[inst.pointer_chain] = state_.now + state_.config.post_update_cycles;
}

}  // namespace aivsim
