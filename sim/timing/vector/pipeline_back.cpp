// The out-of-order half of the pipeline: wake-up, ports, UB accesses, and the cause of each cycle.
#include <algorithm>
#include <bit>
#include <utility>

#include "sim/timing/vector/pipeline.h"

namespace aivsim {
namespace {

/// Which kinds of result it brings to its port's retire slot.
uint16_t results_of(const Decoded& decoded) {
  return static_cast<uint16_t>((decoded.vector_results != 0 ? 1U : 0U) |
                               (decoded.mask_results != 0 ? 2U : 0U));
}

}  // namespace

/// `late` is how much longer than its latency the instruction takes.
void Pipeline::issue(Uop& uop, int32_t late, int64_t port) {
  const Decoded& decoded = *uop.decoded;
  const Cycle retires = now_ + late + decoded.latency;
  completion_ = std::max(completion_, retires);
  for (size_t i = 0; i < uop.result_count; ++i) {
    Renamed& value = *uop.results[i];
    // Of two vector results from a port, the second follows a cycle later.
    value.issued =
        now_ + late + (i == 1 && decoded.vector_results == 2 && decoded.kind == UopKind::kCompute ? 1 : 0);
    for (const Operand* waiter = value.first_waiter; waiter != nullptr; waiter = waiter->next_waiter) {
      waiter->reader->await(value);
      if (--waiter->reader->unknown == 0) make_ready(*waiter->reader);
    }
    drop(value, retires);
  }
  const Cycle released = now_ + (decoded.kind == UopKind::kStore ? store_delay_ : 0) + config_.release_cycles;
  for (size_t i = 0; i < uop.source_count; ++i) drop(*uop.sources[i].value, released);
  uops_.give_back(&uop);
  --unissued_;
  note(Cause::kIssuing, &decoded);
  if (sink_ != nullptr) send_times(uop, retires, port);
}

[[gnu::noinline]] void Pipeline::send_times(const Uop& uop, Cycle retires, int64_t port) {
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

bool Pipeline::can_issue(const Port& port, const Decoded& decoded) const {
  return now_ >= unit_free(port.units, decoded) && port.in_flight < config_.in_flight &&
         (port.retiring[(now_ + decoded.latency) & last_slot_] & results_of(decoded)) == 0;
}

/// The first to have arrived of those that have their operands and must still wait.
void Pipeline::note_refused(const Port& port, const Uop* chosen) {
  const Uop* refused = nullptr;
  for (uint32_t units = port.occupied; units != 0; units &= units - 1) {
    const Uop* uop = port.first[std::countr_zero(units)];
    while (uop != nullptr && (uop == chosen || uop->ready > now_)) uop = uop->behind;
    if (uop != nullptr && (refused == nullptr || uop->arrival < refused->arrival)) refused = uop;
  }
  if (refused != nullptr) note(Cause::kPort, refused->decoded);
}

/// Each unit takes its instructions in order. Of the units that could start, the one whose instruction came
/// first does.
void Pipeline::issue_from(Port& port) {
  port.in_flight -= std::exchange(port.retiring[now_ & last_slot_], 0) / 4;
  Uop* chosen = nullptr;
  for (uint32_t units = port.occupied; units != 0; units &= units - 1) {
    Uop* uop = port.first[std::countr_zero(units)];
    if (uop->ready <= now_ && (chosen == nullptr || uop->arrival < chosen->arrival) &&
        can_issue(port, *uop->decoded))
      chosen = uop;
  }
  if (!has_seen(Cause::kPort)) note_refused(port, chosen);
  if (chosen == nullptr) return;
  const Decoded& decoded = *chosen->decoded;
  port.retiring[(now_ + decoded.latency) & last_slot_] += results_of(decoded) + 4;
  ++port.in_flight;
  port.units.free_at[decoded.unit] = now_ + decoded.interval;
  port.units.row[decoded.unit] = decoded.row;
  port.first[decoded.unit] = chosen->behind;
  if (chosen->behind == nullptr) port.occupied &= ~(1U << decoded.unit);
  --port.waiting;
  issue(*chosen, 0, &port - ports_.data());
}

void Pipeline::issue_accesses(UopKind kind) {
  const bool store = kind == UopKind::kStore;
  std::vector<Ready>& ready = ready_[static_cast<size_t>(kind)];
  for (size_t i = 0; i < ready.size(); ++i) {
    if (ready[i].from > now_) continue;
    Uop& uop = *ready[i].uop;
    const Decoded& decoded = *uop.decoded;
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
    issue(uop, late);
  }
}

/// It goes to the port whose unit will be free for it first; equal ports take turns. Returns that port.
size_t Pipeline::move_to_port(Uop& uop, uint32_t usable) {
  const Decoded& decoded = *uop.decoded;
  size_t best = 0;
  Cycle starts = kNever;
  for (size_t turn = 0, p = next_port_; turn < config_.ports;
       ++turn, p = p + 1 == config_.ports ? 0 : p + 1) {
    if ((usable >> p & 1U) == 0) continue;
    const Cycle there = std::max({now_ + 1, uop.ready, unit_free(ports_[p].planned, decoded)});
    if (there >= starts) continue;
    starts = there;
    best = p;
  }
  if (!decoded.single_issue) next_port_ = best + 1 == config_.ports ? 0 : best + 1;
  Port& port = ports_[best];
  port.planned.free_at[decoded.unit] = starts + decoded.interval;
  port.planned.row[decoded.unit] = decoded.row;
  uop.arrival = arrivals_++;
  uop.behind = nullptr;
  (port.first[decoded.unit] == nullptr ? port.first[decoded.unit] : port.last[decoded.unit]->behind) = &uop;
  port.last[decoded.unit] = &uop;
  port.occupied |= 1U << decoded.unit;
  ++port.waiting;
  --shared_;
  return best;
}

/// Each port takes one in a cycle.
void Pipeline::fill_ports() {
  std::vector<Ready>& ready = ready_[static_cast<size_t>(UopKind::kCompute)];
  uint32_t open = 0;
  for (size_t p = 0; p < config_.ports; ++p) open |= ports_[p].waiting < config_.port_queue ? 1U << p : 0;
  for (auto next = ready.begin(); next != ready.end() && (open != 0 || !has_seen(Cause::kPort));) {
    if (next->from > now_) {
      ++next;
      continue;
    }
    Uop& uop = *next->uop;
    if (const uint32_t usable = open & (uop.decoded->single_issue ? 1U : ~0U); usable != 0) {
      open &= ~(1U << move_to_port(uop, usable));
      next = ready.erase(next);
      continue;
    }
    if (uop.ready <= now_) note(Cause::kPort, uop.decoded);
    if (open == 0) return;
    ++next;
  }
}

/// What the oldest instruction whose operands have known times is waiting for. Of a port's, only the first to
/// have arrived counts.
const Decoded* Pipeline::oldest_awaited() const {
  const Uop* oldest = nullptr;
  const auto consider = [&](const Uop* uop) {
    if (uop != nullptr && (oldest == nullptr || uop->age < oldest->age)) oldest = uop;
  };
  for (const std::vector<Ready>& ready : ready_) consider(ready.empty() ? nullptr : ready[0].uop);
  for (const Port& port : ports_) {
    const Uop* first = nullptr;
    for (uint32_t units = port.occupied; units != 0; units &= units - 1) {
      const Uop* uop = port.first[std::countr_zero(units)];
      if (first == nullptr || uop->arrival < first->arrival) first = uop;
    }
    consider(first);
  }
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
    if (has_seen(cause)) return {cause, culprits_[static_cast<size_t>(cause)]};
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

[[gnu::flatten]] void Pipeline::step() {
  seen_ = 0;
  barriers_.advance();
  for (Port& port : ports_) issue_from(port);
  issue_accesses(UopKind::kStore);
  issue_accesses(UopKind::kLoad);
  fill_ports();
  const auto [cause, culprit] = cause_of_cycle();
  charge(cause, *culprit, 1);
  ++now_;
  vectors_.next_cycle();
  masks_.next_cycle();
  dispatched_ = 0;
}

}  // namespace aivsim
