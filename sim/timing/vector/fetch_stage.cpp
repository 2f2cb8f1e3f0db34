#include "sim/timing/vector/fetch_stage.h"

namespace aivsim {

void FetchStage::begin(const Decoded& function, uint32_t chains) {
  hold_ = {state_.now, Cause::kLaunch, &function};
  pointer_free_.assign(chains, 0);
  inner_loop_from_ = state_.now + state_.config.loop_setup_cycles;
  trip_began_ = -1;
  begins_trip_ = false;
}

void FetchStage::take_scalar(Cycle at, const Decoded& decoded) {
  state_.run.scalar_cycles += state_.config.scalar_cycles;
  hold_until(at + state_.config.scalar_cycles, Cause::kLoop, decoded);
}

void FetchStage::take_loop_edge(Cycle at, const Event& event, const Decoded& decoded) {
  const Config::Vector& config = state_.config;
  if (!event.inst->hardware_loop) {
    state_.run.scalar_cycles += config.software_loop_cycles;
    return hold_until(at + config.software_loop_cycles, Cause::kLoop, decoded);
  }
  if (!decoded.innermost) {
    if (event.kind != EventKind::kLoopEnter) hold_until(at + config.outer_loop_cycles, Cause::kLoop, decoded);
    return;
  }
  loop_ = &decoded;
  begins_trip_ = event.kind != EventKind::kLoopExit;
  if (event.kind == EventKind::kLoopEnter) {
    hold_until(inner_loop_from_, Cause::kLoop, decoded);
    inner_loop_from_ = std::max(at, inner_loop_from_) + config.loop_restart_cycles;
  }
}

void FetchStage::offer(const Decoded& decoded) {
  const Inst& inst = *decoded.inst;
  if (inst.pointer_chain != kNoChain)
    hold_until(pointer_free_[inst.pointer_chain], Cause::kDependency, decoded);
  if (begins_trip_) hold_until(trip_began_ + 1, Cause::kLoop, *loop_);
}

void FetchStage::pass(const Decoded& decoded) {
  const Inst& inst = *decoded.inst;
  if (std::exchange(begins_trip_, false)) trip_began_ = state_.now;
  if (inst.post_update) pointer_free_[inst.pointer_chain] = state_.now + state_.config.post_update_cycles;
}

}  // namespace aivsim
