#include "sim/timing/core/core.h"

namespace aivsim {

Core::Core(const sc_core::sc_module_name& name, size_t index, const ChipParts& chip)
    : sc_module(name),
      index_(index),
      chip_(chip),
      signals_{chip.insts, chip.sinks[index]},
      ub_("ub", chip.config),
      registers_("vector_registers", chip.config),
      masks_("masks", chip.config),
      mte2_("mte2", chip.config, signals_, Pipe::kMte2),
      mte3_("mte3", chip.config, signals_, Pipe::kMte3),
      vector_("vector", chip.config, signals_, chip.code, {ub_, registers_, masks_, {&mte2_, &mte3_}},
              chip.functions),
      scalar_("scalar", chip.config, signals_, *this, chip.barrier, chip.has_arguments),
      pipes_{&scalar_, &vector_, &mte2_, &mte3_} {
  scalar_.connect(pipes_);
  mte2_.socket.bind(chip.memory.socket);
  mte3_.socket.bind(chip.memory.socket);
}

bool Core::start_block() {
  releases_ = {};
  return chip_.stream.start_block(index_);
}

Progress Core::pull(Cycle now) {
  chip_.stream.set_cycle(index_, now);
  // A core that streams data takes several pieces in a row, while its UB is in the host's cache.
  constexpr size_t kMostPieces = 16;
  constexpr ptrdiff_t kStreamingSpans = 256;
  for (size_t pieces = 1;; ++pieces) {
    const Piece& piece = chip_.stream.pull(index_);
    chip_.code.catch_up();
    piece.for_each_part([&](std::span<const Event> events, size_t span, const FunctionCall* call) {
      const Span* const spans = piece.spans.data() + span;
      if (call != nullptr && signals_.sink == nullptr) return route_call(*call, events, spans);
      route(events, spans);
    });
    const auto accesses_ub = [](const Span& span) { return span.space == Space::kUb; };
    if (piece.progress != Progress::kMore || piece.ends_turn || pieces == kMostPieces ||
        std::count_if(piece.spans.begin(), piece.spans.end(), accesses_ub) < kStreamingSpans)
      return piece.progress;
  }
}

void Core::route(std::span<const Event> events, const Span* spans) {
  for (const Event& event : events) {
    route(event, {spans, event.spans});
    spans += event.spans;
  }
}

void Core::route_call(const FunctionCall& call, std::span<const Event> events, const Span* spans) {
  if (const TimedCall* known = chip_.calls.find(call)) return vector_.repeat(events.front(), *known);
  TimedCall timed = vector_.measure(events.front(), [&] { route(events, spans); });
  const size_t bytes = timed.tallies.size() * sizeof timed.tallies[0];
  chip_.calls.add(call, std::move(timed), bytes);
}

void Core::route(const Event& event, std::span<const Span> spans) {
  const Pipe pipe = event.on.pipe;
  if (event.kind < EventKind::kEnqueue) {
    InstCost& cost = chip_.insts[event.inst->id];
    cost.pipe = pipe;
    ++cost.executions;
  }
  if (event.kind == EventKind::kSync) {
    if (event.on.kind == SyncKind::kRelease) ++releases_[event.on.id];
    pipes_[index_of(pipe)]->push({event, releases_[event.on.id]});
  } else if (event.kind == EventKind::kTransfer) {
    Command command{event};
    std::copy_if(spans.begin(), spans.end(), std::back_inserter(command.spans),
                 [&](const Span& span) { return pipe == Pipe::kVector || span.space == Space::kGm; });
    pipes_[index_of(pipe)]->push(std::move(command));
  } else if (pipe == Pipe::kScalar || event.kind >= EventKind::kEnqueue) {
    if ((event.inst->form.info->writes & state::kMaskSpr) != 0) ++masks_.spr_writes;
    scalar_.decode(event, spans);
  } else {
    vector_.decode(event, spans);
  }
}

Cycle Core::done_at() const {
  Cycle done = 0;
  for (const PipeUnit* pipe : pipes_) done = std::max(done, pipe->done_at());
  return done;
}

void Core::report(LaunchResult& result) const {
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe)
    pipes_[pipe]->add_time(result.pipes[pipe], static_cast<Cycle>(result.cycles));
  ub_.add_counters(result.counters);
  registers_.add_counters(result.counters);
  masks_.add_counters(result.counters);
  mte2_.add_counters(result.counters);
  mte3_.add_counters(result.counters);
  scalar_.add_counters(result.counters);

  const auto rests_on = [&](const std::string& key, double cycles) {
    if (cycles > 0 && chip_.config.is_assumed(key))
      result.assumed[key] += cycles / static_cast<double>(result.cycles * result.cores);
  };
  const std::vector<double> by_row = vector_.cycles_by_row();
  for (size_t row = 1; row < by_row.size(); ++row) {
    const std::string prefix = "timing." + chip_.code.rows()[row];
    rests_on(prefix + (chip_.config.is_assumed(prefix + ".latency") ? ".latency" : ".interval"), by_row[row]);
  }
  rests_on("vector.software_loop_cycles", static_cast<double>(vector_.scalar_cycles()));
  rests_on("scalar.instruction_cycles", scalar_.instruction_cycles());
  rests_on("chip.next_block_cycles",
           static_cast<double>(scalar_.later_blocks() * chip_.config.chip.next_block_cycles));
  rests_on("chip.sync_all_cycles",
           static_cast<double>(chip_.barrier.round * chip_.config.chip.sync_all_cycles));
}

}  // namespace aivsim
