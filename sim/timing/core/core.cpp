#include "sim/timing/core/core.h"

#include "isa/lower/fusion.h"
#include "sim/timing/units/register_file.h"
#include "sim/timing/units/unified_buffer.h"

namespace aivsim {

Core::Core(const sc_core::sc_module_name& name, size_t index, const Config& config, const CoreParts& parts,
           ChipSignals& chip, MemoryInterface& memory)
    : sc_module(name),
      context_{config, index},
      signals_{context_, chip},
      has_usual_parts_(!parts.ub && !parts.registers && !parts.masks && !parts.pipeline),
      ub_((parts.ub ? parts.ub : make_part<UnifiedBuffer>)("ub", context_)),
      registers_((parts.registers ? parts.registers : make_part<RegisterFile>)("vector_registers", context_)),
      masks_((parts.masks ? parts.masks : make_part<MaskUnit>)("masks", context_)),
      pipeline_((parts.pipeline ? parts.pipeline : make_part<VectorPipeline>)("pipeline", context_)) {
  scalar_.connect(pipes_);
  for (auto* port : {&scalar_.memory, &mte2_.memory, &mte3_.memory, &vector_.memory}) port->bind(memory);
  for (auto* port : {&scalar_.ub, &mte2_.ub, &mte3_.ub, &vector_.ub, &pipeline_->ub}) port->bind(*ub_);
  for (auto* port : {&scalar_.masks, &vector_.masks, &pipeline_->masks}) port->bind(*masks_);
  pipeline_->registers.bind(*registers_);
  vector_.pipeline.bind(*pipeline_);
}

void Core::begin_launch(LaunchSignals& launch, TimesSink* sink, Probe* probe) {
  context_.counters.clear();
  context_.probe = probe;
  signals_.launch = &launch;
  signals_.sink = sink;
  ub_->begin_launch();
  for (PipeUnit* pipe : std::array<PipeUnit*, kPipeCount>{&mte2_, &mte3_, &vector_, &scalar_})
    pipe->begin_launch();
}

bool Core::start_block() {
  releases_ = {};
  vector_.separate();
  return signals_.launch->stream.start_block(context_.index);
}

Progress Core::pull(Cycle now) {
  signals_.launch->stream.set_cycle(context_.index, now);
  for (;;) {
    const Piece& piece = signals_.launch->stream.pull(context_.index);
    signals_.launch->code.catch_up();
    piece.for_each_part(piece.spans.data(), false,
                        [&](std::span<const Event> events, const Span* spans, const FunctionCall* call) {
                          if (call != nullptr && vector_.may_reuse())
                            return route_call(piece, *call, events, spans);
                          route(piece, events, spans);
                        });
    if (!piece.leads_on || !has_room()) return piece.progress;
  }
}

void Core::route(const Piece& piece, std::span<const Event> events, const Span* spans) {
  const Event* const end = events.data() + events.size();
  for (const Event* event = events.data(); event != end;) {
    if (vector_.is_in_long_call() && event->kind != EventKind::kEndFunction) {
      vector_.decode_long_call(event, end, spans);
    } else {
      route(piece, *event, {spans, event->spans});
      spans += event++->spans;
    }
  }
}

void Core::route_call(const Piece& piece, const FunctionCall& call, std::span<const Event> events,
                      const Span* spans) {
  CallMemo<TimedCall>& calls = signals_.launch->calls;
  const FunctionCall::Digest digest = vector_.prepare(call, events, spans);
  if (const TimedCall* known = calls.find(digest)) return vector_.repeat(events.front(), *known);
  TimedCall timed = vector_.measure(events.front(), [&] { route(piece, events, spans); });
  const size_t bytes = std::span(timed.tallies).size_bytes() + std::span(timed.times).size_bytes();
  calls.add(digest, std::move(timed), bytes);
}

void Core::route(const Piece& piece, const Event& event, std::span<const Span> spans) {
  const Pipe pipe = event.on.pipe;
  if (event.kind < EventKind::kEnqueue) {
    InstCost& cost = signals_.launch->result.insts[event.inst->id];
    cost.pipe = pipe;
    ++cost.executions;
  }
  if (event.kind >= EventKind::kBeginThreads && event.kind <= EventKind::kEndThreads)
    return vector_.decode_threads(event, spans);
  const EventMask* const mask = piece.masks.empty() ? nullptr : &piece.masks[&event - piece.events.data()];
  const auto data = [&] {
    const std::span all(piece.gm_data);
    return all.empty() ? all : all.subspan(spans.data() - piece.spans.data(), spans.size());
  };
  const bool is_in_function =
      pipe == Pipe::kVector && event.kind != EventKind::kSync && event.kind != EventKind::kTransfer;
  if (!is_in_function && event.kind < EventKind::kEnqueue && separates_functions(*event.inst))
    vector_.separate();
  if (event.kind == EventKind::kSync) {
    if (event.on.kind == SyncKind::kRelease) ++releases_[event.on.id];
    pipes_[index_of(pipe)]->push({event, releases_[event.on.id]});
  } else if (event.kind == EventKind::kTransfer) {
    Command::Details& details = pipes_[index_of(pipe)]->push({event}).add_details();
    for (size_t i = 0; i < spans.size(); ++i) {
      if (pipe != Pipe::kVector && spans[i].space != Space::kGm) continue;
      details.spans.push_back(spans[i]);
      if (!piece.gm_data.empty()) details.data.push_back(data()[i]);
    }
  } else if (pipe == Pipe::kScalar || event.kind >= EventKind::kEnqueue) {
    scalar_.decode(event, spans, data(), std::get_if<MaskSpr>(mask));
  } else {
    vector_.decode(event, spans, std::get_if<Mask>(mask));
  }
}

Cycle Core::done_at() const {
  Cycle done = 0;
  for (const PipeUnit* pipe : pipes_) done = std::max(done, pipe->done_at());
  return done;
}

void Core::end_launch() {
  vector_.end_long_call();
  LaunchResult& result = signals_.launch->result;
  const auto mean = [&](uint64_t sum) {
    return static_cast<double>(sum) / static_cast<double>(result.cores);
  };
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
    PipeTime& time = result.pipes[pipe];
    pipes_[pipe]->add_time(time, static_cast<Cycle>(result.cycles));
    uint64_t own = time.busy;
    for (const auto& [cause, cycles] : time.waiting)
      own += cause == kArgumentWait || cause == kFetchWait ? cycles : 0;
    result.on_core.pipes[pipe] = mean(own);
  }
  result.on_core.whole += mean(done_at() - std::min(done_at(), scalar_.started_at()));
  context_.counters.add_to(result.counters);
  add_assumed_cycles(result);
  signals_.launch = nullptr;
  context_.probe = nullptr;
  for (PipeUnit* pipe : pipes_) pipe->end_launch();
}

void Core::add_assumed_cycles(LaunchResult& result) const {
  const auto rests_on = [&](const std::string& key, double cycles) {
    if (cycles > 0 && context_.config.is_assumed(key))
      result.assumed[key] += cycles / static_cast<double>(result.cycles * result.cores);
  };
  const std::vector<double> by_row = vector_.cycles_by_row();
  for (size_t row = 1; row < by_row.size(); ++row) {
    const std::string prefix = "timing." + signals_.launch->code.rows()[row];
    rests_on(prefix + (context_.config.is_assumed(prefix + ".latency") ? ".latency" : ".interval"),
             by_row[row]);
  }
  rests_on("vector.software_loop_cycles", static_cast<double>(vector_.branch_cycles()));
  rests_on("compiler.fuse_functions", static_cast<double>(vector_.fused_cycles()));
  rests_on("vector.scalar_cycles", static_cast<double>(vector_.scalar_cycles()));
  rests_on("scalar.instruction_cycles", scalar_.instruction_cycles());
  rests_on("chip.next_block_cycles",
           static_cast<double>(scalar_.later_blocks() * context_.config.chip.next_block_cycles));
  rests_on("chip.sync_all_cycles",
           static_cast<double>(signals_.launch->barrier.round * context_.config.chip.sync_all_cycles));
}

}  // namespace aivsim
