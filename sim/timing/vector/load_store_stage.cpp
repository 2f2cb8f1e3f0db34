#include "sim/timing/vector/load_store_stage.h"

namespace aivsim {

void LoadStoreStage::begin() {
  state_.ub.begin_function();
  barriers_.reset();
  barrier_queue_.clear();
  late_until_ = 0;
}

void LoadStoreStage::describe(UopGraph& graph) const {
  StateWords& state = graph.state;
  barriers_.describe(state);
  state.add(barrier_queue_.size(), store_buffer_.size());
  for (const Decoded* barrier : barrier_queue_) state.add(barrier);
  for (const auto& [uop, issued] : store_buffer_) {
    graph.add_access(*uop);
    state.add(issued - state.now);
  }
  state.add_time(late_until_);
  if (late_until_ <= state.now) return;
  state.add_time(late_from_);
  state.add(late_access_);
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

template <class Issue>
void LoadStoreStage::issue_accesses(UopKind kind, const Issue& issue) {
  std::vector<Scheduler::Ready>& ready = state_.scheduler.ready_of(kind);
  for (size_t i = 0; i < ready.size(); ++i) {
    if (ready[i].from > state_.now) continue;
    Uop& uop = *ready[i].uop;
    if (barriers_.allows_from(uop.epoch, kind == UopKind::kStore) > state_.now)
      return state_.stalls.note(Cause::kBarrier, oldest_barrier());
    // What its issue wakes is younger, and so comes after it in the list.
    if (!issue(uop)) return;
    ready.erase(ready.begin() + static_cast<ptrdiff_t>(i--));
  }
}

void LoadStoreStage::run() {
  const Cycle now = state_.now;
  issue_accesses(UopKind::kLoad, [&](Uop& uop) { return issue_load(uop); });
  uint32_t stores = 0;
  issue_accesses(UopKind::kStore, [&](Uop& uop) {
    if (stores++ == state_.ub_config.write_ports || store_buffer_.size() == state_.ub_config.store_buffer) {
      state_.stalls.note(Cause::kUbPort, uop.decoded);
      return false;
    }
    store_buffer_.push_back({&uop, now});
    state_.scheduler.shared.give_back(now);
    writeback_.issue(uop, 0);
    return true;
  });
  write_stores();
  if (now >= late_from_ && now < late_until_) state_.stalls.overrule(Cause::kBankConflict, late_access_);
}

bool LoadStoreStage::is_granted(const UbInterface::Grant& grant, const Decoded& decoded) {
  using Refusal = UbInterface::Refusal;
  const Cycle now = state_.now;
  if (grant.refusal != Refusal::kNone) {
    state_.stalls.note(grant.refusal == Refusal::kPort ? Cause::kUbPort : Cause::kBankConflict, &decoded);
    return false;
  }
  if (grant.late != 0) {
    if (late_until_ <= now) late_from_ = now + decoded.interval;
    late_until_ = std::max(late_until_, now + decoded.interval + grant.late);
    late_access_ = &decoded;
  }
  if (decoded.indexed) {
    state_.run.indexed_cycles += decoded.interval + grant.late;
    state_.run.last_indexed = decoded.inst;
  }
  return true;
}

bool LoadStoreStage::issue_load(Uop& uop) {
  const Cycle now = state_.now;
  const Decoded& decoded = *uop.decoded;
  const UbInterface::Grant grant = state_.ub.read(now, uop.footprint, decoded.interval, decoded.single_issue);
  if (!is_granted(grant, decoded)) return false;
  const Cycle retires = now + grant.late + decoded.latency;
  barriers_.complete_access(uop.epoch, false, now, retires);
  state_.scheduler.loads.give_back(now);
  writeback_.retire(uop, now, retires);
  writeback_.issue(uop, grant.late);
  return true;
}

void LoadStoreStage::write_stores() {
  const Cycle now = state_.now;
  const Cycle due = now - state_.ub_config.store_delay;
  for (; !store_buffer_.empty() && store_buffer_.front().issued <= due; store_buffer_.pop_front()) {
    const auto [uop, issued] = store_buffer_.front();
    const Decoded& decoded = *uop->decoded;
    const UbInterface::Grant grant = state_.ub.write(now, uop->footprint, decoded.interval);
    if (!is_granted(grant, decoded)) return;
    if (issued < due) state_.stalls.note(Cause::kUbPort, &decoded);
    const Cycle retires = std::max(now, due + decoded.latency) + grant.late;
    barriers_.complete_access(uop->epoch, true, issued, retires);
    writeback_.retire(*uop, issued, retires);
    state_.scheduler.uops.give_back(uop);
  }
}

}  // namespace aivsim
