#include "sim/timing/core/vector_unit.h"

#include "isa/lower/fusion.h"

namespace aivsim {
namespace {

/// Its executions, and its cycles by cause.
constexpr size_t kTalliesPerInst = 2 + static_cast<size_t>(Cause::kLaunch);
/// A call that has more is not fused. A pass over all of UB has fewer.
constexpr size_t kMostFusedEvents = 1 << 15;
/// A call with fewer seldom comes back to the same addresses.
constexpr int64_t kEventsOfLongCall = 1 << 13;

}  // namespace

void VectorUnit::begin_launch() {
  PipeUnit::begin_launch();
  tap_.sink = signals_.sink;
  pipeline->begin_launch({code(), signals_.launch->result.insts,
                          order_.begin_launch(*pipeline[0], tap_.sink != nullptr ? &tap_ : nullptr)});
  row_uses_.assign(code().most_rows(), 0);
  transfer_cycles_.assign(code().most_rows(), 0);
  fetched_.clear();
  fusion_.reset();
  held_ = {};
  long_call_.reset();
  function_cycles_ = scalar_cycles_ = branch_cycles_ = fused_cycles_ = 0;
  threads_.begin_launch(
      {*memory[0], changed_, signals_.launch->atomics, signals_.launch->result.insts, signals_.sink});
  has_run_threads_ = is_stalled_ = false;
  threads_start_.reset();
  counters_.clear();
  for (Counters::Entry& entry : signals_.context.counters.entries) counters_.push_back(&entry.value);
  for (uint64_t& uses : row_uses_) counters_.push_back(&uses);
}

uint64_t& VectorUnit::tally(const Inst& function, size_t number) {
  if (number < counters_.size()) return *counters_[number];
  number -= counters_.size();
  InstCost& cost = signals_.launch->result.insts[function.id + number / kTalliesPerInst];
  return number % kTalliesPerInst == 0 ? cost.executions : cost.causes[number % kTalliesPerInst - 1];
}

FunctionCall::Digest VectorUnit::prepare(const FunctionCall& call, std::span<const Event> events,
                                         const Span* spans) {
  if (!code()[*events.front().inst].may_fuse || events.size() > kMostFusedEvents) {
    separate();
    fusion_.emplace();
    return call.digest;
  }
  CallMemo<CallShape>& shapes = signals_.launch->shapes;
  if (shapes.find(call) == nullptr) {
    CallShape shape(events, spans);
    const size_t bytes = shape.accesses.size() * sizeof shape.accesses[0];
    shapes.add(call, std::move(shape), bytes);
  }
  fusion_ = fused_.add(*shapes.find(call));
  if (!fusion_->is_fused) return call.digest;
  std::vector<uint64_t> words(call.digest.begin(), call.digest.end());
  words.insert(words.end(), fusion_->omitted.begin(), fusion_->omitted.end());
  return digest_of(std::as_bytes(std::span(words)));
}

void VectorUnit::add_tallies(const Inst& function, const TimedCall& call) {
  for (const auto& [number, added] : call.tallies) tally(function, number) += added;
}

TimedCall VectorUnit::measure_tallies(const Inst& function, const std::function<void()>& deliver) {
  std::vector<uint64_t> before(counters_.size() + (function.target - function.id) * kTalliesPerInst);
  for (size_t i = 0; i < before.size(); ++i) before[i] = tally(function, i);
  deliver();
  TimedCall call;
  for (size_t i = 0; i < before.size(); ++i) {
    if (tally(function, i) != before[i]) call.tallies.emplace_back(i, tally(function, i) - before[i]);
  }
  return call;
}

TimedCall VectorUnit::measure(const Event& begin, const std::function<void()>& deliver) {
  std::vector<Times> times;
  tap_.kept = &times;
  TimedCall call = measure_tallies(*begin.inst, deliver);
  tap_.kept = nullptr;
  call.times = std::move(times);
  if (tap_.sink != nullptr) tap_.sink->add_call(call.times);
  call.run = commands_.back().details->run;
  return call;
}

void VectorUnit::run_segment(const Segment& segment) {
  const Span* spans = segment.spans.data();
  for (const Event& event : segment.events) {
    InstCost& cost = cost_of(event);
    cost.pipe = Pipe::kVector;
    ++cost.executions;
    pass_on(event, {std::exchange(spans, spans + event.spans), event.spans}, nullptr);
  }
}

TimedCall VectorUnit::measure_segment(const Segment& segment) {
  const FunctionRun before = pipeline->run_so_far();
  TimedCall cost = measure_tallies(*begun_.inst, [&] { run_segment(segment); });
  cost.run = pipeline->run_so_far();
  cost.run.add(before, -1);
  return cost;
}

void VectorUnit::repeat(const Event& begin, const TimedCall& call) {
  add_tallies(*begin.inst, call);
  if (tap_.sink != nullptr) tap_.sink->add_call(call.times);
  push({begin}).add_details().run = call.run;
  fusion_.reset();
}

void VectorUnit::decode(const Event& event, std::span<const Span> spans, const Mask* mask) {
  if (!fusion_) return hold(event, spans, mask);
  feed(event, spans, mask);
  // At an edge of a loop, the device's order holds nothing back.
  if (--events_until_long_ > 0 || event.kind != EventKind::kLoopRepeat) return;
  SegmentRunner& runner = *this;
  long_call_.emplace(runner, signals_.launch->segments.value(), begun_.inst->target - begun_.inst->id);
}

/// Whether a call is fused depends on all of its addresses.
void VectorUnit::hold(const Event& event, std::span<const Span> spans, const Mask* mask) {
  held_.events.push_back(event);
  held_.spans.insert(held_.spans.end(), spans.begin(), spans.end());
  held_.masks.push_back(mask != nullptr ? EventMask(*mask) : EventMask());
  if (!code()[*held_.events.front().inst].may_fuse || held_.events.size() > kMostFusedEvents) {
    separate();
    fusion_.emplace();
  } else if (event.kind == EventKind::kEndFunction) {
    fusion_ = fused_.add(CallShape(held_.events, held_.spans.data()));
  } else {
    return;
  }
  held_.for_each([&](const Event& each, std::span<const Span> own) {
    feed(each, own, std::get_if<Mask>(&held_.masks[&each - held_.events.data()]));
  });
  held_.events.clear();
  held_.spans.clear();
  held_.masks.clear();
}

void VectorUnit::begin_function(const Event& begin, const Fusion& fusion) {
  begun_ = begin;
  // What fusion omits is in no state, and nor are the times of events.
  events_until_long_ = may_reuse() && tap_.sink == nullptr && signals_.launch->segments && !fusion.is_fused
                           ? kEventsOfLongCall
                           : INT64_MAX;
  const Inst& function = *begin.inst;
  std::vector<bool> omitted;
  for (uint32_t id = function.id; fusion.is_fused && id < function.target; ++id)
    omitted.push_back(is_shared_when_fused((&function)[id - function.id]));
  for (const uint32_t id : fusion.omitted) omitted[id - function.id] = true;
  order_.begin_function(function.id, std::move(omitted));
  pipeline->begin_function(function);
}

FunctionRun VectorUnit::end_long_call() {
  const FunctionRun skipped = long_call_ ? long_call_->finish() : FunctionRun{};
  long_call_.reset();
  return skipped;
}

void VectorUnit::end_function() {
  const FunctionRun skipped = end_long_call();
  order_.flush();
  FunctionRun& run = push({begun_}).add_details().run = pipeline->end_function();
  run.add(skipped);
  run.is_fused = fusion_ && fusion_->is_fused;
  fusion_.reset();
  if (probe() != nullptr) probe()->end_function();
}

void VectorUnit::feed(const Event& event, std::span<const Span> spans, const Mask* mask) {
  if (event.kind == EventKind::kBeginFunction) return begin_function(event, fusion_.value_or(Fusion{}));
  if (event.kind == EventKind::kEndFunction) return end_function();
  pass_on(event, spans, mask);
}

void VectorUnit::pass_on(const Event& event, std::span<const Span> spans, const Mask* mask) {
  const Decoded& decoded = code()[*event.inst];
  if (decoded.kind != UopKind::kScalar && !order_.omits(*event.inst)) row_uses_[decoded.row] += decoded.steps;
  if (decoded.reads_spr) masks->read_spr();
  order_.feed(decoded, event, spans, mask);
}

void VectorUnit::decode_threads(const Event& event, std::span<const Span> spans) {
  if (event.kind == EventKind::kBeginThreads) {
    separate();
    push({.event = event, .count = spans.front().bytes});
  }
  threads_.decode(event, spans);
}

bool VectorUnit::run_threads(const Command& command, Cycle arrival) {
  const Decoded& begin = code()[*command.event.inst];
  if (!threads_start_) {
    const Cycle fetched = fetch(begin, arrival, done_at());
    threads_start_ = fetched + (std::exchange(has_run_threads_, true) ? 0 : config_.simt.first_start_cycles);
    charge_wait(kFetchWait, fetched, *threads_start_);
    threads_.begin(command.event, command.count, *threads_start_);
  }
  const bool had_room = threads_.has_room();
  const auto [state, at] = threads_.run(now_);
  if (!had_room && threads_.has_room()) signals_.announce();
  free_at_ = at;
  is_stalled_ = state == ThreadEngine::State::kStarved;
  if (state != ThreadEngine::State::kDone) return false;
  const Cycle start = *std::exchange(threads_start_, std::nullopt);
  charge_busy(start, done_at_ = at);
  record({arrival, start, done_at_});
  if (probe() != nullptr) show(*command.event.inst, start, done_at_);
  add_call(begin, done_at_ - start, threads_.instructions(), threads_.causes());
  return true;
}

Cycle VectorUnit::fetch(const Decoded& begin, Cycle arrival, Cycle start) {
  fetched_.resize(signals_.launch->result.functions.size());
  if (fetched_[begin.fetched]) return start;
  fetched_[begin.fetched] = true;
  start = std::max(start, arrival + config_.vector.fetch_cycles);
  charge_wait(kFetchWait, free_at_, start);
  return start;
}

void VectorUnit::add_call(const Decoded& begin, Cycle cycles, uint64_t instructions,
                          const CauseCycles& causes) {
  FunctionCost& cost = signals_.launch->result.functions[begin.function];
  ++cost.launches;
  cost.cycles += cycles;
  cost.instructions += instructions;
  for (size_t cause = 0; cause < causes.size(); ++cause) cost.causes[cause] += causes[cause];
}

bool VectorUnit::run(const Command& command, Cycle arrival) {
  if (command.event.kind == EventKind::kBeginThreads) return run_threads(command, arrival);
  if (command.event.kind == EventKind::kBeginFunction) {
    run_function(command, arrival);
    return true;
  }
  const Decoded& decoded = code()[*command.event.inst];
  uint64_t written = 0;
  for (const Span& span : command.spans())
    written += span.write ? round_up(span.bytes, kVectorBytes) / kVectorBytes * span.rows : 0;
  const Cycle cycles = decoded.latency + static_cast<Cycle>(written) * decoded.interval;
  transfer_cycles_[decoded.row] += static_cast<double>(cycles);
  const Cycle start = done_at();
  free_at_ = done_at_ = start + cycles;
  cost_of(command.event).cycles += charge_busy(start, done_at_);
  record({arrival, start, done_at_});
  if (probe() != nullptr) show(*command.event.inst, start, done_at_);
  return true;
}

void VectorUnit::run_function(const Command& command, Cycle arrival) {
  const Decoded& begin = code()[*command.event.inst];
  // A fused function's launch is hidden, as far as the scalar unit was that early with it.
  FunctionRun run = command.details->run;
  Cycle start = fetch(begin, arrival, run.is_fused ? arrival : free_at_);
  const Cycle contention = ub->dma_contention(now_, run.indexed_cycles);
  run.causes[static_cast<size_t>(Cause::kBankConflict)] += contention;
  uint64_t& launch_cycles = run.causes[static_cast<size_t>(Cause::kLaunch)];
  const Cycle hidden = std::clamp<Cycle>(done_at_ - start, 0, static_cast<Cycle>(launch_cycles));
  launch_cycles -= hidden;
  cost_of(command.event).causes[static_cast<size_t>(Cause::kLaunch)] -= hidden;
  if (run.last_indexed != nullptr)
    signals_.launch->result.insts[run.last_indexed->id].causes[static_cast<size_t>(Cause::kBankConflict)] +=
        contention;
  const Cycle cycles = run.cycles + contention - hidden;
  start = std::max({start, done_at_, free_at_});
  done_at_ = start + cycles;
  free_at_ = std::max(start, done_at_ - config_.vector.overlap_cycles);
  charge_busy(start, done_at_);
  record({arrival, start - hidden, done_at_});
  if (probe() != nullptr) {
    show(*command.event.inst, start - hidden, done_at_);
    probe()->place_function(start - hidden);
  }

  (run.is_fused ? fused_cycles_ : function_cycles_) += cycles;
  const auto loop_cycles = static_cast<Cycle>(run.causes[static_cast<size_t>(Cause::kLoop)]);
  branch_cycles_ += std::min(run.branch_cycles, loop_cycles);
  scalar_cycles_ += std::clamp<Cycle>(loop_cycles - run.branch_cycles, 0, run.scalar_cycles);
  add_call(begin, cycles, run.instructions, run.causes);
}

/// Functions' cycles are shared out among their instructions by latency.
std::vector<double> VectorUnit::cycles_by_row() const {
  std::vector<double> weights(code().rows().size());
  double total = 0;
  for (size_t row = 1; row < weights.size(); ++row) {
    total += weights[row] =
        static_cast<double>(row_uses_[row] * config_.timing.at(code().rows()[row]).latency);
  }
  std::vector<double> cycles = transfer_cycles_;
  cycles.resize(weights.size());
  for (size_t row = 1; row < weights.size() && total > 0; ++row)
    cycles[row] += static_cast<double>(function_cycles_) * weights[row] / total;
  return cycles;
}

}  // namespace aivsim
