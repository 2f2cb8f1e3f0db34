#include "sim/timing/vector/execute_stage.h"

#include <bit>

namespace aivsim {
namespace {

/// Which kinds of result it brings to its port's retire slot.
uint16_t results_of(const Decoded& decoded) {
  return static_cast<uint16_t>((decoded.vector_results != 0 ? 1U : 0U) |
                               (decoded.mask_results != 0 ? 2U : 0U));
}

}  // namespace

void ExecuteStage::begin(uint32_t longest_latency) {
  last_slot_ = std::bit_ceil(longest_latency + 2) - 1;
  for (Port& port : ports_) {
    port.units = {};
    port.retiring.assign(last_slot_ + 1, 0);
    port.in_flight = 0;
  }
}

void ExecuteStage::run() {
  for (Port& port : ports_) issue_from(port);
}

void ExecuteStage::enqueue(size_t port, Uop& uop) {
  Port& own = ports_[port];
  const uint8_t unit = uop.decoded->unit;
  uop.arrival = arrivals_++;
  uop.behind = nullptr;
  (own.first[unit] == nullptr ? own.first[unit] : own.last[unit]->behind) = &uop;
  own.last[unit] = &uop;
  own.occupied |= 1U << unit;
  ++own.waiting;
}

const Uop* ExecuteStage::first_arrival(size_t port) const {
  const Uop* first = nullptr;
  for (uint32_t units = ports_[port].occupied; units != 0; units &= units - 1) {
    const Uop* uop = ports_[port].first[std::countr_zero(units)];
    if (first == nullptr || uop->arrival < first->arrival) first = uop;
  }
  return first;
}

bool ExecuteStage::can_issue(const Port& port, const Decoded& decoded) const {
  return state_.now >= port.units.free_for(decoded, state_.config.switch_cycles) &&
         port.in_flight < state_.config.in_flight &&
         (port.retiring[(state_.now + decoded.latency) & last_slot_] & results_of(decoded)) == 0;
}

/// The first to have arrived of those that have their operands and must still wait.
void ExecuteStage::note_refused(const Port& port, const Uop* chosen) {
  const Uop* refused = nullptr;
  for (uint32_t units = port.occupied; units != 0; units &= units - 1) {
    const Uop* uop = port.first[std::countr_zero(units)];
    while (uop != nullptr && (uop == chosen || uop->ready > state_.now)) uop = uop->behind;
    if (uop != nullptr && (refused == nullptr || uop->arrival < refused->arrival)) refused = uop;
  }
  if (refused != nullptr) state_.stalls.note(Cause::kPort, refused->decoded);
}

/// Each unit takes its instructions in order. Of the units that could start, the one whose instruction came
/// first does.
void ExecuteStage::issue_from(Port& port) {
  const Cycle now = state_.now;
  port.in_flight -= std::exchange(port.retiring[now & last_slot_], 0) / 4;
  if (port.waiting == 0) return;
  Uop* chosen = nullptr;
  for (uint32_t units = port.occupied; units != 0; units &= units - 1) {
    Uop* uop = port.first[std::countr_zero(units)];
    if (uop->ready <= now && (chosen == nullptr || uop->arrival < chosen->arrival) &&
        can_issue(port, *uop->decoded))
      chosen = uop;
  }
  if ((chosen == nullptr || port.waiting > 1) && !state_.stalls.has_seen(Cause::kPort))
    note_refused(port, chosen);
  if (chosen == nullptr) return;

  const Decoded& decoded = *chosen->decoded;
  port.retiring[(now + decoded.latency) & last_slot_] += results_of(decoded) + 4;
  ++port.in_flight;
  port.units.start(decoded, now);
  port.first[decoded.unit] = chosen->behind;
  if (chosen->behind == nullptr) port.occupied &= ~(1U << decoded.unit);
  --port.waiting;
  writeback_.issue(*chosen, 0, &port - ports_.data());
}

}  // namespace aivsim
