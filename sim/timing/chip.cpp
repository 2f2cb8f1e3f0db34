// Wires the cores to global memory and runs them.
#include <memory>
#include <numeric>

#include "sim/timing/core/core.h"
#include "sim/timing/timing.h"

namespace aivsim {
namespace {

/// SystemC turns an exception in a process into a report of its own, so ours are carried past it.
class GuardedStream final : public Stream {
 public:
  explicit GuardedStream(Stream& stream) : stream_(stream) { stopped_.progress = Progress::kFaulted; }

  bool start_block(size_t core) override {
    try {
      return !error && stream_.start_block(core);
    } catch (...) {
      error = std::current_exception();
      return false;
    }
  }

  const Piece& pull(size_t core) override {
    try {
      return error ? stopped_ : stream_.pull(core);
    } catch (...) {
      error = std::current_exception();
      return stopped_;
    }
  }

  void set_cycle(size_t core, uint64_t cycle) override { stream_.set_cycle(core, cycle); }

  std::exception_ptr error;

 private:
  Stream& stream_;
  Piece stopped_;
};

class Chip final : public sc_core::sc_module {
 public:
  Chip(const sc_core::sc_module_name& name, const Code& code, const Config& config, Stream& stream,
       std::span<TimesSink* const> sinks, LaunchResult& result)
      : sc_module(name), code_(code, config), memory_("memory", config) {
    barrier_.cores = result.cores;
    const ChipParts parts{config,           code_,        stream, memory_, barrier_,
                          result.functions, result.insts, calls_, sinks,   !code.parameters.empty()};
    for (size_t core = 0; core < result.cores; ++core)
      cores_.push_back(std::make_unique<Core>(fmt::format("core{}", core).c_str(), core, parts));
  }

  void report(LaunchResult& result) const {
    result.timed = true;
    for (const auto& core : cores_) result.cycles = std::max<uint64_t>(result.cycles, core->done_at());
    for (const auto& core : cores_) core->report(result);
    for (InstCost& inst : result.insts)
      inst.cycles += std::accumulate(inst.causes.begin(), inst.causes.end(), uint64_t{0});
    memory_.add_counters(result.counters);
  }

 private:
  DecodedCode code_;
  GlobalMemory memory_;
  AllCoresBarrier barrier_;
  CallMemo<TimedCall> calls_;
  std::vector<std::unique_ptr<Core>> cores_;
};

}  // namespace

void time_launch(const Code& code, const Config& config, Stream& stream, std::span<TimesSink* const> sinks,
                 LaunchResult& result) {
  GuardedStream guarded(stream);
  const Simulation simulation;
  Chip chip("chip", code, config, guarded, sinks, result);
  Simulation::run();
  if (guarded.error) std::rethrow_exception(guarded.error);
  chip.report(result);
}

}  // namespace aivsim
