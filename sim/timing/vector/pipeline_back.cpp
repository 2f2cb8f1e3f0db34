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

void Pipeline::await(Uop& uop, const Value& value) const {
  const Cycle ready = forwarded(value, *uop.decoded);
  if (ready <= uop.ready) return;
  uop.ready = ready;
  uop.awaited = value.producer;
}

void Pipeline::make_ready(Id id) {
  std::vector<Id>& ready = ready_[static_cast<size_t>(uops_[id].decoded->kind)];
  size_t place = ready.size();
  ready.push_back(id);
  for (; place > 0 && uops_[ready[place - 1]].age > uops_[id].age; --place) ready[place] = ready[place - 1];
  ready[place] = id;
}

/// `late` is how much longer than its latency the instruction takes.
void Pipeline::issue(Id id, int32_t late, int64_t port) {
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
      await(consumer, value);
      if (--consumer.unknown == 0) make_ready(consumer_id);
    }
    drop(uop.results[i], retires);
  }
  const Cycle read_at = now_ + (uop.decoded->kind == UopKind::kStore ? store_delay_ : 0);
  for (size_t i = 0; i < uop.source_count; ++i) drop(uop.sources[i], read_at + config_.release_cycles);
  free_uops_.push_back(id);
  --unissued_;
  note(Cause::kIssuing, uop.decoded);
  if (sink_ == nullptr) return;
  Times& times = times_[uop.event - times_sent_];
  times = {times.dispatch, now_, retires, port};
  for (; !times_.empty() && times_.front().issue != kUntimed; ++times_sent_) {
    sink_->add(kFunctionTrack, times_.front());
    times_.pop_front();
  }
}

Cycle Pipeline::unit_free(const Units& units, const Decoded& decoded) const {
  const uint16_t last = units.row[decoded.unit];
  const bool switches = decoded.switches && last != decoded.row && last != 0;
  return units.free_at[decoded.unit] + (switches ? config_.switch_cycles : 0);
}

bool Pipeline::try_issue(Port& port, const Decoded& decoded) {
  if (now_ < unit_free(port.units, decoded) || port.in_flight >= config_.in_flight) return false;
  uint16_t& slot = port.retiring[(now_ + decoded.latency) & (port.retiring.size() - 1)];
  const auto results =
      static_cast<uint16_t>((decoded.vector_results != 0 ? 1U : 0U) | (decoded.mask_results != 0 ? 2U : 0U));
  if ((slot & results) != 0) return false;
  slot = static_cast<uint16_t>((slot | results) + 4);
  ++port.in_flight;
  port.units.free_at[decoded.unit] = now_ + decoded.interval;
  port.units.row[decoded.unit] = decoded.row;
  return true;
}

/// Each unit takes its instructions in order. Of the units that could start, the one whose instruction came
/// first does.
void Pipeline::issue_from(Port& port) {
  port.in_flight -= std::exchange(port.retiring[now_ & (port.retiring.size() - 1)], 0) / 4;
  auto chosen = port.queue.end();
  uint32_t units_seen = 0;
  for (auto place = port.queue.begin(); place != port.queue.end(); ++place) {
    const Uop& uop = uops_[*place];
    const uint32_t unit = 1U << uop.decoded->unit;
    const bool first_of_unit = (std::exchange(units_seen, units_seen | unit) & unit) == 0;
    if (uop.ready > now_) continue;
    if (chosen == port.queue.end() && first_of_unit && try_issue(port, *uop.decoded)) {
      chosen = place;
      continue;
    }
    note(Cause::kPort, uop.decoded);
    if (chosen != port.queue.end()) break;
  }
  if (chosen == port.queue.end()) return;
  const Id id = *chosen;
  port.queue.erase(chosen);
  issue(id, 0, &port - ports_.data());
}

void Pipeline::issue_accesses(UopKind kind) {
  const bool store = kind == UopKind::kStore;
  std::vector<Id>& ready = ready_[static_cast<size_t>(kind)];
  for (size_t i = 0; i < ready.size(); ++i) {
    const Id id = ready[i];
    const Uop& uop = uops_[id];
    const Decoded& decoded = *uop.decoded;
    if (uop.ready > now_) continue;
    if (barriers_.allows_from(uop.epoch, store) > now_) return note(Cause::kBarrier, oldest_barrier());
    const Banks::Refusal refusal =
        store ? banks_.write(now_, uop.footprint, decoded.interval)
              : banks_.read(now_, uop.footprint, decoded.interval, decoded.single_issue);
    if (refusal != Banks::Refusal::kNone)
      return note(refusal == Banks::Refusal::kPort ? Cause::kUbPort : Cause::kBankConflict, &decoded);
    const int32_t late = std::max(uop.footprint.cycles - decoded.interval, 0);
    if (late != 0) replayer_ = &decoded;
    if (decoded.indexed) {
      run_.indexed_cycles += decoded.interval + late;
      run_.last_indexed = decoded.inst;
    }
    barriers_.issue_access(uop.epoch, store, now_, now_ + late + decoded.latency);
    --(store ? shared_ : loads_);
    ready.erase(ready.begin() + static_cast<ptrdiff_t>(i--));
    issue(id, late);
  }
}

/// An instruction goes to the port whose unit will be free for it first; equal ports take turns.
void Pipeline::fill_ports() {
  std::vector<Id>& ready = ready_[static_cast<size_t>(UopKind::kCompute)];
  uint32_t open = 0;
  for (size_t p = 0; p < ports_.size(); ++p)
    open |= ports_[p].queue.size() < config_.port_queue ? 1U << p : 0;
  for (size_t i = 0; i < ready.size(); ++i) {
    const Uop& uop = uops_[ready[i]];
    const Decoded& decoded = *uop.decoded;
    if (uop.ready > now_ + config_.port_lead || uop.earliest > now_ + 1) continue;
    const uint32_t usable = open & (decoded.single_issue ? 1U : ~0U);
    if (usable == 0) {
      if (uop.ready <= now_) note(Cause::kPort, &decoded);
      if (open == 0) return;
      continue;
    }
    size_t best = 0;
    Cycle starts = kNever;
    for (size_t turn = 0, p = next_port_; turn < ports_.size();
         ++turn, p = p + 1 == ports_.size() ? 0 : p + 1) {
      const Cycle there = std::max({now_ + 1, uop.ready, unit_free(ports_[p].planned, decoded)});
      if ((usable >> p & 1U) == 0 || there >= starts) continue;
      starts = there;
      best = p;
    }
    if (!decoded.single_issue) next_port_ = best + 1 == ports_.size() ? 0 : best + 1;
    open &= ~(1U << best);
    ports_[best].planned.free_at[decoded.unit] = starts + decoded.interval;
    ports_[best].planned.row[decoded.unit] = decoded.row;
    ports_[best].queue.push_back(ready[i]);
    ready.erase(ready.begin() + static_cast<ptrdiff_t>(i--));
    --shared_;
  }
}

/// What the oldest instruction whose operands have known times is waiting for.
const Decoded* Pipeline::oldest_awaited() const {
  const Uop* oldest = nullptr;
  const auto consider = [&](const std::vector<Id>& queue) {
    if (!queue.empty() && (oldest == nullptr || uops_[queue[0]].age < oldest->age)) oldest = &uops_[queue[0]];
  };
  for (const std::vector<Id>& ready : ready_) consider(ready);
  for (const Port& port : ports_) consider(port.queue);
  return oldest != nullptr ? oldest->awaited : staller_;
}

/// Forgets the barriers that have retired, all but the last.
const Decoded* Pipeline::oldest_barrier() {
  const size_t pending = std::max<size_t>(barriers_.pending(now_), 1);
  while (pending_barriers_.size() > pending) pending_barriers_.pop_front();
  return pending_barriers_.front();
}

std::pair<Cause, const Decoded*> Pipeline::cause_of_cycle() {
  if (banks_.is_replaying(now_)) {
    note(Cause::kBankConflict, replayer_);
    culprits_[static_cast<size_t>(Cause::kBankConflict)] = replayer_;
  }
  for (const Cause cause :
       {Cause::kPort, Cause::kBankConflict, Cause::kUbPort, Cause::kIssuing, Cause::kBarrier}) {
    if ((seen_ >> static_cast<unsigned>(cause) & 1U) != 0)
      return {cause, culprits_[static_cast<size_t>(cause)]};
  }
  if (stall_matters_ || (unissued_ != 0 && stall_ == Cause::kLoop && dispatched_ == 0))
    return {stall_, staller_};
  if (unissued_ != 0) return {Cause::kDependency, oldest_awaited()};
  if (barriers_.pending(now_) != 0) return {Cause::kBarrier, oldest_barrier()};
  return {stall_, staller_};
}

void Pipeline::charge(Cause cause, const Decoded& culprit, uint64_t cycles) {
  run_.causes[static_cast<size_t>(cause)] += cycles;
  costs_[culprit.inst->id].causes[static_cast<size_t>(cause)] += cycles;
}

void Pipeline::step() {
  seen_ = 0;
  barriers_.advance();
  for (Port& port : ports_) issue_from(port);
  issue_accesses(UopKind::kStore);
  issue_accesses(UopKind::kLoad);
  fill_ports();
  const auto [cause, culprit] = cause_of_cycle();
  charge(cause, *culprit, 1);
  ++now_;
  dispatched_ = 0;
}

}  // namespace aivsim
