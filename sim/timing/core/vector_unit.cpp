#include "sim/timing/core/vector_unit.h"

namespace aivsim {
namespace {

/// Its executions, and its cycles by cause.
constexpr size_t kTalliesPerInst = 1 + kCauseNames.size();

}  // namespace

void VectorUnit::begin_launch() {
  PipeUnit::begin_launch();
  pipeline->begin_launch({code(), signals_.launch->result.insts, signals_.sink});
  row_uses_.assign(code().most_rows(), 0);
  transfer_cycles_.assign(code().most_rows(), 0);
  fetched_.clear();
  function_cycles_ = scalar_cycles_ = 0;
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

TimedCall VectorUnit::measure(const Event& begin, const std::function<void()>& deliver) {
  const Inst& function = *begin.inst;
  std::vector<uint64_t> before(counters_.size() + (function.target - function.id) * kTalliesPerInst);
  for (size_t i = 0; i < before.size(); ++i) before[i] = tally(function, i);
  deliver();
  TimedCall call{commands_.back().run, {}};
  for (size_t i = 0; i < before.size(); ++i) {
    if (tally(function, i) != before[i]) call.tallies.emplace_back(i, tally(function, i) - before[i]);
  }
  return call;
}

void VectorUnit::repeat(const Event& begin, const TimedCall& call) {
  for (const auto& [number, added] : call.tallies) tally(*begin.inst, number) += added;
  push({.event = begin, .run = call.run});
}

void VectorUnit::decode(const Event& event, std::span<const Span> spans, const Mask* mask) {
  if (event.kind == EventKind::kBeginFunction) {
    begun_ = event;
    pipeline->begin_function(*event.inst);
  } else if (event.kind == EventKind::kEndFunction) {
    push({.event = begun_, .run = pipeline->end_function()});
    if (probe() != nullptr) probe()->end_function();
  } else {
    const Decoded& decoded = code()[*event.inst];
    if (decoded.kind != UopKind::kScalar) ++row_uses_[decoded.row];
    if (decoded.reads_spr) masks->read_spr();
    pipeline->feed(event, spans, mask);
  }
}

bool VectorUnit::run(const Command& command, Cycle arrival) {
  if (command.event.kind == EventKind::kBeginFunction) {
    run_function(command, arrival);
    return true;
  }
  const Decoded& decoded = code()[*command.event.inst];
  uint64_t written = 0;
  for (const Span& span : command.spans)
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
  Cycle start = free_at_;
  fetched_.resize(signals_.launch->result.functions.size());
  if (!fetched_[begin.fetched]) {
    fetched_[begin.fetched] = true;
    start = std::max(start, arrival + config_.vector.fetch_cycles);
    charge_wait("instruction fetch", free_at_, start);
  }
  FunctionRun run = command.run;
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
  start = std::max(start, done_at_);
  done_at_ = start + cycles;
  free_at_ = std::max(start, done_at_ - config_.vector.overlap_cycles);
  charge_busy(start, done_at_);
  record({arrival, start - hidden, done_at_});
  if (probe() != nullptr) {
    show(*command.event.inst, start - hidden, done_at_);
    probe()->place_function(start - hidden);
  }

  function_cycles_ += cycles;
  scalar_cycles_ +=
      std::min(run.scalar_cycles, static_cast<Cycle>(run.causes[static_cast<size_t>(Cause::kLoop)]));
  FunctionCost& cost = signals_.launch->result.functions[begin.function];
  ++cost.launches;
  cost.cycles += cycles;
  cost.instructions += run.instructions;
  for (size_t cause = 0; cause < run.causes.size(); ++cause) cost.causes[cause] += run.causes[cause];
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
