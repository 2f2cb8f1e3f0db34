#include "sim/timing/vector/writeback_stage.h"

namespace aivsim {

void WritebackStage::drop(PhysicalRegister& value, Cycle free_from) {
  if (!value.drop(free_from)) return;
  if (value.file == nullptr) return state_.streams.release(state_.now, value);
  value.file->release(state_.now, value);
}

void WritebackStage::issue(Uop& uop, int32_t late, int64_t port) {
  const Decoded& decoded = *uop.decoded;
  const Cycle now = state_.now;
  const Cycle retires = now + late + decoded.latency;
  completion_ = std::max(completion_, retires);
  for (size_t i = 0; i < uop.result_count; ++i) {
    PhysicalRegister& value = *uop.results[i];
    // Of two vector results from a port, the second follows a cycle later.
    value.issued =
        now + late + (i == 1 && decoded.vector_results == 2 && decoded.kind == UopKind::kCompute ? 1 : 0);
    for (const Operand* waiter = value.first_waiter; waiter != nullptr; waiter = waiter->next_waiter) {
      waiter->reader->await(value);
      if (--waiter->reader->unknown == 0)
        state_.scheduler.make_ready(*waiter->reader, state_.config.port_lead);
    }
    drop(value, retires);
  }
  const Cycle released =
      now + (decoded.kind == UopKind::kStore ? state_.store_delay : 0) + state_.config.release_cycles;
  for (size_t i = 0; i < uop.source_count; ++i) drop(*uop.sources[i].value, released);
  state_.scheduler.uops.give_back(&uop);
  --state_.scheduler.unissued;
  state_.stalls.note(Cause::kIssuing, &decoded);
  if (uop.has_mask) state_.masks.use(now, uop.mask);
  if (state_.times.are_wanted()) state_.times.complete(uop.event, now, retires, port);
  if (state_.probe != nullptr) show(uop, port);
}

[[gnu::noinline]] void WritebackStage::show(const Uop& uop, int64_t port) {
  const bool is_store = uop.decoded->kind == UopKind::kStore;
  std::string name = fmt::format("pipeline.port{}", port);
  if (port < 0) {
    auto& [cycle, count] = accesses_[is_store ? 1 : 0];
    count = std::exchange(cycle, state_.now) == state_.now ? count + 1 : 0;
    name = fmt::format("pipeline.{}{}", is_store ? "store" : "load", count);
  }
  state_.probe->set_in_function(name, state_.now, Sample::word(mnemonic(uop.decoded->inst->form)),
                                state_.now + 1);
}

}  // namespace aivsim
