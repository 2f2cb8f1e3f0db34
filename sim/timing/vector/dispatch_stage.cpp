#include "sim/timing/vector/dispatch_stage.h"

#include <algorithm>

namespace aivsim {

void DispatchStage::begin(uint32_t chains) {
  names_ = {state_.vectors.begin_function(state_.now), state_.masks.begin_function(state_.now)};
  streams_ = state_.streams.reset(state_.now, chains);
  dispatched_ = 0;
  available_ = {};
}

bool DispatchStage::has_registers(size_t number, RegisterFileInterface& file, uint32_t wanted) {
  if (available_[number] < wanted) available_[number] = file.available(state_.now, wanted);
  return available_[number] >= wanted;
}

bool DispatchStage::could_run(const Decoded& decoded) const {
  return std::all_of(decoded.sources.begin(), decoded.sources.begin() + decoded.source_count,
                     [&](uint16_t name) {
                       return current(name) == nullptr || reaches(*current(name), decoded) <= state_.now;
                     });
}

bool DispatchStage::must_wait(const Decoded& decoded) {
  if (fetch_.is_held()) {
    stall = {fetch_.hold().cause, fetch_.hold().culprit};
    return true;
  }
  stall = {Cause::kIssuing, &decoded};
  if (dispatched_ == state_.config.dispatch_width) return true;
  const bool queues_with_loads = decoded.kind == UopKind::kLoad || decoded.kind == UopKind::kBarrier;
  if (queues_with_loads ? state_.scheduler.loads + accesses_.pending_barriers() >= state_.config.load_queue
                        : state_.scheduler.shared >= state_.config.shared_queue) {
    stall.cause = Cause::kQueue;
  } else if (!has_registers(0, state_.vectors, decoded.vector_results) ||
             !has_registers(1, state_.masks, decoded.mask_results)) {
    stall.cause = Cause::kRegisters;
  } else {
    return false;
  }
  stall.matters = could_run(decoded);
  return true;
}

void DispatchStage::dispatch(const Decoded& decoded, std::span<const Span> spans, const Mask* mask) {
  const Cycle now = state_.now;
  ++dispatched_;
  if (decoded.kind == UopKind::kBarrier) {
    accesses_.take_barrier(decoded);
    if (state_.times.are_wanted()) state_.times.add({now, now, now});
    return;
  }
  Scheduler& scheduler = state_.scheduler;
  Uop& uop = *scheduler.uops.take();
  uop.decoded = &decoded;
  uop.awaited = &decoded;
  uop.age = state_.run.instructions;
  if (state_.times.are_wanted()) uop.event = state_.times.add({now});
  uop.unknown = uop.source_count = uop.result_count = 0;
  uop.has_mask = mask != nullptr;
  if (mask != nullptr) uop.mask = *mask;
  uop.ready = uop.earliest =
      now + (decoded.kind == UopKind::kCompute ? state_.config.compute_delay : state_.config.access_delay);
  rename(uop);
  if (decoded.kind != UopKind::kCompute) accesses_.take_access(uop, spans);
  ++(decoded.kind == UopKind::kLoad ? scheduler.loads : scheduler.shared);
  ++scheduler.unissued;
  if (uop.unknown == 0) scheduler.make_ready(uop, state_.config.port_lead);
}

void DispatchStage::rename(Uop& uop) {
  const Decoded& decoded = *uop.decoded;
  available_[0] -= decoded.vector_results;
  available_[1] -= decoded.mask_results;
  for (size_t i = 0; i < decoded.source_count; ++i) read(uop, current(decoded.sources[i]));
  for (size_t i = 0; i < decoded.result_count; ++i) {
    const uint32_t name = decoded.results[i];
    write(uop, name < first_mask_ ? state_.vectors.rename(state_.now, name)
                                  : state_.masks.rename(state_.now, name - first_mask_));
  }
  if (const auto chain = decoded.inst->stream_chain; chain != kNoChain) {
    read(uop, streams_[chain]);
    write(uop, state_.streams.rename(state_.now, chain));
  }
}

void DispatchStage::read(Uop& uop, PhysicalRegister* value) {
  if (value == nullptr) return;
  Operand& operand = uop.sources[uop.source_count++];
  operand.value = value;
  ++value->holds;
  if (value->issued != kNever) return uop.await(*value);
  ++uop.unknown;
  operand.reader = &uop;
  operand.next_waiter = std::exchange(value->first_waiter, &operand);
}

void DispatchStage::write(Uop& uop, PhysicalRegister& value) {
  value.producer = uop.decoded;
  uop.results[uop.result_count++] = &value;
}

}  // namespace aivsim
