#include "sim/timing/core_array.h"

#include <numeric>

namespace aivsim {

/// SystemC turns an exception in a process into a report of its own, so ours are carried past it.
class CoreArray::GuardedStream final : public Stream {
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
  void expect_pull(size_t core) override { stream_.expect_pull(core); }

  std::exception_ptr error;

 private:
  Stream& stream_;
  Piece stopped_;
};

CoreArray::CoreArray(const sc_core::sc_module_name& name, const Config& config, size_t cores,
                     const sc_core::sc_time& period, const Transport& transport, const CoreParts& parts)
    : sc_module(name), signals_{CoreClock(period)}, port("port", signals_.clock, transport), config_(config) {
  for (size_t core = 0; core < cores; ++core)
    cores_.push_back(
        std::make_unique<Core>(fmt::format("core{}", core).c_str(), core, config, parts, signals_, port));
  using SC_CURRENT_USER_MODULE [[maybe_unused]] = CoreArray;
  SC_METHOD(begin_launch);
  sensitive << start_;
  dont_initialize();
  SC_METHOD(watch_for_end);
  sensitive << signals_.quiet;
  dont_initialize();
}

CoreArray::~CoreArray() = default;

void CoreArray::start(const TimedLaunch& launch, const std::vector<uint64_t>& addresses) {
  launch_ = &launch;
  port.begin_launch(launch.memory, addresses);
  start_.notify(sc_core::SC_ZERO_TIME);
}

void CoreArray::begin_launch() {
  signals_.clock.restart();
  stream_ = std::make_unique<GuardedStream>(launch_->stream);
  LaunchResult& result = launch_->result;
  const bool is_first =
      config_.chip.first_launch && (launch_->history == nullptr || launch_->history->launches == 0);
  running_.emplace(
      LaunchSignals{DecodedCode(launch_->code, config_),
                    *stream_,
                    result,
                    !launch_->code.parameters.empty(),
                    is_first,
                    Cycle{config_.chip.start_cycles} + (is_first ? config_.chip.first_launch_cycles : 0),
                    {.cores = result.cores}});
  if (launch_->shortcuts) running_->segments.emplace();
  for (size_t core = 0; core < result.cores; ++core)
    cores_[core]->begin_launch(*running_, launch_->sinks[core], launch_->probes[core]);
}

/// After a fault, some pipes wait for ever. So the end is when nothing moves any more.
void CoreArray::watch_for_end() {
  if (!running_ || signals_.sleepers != 0 || !port.is_idle()) return;
  // A pipe that has been told of a change runs one delta cycle later, perhaps after this process.
  constexpr int kQuietDeltas = 3;
  if (std::exchange(seen_wakeups_, signals_.wakeups) != signals_.wakeups) quiet_deltas_ = 0;
  if (++quiet_deltas_ < kQuietDeltas) return signals_.quiet.notify(sc_core::SC_ZERO_TIME);
  end_launch();
}

void CoreArray::end_launch() {
  LaunchResult& result = launch_->result;
  const auto used = std::span(cores_).first(result.cores);
  result.timed = true;
  for (const auto& core : used) result.cycles = std::max<uint64_t>(result.cycles, core->done_at());
  for (const auto& core : used) core->end_launch();
  for (InstCost& inst : result.insts)
    inst.cycles += std::accumulate(inst.causes.begin(), inst.causes.end(), uint64_t{0});
  running_.reset();
  const auto last = static_cast<Cycle>(result.cycles);
  done_.notify(last > signals_.clock.now() ? signals_.clock.until(last) : sc_core::SC_ZERO_TIME);
}

void CoreArray::rethrow() {
  if (stream_ && stream_->error) std::rethrow_exception(stream_->error);
}

}  // namespace aivsim
