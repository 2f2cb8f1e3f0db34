#include "sim/timing/vector/select_stage.h"

namespace aivsim {

void SelectStage::begin() {
  planned_.assign(state_.config.ports, {});
  next_port_ = 0;
}

/// It goes to the port whose unit will be free for it first; equal ports take turns. Returns that port.
size_t SelectStage::move_to_port(Uop& uop, uint32_t usable) {
  const Decoded& decoded = *uop.decoded;
  const size_t ports = state_.config.ports;
  size_t best = 0;
  Cycle starts = kNever;
  for (size_t turn = 0, p = next_port_; turn < ports; ++turn, p = p + 1 == ports ? 0 : p + 1) {
    if ((usable >> p & 1U) == 0) continue;
    const Cycle there =
        std::max({state_.now + 1, uop.ready, planned_[p].free_for(decoded, state_.config.switch_cycles)});
    if (there >= starts) continue;
    starts = there;
    best = p;
  }
  if (!decoded.single_issue) next_port_ = best + 1 == ports ? 0 : best + 1;
  planned_[best].start(decoded, starts);
  execute_.enqueue(best, uop);
  --state_.scheduler.shared;
  return best;
}

void SelectStage::run() {
  std::vector<Scheduler::Ready>& ready = state_.scheduler.ready_of(UopKind::kCompute);
  if (ready.empty()) return;
  uint32_t open = 0;
  for (size_t p = 0; p < state_.config.ports; ++p)
    open |= execute_.waiting_at(p) < state_.config.port_queue ? 1U << p : 0;
  for (auto next = ready.begin();
       next != ready.end() && (open != 0 || !state_.stalls.has_seen(Cause::kPort));) {
    if (next->from > state_.now) {
      ++next;
      continue;
    }
    Uop& uop = *next->uop;
    if (const uint32_t usable = open & (uop.decoded->single_issue ? 1U : ~0U); usable != 0) {
      open &= ~(1U << move_to_port(uop, usable));
      next = ready.erase(next);
      continue;
    }
    if (uop.ready <= state_.now) state_.stalls.note(Cause::kPort, uop.decoded);
    if (open == 0) return;
    ++next;
  }
}

}  // namespace aivsim
