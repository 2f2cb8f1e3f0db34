#include "sim/timing/timing.h"

#include "sim/config/load.h"
#include "sim/timing/core_array.h"
#include "sim/timing/memory/global_memory.h"
#include "sim/timing/simulation.h"

namespace aivsim {
namespace {

/// Made and destroyed while its kernel is the current one.
struct OwnPlatform {
  OwnPlatform(Config chip, size_t count)
      : config(std::move(chip)),
        core_count(count),
        memory("memory", config),
        cores("chip", config, count, clock_period(config), {}, {}) {
    cores.port.socket.bind(memory.socket);
  }

  std::unique_ptr<sc_core::sc_simcontext> kernel{sc_core::sc_curr_simcontext};
  const Config config;
  size_t core_count;
  GlobalMemory memory;
  CoreArray cores;
};

}  // namespace

void time_launch(const Config& config, const TimedLaunch& launch) {
  // Building the modules takes longer than a small launch, so they are kept for the next, and never torn down
  // at exit.
  static OwnPlatform* kept = nullptr;
  const std::lock_guard lock(InKernel::mutex());
  if (kept != nullptr && (kept->core_count < launch.result.cores || kept->config != config)) {
    const InKernel current(kept->kernel.get());
    delete std::exchange(kept, nullptr);
  }
  const InKernel current(kept != nullptr ? kept->kernel.get() : nullptr);
  // If the launch throws, its platform goes with it.
  std::unique_ptr<OwnPlatform> platform(std::exchange(kept, nullptr));
  if (!platform) platform = std::make_unique<OwnPlatform>(config, launch.result.cores);
  ChipHistory cold;
  ChipHistory& history = launch.history != nullptr ? *launch.history : cold;
  history.l2 = platform->memory.restart(history.l2);
  platform->cores.start(launch);
  Simulation::run();
  ++history.launches;
  platform->cores.rethrow();
  platform->memory.counters().add_to(launch.result.counters);
  kept = platform.release();
}

std::vector<CounterInfo> all_counters() {
  const InKernel current(nullptr);
  const OwnPlatform platform(load_config(), 1);
  std::vector<CounterInfo> all;
  for (const Counters* counters : {&platform.cores.counters_of(0), &platform.memory.counters()}) {
    for (const Counters::Entry& entry : counters->entries) all.push_back(entry.info);
  }
  std::sort(all.begin(), all.end(),
            [](const CounterInfo& a, const CounterInfo& b) { return std::string_view(a.name) < b.name; });
  return all;
}

}  // namespace aivsim
