#include "sim/timing/vector/writeback_stage.h"

namespace aivsim {

void WritebackStage::drop(PhysicalRegister& value, Cycle free_from) {
  if (!value.drop(free_from)) return;
  if (value.file == nullptr) return state_.streams.release(state_.now, value);
  value.file->release(state_.now, value);
}

void WritebackStage::wake(PhysicalRegister& value, Cycle at) {
  value.wakes = at;
  for (const Operand* waiter = value.first_waiter; waiter != nullptr; waiter = waiter->next_waiter) {
    Uop& reader = *waiter->reader;
    reader.wakes = std::max(reader.wakes, at);
    if (--reader.asleep == 0 && reader.decoded->kind == UopKind::kCompute)
      state_.scheduler.make_ready(reader);
  }
}

void WritebackStage::wake_early(const Uop& uop) {
  const Cycle delay =
      std::min<Cycle>(state_.config.early_wakeup_cycles, uop.decoded->forwarding[Decoded::kOrdinary]);
  for (size_t i = 0; i < uop.result_count; ++i) wake(*uop.results[i], state_.now + delay);
}

void WritebackStage::issue(Uop& uop, int32_t late) {
  const Decoded& decoded = *uop.decoded;
  const Cycle now = state_.now;
  for (size_t i = 0; i < uop.result_count; ++i) {
    PhysicalRegister& value = *uop.results[i];
    // Of two vector results from a port, the second follows a cycle later.
    value.issued =
        now + late + (i == 1 && decoded.vector_results == 2 && decoded.kind == UopKind::kCompute ? 1 : 0);
    for (const Operand* waiter = value.first_waiter; waiter != nullptr; waiter = waiter->next_waiter) {
      Uop& reader = *waiter->reader;
      reader.await(value);
      if (--reader.unknown == 0 && reader.decoded->kind != UopKind::kCompute)
        state_.scheduler.make_ready(reader);
    }
    // The move to the port takes a cycle.
    if (!decoded.wakes_early) wake(value, value.issued + decoded.forwarding[Decoded::kOrdinary] - 1);
    drop(value, now + late + decoded.latency);
  }
  for (size_t i = 0; i < uop.source_count; ++i)
    drop(*uop.sources[i].value, now + state_.config.release_cycles);
  --state_.scheduler.unissued;
  state_.stalls.note(Cause::kIssuing, &decoded);
  if (uop.has_mask) state_.masks.use(now, uop.mask);
  if (state_.probe != nullptr) show(uop);
  if (decoded.kind != UopKind::kStore) state_.scheduler.uops.give_back(&uop);
}

void WritebackStage::retire(const Uop& uop, Cycle issued, Cycle retires) {
  completion_ = std::max(completion_, retires);
  if (state_.times.are_wanted() && uop.has_event)
    state_.times.complete(uop.event, issued, retires, uop.decoded->kind == UopKind::kCompute ? uop.port : -1);
}

[[gnu::noinline]] void WritebackStage::show(const Uop& uop) {
  const bool is_store = uop.decoded->kind == UopKind::kStore;
  std::string name = fmt::format("pipeline.port{}", uop.port);
  if (uop.decoded->kind != UopKind::kCompute) {
    auto& [cycle, count] = accesses_[is_store ? 1 : 0];
    count = std::exchange(cycle, state_.now) == state_.now ? count + 1 : 0;
    name = fmt::format("pipeline.{}{}", is_store ? "store" : "load", count);
  }
  state_.probe->set_in_function(name, state_.now, Sample::word(mnemonic(uop.decoded->inst->form)),
                                state_.now + 1);
}

}  // namespace aivsim
