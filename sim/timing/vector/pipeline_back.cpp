// The out-of-order half of the pipeline: wake-up, ports, UB accesses, and the cause of each cycle.
#include <algorithm>
#include <utility>

#include "sim/timing/vector/pipeline.h"

namespace aivsim {

Cycle Pipeline::forwarded(const Value& value, const Decoded& consumer) const {
  const Decoded& producer = *value.producer;
  if (value.pool == nullptr) return value.issued + 1;
  const bool to_store = consumer.kind == UopKind::kStore;
  uint32_t lead =
      producer.slow_result || consumer.slow_operands ? config_.slow_forward_lead : config_.forward_lead;
  if (to_store) lead = config_.store_lead;
  if (producer.kind == UopKind::kLoad) lead = to_store ? config_.load_store_lead : config_.load_lead;
  return value.issued + std::max<Cycle>(config_.forward_minimum, producer.latency - Cycle{lead});
}

void Pipeline::make_ready(Id id) {
  std::vector<Id>& ready = ready_[static_cast<size_t>(uops_[id].decoded->kind)];
  size_t place = ready.size();
  ready.push_back(id);
  for (; place > 0 && uops_[ready[place - 1]].age > uops_[id].age; --place) ready[place] = ready[place - 1];
  ready[place] = id;
}

/// `late` is how much longer than its latency the instruction takes.
void Pipeline::issue(Id id, int32_t late) {
  const Uop& uop = uops_[id];
  const Cycle retires = now_ + late + uop.decoded->latency;
  completion_ = std::max(completion_, retires);
  for (size_t i = 0; i < uop.result_count; ++i) {
    Value& value = values_[uop.results[i]];
    // Of two vector results from a port, the second follows a cycle later.
    value.issued =
        now_ + late +
        (i == 1 && uop.decoded->vector_results == 2 && uop.decoded->kind == UopKind::kCompute ? 1 : 0);
    for (Id waiter = value.first_waiter; waiter != kNone;) {
      const Id consumer_id = waiter / kMaxSources;
      Uop& consumer = uops_[consumer_id];
      waiter = consumer.next_waiter[waiter % kMaxSources];
      consumer.ready = std::max(consumer.ready, forwarded(value, *consumer.decoded));
      if (--consumer.unknown == 0) make_ready(consumer_id);
    }
    drop(uop.results[i], retires);
  }
  for (size_t i = 0; i < uop.source_count; ++i) drop(uop.sources[i], now_ + config_.release_cycles);
  free_uops_.push_back(id);
  --unissued_;
  note(Cause::kIssuing);
}

bool Pipeline::try_issue(Port& port, const Uop& uop) {
  const Decoded& decoded = *uop.decoded;
  const bool changes_operation =
      decoded.switches && port.unit_row[decoded.unit] != decoded.row && port.unit_row[decoded.unit] != 0;
  if (now_ < port.unit_free[decoded.unit] + (changes_operation ? config_.switch_cycles : 0) ||
      port.in_flight >= config_.in_flight)
    return false;
  uint16_t& slot = port.retiring[(now_ + decoded.latency) & (port.retiring.size() - 1)];
  const auto results =
      static_cast<uint16_t>((decoded.vector_results != 0 ? 1U : 0U) | (decoded.mask_results != 0 ? 2U : 0U));
  if ((slot & results) != 0) return false;
  slot = static_cast<uint16_t>((slot | results) + 4);
  ++port.in_flight;
  port.unit_free[decoded.unit] = now_ + decoded.interval;
  port.unit_row[decoded.unit] = decoded.row;
  return true;
}

void Pipeline::issue_ports() {
  for (Port& port : ports_) {
    port.in_flight -= std::exchange(port.retiring[now_ & (port.retiring.size() - 1)], 0) / 4;
    if (port.queue.empty()) continue;
    const Id id = port.queue.front();
    if (!try_issue(port, uops_[id])) {
      note(Cause::kPort);
      continue;
    }
    port.queue.pop_front();
    issue(id, 0);
  }
}

void Pipeline::issue_accesses(std::vector<Id>& ready, bool store) {
  for (size_t i = 0; i < ready.size(); ++i) {
    const Id id = ready[i];
    const Uop& uop = uops_[id];
    const Decoded& decoded = *uop.decoded;
    if (uop.ready > now_) continue;
    if (barriers_.allows_from(uop.epoch, store) > now_) return note(Cause::kBarrier);
    const Banks::Refusal refusal = banks_.check(now_, uop.footprint, store, decoded.single_issue);
    if (refusal != Banks::Refusal::kNone)
      return note(refusal == Banks::Refusal::kPort ? Cause::kUbPort : Cause::kBankConflict);
    banks_.start(now_, uop.footprint, store, decoded.single_issue, decoded.interval);
    const int32_t late = std::max(uop.footprint.cycles - decoded.interval, 0);
    if (decoded.indexed) run_.indexed_cycles += decoded.interval + late;
    barriers_.issue_access(uop.epoch, store, now_ + late + decoded.latency);
    --(store ? shared_ : loads_);
    ready.erase(ready.begin() + static_cast<ptrdiff_t>(i--));
    issue(id, late);
  }
}

void Pipeline::fill_ports() {
  std::vector<Id>& ready = ready_[static_cast<size_t>(UopKind::kCompute)];
  uint32_t open = 0;
  for (size_t p = 0; p < ports_.size(); ++p)
    open |= ports_[p].queue.size() < config_.port_queue ? 1U << p : 0;
  for (size_t i = 0; i < ready.size(); ++i) {
    const Uop& uop = uops_[ready[i]];
    if (uop.ready > now_ + 1) continue;
    const uint32_t usable = open & (uop.decoded->single_issue ? 1U : ~0U);
    if (usable == 0) {
      if (uop.ready <= now_) note(Cause::kPort);
      if (open == 0) return;
      continue;
    }
    size_t port = uop.decoded->single_issue ? 0 : next_port_;
    while ((usable >> port & 1U) == 0) port = (port + 1) % ports_.size();
    if (!uop.decoded->single_issue) next_port_ = (port + 1) % ports_.size();
    if (uop.decoded->single_issue) --first_port_waiting_;
    open &= ~(1U << port);
    ports_[port].queue.push_back(ready[i]);
    ready.erase(ready.begin() + static_cast<ptrdiff_t>(i--));
    --shared_;
  }
}

Cause Pipeline::cause_of_cycle() {
  if (banks_.is_replaying(now_)) note(Cause::kBankConflict);
  for (const Cause cause :
       {Cause::kPort, Cause::kBankConflict, Cause::kUbPort, Cause::kIssuing, Cause::kBarrier}) {
    if ((seen_ >> static_cast<unsigned>(cause) & 1U) != 0) return cause;
  }
  if (stall_matters_) return stall_;
  if (unissued_ != 0) return stall_ == Cause::kLoop && dispatched_ == 0 ? Cause::kLoop : Cause::kDependency;
  return barriers_.pending(now_) != 0 ? Cause::kBarrier : stall_;
}

void Pipeline::step() {
  seen_ = 0;
  barriers_.advance();
  issue_ports();
  const bool stores_first = short_of_registers_;
  for (const bool store : {stores_first, !stores_first})
    issue_accesses(ready_[static_cast<size_t>(store ? UopKind::kStore : UopKind::kLoad)], store);
  fill_ports();
  ++run_.causes[static_cast<size_t>(cause_of_cycle())];
  ++now_;
  dispatched_ = 0;
}

}  // namespace aivsim
