#include "sim/launch.h"

#include <optional>

#include <sched.h>

#include "sim/blocks.h"
#include "sim/exec/executor.h"
#include "sim/timing/timing.h"

namespace aivsim {
namespace {

size_t sharing_processes = 1;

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
    if (!added) entry->second.add(function);
  }
  std::vector<FunctionCost> result;
  for (const auto& entry : merged) result.push_back(entry.second);
  return result;
}

}  // namespace

size_t default_threads() {
  cpu_set_t usable;
  const size_t cores = sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
  return std::max<size_t>(cores / sharing_processes, 1);
}

size_t threads_of(const LaunchOptions& options) {
  return options.threads != 0 ? options.threads : default_threads();
}

uint64_t cores_of(const Config& config, const LaunchOptions& options) {
  return std::min<uint64_t>(options.blocks, config.chip.cores);
}

void share_host_cores(size_t processes) { sharing_processes = processes; }

LaunchResult launch(const Code& code, const Config& config, const Buffers& memory,
                    const std::vector<uint64_t>& arguments, const LaunchOptions& options) {
  if (arguments.size() != code.parameters.size())
    throw InputError(code.loc, "@{} takes {} arguments, but got {}", code.name, code.parameters.size(),
                     arguments.size());
  const Executable executable{launch_state(code, config, memory, options), arguments};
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
       .shape = options.shape,
       .threads = options.threads});
  for (size_t i = 0; i < memory.size(); ++i) {
    // Bytes that nothing wrote may be read-only.
    if (!std::equal(saved[i].begin(), saved[i].end(), memory[i].begin()))
      std::copy(saved[i].begin(), saved[i].end(), memory[i].begin());
  }
}

LaunchState launch_state(const Code& code, const Config& config, const Buffers& memory,
                         const LaunchOptions& options) {
  const uint64_t cores = cores_of(config, options);
  const bool masks = needs_masks(options, cores);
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
          .use_shortcuts = options.shortcuts,
          .shares_bodies = !any_needs(options, Listener::Needs::kEvents) && !options.report_needless_sync,
          .ubs = std::make_shared<UbPool>(2 * cores, config.ub.bytes)};
}

LaunchResult launch(const Code& code, const Config& config, const Buffers& memory,
                    const std::function<std::unique_ptr<BlockSource>()>& make_source,
                    const LaunchOptions& options) {
  require_block_count(options.blocks);
  LaunchResult result;
  result.kernel = code.name;
  result.blocks = options.blocks;
  result.cores = cores_of(config, options);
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
  blocks.stop();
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
  if (recording)
    recording->play({code, config, memory, options.label, result, threads_of(options)}, options.listeners);
  return result;
}

}  // namespace aivsim
