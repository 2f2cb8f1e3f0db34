#include "sim/timing/vector/dispatch_stage.h"

#include <algorithm>

namespace aivsim {
namespace {

/// The first names of SharedState::streams are for the chains of a sequence.
constexpr uint32_t kMostChains = 4;

}  // namespace

void DispatchStage::begin(uint32_t chains) {
  names_ = {state_.vectors.begin_function(state_.now), state_.masks.begin_function(state_.now)};
  streams_ = state_.streams.reset(state_.now, kMostChains + chains);
  state_.scheduler.shared.clear();
  state_.scheduler.loads.clear();
  is_given_.assign(first_mask_ + state_.config.mask_registers, 0);
  last_port_ = {};
  dispatched_ = 0;
  available_ = {};
}

void DispatchStage::describe(UopGraph& graph) const {
  for (const auto& names : {names_[0], names_[1], streams_}) {
    for (const PhysicalRegister* value : names) graph.add(value);
  }
  StateWords& state = graph.state;
  for (const uint8_t given : is_given_) state.add(given);
  for (const uint8_t port : last_port_) state.add(port);
  state.add(available_[0], available_[1], dispatched_, stall.cause, stall.culprit, stall.matters);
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
  if (queues_with_loads
          ? state_.scheduler.loads.taken() + accesses_.pending_barriers() >= state_.config.load_queue
          : state_.scheduler.shared.taken() >= state_.config.shared_queue) {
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

void DispatchStage::dispatch(const Decoded& decoded, uint32_t step, std::span<const Span> spans,
                             const Mask* mask) {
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
  uop.age = age_++;
  uop.has_event = step + 1 == decoded.steps;
  if (state_.times.are_wanted() && uop.has_event) uop.event = state_.times.add({now});
  uop.unknown = uop.asleep = uop.source_count = uop.result_count = 0;
  uop.has_mask = mask != nullptr;
  if (mask != nullptr) uop.mask = *mask;
  const bool computes = decoded.kind == UopKind::kCompute;
  uop.ready = now + (computes ? state_.config.compute_delay : state_.config.access_delay);
  uop.wakes = uop.ready - 1;
  rename(uop, step);
  if (computes) {
    uop.port = next_port(decoded);
  } else {
    accesses_.take_access(uop, spans);
  }
  (decoded.kind == UopKind::kLoad ? scheduler.loads : scheduler.shared).take();
  ++scheduler.unissued;
  if ((computes ? uop.asleep : uop.unknown) == 0) scheduler.make_ready(uop);
}

void DispatchStage::omit(const Decoded& decoded) {
  for (size_t i = 0; i < decoded.result_count; ++i) is_given_[decoded.results[i]] = 1;
}

/// Each unit's instructions take the ports in turn, from the last down, however busy those are.
uint8_t DispatchStage::next_port(const Decoded& decoded) {
  if (decoded.single_issue) return 0;
  uint8_t& port = last_port_[decoded.unit];
  return port = static_cast<uint8_t>((port == 0 ? state_.config.ports : port) - 1);
}

void DispatchStage::rename(Uop& uop, uint32_t step) {
  const Decoded& decoded = *uop.decoded;
  if (step < decoded.chains) {
    for (size_t i = 0; i < decoded.source_count; ++i) read(uop, current(decoded.sources[i]));
  } else if (!uop.has_event) {
    read(uop, streams_[step % decoded.chains]);
  } else {
    for (uint32_t chain = 0; chain < decoded.chains; ++chain) read(uop, streams_[chain]);
  }
  if (!uop.has_event) return write(uop, state_.streams.rename(state_.now, step % decoded.chains));

  available_[0] -= decoded.vector_results;
  available_[1] -= decoded.mask_results;
  for (size_t i = 0; i < decoded.result_count; ++i) {
    const uint32_t name = decoded.results[i];
    is_given_[name] = 0;
    write(uop, name < first_mask_ ? state_.vectors.rename(state_.now, name)
                                  : state_.masks.rename(state_.now, name - first_mask_));
  }
  if (const auto chain = decoded.inst->stream_chain; chain != kNoChain) {
    read(uop, streams_[kMostChains + chain]);
    write(uop, state_.streams.rename(state_.now, kMostChains + chain));
  }
}

void DispatchStage::read(Uop& uop, PhysicalRegister* value) {
  if (value == nullptr) return;
  Operand& operand = uop.sources[uop.source_count++];
  operand.value = value;
  ++value->holds;
  if (value->wakes == kNever) {
    ++uop.asleep;
  } else {
    uop.wakes = std::max(uop.wakes, value->wakes);
  }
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
