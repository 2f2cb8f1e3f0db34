// The in-order half of the pipeline: loops, dispatch and renaming.
#include <algorithm>
#include <bit>
#include <utility>

#include "sim/timing/vector/pipeline.h"

namespace aivsim {
namespace {

template <class T>
uint32_t allocate(std::vector<T>& items, std::vector<uint32_t>& free) {
  if (free.empty()) {
    items.emplace_back();
    return static_cast<uint32_t>(items.size() - 1);
  }
  const uint32_t id = free.back();
  free.pop_back();
  return id;
}

}  // namespace

Pipeline::Pipeline(const Config& config, const DecodedCode& code, Banks& banks, RenamePool& vectors,
                   RenamePool& masks, std::vector<InstCost>& costs, TimesSink* sink)
    : row_uses(code.rows.size()),
      config_(config.vector),
      store_delay_(config.ub.store_delay),
      code_(code),
      banks_(banks),
      vectors_(vectors),
      masks_(masks),
      costs_(costs),
      sink_(sink),
      barriers_(config.vector),
      names_(config_.registers + config_.mask_registers + code.chains),
      pointer_free_(code.chains),
      ports_(config_.ports) {
  uint32_t longest = 0;
  for (const Decoded& decoded : code.insts)
    longest = std::max(longest, static_cast<uint32_t>(decoded.latency));
  for (Port& port : ports_) port.retiring.resize(std::bit_ceil(longest + 2));
}

void Pipeline::begin(const Inst& function) {
  function_ = holder_ = &code_[function];
  pending_barriers_.clear();
  values_.clear();
  free_values_.clear();
  std::fill(names_.begin(), names_.end(), kNone);
  std::fill(pointer_free_.begin(), pointer_free_.end(), 0);
  for (Port& port : ports_) {
    port.units = port.planned = {};
    std::fill(port.retiring.begin(), port.retiring.end(), 0);
    port.in_flight = 0;
  }
  banks_.reset();
  barriers_.reset();
  vectors_.reset(0);
  masks_.reset(0);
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
  if (!event.inst->hardware_loop) {
    const Cycle cost =
        event.kind == EventKind::kInstruction ? config_.scalar_cycles : config_.software_loop_cycles;
    run_.scalar_cycles += cost;
    return hold_dispatch(next + cost, Cause::kLoop, decoded);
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

void Pipeline::feed(const Event& event, std::span<const Span> spans) {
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
  return std::all_of(decoded.sources.begin(), decoded.sources.begin() + decoded.source_count,
                     [&](uint16_t name) {
                       return names_[name] == kNone || forwarded(values_[names_[name]], decoded) <= now_;
                     });
}

bool Pipeline::wait_for_place(const Decoded& decoded) {
  stall_matters_ = false;
  stall_ = dispatch_from_ > now_ ? dispatch_hold_ : Cause::kIssuing;
  staller_ = dispatch_from_ > now_ ? holder_ : &decoded;
  if (dispatch_from_ > now_ || dispatched_ == config_.dispatch_width) return true;
  const bool queues_with_loads = decoded.kind == UopKind::kLoad || decoded.kind == UopKind::kBarrier;
  const bool has_vectors = vectors_.has(decoded.vector_results, now_);
  if (queues_with_loads ? loads_ + barriers_.pending(now_) >= config_.load_queue
                        : shared_ >= config_.shared_queue) {
    stall_ = Cause::kQueue;
  } else if (!has_vectors || !masks_.has(decoded.mask_results, now_)) {
    stall_ = Cause::kRegisters;
    ++(has_vectors ? masks_ : vectors_).stall_cycles;
  } else {
    return false;
  }
  stall_matters_ = could_run(decoded);
  return true;
}

void Pipeline::dispatch(const Inst& inst, const Decoded& decoded, std::span<const Span> spans) {
  const Id id = allocate(uops_, free_uops_);
  Uop& uop = uops_[id];
  uop.decoded = &decoded;
  uop.awaited = &decoded;
  uop.age = run_.instructions;
  uop.event = add_times({now_});
  uop.unknown = uop.source_count = uop.result_count = 0;
  uop.ready = uop.earliest =
      now_ + (decoded.kind == UopKind::kCompute ? config_.compute_delay : config_.access_delay);
  for (size_t i = 0; i < decoded.source_count; ++i) read(id, names_[decoded.sources[i]]);
  for (size_t i = 0; i < decoded.result_count; ++i)
    write(uop, names_[decoded.results[i]], decoded.results[i] < config_.registers ? &vectors_ : &masks_);
  if (inst.stream_chain != kNoChain) {
    Id& stream = names_[config_.registers + config_.mask_registers + inst.stream_chain];
    read(id, stream);
    write(uop, stream, nullptr);
  }
  if (decoded.kind != UopKind::kCompute) {
    uop.footprint = banks_.footprint(spans, decoded.indexed ? decoded.interval : 0);
    uop.epoch = barriers_.dispatch_access(decoded.kind == UopKind::kStore);
  }
  ++(decoded.kind == UopKind::kLoad ? loads_ : shared_);
  ++unissued_;
  if (uop.unknown == 0) make_ready(id);
}

void Pipeline::read(Id id, Id value_id) {
  if (value_id == kNone) return;
  Uop& uop = uops_[id];
  Value& value = values_[value_id];
  ++value.holds;
  if (value.issued == kNever) {
    ++uop.unknown;
    uop.next_waiter[uop.source_count] =
        std::exchange(value.first_waiter, id * kMaxSources + uop.source_count);
  } else {
    await(uop, value);
  }
  uop.sources[uop.source_count++] = value_id;
}

void Pipeline::write(Uop& uop, Id& name, RenamePool* pool) {
  if (name != kNone) drop(name, now_);
  if (pool != nullptr) pool->take(1);
  name = uop.results[uop.result_count++] = allocate(values_, free_values_);
  values_[name] = {.producer = uop.decoded, .pool = pool, .holds = 2};
}

void Pipeline::drop(Id value_id, Cycle free_from) {
  Value& value = values_[value_id];
  value.free_from = std::max(value.free_from, free_from);
  if (--value.holds != 0) return;
  if (value.pool != nullptr) value.pool->give_back(value.free_from);
  free_values_.push_back(value_id);
}

}  // namespace aivsim
