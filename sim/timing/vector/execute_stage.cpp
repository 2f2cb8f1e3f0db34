#include "sim/timing/vector/execute_stage.h"

#include <bit>

namespace aivsim {
namespace {

/// Which kinds of result it brings to its port's retire slot.
uint8_t results_of(const Decoded& decoded) {
  return static_cast<uint8_t>((decoded.vector_results != 0 ? 1U : 0U) |
                              (decoded.mask_results != 0 ? 2U : 0U));
}

}  // namespace

void ExecuteStage::begin(uint32_t longest_latency) {
  last_slot_ = std::bit_ceil(longest_latency + 2) - 1;
  for (Port& port : ports_) {
    port.units = {};
    port.retiring.assign(last_slot_ + 1, 0);
  }
}

void ExecuteStage::describe_queues(UopGraph& graph) const {
  for (const Port& port : ports_) {
    graph.state.add(port.queue.size());
    for (const Uop* uop : port.queue) graph.add(*uop);
  }
}

void ExecuteStage::describe_units(UopGraph& graph) const {
  StateWords& state = graph.state;
  for (const Port& port : ports_) {
    for (const Unit& unit : port.units) {
      const uint32_t result = graph.number_of(unit.result);
      state.add_time(unit.free_at, state.now - state_.config.switch_cycles);
      state.add(unit.row, result != 0 && unit.result->issued == unit.issued ? result : 0);
    }
    for (Cycle ahead = 0; ahead <= last_slot_; ++ahead)
      state.add(port.retiring[(state.now + ahead) & last_slot_]);
  }
}

void ExecuteStage::run() {
  for (Port& port : ports_) issue_from(port);
}

bool ExecuteStage::has_operands(const Port& port, const Uop& uop) const {
  const Cycle now = state_.now;
  const Decoded& decoded = *uop.decoded;
  if (uop.unknown != 0 || uop.ready - decoded.accumulate_gain > now) return false;
  if (uop.ready <= now) return true;
  const Unit& unit = port.units[decoded.unit];
  if (unit.row != decoded.row) return false;
  return std::all_of(uop.sources.begin(), uop.sources.begin() + uop.source_count,
                     [&](const Operand& operand) {
                       return reaches(*operand.value, decoded) <= now ||
                              (operand.value == unit.result && operand.value->issued == unit.issued);
                     });
}

bool ExecuteStage::has_room(const Port& port, const Decoded& decoded) const {
  const Unit& unit = port.units[decoded.unit];
  const bool switches = decoded.switches && unit.row != decoded.row && unit.row != 0;
  return state_.now >= unit.free_at + (switches ? state_.config.switch_cycles : 0) &&
         (port.retiring[(state_.now + decoded.latency) & last_slot_] & results_of(decoded)) == 0;
}

void ExecuteStage::issue_from(Port& port) {
  const Cycle now = state_.now;
  port.retiring[now & last_slot_] = 0;
  auto chosen = port.queue.end();
  for (auto next = port.queue.begin(); next != port.queue.end(); ++next) {
    if (chosen != port.queue.end() && state_.stalls.has_seen(Cause::kPort)) break;
    if (!has_operands(port, **next)) continue;
    if (chosen == port.queue.end() && has_room(port, *(*next)->decoded)) {
      chosen = next;
    } else {
      state_.stalls.note(Cause::kPort, (*next)->decoded);
    }
  }
  if (chosen == port.queue.end()) return;

  Uop& uop = **chosen;
  const Decoded& decoded = *uop.decoded;
  port.queue.erase(chosen);
  port.retiring[(now + decoded.latency) & last_slot_] |= results_of(decoded);
  port.units[decoded.unit] = {now + decoded.interval, decoded.row, now,
                              uop.result_count != 0 ? uop.results[0] : nullptr};
  Cycle& adder = port.units[kAddUnit].free_at;
  adder = std::max(adder, now + decoded.adder_cycles);
  writeback_.retire(uop, now, now + decoded.latency);
  writeback_.issue(uop, 0);
}

}  // namespace aivsim
