#include "sim/blocks.h"

#include <deque>
#include <utility>

#include "isa/lower/recorded.h"
#include "isa/ops/threads.h"
#include "sim/check/needless_sync.h"
#include "sim/exec/interpreter.h"
#include "sim/stream/calls.h"

namespace aivsim {

void NeedlessSyncSearch::add(const Piece& piece) {
  chunks_.push_back(spool_.write(piece));
  faulted_ = faulted_ || piece.progress == Progress::kFaulted;
}

void NeedlessSyncSearch::report(const Code& code, bool shortcuts, Findings& findings) {
  // A run that was cut short has not shown what its barriers are for.
  if (faulted_) return;
  NeedlessSync search(code);
  Piece piece;
  for (const Spool::Chunk& chunk : chunks_) {
    spool_.read(chunk, piece);
    if (shortcuts) find_calls(piece);
    search.consume(piece);
  }
  for (Diagnostic& note : search.finish()) findings.add(std::move(note));
}

Blocks::Blocks(const Code& code, const Config& config, const Buffers& memory,
               const RunAhead::MakeSource& make_source, const LaunchOptions& options, Consumers consumers,
               Findings& findings, LaunchResult& result)
    : code_(code),
      usable_ub_bytes_(config.ub.bytes - config.ub.reserved_bytes),
      memory_(memory),
      options_(options),
      consumers_(consumers),
      findings_(findings),
      result_(result),
      shares_(result.cores),
      cores_(result.cores, threads_of(options), memory, make_source, std::bind_front(&Blocks::finish, this)) {
  after_fault_.progress = Progress::kFaulted;
}

bool Blocks::start_block(size_t core) {
  if (faulted_ || started_ == result_.blocks) return false;
  cores_.start(core, started_++);
  return true;
}

const Piece& Blocks::pull(size_t core) {
  if (faulted_) return after_fault_;
  RunAhead::Made& made = cores_.pull(core);
  Piece& piece = made.piece;
  add_new_costs();
  add_totals(made.totals);
  spend(piece);
  if (consumers_.recording != nullptr) consumers_.recording->add(core, piece);
  if (options_.progress) report_progress(core, made);
  for (Diagnostic& finding : piece.findings) findings_.add(std::move(finding), piece.block);
  faulted_ = piece.progress == Progress::kFaulted || !barrier_can_open(piece) || is_interrupted();
  if (faulted_) {
    piece.progress = Progress::kFaulted;
    piece.leads_on = false;
  }
  if (consumers_.checker != nullptr) consumers_.checker->consume(piece);
  if (consumers_.needless_sync != nullptr) consumers_.needless_sync->add(piece);
  return piece;
}

void Blocks::finish(Piece& piece, PieceTotals& totals, const BlockSource& source) const {
  if (options_.shortcuts && (options_.timing || options_.check)) find_calls(piece);
  StreamCounts& counts = totals.counts;
  counts = counts_of(piece.events, piece.spans, ub_limit(code_, usable_ub_bytes_));
  for (const FunctionCall& call : piece.calls) {
    if (call.body == nullptr) continue;
    counts.instructions += call.body->counts.instructions;
    counts.vector_instructions += call.body->counts.vector_instructions;
    counts.ub_accesses += call.body->counts.ub_accesses;
    counts.ub_end = std::max(counts.ub_end, call.body->counts.ub_end);
  }
  totals.gm_accesses.clear();
  std::copy_if(piece.spans.begin(), piece.spans.end(), std::back_inserter(totals.gm_accesses),
               [](const Span& span) { return span.space == Space::kGm; });
  if (options_.progress) totals.share_done = piece.progress == Progress::kFinished ? 1 : source.share_done();
}

void Blocks::add_new_costs() {
  for (const VectorFunction& function : std::span(code_.functions).subspan(result_.functions.size())) {
    result_.functions.push_back({.loc = function.loc,
                                 .vector_registers = function.vector_registers,
                                 .mask_registers = function.mask_registers,
                                 .spills = function.spills,
                                 .reloads = function.reloads,
                                 .is_simt = code_.insts[function.begin].step == Step::kBeginThreads});
  }
  if (!options_.timing) return;
  for (const Inst& inst : std::span(code_.insts).subspan(result_.insts.size())) {
    const OpInfo& info = *inst.form.info;
    const bool is_simt = info.role == Role::kThread;
    result_.insts.push_back({.loc = inst.form.loc,
                             .name = info.name,
                             .from_allocator = inst.from_allocator,
                             .estimated = is_simt ? is_arithmetic(info.thread_work) : is_host_scalar(info),
                             .is_simt = is_simt});
  }
}

void Blocks::add_totals(const PieceTotals& totals) {
  result_.vector_instructions += totals.counts.vector_instructions;
  result_.instructions += totals.counts.instructions;
  result_.ub_peak_bytes = std::max(result_.ub_peak_bytes, totals.counts.ub_end);
  for (const Span& span : totals.gm_accesses) {
    if (span.flushes) continue;
    (span.write ? result_.bytes_out : result_.bytes_in) += uint64_t{span.bytes} * span.rows;
    if (!options_.on_gm_access) continue;
    const Buffers::Buffer& buffer = *memory_.nearest(span.address);
    options_.on_gm_access(span, buffer.bytes.data() + (span.address - buffer.address));
  }
}

/// A front end stops a block that uses up the budget by itself, and this the blocks that do so together.
void Blocks::spend(Piece& piece) {
  steps_ += piece.steps;
  if (steps_ <= options_.max_instructions || piece.progress == Progress::kFaulted) return;
  const KernelFault fault = too_many_instructions(options_.max_instructions);
  const SourceLoc& last = piece.events.empty() ? code_.loc : piece.events.back().inst->form.loc;
  piece.findings.push_back({Severity::kError,
                            fault.kind(),
                            fmt::format("{} (block {})", fault.what(), piece.block),
                            {last.file.empty() ? code_.loc : last}});
  piece.progress = Progress::kFaulted;
}

void Blocks::report_progress(size_t core, const RunAhead::Made& made) {
  const double share = made.totals.share_done;
  done_ += share - std::exchange(shares_[core], made.piece.progress == Progress::kFinished ? 0 : share);
  options_.progress(result_, std::clamp(done_ / static_cast<double>(result_.blocks), 0.0, 1.0));
}

bool Blocks::is_interrupted() {
  if (options_.stop == nullptr || !options_.stop->load(std::memory_order_relaxed)) return false;
  findings_.add({Severity::kError, kinds::kAborted, "the launch was interrupted", {code_.loc}});
  return true;
}

bool Blocks::barrier_can_open(const Piece& piece) {
  if (piece.progress == Progress::kFinished) ++finished_;
  if (piece.progress == Progress::kAllCores) {
    barrier_ = piece.events.back().inst->form.loc;
    waiting_ = (waiting_ + 1) % result_.blocks;
  }
  const bool crowded = result_.blocks > result_.cores;
  if (waiting_ == 0 || (finished_ == 0 && !crowded)) return true;
  const std::string why =
      crowded ? fmt::format(
                    "the launch has {} blocks on {} cores, so they cannot all be there at once; launch no "
                    "more blocks than cores",
                    result_.blocks, result_.cores)
              : "another block has finished without reaching it; every block must pass it equally often";
  findings_.add(
      {Severity::kError, kinds::kDeadlock, "the barrier across cores never opens: " + why, {barrier_}});
  return false;
}

/// A few cores serve, which is enough for the threads. One more joins for each turn that ends no block, since
/// that block may be waiting for one that has not begun.
void run_untimed(Stream& stream, size_t cores) {
  size_t serving = 8;
  std::vector<size_t> idle;
  while (idle.size() < cores) idle.push_back(cores - 1 - idle.size());
  std::deque<size_t> ready;
  std::deque<size_t> at_barrier;
  for (;;) {
    while (!idle.empty() && ready.size() < serving && stream.start_block(idle.back())) {
      ready.push_back(idle.back());
      idle.pop_back();
    }
    if (ready.empty()) ready.swap(at_barrier);
    if (ready.empty()) return;
    const size_t core = ready.front();
    ready.pop_front();
    const Piece* piece = &stream.pull(core);
    while (piece->leads_on) piece = &stream.pull(core);
    switch (piece->progress) {
      case Progress::kMore:
        ready.push_back(core);
        ++serving;
        break;
      case Progress::kAllCores: at_barrier.push_back(core); break;
      default: idle.push_back(core);
    }
  }
}

}  // namespace aivsim
