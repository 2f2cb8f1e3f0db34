#include "sim/timing/core/vector_unit.h"

namespace aivsim {
namespace {

/// Its executions, and its cycles by cause.
constexpr size_t kTalliesPerInst = 1 + kCauseNames.size();

}  // namespace

VectorUnit::VectorUnit(const sc_core::sc_module_name& name, const Config& config, CoreSignals& signals,
                       const DecodedCode& code, Parts parts, std::vector<FunctionCost>& functions)
    : PipeUnit(name, config, signals, Pipe::kVector),
      code_(code),
      parts_(parts),
      pipeline_(config, code, parts.ub.banks, parts.registers.pool, parts.masks.pool, signals.costs,
                signals.sink),
      functions_(functions),
      counters_{&parts.ub.banks.reads,
                &parts.ub.banks.writes,
                &parts.ub.banks.conflict_cycles,
                &parts.registers.pool.renames,
                &parts.registers.pool.stall_cycles,
                &parts.masks.pool.renames,
                &parts.masks.pool.stall_cycles,
                &parts.masks.spr_reads},
      transfer_cycles_(code.most_rows()) {
  for (uint64_t& uses : pipeline_.row_uses) counters_.push_back(&uses);
}

uint64_t& VectorUnit::tally(const Inst& function, size_t number) {
  if (number < counters_.size()) return *counters_[number];
  number -= counters_.size();
  InstCost& cost = signals_.costs[function.id + number / kTalliesPerInst];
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

void VectorUnit::decode(const Event& event, std::span<const Span> spans) {
  if (event.kind == EventKind::kBeginFunction) {
    begun_ = event;
    pipeline_.begin(*event.inst);
  } else if (event.kind == EventKind::kEndFunction) {
    push({.event = begun_, .run = pipeline_.end()});
  } else {
    if ((event.inst->form.info->reads & state::kMaskSpr) != 0) ++parts_.masks.spr_reads;
    pipeline_.feed(event, spans);
  }
}

bool VectorUnit::run(const Command& command, Cycle arrival) {
  if (command.event.kind == EventKind::kBeginFunction) {
    run_function(command, arrival);
    return true;
  }
  const Decoded& decoded = code_[*command.event.inst];
  uint64_t written = 0;
  for (const Span& span : command.spans)
    written += span.write ? round_up(span.bytes, kVectorBytes) / kVectorBytes * span.rows : 0;
  const Cycle cycles = decoded.latency + static_cast<Cycle>(written) * decoded.interval;
  transfer_cycles_[decoded.row] += static_cast<double>(cycles);
  const Cycle start = done_at();
  free_at_ = done_at_ = start + cycles;
  cost_of(command.event).cycles += charge_busy(start, done_at_);
  record({arrival, start, done_at_});
  return true;
}

void VectorUnit::run_function(const Command& command, Cycle arrival) {
  const Decoded& begin = code_[*command.event.inst];
  Cycle start = free_at_;
  fetched_.resize(functions_.size());
  if (!fetched_[begin.fetched]) {
    fetched_[begin.fetched] = true;
    start = std::max(start, arrival + config_.vector.fetch_cycles);
    charge_wait("instruction fetch", free_at_, start);
  }
  FunctionRun run = command.run;
  // A gather or scatter finds its bank taken as often as DMA uses one.
  double dma_rate = 0;
  for (const DmaEngine* engine : parts_.engines) dma_rate += engine->ub_rate();
  const auto contention =
      static_cast<Cycle>(static_cast<double>(run.indexed_cycles) * dma_rate / kVectorBytes);
  parts_.ub.dma_contention_cycles += contention;
  run.causes[static_cast<size_t>(Cause::kBankConflict)] += contention;
  uint64_t& launch_cycles = run.causes[static_cast<size_t>(Cause::kLaunch)];
  const Cycle hidden = std::clamp<Cycle>(done_at_ - start, 0, static_cast<Cycle>(launch_cycles));
  launch_cycles -= hidden;
  cost_of(command.event).causes[static_cast<size_t>(Cause::kLaunch)] -= hidden;
  if (run.last_indexed != nullptr)
    signals_.costs[run.last_indexed->id].causes[static_cast<size_t>(Cause::kBankConflict)] += contention;
  const Cycle cycles = run.cycles + contention - hidden;
  start = std::max(start, done_at_);
  done_at_ = start + cycles;
  free_at_ = std::max(start, done_at_ - config_.vector.overlap_cycles);
  charge_busy(start, done_at_);
  record({arrival, start - hidden, done_at_});

  function_cycles_ += cycles;
  scalar_cycles_ +=
      std::min(run.scalar_cycles, static_cast<Cycle>(run.causes[static_cast<size_t>(Cause::kLoop)]));
  FunctionCost& cost = functions_[begin.function];
  ++cost.launches;
  cost.cycles += cycles;
  cost.instructions += run.instructions;
  for (size_t cause = 0; cause < run.causes.size(); ++cause) cost.causes[cause] += run.causes[cause];
}

/// Functions' cycles are shared out among their instructions by latency.
std::vector<double> VectorUnit::cycles_by_row() const {
  std::vector<double> weights(code_.rows().size());
  double total = 0;
  for (size_t row = 1; row < weights.size(); ++row) {
    total += weights[row] =
        static_cast<double>(pipeline_.row_uses[row] * config_.timing.at(code_.rows()[row]).latency);
  }
  std::vector<double> cycles = transfer_cycles_;
  cycles.resize(weights.size());
  for (size_t row = 1; row < weights.size() && total > 0; ++row)
    cycles[row] += static_cast<double>(function_cycles_) * weights[row] / total;
  return cycles;
}

}  // namespace aivsim
