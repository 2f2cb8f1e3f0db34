#include "sim/timing/simt/thread_engine.h"

#include <cmath>

namespace aivsim {
namespace {

/// How far the engine runs ahead of the simulation. Memory sees the requests of such a stretch together.
constexpr double kAheadCycles = 128;

}  // namespace

ThreadEngine::ThreadEngine(CoreContext& core)
    : config_(core.config.simt),
      coalescer_(core.config),
      unit_(core, account_),
      instructions_(
          core.counters.declare({"simt.instructions", "instructions", "Those of warps, as estimated"})),
      divergent_(core.counters.declare({"simt.divergent_instructions", "instructions",
                                        "Those for which some lanes of the warp waited"})) {}

void ThreadEngine::begin_launch(const Launch& launch) {
  unit_.begin_launch(launch.memory, launch.changed, launch.atomics);
  costs_ = &launch.costs;
  sink_ = launch.sink;
  warps_.clear();
  due_ = {};
  times_.clear();
  positions_ = recorded_ = waiting_ = running_ = at_barrier_ = 0;
  has_yielded_ = is_starved_ = false;
}

void ThreadEngine::decode(const Event& event, std::span<const Span> spans) {
  const ThreadWork work = event.inst->form.info->thread_work;
  is_starved_ = false;
  has_yielded_ = work == ThreadWork::kYield;
  if (event.kind == EventKind::kBeginThreads) {
    decoded_warps_ = event.on.id;
    return warps_.resize(std::max<size_t>(warps_.size(), decoded_warps_));
  }
  if (event.kind == EventKind::kEndThreads) {
    for (Warp& warp : std::span(warps_).first(decoded_warps_))
      warp.ops.push_back({.inst = event.inst, .work = work});
    waiting_ += decoded_warps_;
    return;
  }
  Warp& warp = warps_[event.on.id];
  Op op{event.inst, positions_++, 1, 0, work, event.kind == EventKind::kDivergentWarp};
  if (is_access(work)) {
    op.count = coalescer_.ub_passes(spans, is_atomic(work));
    const std::span<const LineRequest> lines = coalescer_.lines(spans, work);
    for (const LineRequest& line : lines) warp.lines.push_back(line);
    op.lines = lines.size();
  } else if (is_arithmetic(work) && !warp.ops.empty()) {
    Op& last = warp.ops.back();
    if (last.inst == op.inst && last.position + last.count == op.position &&
        last.is_divergent == op.is_divergent) {
      ++last.count;
      return;
    }
  }
  warp.ops.push_back(op);
  ++waiting_;
}

void ThreadEngine::begin(const Event& begin, uint64_t free_ub_bytes, Cycle start) {
  issue_free_ = static_cast<double>(start);
  account_.begin(*costs_, issue_free_);
  unit_.begin_function(free_ub_bytes);
  earlier_instructions_ = instructions_;
  running_ = begin.on.id;
  barrier_ = end_ = {0, {begin.inst}};
  for (uint32_t number = 0; number < running_; ++number) {
    Warp& warp = warps_[number];
    warp.ready = {issue_free_ + config_.start_cycles + number * config_.warp_start_cycles, {begin.inst}};
    warp.loads = warp.stores = {};
    warp.in_flight.clear();
    schedule(number);
  }
}

/// The compiler puts loads ahead of the arithmetic that uses them. So a warp waits for their values only
/// where nothing more can go first: at a load that needs them or that comes round again, and at all that
/// others see.
void ThreadEngine::schedule(uint32_t number) {
  Warp& warp = warps_[number];
  warp.state = warp.ops.empty() ? Warp::State::kStarved : Warp::State::kQueued;
  if (warp.ops.empty()) return;
  const Op& op = warp.ops.front();
  if (op.work >= ThreadWork::kStore ||
      (!is_arithmetic(op.work) &&
       (op.inst->follows_load || std::count(warp.in_flight.begin(), warp.in_flight.end(), op.inst) != 0))) {
    warp.ready.include(warp.loads.until, warp.loads.blame);
    warp.in_flight.clear();
  }
  if (op.work >= ThreadWork::kFence) warp.ready.include(warp.stores.until, warp.stores.blame);
  due_.emplace(warp.ready.until, number);
}

ThreadEngine::Progress ThreadEngine::run(Cycle now) {
  for (uint32_t number = 0; number < warps_.size(); ++number) {
    if (warps_[number].state == Warp::State::kStarved) schedule(number);
  }
  while (!due_.empty()) {
    const auto [ready, number] = due_.top();
    const double start = std::max(ready, issue_free_);
    if (start > static_cast<double>(now) + kAheadCycles) return {State::kRunning, static_cast<Cycle>(start)};
    due_.pop();
    issue(number, now);
  }
  is_starved_ = running_ != 0;
  if (is_starved_) return {State::kStarved, now};
  const double end = std::ceil(std::max(end_.until, issue_free_));
  account_.charge_stall(end, end_.blame);
  return {State::kDone, static_cast<Cycle>(end)};
}

void ThreadEngine::issue_arithmetic(Warp& warp, double start) {
  double done = start;
  for (; !warp.ops.empty() && is_arithmetic(warp.ops.front().work); warp.ops.pop_front(), --waiting_) {
    const Op& op = warp.ops.front();
    const double each = op.work == ThreadWork::kDivide    ? config_.divide_instructions
                        : op.work == ThreadWork::kSpecial ? config_.special_instructions
                                                          : 1;
    const double latency = each * std::max(config_.latency, config_.issue_cycles);
    for (uint32_t nth = 0; sink_ != nullptr && nth < op.count; ++nth)
      record(op, nth, done + nth * latency, done + nth * latency, done + (nth + 1) * latency);
    done += op.count * latency;
    issue_free_ += op.count * each * config_.issue_cycles;
    account_.charge(issue_free_, {op.inst, op.is_divergent ? Cause::kDivergence : Cause::kIssuing});
    instructions_ += op.count;
    divergent_ += op.is_divergent ? op.count : 0;
    warp.ready = {done, {op.inst, op.is_divergent ? Cause::kDivergence : Cause::kDependency}};
  }
}

void ThreadEngine::issue(uint32_t number, Cycle now) {
  Warp& warp = warps_[number];
  const double ready = warp.ready.until;
  const double start = issue_free_ = std::max({ready, issue_free_, static_cast<double>(now)});
  account_.charge_stall(start, warp.ready.blame);
  const Op op = warp.ops.front();
  if (is_arithmetic(op.work)) {
    issue_arithmetic(warp, start);
    return schedule(number);
  }
  warp.ops.pop_front();
  --waiting_;
  if (op.work == ThreadWork::kEnd) {
    end_.include(start, warp.ready.blame);
    warp.state = Warp::State::kOver;
    --running_;
    return release_barrier();
  }
  issue_free_ += config_.issue_cycles;
  account_.charge(issue_free_, {op.inst, op.is_divergent ? Cause::kDivergence : Cause::kIssuing});
  ++instructions_;
  divergent_ += op.is_divergent ? 1 : 0;
  warp.ready = {start + (op.work == ThreadWork::kExchange ? config_.exchange_latency : config_.latency),
                {op.inst, Cause::kDependency}};
  double done = warp.ready.until;
  if (is_access(op.work)) {
    const LoadStoreUnit::Outcome outcome = unit_.serve({op.inst, op.count, op.lines}, warp.lines, start, now);
    const bool has_value = op.work != ThreadWork::kStore && op.work != ThreadWork::kReduction;
    warp.ready.include(outcome.accepted, {op.inst, outcome.cause});
    (has_value ? warp.loads : warp.stores).include(done = outcome.done, {op.inst, outcome.cause});
    if (has_value) warp.in_flight.push_back(op.inst);
  }
  if (sink_ != nullptr) record(op, 0, ready, start, done);
  if (op.work != ThreadWork::kBarrier) return schedule(number);
  warp.state = Warp::State::kAtBarrier;
  ++at_barrier_;
  barrier_ = {start + config_.barrier_cycles, {op.inst, Cause::kBarrier}};
  release_barrier();
}

void ThreadEngine::release_barrier() {
  if (at_barrier_ == 0 || at_barrier_ != running_) return;
  at_barrier_ = 0;
  for (uint32_t number = 0; number < warps_.size(); ++number) {
    if (warps_[number].state != Warp::State::kAtBarrier) continue;
    warps_[number].ready = barrier_;
    schedule(number);
  }
}

void ThreadEngine::record(const Op& op, uint32_t nth, double ready, double start, double done) {
  const size_t at = op.position + nth - recorded_;
  if (at >= times_.size()) times_.resize(at + 1);
  times_[at] = {static_cast<Cycle>(ready), static_cast<Cycle>(start),
                static_cast<Cycle>(std::max(start, done))};
  for (; !times_.empty() && times_.front().issue != kUntimed; times_.pop_front(), ++recorded_)
    sink_->add(kWarpTrack, times_.front());
}

}  // namespace aivsim
