#include "sim/timing/vector/select_stage.h"

namespace aivsim {

void SelectStage::run() {
  std::vector<Scheduler::Ready>& ready = state_.scheduler.ready_of(UopKind::kCompute);
  if (ready.empty()) return;
  const Cycle now = state_.now;
  uint32_t open = 0;
  for (size_t p = 0; p < state_.config.ports; ++p)
    open |= execute_.waiting_at(p).size() < state_.config.port_queue ? 1U << p : 0;
  for (auto next = ready.begin();
       next != ready.end() && (open != 0 || !state_.stalls.has_seen(Cause::kPort));) {
    Uop& uop = *next->uop;
    if (next->from > now) {
      ++next;
    } else if ((open >> uop.port & 1U) != 0) {
      open &= ~(1U << uop.port);
      moved_.push_back(&uop);
      next = ready.erase(next);
    } else {
      if (uop.unknown == 0 && uop.ready <= now) state_.stalls.note(Cause::kPort, uop.decoded);
      ++next;
    }
  }
  for (Uop* uop : moved_) {
    execute_.enqueue(*uop);
    state_.scheduler.shared.give_back(now);
    if (uop->decoded->wakes_early) writeback_.wake_early(*uop);
  }
  moved_.clear();
}

}  // namespace aivsim
