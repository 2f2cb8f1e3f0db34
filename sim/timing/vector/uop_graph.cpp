#include "sim/timing/vector/uop_graph.h"

namespace aivsim {

void UopGraph::add(const Uop& uop) {
  const auto [entry, is_new] = numbers_.try_emplace(&uop, numbers_.size() + 1);
  if (is_new) new_uops_.push_back(&uop);
  state.add(entry->second);
}

void UopGraph::add(const PhysicalRegister* value) {
  if (value != nullptr && numbers_.try_emplace(value, numbers_.size() + 1).second)
    new_values_.push_back(value);
  state.add(number_of(value));
}

uint32_t UopGraph::number_of(const PhysicalRegister* value) const {
  const auto found = numbers_.find(value);
  return found == numbers_.end() ? 0 : found->second;
}

void UopGraph::add_access(const Uop& uop) {
  state.add(uop.decoded, barriers_.place_of(uop.epoch));
  uop.footprint.describe(state);
}

void UopGraph::complete() {
  for (size_t uops = 0, values = 0; uops < new_uops_.size() || values < new_values_.size();)
    uops < new_uops_.size() ? describe(*new_uops_[uops++]) : describe(*new_values_[values++]);
}

void UopGraph::describe(const Uop& uop) {
  state.add(uop.decoded, next_age_ - uop.age, uop.awaited, uop.unknown, uop.asleep, uop.has_event,
            uop.source_count, uop.result_count);
  // An operand that issues in this cycle may wake it for the one before.
  state.add_time(uop.ready, state.now - 1);
  state.add_time(uop.wakes, state.now - 1);
  uop.decoded->kind == UopKind::kCompute ? state.add(uop.port) : add_access(uop);
  for (size_t i = 0; i < uop.source_count; ++i) add(uop.sources[i].value);
  for (size_t i = 0; i < uop.result_count; ++i) add(uop.results[i]);
}

void UopGraph::describe(const PhysicalRegister& value) {
  const Decoded& producer = *value.producer;
  const Cycle longest_way = std::max(
      *std::max_element(producer.forwarding.begin(), producer.forwarding.end()), producer.chain_forwarding);
  state.add(value.file == nullptr, value.holds, &producer);
  state.add_time(value.free_from);
  state.add_time(value.issued, state.now - longest_way);
  state.add_time(value.wakes, state.now - 1);
  for (const Operand* waiter = value.first_waiter; value.issued == kNever && waiter != nullptr;
       waiter = waiter->next_waiter)
    add(*waiter->reader);
  state.add(0);
}

}  // namespace aivsim
