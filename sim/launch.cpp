#include "sim/launch.h"

#include <optional>
#include <utility>

#include "sim/check/checker.h"
#include "sim/exec/executor.h"
#include "sim/output/record/recording.h"
#include "sim/stream/calls.h"
#include "sim/stream/findings.h"
#include "sim/timing/timing.h"

namespace aivsim {
namespace {

/// Hands out blocks, runs them, and shows each piece to the checker on its way to the timing model.
class Blocks final : public Stream {
 public:
  using MakeSource = std::function<std::unique_ptr<BlockSource>()>;

  Blocks(const MakeSource& make_source, const LaunchOptions& options, Checker* checker, Recording* recording,
         Findings& findings, LaunchResult& result)
      : make_source_(make_source),
        options_(options),
        checker_(checker),
        recording_(recording),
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
      count(piece_);
      if (recording_ != nullptr) recording_->add(core, piece_);
      if (options_.shortcuts && (options_.timing || options_.check)) find_calls(piece_);
      if (options_.progress) report_progress(core);
      for (Diagnostic& finding : piece_.findings) findings_.add(std::move(finding), piece_.block);
      faulted_ = piece_.progress == Progress::kFaulted || !barrier_can_open();
      if (faulted_) piece_.progress = Progress::kFaulted;
      if (checker_ != nullptr) checker_->consume(piece_);
    }
    return piece_;
  }

 private:
  void count(const Piece& piece) {
    uint64_t vector_instructions = 0;
    uint64_t others = 0;
    for (const Event& event : piece.events) {
      if (event.kind == EventKind::kInstruction && event.on.pipe == Pipe::kVector) {
        ++vector_instructions;
      } else if (event.kind <= EventKind::kBeginFunction ||
                 (event.on.pipe == Pipe::kScalar && event.kind < EventKind::kEnqueue)) {
        ++others;
      }
    }
    result_.vector_instructions += vector_instructions;
    result_.instructions += vector_instructions + others;
    for (const Span& span : piece.spans) {
      if (span.space == Space::kGm)
        (span.write ? result_.bytes_out : result_.bytes_in) += uint64_t{span.bytes} * span.rows;
    }
  }

  void report_progress(size_t core) {
    const double share = piece_.progress == Progress::kFinished ? 1 : sources_[core]->share_done();
    done_ += share - std::exchange(shares_[core], piece_.progress == Progress::kFinished ? 0 : share);
    options_.progress(result_, std::clamp(done_ / static_cast<double>(result_.blocks), 0.0, 1.0));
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

  const MakeSource& make_source_;
  const LaunchOptions& options_;
  Checker* checker_;
  Recording* recording_;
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

/// Runs each block as far as it can go. One core serves until blocks must wait for each other.
void run_untimed(Stream& stream) {
  const auto run = [&](size_t core) {
    Progress progress = Progress::kMore;
    while (progress == Progress::kMore) progress = stream.pull(core).progress;
    return progress == Progress::kAllCores;
  };
  size_t waiting = 0;
  while (stream.start_block(waiting)) waiting += run(waiting) ? 1 : 0;
  while (waiting != 0) {
    for (size_t core = 0, all = std::exchange(waiting, 0); core < all; ++core) waiting += run(core) ? 1 : 0;
  }
}

bool any_needs(const LaunchOptions& options, Listener::Needs needs) {
  return std::any_of(options.listeners.begin(), options.listeners.end(),
                     [&](const Listener* listener) { return listener->needs() >= needs; });
}

/// A function that was inlined in several places is still one function in the source.
std::vector<FunctionCost> by_source(const std::vector<FunctionCost>& functions) {
  std::map<std::tuple<std::string_view, uint32_t, uint32_t>, FunctionCost> merged;
  for (const FunctionCost& function : functions) {
    const auto [entry, added] =
        merged.try_emplace({function.loc.file, function.loc.line, function.loc.column}, function);
    if (added) continue;
    FunctionCost& sum = entry->second;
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
  LaunchState state{code,
                    memory,
                    arguments,
                    options.blocks,
                    config.ub.bytes,
                    config.ub.bytes - config.ub.reserved_bytes,
                    options.check,
                    options.max_instructions,
                    any_needs(options, Listener::Needs::kDigests),
                    options.watched_line,
                    options.watched_block,
                    options.shortcuts,
                    options.recollection};
  LaunchOptions labelled = options;
  labelled.label.checked = options.check;
  return launch(
      code, config, memory, [&] { return std::make_unique<Executor>(state); }, labelled);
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
  for (const VectorFunction& function : code.functions) {
    result.functions.push_back({.loc = function.loc,
                                .vector_registers = function.vector_registers,
                                .mask_registers = function.mask_registers,
                                .spills = function.spills,
                                .reloads = function.reloads});
  }
  Findings findings;
  std::optional<Checker> checker;
  if (options.check) checker.emplace(code, config, memory, findings, options.report_needless_sync);
  std::optional<Recording> recording;
  if (!options.listeners.empty()) recording.emplace(result.cores);
  Recording* const events = any_needs(options, Listener::Needs::kEvents) ? &*recording : nullptr;
  Blocks blocks(make_source, options, checker ? &*checker : nullptr, events, findings, result);
  if (options.timing) {
    std::vector<TimesSink*> sinks(result.cores);
    for (size_t core = 0; events != nullptr && core < sinks.size(); ++core) sinks[core] = &events->sink(core);
    time_launch(code, config, blocks, sinks, result);
  } else {
    run_untimed(blocks);
  }
  result.functions = by_source(result.functions);
  if (checker) checker->finish();
  result.diagnostics = findings.take();
  if (recording) recording->play({code, config, memory, options.label, result}, options.listeners);
  return result;
}

}  // namespace aivsim
