// The in-order half of the pipeline: loops, dispatch and renaming.
#include <algorithm>
#include <bit>
#include <utility>

#include "sim/timing/vector/pipeline.h"

namespace aivsim {

Pipeline::Pipeline(const Config& config, const DecodedCode& code, Banks& banks, RenamePool& vectors,
                   RenamePool& masks, std::vector<InstCost>& costs, TimesSink* sink)
    : row_uses(code.most_rows()),
      config_(config.vector),
      store_delay_(config.ub.store_delay),
      code_(code),
      banks_(banks),
      vectors_(vectors),
      masks_(masks),
      costs_(costs),
      sink_(sink),
      barriers_(config.vector),
      ports_(config_.ports) {}

void Pipeline::begin(const Inst& function) {
  function_ = holder_ = &code_[function];
  pending_barriers_.clear();
  values_.give_all_back();
  names_.assign(config_.registers + config_.mask_registers + code_.chains(), nullptr);
  pointer_free_.assign(code_.chains(), 0);
  last_slot_ = std::bit_ceil(code_.longest_latency() + 2) - 1;
  for (Port& port : ports_) {
    port.units = port.planned = {};
    port.retiring.assign(last_slot_ + 1, 0);
    port.in_flight = 0;
  }
  banks_.reset();
  barriers_.reset();
  vectors_.reset(config_.start_cycles);
  masks_.reset(config_.start_cycles);
  run_ = {};
  next_port_ = 0;
  dispatched_ = 0;
  trip_began_ = -1;
  begins_trip_ = false;
  now_ = completion_ = dispatch_from_ = config_.start_cycles;
  inner_loop_from_ = now_ + config_.loop_setup_cycles;
  charge(Cause::kLaunch, *function_, config_.start_cycles);
}

FunctionRun Pipeline::end() {
  stall_ = Cause::kLaunch;
  staller_ = function_;
  stall_matters_ = false;
  while (unissued_ != 0 || barriers_.pending(now_) != 0) step();
  run_.cycles = std::max(completion_, now_) + config_.drain_cycles;
  charge(Cause::kLaunch, *function_, run_.cycles - now_);
  return run_;
}

void Pipeline::hold_dispatch(Cycle until, Cause why, const Decoded& culprit) {
  if (until <= dispatch_from_) return;
  dispatch_from_ = until;
  dispatch_hold_ = why;
  holder_ = &culprit;
}

void Pipeline::sit_out_hold() {
  while (dispatch_from_ > now_ && wait_for_place(*holder_)) step();
}

/// Returns the event's number. One whose issue is not known yet holds back those after it.
uint64_t Pipeline::add_times(const Times& times) {
  if (sink_ == nullptr) return 0;
  if (times_.empty() && times.issue != kUntimed) {
    sink_->add(kFunctionTrack, times);
    return times_sent_++;
  }
  times_.push_back(times);
  return times_sent_ + times_.size() - 1;
}

void Pipeline::feed_loop_edge(const Event& event, const Decoded& decoded) {
  const Cycle next = std::max(now_, dispatch_from_);
  add_times({next, next, next});
  if (event.kind == EventKind::kInstruction) {
    // A run of them may be long, so each is charged its own cycles and not the last one all.
    sit_out_hold();
    run_.scalar_cycles += config_.scalar_cycles;
    hold_dispatch(next + config_.scalar_cycles, Cause::kLoop, decoded);
    return sit_out_hold();
  }
  if (!event.inst->hardware_loop) {
    run_.scalar_cycles += config_.software_loop_cycles;
    return hold_dispatch(next + config_.software_loop_cycles, Cause::kLoop, decoded);
  }
  if (!decoded.innermost) {
    if (event.kind != EventKind::kLoopEnter)
      hold_dispatch(next + config_.outer_loop_cycles, Cause::kLoop, decoded);
    return;
  }
  loop_ = &decoded;
  begins_trip_ = event.kind != EventKind::kLoopExit;
  if (event.kind == EventKind::kLoopEnter) {
    hold_dispatch(inner_loop_from_, Cause::kLoop, decoded);
    inner_loop_from_ = std::max(next, inner_loop_from_) + config_.loop_restart_cycles;
  }
}

[[gnu::flatten]] void Pipeline::feed(const Event& event, std::span<const Span> spans) {
  const Inst& inst = *event.inst;
  const Decoded& decoded = code_[inst];
  if (event.kind == EventKind::kInstruction) ++run_.instructions;
  if (decoded.kind == UopKind::kScalar) return feed_loop_edge(event, decoded);
  if (inst.pointer_chain != kNoChain)
    hold_dispatch(pointer_free_[inst.pointer_chain], Cause::kDependency, decoded);
  if (begins_trip_) hold_dispatch(trip_began_ + 1, Cause::kLoop, *loop_);
  while (wait_for_place(decoded)) step();
  if (std::exchange(begins_trip_, false)) trip_began_ = now_;
  ++dispatched_;
  ++row_uses[decoded.row];
  if (inst.post_update) pointer_free_[inst.pointer_chain] = now_ + config_.post_update_cycles;
  if (decoded.kind != UopKind::kBarrier) return dispatch(inst, decoded, spans);
  barriers_.dispatch_barrier(now_ + config_.access_delay, mem_bar_of(inst.form));
  pending_barriers_.push_back(&decoded);
  oldest_barrier();
  add_times({now_, now_, now_});
}

bool Pipeline::could_run(const Decoded& decoded) const {
  return std::all_of(
      decoded.sources.begin(), decoded.sources.begin() + decoded.source_count,
      [&](uint16_t name) { return names_[name] == nullptr || names_[name]->reaches(decoded) <= now_; });
}

bool Pipeline::wait_for_place(const Decoded& decoded) {
  stall_matters_ = false;
  stall_ = dispatch_from_ > now_ ? dispatch_hold_ : Cause::kIssuing;
  staller_ = dispatch_from_ > now_ ? holder_ : &decoded;
  if (dispatch_from_ > now_ || dispatched_ == config_.dispatch_width) return true;
  const bool queues_with_loads = decoded.kind == UopKind::kLoad || decoded.kind == UopKind::kBarrier;
  const bool has_vectors = vectors_.has(decoded.vector_results);
  if (queues_with_loads ? loads_ + barriers_.pending(now_) >= config_.load_queue
                        : shared_ >= config_.shared_queue) {
    stall_ = Cause::kQueue;
  } else if (!has_vectors || !masks_.has(decoded.mask_results)) {
    stall_ = Cause::kRegisters;
    ++(has_vectors ? masks_ : vectors_).stall_cycles;
  } else {
    return false;
  }
  stall_matters_ = could_run(decoded);
  return true;
}

void Pipeline::dispatch(const Inst& inst, const Decoded& decoded, std::span<const Span> spans) {
  Uop& uop = *uops_.take();
  uop.decoded = &decoded;
  uop.awaited = &decoded;
  uop.age = run_.instructions;
  if (sink_ != nullptr) uop.event = add_times({now_});
  uop.unknown = uop.source_count = uop.result_count = 0;
  uop.ready = uop.earliest =
      now_ + (decoded.kind == UopKind::kCompute ? config_.compute_delay : config_.access_delay);
  for (size_t i = 0; i < decoded.source_count; ++i) read(uop, names_[decoded.sources[i]]);
  for (size_t i = 0; i < decoded.result_count; ++i)
    write(uop, names_[decoded.results[i]], decoded.results[i] < config_.registers ? &vectors_ : &masks_);
  if (inst.stream_chain != kNoChain) {
    Renamed*& stream = names_[config_.registers + config_.mask_registers + inst.stream_chain];
    read(uop, stream);
    write(uop, stream, nullptr);
  }
  if (decoded.kind != UopKind::kCompute) {
    uop.footprint = banks_.footprint(spans, decoded.indexed ? decoded.interval : 0);
    uop.epoch = barriers_.dispatch_access(decoded.kind == UopKind::kStore);
  }
  ++(decoded.kind == UopKind::kLoad ? loads_ : shared_);
  ++unissued_;
  if (uop.unknown == 0) make_ready(uop);
}

void Pipeline::read(Uop& uop, Renamed* value) {
  if (value == nullptr) return;
  Operand& operand = uop.sources[uop.source_count++];
  operand.value = value;
  ++value->holds;
  if (value->issued != kNever) return uop.await(*value);
  ++uop.unknown;
  operand.reader = &uop;
  operand.next_waiter = std::exchange(value->first_waiter, &operand);
}

void Pipeline::write(Uop& uop, Renamed*& name, RenamePool* pool) {
  if (name != nullptr) drop(*name, now_);
  if (pool != nullptr) pool->take();
  name = uop.results[uop.result_count++] = values_.take();
  *name = {.producer = uop.decoded, .pool = pool, .holds = 2};
}

}  // namespace aivsim
