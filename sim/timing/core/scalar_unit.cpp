#include "sim/timing/core/scalar_unit.h"

namespace aivsim {

ScalarUnit::ScalarUnit(const sc_core::sc_module_name& name, const Config& config, CoreSignals& signals,
                       BlockSupply& supply, AllCoresBarrier& barrier, bool has_arguments)
    : PipeUnit(name, config, signals, Pipe::kScalar),
      supply_(supply),
      barrier_(barrier),
      has_arguments_(has_arguments) {
  barrier.listeners.push_back(&signals);
}

void ScalarUnit::decode(const Event& event, std::span<const Span> spans) {
  const auto is_plain = [](const Event& e) {
    return e.spans == 0 && e.kind != EventKind::kSync && e.kind < EventKind::kEnqueue;
  };
  if (is_plain(event)) cost_of(event).cycles += owed_.take(config_.scalar.instruction_cycles);
  if (is_plain(event) && !commands_.empty() && is_plain(commands_.back().event)) {
    ++commands_.back().count;
  } else {
    push({event, 1, {spans.begin(), spans.end()}});
  }
}

void ScalarUnit::spend(uint64_t instructions) {
  instructions_ += instructions;
  const Cycle cycles = spent_.take(static_cast<double>(instructions) * config_.scalar.instruction_cycles);
  charge_busy(free_at_, free_at_ + cycles);
  free_at_ += cycles;
}

void ScalarUnit::wait_until(std::string_view what, Cycle time) {
  charge_wait(what, free_at_, time);
  free_at_ = std::max(free_at_, time);
}

bool ScalarUnit::advance() {
  if (commands_.empty()) {
    if (progress_ == Progress::kFaulted) return false;
    if (progress_ == Progress::kFinished) return drain() && (free_at_ > now() || next_block());
    progress_ = supply_.pull(free_at_);
    signals_.announce();
    return true;
  }
  const Command& command = commands_.front();
  const Cycle began = free_at_;
  if (!run(command, began)) return false;
  const auto count = static_cast<Cycle>(command.event.kind == EventKind::kSync ? 1 : command.count);
  for (Cycle i = 0; signals_.sink != nullptr && i < count; ++i) {
    const Cycle start = began + (free_at_ - began) * i / count;
    const Cycle end = began + (free_at_ - began) * (i + 1) / count;
    record({start, command.spans.empty() ? std::max(start, end - 1) : start, end});
  }
  commands_.pop_front();
  return true;
}

bool ScalarUnit::next_block() {
  if (!supply_.start_block()) return false;
  progress_ = Progress::kMore;
  wait_until("kernel start",
             free_at_ + (blocks_ == 0 ? config_.chip.start_cycles : config_.chip.next_block_cycles));
  if (blocks_++ == 0 && has_arguments_) wait_until("kernel start", free_at_ + config_.chip.argument_cycles);
  signals_.flags.clear();
  signals_.releases = {};
  return true;
}

bool ScalarUnit::run(const Command& command, Cycle /*arrival*/) {
  const Event& event = command.event;
  if (event.kind >= EventKind::kEnqueue) return hand_over(event);
  if (event.kind == EventKind::kSync) {
    const SyncKind kind = event.on.kind;
    const bool drains = kind == SyncKind::kBarrierAll || kind == SyncKind::kAllCores;
    if (!(drains ? drain() : run_sync(command)) || (kind == SyncKind::kAllCores && !meet_all_cores()))
      return false;
    signals_.announce();
    spend(1);
  } else if (command.spans.empty()) {
    spend(command.count);
  } else {
    const Cycle cycles = access_cycles(command.spans.front());
    cost_of(event).cycles += charge_busy(free_at_, free_at_ + cycles);
    free_at_ += cycles;
  }
  return true;
}

bool ScalarUnit::hand_over(const Event& event) {
  PipeUnit& pipe = *pipes_[index_of(event.on.pipe)];
  // A command that waits for a later set is let into a full queue, or neither unit could ever go on.
  if (event.kind == EventKind::kEnqueue && pipe.backlog() >= config_.scalar.queue_depth) return false;
  static const std::array<std::string, kPipeCount> rooms = [] {
    std::array<std::string, kPipeCount> names;
    for (const Pipe each : kPipes) names[index_of(each)] = fmt::format("room in the {} queue", name_of(each));
    return names;
  }();
  if (free_at_ < now()) wait_until(rooms[index_of(event.on.pipe)], now());
  spend(1);
  pipe.arrive(free_at_);
  signals_.announce();
  return true;
}

bool ScalarUnit::drain() {
  Cycle done = free_at_;
  for (const PipeUnit* pipe : pipes_) {
    if (pipe->backlog() != 0) return false;
    done = std::max(done, pipe->done_at());
  }
  wait_until("the other pipes", done);
  return true;
}

bool ScalarUnit::meet_all_cores() {
  if (!at_barrier_) {
    at_barrier_ = true;
    barrier_.release = std::max(barrier_.release, free_at_ + config_.chip.sync_all_cycles);
    if (++barrier_.arrived == barrier_.cores) {
      barrier_.arrived = 0;
      barrier_.released = barrier_.release;
      ++barrier_.round;
      for (CoreSignals* listener : barrier_.listeners) listener->announce();
    }
  }
  if (barrier_.round == round_) return false;
  ++round_;
  at_barrier_ = false;
  wait_until("the other cores", barrier_.released);
  return true;
}

Cycle ScalarUnit::access_cycles(const Span& span) {
  if (span.space == Space::kUb) return config_.scalar.ub_access_cycles;
  if (span.atomic) return config_.scalar.cache_miss_cycles;
  cache_tags_.resize(config_.scalar.cache_lines);
  const uint64_t line = span.address / config_.scalar.cache_line_bytes;
  if (std::exchange(cache_tags_[line % cache_tags_.size()], line) == line || span.write)
    return config_.scalar.cache_hit_cycles;
  ++cache_misses_;
  return config_.scalar.cache_miss_cycles;
}

void ScalarUnit::add_counters(Counters& counters) const {
  counters["scalar.instructions"] += instructions_;
  counters["scalar.cache_misses"] += cache_misses_;
}

}  // namespace aivsim
