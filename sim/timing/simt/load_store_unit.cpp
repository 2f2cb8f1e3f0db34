#include "sim/timing/simt/load_store_unit.h"

#include "isa/ops/threads.h"

namespace aivsim {

LoadStoreUnit::LoadStoreUnit(CoreContext& core, CycleAccount& account)
    : config_(core.config.simt),
      core_(core.index),
      account_(account),
      hits_(
          core.counters.declare({"simt.cache_hits", "lines", "Lines that warps found in their data cache"})),
      requests_(core.counters.declare(
          {"simt.requests", "lines", "Lines that warps loaded from L2, stored or updated"})),
      conflicts_(core.counters.declare(
          {"simt.bank_conflicts", "passes", "Passes of warps over UB, beyond the first of each access"})) {}

void LoadStoreUnit::begin_launch(MemoryInterface& memory, sc_core::sc_event& changed, AtomicLines& atomics) {
  memory_ = &memory;
  atomics_ = &atomics;
  ticket_ = {&changed};
  free_at_ = 0;
}

void LoadStoreUnit::begin_function(uint64_t free_ub_bytes) {
  cache_.reset(std::min<uint64_t>(free_ub_bytes, config_.most_cache_bytes) / config_.cache_line_bytes,
               config_.cache_ways);
}

void LoadStoreUnit::occupy(double cycles, const Inst& inst, Cause cause) {
  account_.add_busy(free_at_, free_at_ + cycles, {&inst, cause});
  free_at_ += cycles;
}

double LoadStoreUnit::request(const LineRequest& line, ThreadWork work, Cycle now) {
  // After those of the DMA engines.
  constexpr uint64_t kFirstEngine = 1 << 16;
  const bool writes = work >= ThreadWork::kStore;
  const Span span{.address = line.line * config_.cache_line_bytes,
                  .bytes = writes ? line.bytes : config_.cache_line_bytes,
                  .space = Space::kGm,
                  .write = writes,
                  .atomic = is_atomic(work)};
  memory_->submit({span, {}, true, kFirstEngine + core_, requests_++}, ticket_);
  return std::max(free_at_, static_cast<double>(now + ticket_.service_cycles)) +
         static_cast<double>(ticket_.extra_latency) * config_.miss_share;
}

double LoadStoreUnit::load(const Inst& inst, const LineRequest& line, bool is_extra, Cycle now,
                           Outcome& outcome) {
  const ThreadWork work = inst.form.info->thread_work;
  LineCache::Entry uncached;
  const auto [entry, is_hit] =
      work == ThreadWork::kLoad ? cache_.use(line.line) : std::pair<LineCache::Entry&, bool>(uncached, false);
  occupy(is_hit ? config_.hit_cycles : config_.request_cycles, inst,
         is_extra ? Cause::kUncoalesced
         : is_hit ? Cause::kUbPort
                  : Cause::kCacheMiss);
  if (!is_hit) entry.filled_at = request(line, work, now) + config_.load_latency;
  hits_ += is_hit ? 1 : 0;
  if (entry.filled_at > free_at_) outcome.cause = Cause::kCacheMiss;
  return std::max(entry.filled_at, free_at_ + config_.ub_latency);
}

/// Unless they are merged, a lane's update sets out only when that of the lane before it is back.
double LoadStoreUnit::update(const LineRequest& line, double arrival) {
  const double each = line.are_merged ? config_.reduction_cycles : config_.atomic_cycles;
  double& free_at = atomics_->free_at(line.line);
  free_at = std::max(free_at, arrival) + line.updates * each;
  const double trips = line.are_merged ? 1 : line.updates;
  return std::max(free_at + config_.load_latency, arrival + trips * (each + config_.load_latency));
}

LoadStoreUnit::Outcome LoadStoreUnit::serve(const Access& access, Fifo<LineRequest>& requests, double issued,
                                            Cycle now) {
  const Inst& inst = *access.inst;
  const ThreadWork work = inst.form.info->thread_work;
  free_at_ = std::max(free_at_, issued);
  Outcome outcome;
  if (access.ub_passes != 0) {
    if (is_atomic(work)) {
      occupy(access.ub_passes * config_.ub_atomic_cycles, inst, Cause::kAtomic);
    } else {
      occupy(config_.ub_pass_cycles, inst, Cause::kUbPort);
      occupy((access.ub_passes - 1) * config_.ub_pass_cycles, inst, Cause::kBankConflict);
      conflicts_ += access.ub_passes - 1;
    }
    outcome.done = free_at_ + (work == ThreadWork::kStore ? 0 : config_.ub_latency);
  }
  for (uint32_t i = 0; i < access.lines; ++i, requests.pop_front()) {
    const LineRequest& line = requests.front();
    if (work < ThreadWork::kStore) {
      const double done = load(inst, line, i != 0, now, outcome);
      outcome.done = std::max(outcome.done, done);
      continue;
    }
    outcome.cause = is_atomic(work) ? Cause::kAtomic : Cause::kCacheMiss;
    occupy(config_.request_cycles, inst, i != 0 ? Cause::kUncoalesced : outcome.cause);
    const double served = request(line, work, now);
    outcome.done =
        std::max(outcome.done, is_atomic(work) ? update(line, served) : served + config_.store_latency);
  }
  outcome.accepted = free_at_;
  return outcome;
}

}  // namespace aivsim
