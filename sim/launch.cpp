#include "sim/launch.h"

#include <deque>
#include <optional>
#include <utility>

#include "isa/lower/recorded.h"
#include "isa/ops/threads.h"
#include "sim/check/checker.h"
#include "sim/check/needless_sync.h"
#include "sim/exec/executor.h"
#include "sim/output/record/recording.h"
#include "sim/stream/calls.h"
#include "sim/stream/findings.h"
#include "sim/timing/timing.h"

namespace aivsim {
namespace {

/// Keeps the pieces, since which flags and barriers there are is known only when all have been made.
class NeedlessSyncSearch {
 public:
  void add(const Piece& piece) {
    chunks_.push_back(spool_.write(piece));
    faulted_ = faulted_ || piece.progress == Progress::kFaulted;
  }

  void report(const Code& code, bool shortcuts, Findings& findings) {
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

 private:
  Spool spool_;
  std::vector<Spool::Chunk> chunks_;
  bool faulted_ = false;
};

/// Who sees each piece on its way to the timing model. Each may be null.
struct Consumers {
  Checker* checker = nullptr;
  NeedlessSyncSearch* needless_sync = nullptr;
  Recording* recording = nullptr;
};

/// Hands out blocks, runs them, and shows each piece to its consumers.
class Blocks final : public Stream {
 public:
  using MakeSource = std::function<std::unique_ptr<BlockSource>()>;

  Blocks(const Code& code, const Config& config, const Buffers& memory, const MakeSource& make_source,
         const LaunchOptions& options, Consumers consumers, Findings& findings, LaunchResult& result)
      : code_(code),
        usable_ub_bytes_(config.ub.bytes - config.ub.reserved_bytes),
        memory_(memory),
        make_source_(make_source),
        options_(options),
        consumers_(consumers),
        findings_(findings),
        result_(result),
        sources_(result.cores),
        shares_(result.cores) {}

  bool start_block(size_t core) override {
    if (faulted_ || started_ == result_.blocks) return false;
    if (!sources_[core]) sources_[core] = make_source_();
    sources_[core]->start(started_++);
    return true;
  }

  const Piece& pull(size_t core) override {
    if (faulted_) {
      piece_ = {};
      piece_.progress = Progress::kFaulted;
    } else {
      sources_[core]->pull(piece_);
      add_new_costs();
      count(piece_);
      if (consumers_.recording != nullptr) consumers_.recording->add(core, piece_);
      if (options_.shortcuts && (options_.timing || options_.check)) find_calls(piece_);
      if (options_.progress) report_progress(core);
      for (Diagnostic& finding : piece_.findings) findings_.add(std::move(finding), piece_.block);
      faulted_ = piece_.progress == Progress::kFaulted || !barrier_can_open() || is_stopped();
      if (faulted_) piece_.progress = Progress::kFaulted;
      if (consumers_.checker != nullptr) consumers_.checker->consume(piece_);
      if (consumers_.needless_sync != nullptr) consumers_.needless_sync->add(piece_);
    }
    return piece_;
  }

  void set_cycle(size_t core, uint64_t cycle) override { sources_[core]->set_cycle(cycle); }
  bool has_stopped() const { return faulted_; }

 private:
  void add_new_costs() {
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

  void count(const Piece& piece) {
    uint64_t vector_instructions = 0;
    uint64_t others = 0;
    for (const Event& event : piece.events) {
      if ((event.kind == EventKind::kInstruction && event.on.pipe == Pipe::kVector) ||
          is_of_warp(event.kind)) {
        ++vector_instructions;
      } else if (event.kind <= EventKind::kBeginFunction || event.kind == EventKind::kBeginThreads ||
                 (event.on.pipe == Pipe::kScalar && event.kind < EventKind::kEnqueue)) {
        ++others;
      }
    }
    result_.vector_instructions += vector_instructions;
    result_.instructions += vector_instructions + others;
    for (const Span& span : piece.spans) {
      if (span.space == Space::kGm) {
        if (!span.flushes) count_in_gm(span);
      } else if (span.write && span.end() > result_.ub_peak_bytes &&
                 span.address < std::min(usable_ub_bytes_, code_.ub_arrays_begin)) {
        result_.ub_peak_bytes = span.end();
      }
    }
  }

  void count_in_gm(const Span& span) {
    (span.write ? result_.bytes_out : result_.bytes_in) += uint64_t{span.bytes} * span.rows;
    if (!options_.on_gm_access) return;
    const Buffers::Buffer& buffer = *memory_.nearest(span.address);
    options_.on_gm_access(span, buffer.bytes.data() + (span.address - buffer.address));
  }

  void report_progress(size_t core) {
    const double share = piece_.progress == Progress::kFinished ? 1 : sources_[core]->share_done();
    done_ += share - std::exchange(shares_[core], piece_.progress == Progress::kFinished ? 0 : share);
    options_.progress(result_, std::clamp(done_ / static_cast<double>(result_.blocks), 0.0, 1.0));
  }

  bool is_stopped() {
    if (options_.stop == nullptr || !options_.stop->load(std::memory_order_relaxed)) return false;
    findings_.add({Severity::kError, kinds::kAborted, "the launch was interrupted", {code_.loc}});
    return true;
  }

  bool barrier_can_open() {
    if (piece_.progress == Progress::kFinished) ++finished_;
    if (piece_.progress == Progress::kAllCores) {
      barrier_ = piece_.events.back().inst->form.loc;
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

  const Code& code_;
  uint64_t usable_ub_bytes_;
  const Buffers& memory_;
  const MakeSource& make_source_;
  const LaunchOptions& options_;
  Consumers consumers_;
  Findings& findings_;
  LaunchResult& result_;
  std::vector<std::unique_ptr<BlockSource>> sources_;
  std::vector<double> shares_;
  double done_ = 0;  ///< In blocks.
  Piece piece_;
  uint64_t started_ = 0;
  uint64_t finished_ = 0;
  uint64_t waiting_ = 0;
  SourceLoc barrier_;
  bool faulted_ = false;
};

Progress take_turn(Stream& stream, size_t core) {
  // Even a block that polls in a way that its front end does not notice must let the others go on.
  constexpr size_t kMostPieces = 4096;
  for (size_t pieces = 1;; ++pieces) {
    const Piece& piece = stream.pull(core);
    if (piece.progress != Progress::kMore || piece.ends_turn || pieces == kMostPieces) return piece.progress;
  }
}

/// One core serves until blocks must wait for each other.
void run_untimed(Stream& stream, size_t cores) {
  std::vector<size_t> idle;
  while (idle.size() < cores) idle.push_back(cores - 1 - idle.size());
  std::deque<size_t> ready;
  std::deque<size_t> at_barrier;
  for (;;) {
    if (!idle.empty() && stream.start_block(idle.back())) {
      ready.push_front(idle.back());
      idle.pop_back();
    }
    if (ready.empty()) ready.swap(at_barrier);
    if (ready.empty()) return;
    const size_t core = ready.front();
    ready.pop_front();
    switch (take_turn(stream, core)) {
      case Progress::kMore: ready.push_back(core); break;
      case Progress::kAllCores: at_barrier.push_back(core); break;
      default: idle.push_back(core);
    }
  }
}

bool any_needs(const LaunchOptions& options, Listener::Needs needs) {
  return std::any_of(options.listeners.begin(), options.listeners.end(),
                     [&](const Listener* listener) { return listener->needs() >= needs; });
}

Probe* probe_of(const LaunchOptions& options, size_t core) {
  for (Listener* listener : options.listeners) {
    if (Probe* const probe = listener->probe(core)) return probe;
  }
  return nullptr;
}

bool needs_masks(const LaunchOptions& options, size_t cores) {
  bool is_probed = false;
  for (size_t core = 0; core < cores && options.timing && !is_probed; ++core)
    is_probed = probe_of(options, core) != nullptr;
  return is_probed || options.timer;
}

/// `written` is the end of what was written below the static arrays.
uint64_t ub_peak_of(const Code& code, uint64_t written) {
  std::map<uint64_t, uint64_t> arrays;
  for (const UbBuffer& buffer : code.ub_buffers) {
    if (buffer.address < code.ub_arrays_begin) {
      written = std::max(written, buffer.end());
    } else {
      arrays[buffer.address] = std::max(arrays[buffer.address], buffer.bytes);
    }
  }
  for (const auto& array : arrays) written += array.second;
  return written;
}

Breakpoint* breakpoint_of(const LaunchOptions& options) {
  for (Listener* listener : options.listeners) {
    if (Breakpoint* const breakpoint = listener->breakpoint()) return breakpoint;
  }
  return nullptr;
}

/// A function that was inlined in several places is still one function in the source.
std::vector<FunctionCost> by_source(const std::vector<FunctionCost>& functions) {
  std::map<std::tuple<std::string_view, uint32_t, uint32_t>, FunctionCost> merged;
  for (const FunctionCost& function : functions) {
    const auto [entry, added] =
        merged.try_emplace({function.loc.file, function.loc.line, function.loc.column}, function);
    if (added) continue;
    FunctionCost& sum = entry->second;
    sum.vector_registers = std::max(sum.vector_registers, function.vector_registers);
    sum.mask_registers = std::max(sum.mask_registers, function.mask_registers);
    sum.spills = std::max(sum.spills, function.spills);
    sum.reloads = std::max(sum.reloads, function.reloads);
    sum.launches += function.launches;
    sum.cycles += function.cycles;
    sum.instructions += function.instructions;
    for (size_t cause = 0; cause < sum.causes.size(); ++cause) sum.causes[cause] += function.causes[cause];
  }
  std::vector<FunctionCost> result;
  for (const auto& entry : merged) result.push_back(entry.second);
  return result;
}

}  // namespace

LaunchResult launch(const Code& code, const Config& config, const Buffers& memory,
                    const std::vector<uint64_t>& arguments, const LaunchOptions& options) {
  if (arguments.size() != code.parameters.size())
    throw InputError(code.loc, "@{} takes {} arguments, but got {}", code.name, code.parameters.size(),
                     arguments.size());
  Executable executable{launch_state(code, config, memory, options), arguments};
  LaunchOptions labelled = options;
  labelled.label.checked = options.check;
  return launch(
      code, config, memory, [&] { return std::make_unique<Executor>(executable); }, labelled);
}

void warm_up(const LaunchOptions& options, ChipHistory& history,
             const std::vector<std::span<uint8_t>>& memory,
             const std::function<void(const LaunchOptions&)>& run) {
  if (!options.timing) return;
  std::vector<std::vector<uint8_t>> saved;
  saved.reserve(memory.size());
  for (const std::span<uint8_t> bytes : memory) saved.emplace_back(bytes.begin(), bytes.end());
  run({.blocks = options.blocks,
       .check = false,
       .shortcuts = options.shortcuts,
       .max_instructions = options.max_instructions,
       .stop = options.stop,
       .history = &history,
       .shape = options.shape});
  for (size_t i = 0; i < memory.size(); ++i) {
    // Bytes that nothing wrote may be read-only.
    if (!std::equal(saved[i].begin(), saved[i].end(), memory[i].begin()))
      std::copy(saved[i].begin(), saved[i].end(), memory[i].begin());
  }
}

LaunchState launch_state(const Code& code, const Config& config, const Buffers& memory,
                         const LaunchOptions& options) {
  const bool masks = needs_masks(options, std::min<uint64_t>(options.blocks, config.chip.cores));
  return {.code = code,
          .memory = memory,
          .blocks = options.blocks,
          .ub_bytes = config.ub.bytes,
          .usable_ub_bytes = config.ub.bytes - config.ub.reserved_bytes,
          .check = options.check,
          .step_limit = options.max_instructions,
          .digests = masks || any_needs(options, Listener::Needs::kDigests),
          .masks = masks,
          .gm_data = static_cast<bool>(options.timer),
          .watched_file = options.watched_file,
          .watched_line = options.watched_line,
          .watched_block = options.watched_block,
          .breakpoint = breakpoint_of(options),
          .use_shortcuts = options.shortcuts};
}

LaunchResult launch(const Code& code, const Config& config, const Buffers& memory,
                    const std::function<std::unique_ptr<BlockSource>()>& make_source,
                    const LaunchOptions& options) {
  if (options.blocks < 1 || options.blocks > kMaxBlocks)
    throw InputError({}, "the number of blocks must be from 1 to {}", kMaxBlocks);
  LaunchResult result;
  result.kernel = code.name;
  result.blocks = options.blocks;
  result.cores = std::min<uint64_t>(options.blocks, config.chip.cores);
  Findings findings;
  std::optional<Checker> checker;
  if (options.check) checker.emplace(code, config, memory, findings);
  std::optional<NeedlessSyncSearch> needless_sync;
  if (options.check && options.report_needless_sync) needless_sync.emplace();
  std::optional<Recording> recording;
  if (!options.listeners.empty()) recording.emplace(result.cores);
  Recording* const events = any_needs(options, Listener::Needs::kEvents) ? &*recording : nullptr;
  const Consumers consumers{checker ? &*checker : nullptr, needless_sync ? &*needless_sync : nullptr, events};
  Blocks blocks(code, config, memory, make_source, options, consumers, findings, result);
  if (options.timing) {
    TimedLaunch timed{code, memory, blocks, result, {}, {}, options.history, options.shortcuts};
    for (size_t core = 0; core < result.cores; ++core) {
      timed.sinks.push_back(events != nullptr ? &events->sink(core) : nullptr);
      timed.probes.push_back(probe_of(options, core));
    }
    options.timer ? options.timer(timed) : time_launch(config, timed);
  } else {
    run_untimed(blocks, result.cores);
  }
  result.functions = by_source(result.functions);
  if (checker) checker->finish();
  if (needless_sync) needless_sync->report(code, options.shortcuts, findings);
  result.diagnostics = findings.take();
  result.is_partial = blocks.has_stopped();
  result.sources = code.sources;
  remove_silenced(result.diagnostics, options.silences, result.is_partial, code.sources);
  for (Diagnostic& note : config.notes()) result.diagnostics.push_back(std::move(note));
  result.ub_peak_bytes = ub_peak_of(code, result.ub_peak_bytes);
  result.tiling = options.label.tiling;
  if (recording) recording->play({code, config, memory, options.label, result}, options.listeners);
  return result;
}

}  // namespace aivsim
