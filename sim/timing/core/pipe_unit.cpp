#include "sim/timing/core/pipe_unit.h"

namespace aivsim {

PipeUnit::PipeUnit(const sc_core::sc_module_name& name, const Config& config, CoreSignals& signals, Pipe pipe)
    : sc_module(name), config_(config), signals_(signals), pipe_(pipe) {
  using SC_CURRENT_USER_MODULE [[maybe_unused]] = PipeUnit;
  SC_METHOD(process);
}

void PipeUnit::process() {
  while (free_at_ <= now()) {
    if (!advance()) return next_trigger(signals_.changed);
  }
  next_trigger(duration(free_at_ - now()));
}

bool PipeUnit::advance() {
  if (commands_.empty() || arrivals_.empty()) return false;
  const Cycle arrival = arrivals_.front();
  free_at_ = std::max(free_at_, arrival);
  if (free_at_ > now()) return true;
  const Command& command = commands_.front();
  const bool sync = command.event.kind == EventKind::kSync;
  const Cycle head = free_at_;
  if (!(sync ? run_sync(command) : run(command, arrival))) return !sync;
  const SyncKind kind = command.event.on.kind;
  const bool signals = kind == SyncKind::kSet || kind == SyncKind::kRelease;
  if (sync) record({arrival, head, signals ? done_at() + config_.scalar.flag_cycles : free_at_});
  commands_.pop_front();
  arrivals_.pop_front();
  signals_.announce();
  return true;
}

bool PipeUnit::run_sync(const Command& command) {
  const Sync& sync = command.event.on;
  const Cycle signalled = done_at() + config_.scalar.flag_cycles;
  auto& [releases, released_at] = signals_.releases[sync.id];
  Cycle passes = free_at_;
  if (sync.kind == SyncKind::kSet) {
    signals_.flags[subject_index(sync)].push_back(signalled);
  } else if (sync.kind == SyncKind::kRelease) {
    ++releases;
    released_at = std::max(released_at, signalled);
  } else if (sync.kind == SyncKind::kWait) {
    Fifo<Cycle>& sets = signals_.flags[subject_index(sync)];
    if (sets.empty()) return false;
    passes = sets.front();
    sets.pop_front();
  } else if (sync.kind == SyncKind::kAcquire) {
    if (releases < command.count) return false;
    passes = released_at;
  } else if (sync.kind == SyncKind::kBarrier) {
    free_at_ = done_at();
  }
  if (const uint64_t cycles = passes > done_at() ? charge(free_at_, passes) : 0; cycles != 0)
    sync_waits_.try_emplace(subject_index(sync), sync, 0).first->second.second += cycles;
  free_at_ = std::max(free_at_, passes);
  return true;
}

uint64_t PipeUnit::charge(Cycle from, Cycle to) {
  from = std::max(from, charged_until_);
  charged_until_ = std::max(charged_until_, to);
  return to > from ? to - from : 0;
}

void PipeUnit::charge_wait(std::string_view what, Cycle from, Cycle to) {
  const uint64_t cycles = charge(from, to);
  if (cycles == 0) return;
  const auto known = waiting_.find(what);
  (known != waiting_.end() ? known->second : waiting_[std::string(what)]) += cycles;
}

void PipeUnit::add_time(PipeTime& time, Cycle total) const {
  time.busy += busy_;
  time.idle += total - busy_;
  const auto add = [&](const std::string& what, uint64_t cycles) {
    time.waiting[what] += cycles;
    time.idle -= cycles;
  };
  for (const auto& [what, cycles] : waiting_) add(what, cycles);
  for (const auto& wait : sync_waits_) add(subject_of(wait.second.first), wait.second.second);
}

}  // namespace aivsim
