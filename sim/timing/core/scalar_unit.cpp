#include "sim/timing/core/scalar_unit.h"

namespace aivsim {

void ScalarUnit::begin_launch() {
  PipeUnit::begin_launch();
  signals_.launch->barrier.listeners.push_back(&signals_);
  progress_ = Progress::kFinished;
  blocks_ = round_ = 0;
  at_barrier_ = is_stalled_ = false;
  spent_ = owed_ = {};
  started_at_ = 0;
  cache_.clear();
  fetched_.clear();
}

void ScalarUnit::decode(const Event& event, std::span<const Span> spans,
                        std::span<const std::vector<uint8_t>> data, const MaskSpr* spr) {
  if (!spans.empty() && spans.front().flushes)
    return decode({event.inst, 0, event.kind, event.on}, {}, {}, spr);
  const auto is_plain = [](const Event& e) {
    return e.spans == 0 && e.kind != EventKind::kSync && e.kind < EventKind::kEnqueue;
  };
  if (event.inst->id >= fetched_.size()) fetched_.resize(event.inst->id + 1);
  const bool is_new = !fetched_[event.inst->id];
  fetched_[event.inst->id] = true;
  const uint32_t more = signals_.launch->code[*event.inst].scalar_cycles;
  if (is_plain(event)) cost_of(event).cycles += owed_.take(config_.scalar.instruction_cycles) + more;
  if (is_plain(event) && !is_new && !commands_.empty() && is_plain(commands_.back().event) &&
      commands_.back().scalar_cycles == more) {
    ++commands_.back().count;
  } else {
    Command& command = push({event, 1, more, is_new});
    if (!spans.empty()) command.add_details() = {{spans.begin(), spans.end()}, {data.begin(), data.end()}};
  }
  if (spr != nullptr || probe() != nullptr || (event.inst->form.info->writes & state::kMaskSpr) != 0) {
    commands_.back().add_details().steps.push_back(
        {commands_.back().count - 1, event.inst, spr != nullptr ? std::optional(*spr) : std::nullopt});
  }
}

void ScalarUnit::spend(uint64_t instructions, Cycle more_for_each) {
  instructions_ += instructions;
  const Cycle cycles = spent_.take(static_cast<double>(instructions) * config_.scalar.instruction_cycles) +
                       static_cast<Cycle>(instructions) * more_for_each;
  charge_busy(free_at_, free_at_ + cycles);
  free_at_ += cycles;
}

void ScalarUnit::wait_until(std::string_view what, Cycle time) {
  charge_wait(what, free_at_, time);
  free_at_ = std::max(free_at_, time);
}

bool ScalarUnit::is_full(const Event& event) const {
  // A command that waits for a later set is let into a full queue, or neither unit could ever go on.
  return event.kind == EventKind::kEnqueue &&
         pipes_[index_of(event.on.pipe)]->backlog() >= config_.scalar.queue_depth;
}

bool ScalarUnit::may_advance() const {
  if (commands_.empty() || commands_.front().is_new) return true;
  return !is_full(commands_.front().event) && may_pass(commands_.front());
}

bool ScalarUnit::may_run_early() const {
  if (commands_.empty() || !commands_.front().spans().empty()) return false;
  // Only this unit takes room in a queue.
  const Event& event = commands_.front().event;
  return event.kind != EventKind::kSync && !is_full(event);
}

bool ScalarUnit::advance() {
  if (commands_.empty()) {
    if (progress_ == Progress::kFaulted) return false;
    if (progress_ == Progress::kFinished) return drain() && (free_at_ > now_ || next_block());
    const bool was_stalled = std::exchange(is_stalled_, !supply_.has_room());
    if (is_stalled_) return false;
    if (was_stalled) wait_until("the threads", now_);
    progress_ = supply_.pull(free_at_);
    few_commands_ = commands_.size() / 6;
    signals_.announce();
    return true;
  }
  Command& command = commands_.front();
  if (std::exchange(command.is_new, false))
    wait_until(kFetchWait, free_at_ + (signals_.launch->is_first ? config_.scalar.first_fetch_cycles
                                                                 : config_.scalar.fetch_cycles));
  const Cycle began = free_at_;
  if (!run(command, began)) return false;
  const auto count = static_cast<Cycle>(command.event.kind == EventKind::kSync ? 1 : command.count);
  const auto start_of = [&](Cycle position) { return began + (free_at_ - began) * position / count; };
  for (const Command::Step& step : command.steps()) {
    const auto position = static_cast<Cycle>(step.position);
    take_step(step, start_of(position), start_of(position + 1));
  }
  for (Cycle i = 0; signals_.sink != nullptr && i < count; ++i) {
    const Cycle start = start_of(i);
    const Cycle end = start_of(i + 1);
    record({start, command.spans().empty() ? std::max(start, end - 1) : start, end});
  }
  if (probe() != nullptr && command.event.kind == EventKind::kSync)
    show(*command.event.inst, began, free_at_);
  pop_command();
  if (commands_.size() == few_commands_ && few_commands_ != 0) supply_.expect_pull();
  return true;
}

void ScalarUnit::take_step(const Command::Step& step, Cycle from, Cycle to) {
  if ((step.inst->form.info->writes & state::kMaskSpr) != 0) {
    masks->write_spr(to, step.spr ? std::optional(step.spr->bits) : std::nullopt);
  } else if (step.spr) {
    masks->set_counter_mode(to, step.spr->counter_mode);
  }
  if (probe() != nullptr) show(*step.inst, from, to);
}

bool ScalarUnit::next_block() {
  if (!supply_.start_block()) return false;
  progress_ = Progress::kMore;
  const Cycle began = free_at_;
  LaunchSignals& launch = *signals_.launch;
  wait_until("kernel start",
             std::max(launch.next_block, free_at_ + (blocks_ == 0 ? 0 : config_.chip.next_block_cycles)));
  // A core that is slow to take its block does not hold up the others.
  launch.next_block = std::max(launch.next_block, began) + config_.chip.dispatch_cycles;
  if (blocks_++ == 0) {
    started_at_ = free_at_;
    if (launch.has_arguments) wait_until(kArgumentWait, free_at_ + config_.chip.argument_cycles);
  }
  masks->begin_block(began);
  signals_.flags.clear();
  signals_.releases = {};
  return true;
}

bool ScalarUnit::run(const Command& command, Cycle /*arrival*/) {
  const Event& event = command.event;
  if (event.kind >= EventKind::kEnqueue) return hand_over(command);
  if (event.kind == EventKind::kSync) {
    const SyncKind kind = event.on.kind;
    const bool drains = kind == SyncKind::kBarrierAll || kind == SyncKind::kAllCores;
    if (!(drains ? drain() : run_sync(command)) || (kind == SyncKind::kAllCores && !meet_all_cores()))
      return false;
    signals_.announce();
    spend(1);
  } else if (command.spans().empty()) {
    spend(command.count, command.scalar_cycles);
  } else {
    return access(command);
  }
  return true;
}

/// A platform's memory sees every access, as if the cache wrote through. The unit waits for its answer.
bool ScalarUnit::access(const Command& command) {
  const Span& span = command.spans().front();
  if (span.space == Space::kGm && !command.details->data.empty() && !is_stalled_) {
    ticket_ = {&changed_};
    asked_at_ = now_;
    memory->submit({span, command.details->data.front()}, ticket_);
  }
  is_stalled_ = ticket_.unfinished != 0;
  if (is_stalled_) return false;
  const Cycle own = span.space == Space::kUb
                        ? ub->scalar_access(free_at_, span)
                        : cache_.cycles_of(free_at_, *command.event.inst, span, instructions_,
                                           signals_.launch->code[*command.event.inst].is_chained);
  const Cycle cycles = std::max(own, std::exchange(ticket_.finished_at, 0) - asked_at_);
  cost_of(command.event).cycles += charge_busy(free_at_, free_at_ + cycles);
  free_at_ += cycles;
  return true;
}

bool ScalarUnit::hand_over(const Command& command) {
  const Event& event = command.event;
  PipeUnit& pipe = *pipes_[index_of(event.on.pipe)];
  if (is_full(event)) return false;
  static const std::array<std::string, kPipeCount> rooms = [] {
    std::array<std::string, kPipeCount> names;
    for (const Pipe each : kPipes) names[index_of(each)] = fmt::format("room in the {} queue", name_of(each));
    return names;
  }();
  if (free_at_ < now_) wait_until(rooms[index_of(event.on.pipe)], now_);
  spend(1, command.scalar_cycles);
  pipe.arrive(free_at_);
  pipe.wake();
  return true;
}

bool ScalarUnit::drain() {
  Cycle done = free_at_;
  for (const PipeUnit* pipe : pipes_) {
    if (pipe->backlog() != 0 || pipe->awaits_memory()) return false;
    done = std::max(done, pipe->done_at());
  }
  wait_until("the other pipes", done);
  return true;
}

bool ScalarUnit::meet_all_cores() {
  AllCoresBarrier& barrier = signals_.launch->barrier;
  if (!at_barrier_) {
    at_barrier_ = true;
    barrier.release = std::max(barrier.release, free_at_ + config_.chip.sync_all_cycles);
    if (++barrier.arrived == barrier.cores) {
      barrier.arrived = 0;
      barrier.released = barrier.release;
      ++barrier.round;
      for (CoreSignals* listener : barrier.listeners) listener->announce();
    }
  }
  if (barrier.round == round_) return false;
  ++round_;
  at_barrier_ = false;
  wait_until("the other cores", barrier.released);
  return true;
}

}  // namespace aivsim
