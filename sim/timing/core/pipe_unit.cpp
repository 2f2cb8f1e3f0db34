#include "sim/timing/core/pipe_unit.h"

namespace aivsim {

void CoreSignals::announce() const {
  for (PipeUnit* pipe : pipes) pipe->wake();
}

PipeUnit::PipeUnit(const sc_core::sc_module_name& name, CoreSignals& signals, Pipe pipe)
    : sc_module(name), config_(signals.context.config), signals_(signals), pipe_(pipe) {
  using SC_CURRENT_USER_MODULE [[maybe_unused]] = PipeUnit;
  signals.pipes.push_back(this);
  SC_METHOD(process);
  sensitive << start_;
  dont_initialize();
}

void PipeUnit::begin_launch() {
  commands_.clear();
  arrivals_.clear();
  free_at_ = done_at_ = 0;
  account_ = {};
  if (probe() != nullptr) probe()->set(signal_name("instruction"), 0, Sample::word("-"));
  start_.notify();
}

void PipeUnit::process() {
  is_waiting_ = false;
  if (signals_.launch == nullptr) return;
  ChipSignals& chip = signals_.chip;
  ++chip.wakeups;
  if (std::exchange(is_asleep_, false)) --chip.sleepers;
  now_ = chip.clock.now();
  bool is_blocked = false;
  while (!is_blocked && (free_at_ <= now_ || may_run_early())) is_blocked = !advance();
  // It need not wake only to find that it must wait.
  is_waiting_ = is_blocked || !may_advance();
  if (is_waiting_) {
    if (chip.sleepers == 0) chip.quiet.notify(sc_core::SC_ZERO_TIME);
    return next_trigger(changed_);
  }
  is_asleep_ = true;
  ++chip.sleepers;
  next_trigger(chip.clock.until(free_at_));
}

bool PipeUnit::may_advance() const {
  if (awaits_memory()) return true;
  return !commands_.empty() && !arrivals_.empty() && may_pass(commands_.front());
}

bool PipeUnit::may_pass(const Command& sync) const {
  const Sync& on = sync.event.on;
  if (sync.event.kind != EventKind::kSync) return true;
  if (on.kind == SyncKind::kAcquire) return signals_.releases[on.id].first >= sync.count;
  return on.kind != SyncKind::kWait || !signals_.flags[subject_index(on)].empty();
}

void PipeUnit::arrive(Cycle at) {
  arrivals_.push_back(at);
  if (probe() != nullptr) probe()->count(signal_name("queue"), at, 1);
}

bool PipeUnit::advance() {
  if (commands_.empty() || arrivals_.empty()) return false;
  const Cycle arrival = arrivals_.front();
  free_at_ = std::max(free_at_, arrival);
  if (free_at_ > now_) return true;
  const Command& command = commands_.front();
  const bool sync = command.event.kind == EventKind::kSync;
  const Cycle head = free_at_;
  if (sync ? awaits_memory() || !run_sync(command) : !run(command, arrival)) return !sync && !is_stalled_;
  const SyncKind kind = command.event.on.kind;
  const bool signals = kind == SyncKind::kSet || kind == SyncKind::kRelease;
  if (sync) record({arrival, head, signals ? done_at() + config_.scalar.flag_cycles : free_at_});
  if (probe() != nullptr) probe()->count(signal_name("queue"), sync ? free_at_ : now_, -1);
  if (probe() != nullptr && sync) {
    probe()->set(signal_name("sync"), head, Sample::word(mnemonic(command.event.inst->form)),
                 std::max(free_at_, head + 1));
  }
  pop_command();
  arrivals_.pop_front();
  signals_.announce();
  return true;
}

void PipeUnit::pop_command() {
  commands_.pop_front();
  // They were queued long ago, with those of all the other cores in between.
  constexpr size_t kAhead = 3;
  if (commands_.size() <= kAhead) return;
  __builtin_prefetch(&commands_[kAhead]);
  __builtin_prefetch(commands_[1].details.get());
}

void PipeUnit::show(const Inst& inst, Cycle from, Cycle to) const {
  const Cycle end = std::max(to, from + 1);
  const std::string name = inst.step == Step::kBeginFunction ? "function" : mnemonic(inst.form);
  probe()->set(signal_name("instruction"), from, Sample::word(name), end);
  probe()->set(signal_name("line"), from, Sample::number(inst.form.loc.line, 32), end);
}

/// A flag shows until the end of the cycle in which its wait passes, so that it is never too short to see.
void PipeUnit::show_sync(const Sync& sync, Cycle signalled) const {
  const auto short_name = [](Pipe pipe) { return name_of(pipe).substr(std::string_view("PIPE_").size()); };
  const bool gives = sync.kind == SyncKind::kSet || sync.kind == SyncKind::kRelease;
  const Cycle at = gives ? signalled : free_at_;
  if (sync.kind == SyncKind::kSet || sync.kind == SyncKind::kWait) {
    probe()->count(fmt::format("flags.{}_to_{}_{}", short_name(gives ? sync.pipe : sync.peer),
                               short_name(gives ? sync.peer : sync.pipe), sync.id),
                   gives ? at : at + 1, gives ? 1 : -1);
  } else if (gives || sync.kind == SyncKind::kAcquire || sync.kind == SyncKind::kTryAcquire) {
    probe()->count(fmt::format("buffers.id{}", sync.id), at, gives ? -1 : 1);
  }
}

bool PipeUnit::run_sync(const Command& command) {
  if (!may_pass(command)) return false;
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
    passes = sets.front();
    sets.pop_front();
  } else if (sync.kind == SyncKind::kAcquire) {
    passes = released_at;
  } else if (sync.kind == SyncKind::kBarrier) {
    free_at_ = done_at();
  }
  if (const uint64_t cycles = passes > done_at() ? charge(free_at_, passes) : 0; cycles != 0)
    account_.sync_waits.try_emplace(subject_index(sync), sync, 0).first->second.second += cycles;
  free_at_ = std::max(free_at_, passes);
  if (probe() != nullptr) show_sync(sync, signalled);
  return true;
}

uint64_t PipeUnit::charge(Cycle from, Cycle to) {
  from = std::max(from, account_.charged_until);
  account_.charged_until = std::max(account_.charged_until, to);
  return to > from ? to - from : 0;
}

void PipeUnit::charge_wait(std::string_view what, Cycle from, Cycle to) {
  const uint64_t cycles = charge(from, to);
  if (cycles == 0) return;
  auto& all = account_.waiting;
  const auto known = std::find_if(all.begin(), all.end(),
                                  [&](const auto& wait) { return wait.first.data() == what.data(); });
  (known != all.end() ? *known : all.emplace_back(what, 0)).second += cycles;
}

void PipeUnit::add_time(PipeTime& time, Cycle total) const {
  time.busy += account_.busy;
  time.idle += total - account_.busy;
  const auto add = [&](const std::string& what, uint64_t cycles) {
    time.waiting[what] += cycles;
    time.idle -= cycles;
  };
  for (const auto& [what, cycles] : account_.waiting) add(std::string(what), cycles);
  for (const auto& wait : account_.sync_waits) add(subject_of(wait.second.first), wait.second.second);
}

}  // namespace aivsim
