#include "runtime/acl/ledger.h"

#include <algorithm>

#include "isa/ops/scalar/print.h"
#include "sim/io/sources.h"

namespace aivsim::rt {
namespace {

/// Of each severity, so that warnings cannot crowd out an error.
constexpr size_t kDiagnosticsKept = 100;

bool same_place(const SourceLoc& a, const SourceLoc& b) {
  return a.line == b.line && a.column == b.column && a.file == b.file;
}

/// Returns whether the diagnostic is new.
bool merge(LaunchResult& sum, const Diagnostic& added) {
  const bool by_text = added.locations.empty() || added.kind == kPrintKind;
  for (Diagnostic& known : sum.diagnostics) {
    if (known.severity == added.severity && known.kind == added.kind &&
        (!by_text || known.message == added.message) &&
        std::equal(known.locations.begin(), known.locations.end(), added.locations.begin(),
                   added.locations.end(), same_place)) {
      known.count += added.count;
      return false;
    }
  }
  if (sum.count(added.severity) < kDiagnosticsKept) sum.diagnostics.push_back(added);
  return true;
}

void merge(LaunchResult& sum, const FunctionCost& added) {
  const auto known =
      std::find_if(sum.functions.begin(), sum.functions.end(),
                   [&](const FunctionCost& function) { return same_place(function.loc, added.loc); });
  known == sum.functions.end() ? sum.functions.push_back(added) : known->add(added);
}

/// Launches have instructions of their own, so the sum keeps one entry for each line, stack, pipe and name.
void merge(LaunchResult& sum, const InstCost& added) {
  const auto known = std::find_if(sum.insts.begin(), sum.insts.end(), [&](const InstCost& inst) {
    return inst.loc.stack == added.loc.stack && inst.name.data() == added.name.data() &&
           inst.pipe == added.pipe && inst.from_allocator == added.from_allocator &&
           same_place(inst.loc, added.loc);
  });
  if (known == sum.insts.end()) return sum.insts.push_back(added);
  known->executions += added.executions;
  known->cycles += added.cycles;
  for (size_t cause = 0; cause < added.causes.size(); ++cause) known->causes[cause] += added.causes[cause];
}

/// Everything but the diagnostics.
void add_figures(Cost& cost, const LaunchRecord& launch) {
  LaunchResult& sum = cost.sum;
  const LaunchResult& added = launch.result;
  ++cost.launches;
  cost.time_us += launch.time_us;
  sum.timed = added.timed;
  sum.is_partial = sum.is_partial || added.is_partial;
  sum.sources = merged(sum.sources, added.sources);
  sum.blocks += added.blocks;
  sum.cores = std::max(sum.cores, added.cores);
  sum.cycles += added.cycles;
  sum.on_core.whole += added.on_core.whole;
  sum.instructions += added.instructions;
  sum.vector_instructions += added.vector_instructions;
  sum.bytes_in += added.bytes_in;
  sum.bytes_out += added.bytes_out;
  sum.ub_peak_bytes = std::max(sum.ub_peak_bytes, added.ub_peak_bytes);
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
    sum.pipes[pipe].busy += added.pipes[pipe].busy;
    sum.on_core.pipes[pipe] += added.on_core.pipes[pipe];
    sum.pipes[pipe].idle += added.pipes[pipe].idle;
    for (const auto& wait : added.pipes[pipe].waiting) sum.pipes[pipe].waiting[wait.first] += wait.second;
  }
  for (const FunctionCost& function : added.functions) merge(sum, function);
  for (const InstCost& inst : added.insts) {
    if (inst.executions != 0) merge(sum, inst);
  }
  for (const auto& counter : added.counters) sum.counters[counter.first] += counter.second;
  // Shares are weighted by cycles.
  const double weight =
      added.cycles == 0 ? 0 : static_cast<double>(added.cycles) / static_cast<double>(sum.cycles);
  for (auto& share : sum.assumed) share.second *= 1 - weight;
  for (const auto& share : added.assumed) sum.assumed[share.first] += share.second * weight;
}

}  // namespace

void add_launch(Cost& cost, const LaunchRecord& launch) {
  add_figures(cost, launch);
  for (const Diagnostic& diagnostic : launch.result.diagnostics) merge(cost.sum, diagnostic);
}

size_t Ledger::add_call(const std::string& name, const std::string& operands) {
  std::pair key{name, operands};
  if (rows_.size() >= kRowsKept && !row_numbers_.contains(key)) key.second = "(other shapes)";
  const auto [entry, is_new] = row_numbers_.try_emplace(key, rows_.size());
  if (is_new) rows_.push_back({key.first, key.second});
  ++rows_[entry->second].calls;
  return entry->second;
}

void Ledger::add(Entry entry) {
  add_figures(total_, entry.record);
  add_figures(rows_[entry.row].cost, entry.record);
  if (history_.size() == kLaunchesKept) {
    const Entry& oldest = history_.front();
    auto& forgotten = rows_[oldest.row].forgotten;
    ++forgotten.launches;
    forgotten.cycles += oldest.record.result.cycles;
    forgotten.instructions += oldest.record.result.instructions;
    history_.pop_front();
  }
  history_.push_back(std::move(entry));
}

bool Ledger::add(const Diagnostic& diagnostic) { return merge(total_.sum, diagnostic); }

}  // namespace aivsim::rt
