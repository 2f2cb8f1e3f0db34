#include "sim/timing/vector/load_store_stage.h"

namespace aivsim {

void LoadStoreStage::begin() {
  state_.ub.begin_function();
  barriers_.reset();
  barrier_queue_.clear();
  late_until_ = 0;
}

void LoadStoreStage::take_barrier(const Decoded& decoded) {
  barriers_.dispatch_barrier(state_.now + state_.config.access_delay, mem_bar_of(decoded.inst->form));
  barrier_queue_.push_back(&decoded);
  oldest_barrier();
}

void LoadStoreStage::take_access(Uop& uop, std::span<const Span> spans) {
  const Decoded& decoded = *uop.decoded;
  uop.footprint = state_.ub.footprint(spans, decoded.indexed ? decoded.interval : 0);
  uop.epoch = barriers_.dispatch_access(decoded.kind == UopKind::kStore);
}

const Decoded* LoadStoreStage::oldest_barrier() {
  const size_t pending = std::max<size_t>(pending_barriers(), 1);
  while (barrier_queue_.size() > pending) barrier_queue_.pop_front();
  return barrier_queue_.front();
}

void LoadStoreStage::run() {
  issue_accesses(UopKind::kStore);
  issue_accesses(UopKind::kLoad);
  if (state_.now >= late_from_ && state_.now < late_until_)
    state_.stalls.overrule(Cause::kBankConflict, late_access_);
}

void LoadStoreStage::issue_accesses(UopKind kind) {
  using Refusal = UbInterface::Refusal;
  const bool store = kind == UopKind::kStore;
  const Cycle now = state_.now;
  std::vector<Scheduler::Ready>& ready = state_.scheduler.ready_of(kind);
  for (size_t i = 0; i < ready.size(); ++i) {
    if (ready[i].from > now) continue;
    Uop& uop = *ready[i].uop;
    const Decoded& decoded = *uop.decoded;
    if (barriers_.allows_from(uop.epoch, store) > now)
      return state_.stalls.note(Cause::kBarrier, oldest_barrier());
    const auto [refusal, late] =
        store ? state_.ub.write(now, uop.footprint, decoded.interval)
              : state_.ub.read(now, uop.footprint, decoded.interval, decoded.single_issue);
    if (refusal != Refusal::kNone)
      return state_.stalls.note(refusal == Refusal::kPort ? Cause::kUbPort : Cause::kBankConflict, &decoded);
    if (late != 0) {
      if (late_until_ <= now) late_from_ = now + decoded.interval;
      late_until_ = std::max(late_until_, now + decoded.interval + late);
      late_access_ = &decoded;
    }
    if (decoded.indexed) {
      state_.run.indexed_cycles += decoded.interval + late;
      state_.run.last_indexed = decoded.inst;
    }
    barriers_.issue_access(uop.epoch, store, now, now + late + decoded.latency);
    --(store ? state_.scheduler.shared : state_.scheduler.loads);
    ready.erase(ready.begin() + static_cast<ptrdiff_t>(i--));
    writeback_.issue(uop, late);
  }
}

}  // namespace aivsim
