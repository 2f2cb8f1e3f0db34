// Wires the stages, gives their order within a cycle, and finds each cycle's cause.
#include "sim/timing/vector/pipeline.h"

#include "sim/timing/vector/dispatch_stage.h"
#include "sim/timing/vector/select_stage.h"

namespace aivsim {

class VectorPipeline::Stages {
 public:
  Stages(const CoreContext& core, const PipelineLaunch& launch, PipelineModule& ports)
      : launch_(launch), state_{core.config.vector,     core.config.ub,  *ports.ub[0],
                                *ports.registers[0],    *ports.masks[0], core.probe,
                                EventTimes(launch.sink)} {}

  void begin(const Inst& function) {
    function_ = &launch_.code[function];
    state_.now = state_.config.start_cycles;
    state_.run = {};
    fetch_.begin(*function_, launch_.code.chains());
    dispatch_.begin(launch_.code.chains());
    execute_.begin(launch_.code.longest_latency());
    accesses_.begin();
    writeback_.begin();
    charge(Cause::kLaunch, *function_, state_.now);
  }

  void feed(const Event& event, std::span<const Span> spans, const Mask* mask) {
    const Decoded& decoded = launch_.code[*event.inst];
    if (event.kind == EventKind::kInstruction) ++state_.run.instructions;
    if (decoded.kind == UopKind::kScalar) return feed_scalar(event, decoded);
    fetch_.offer(decoded);
    for (uint32_t next = 0; next < decoded.steps; ++next) {
      while (dispatch_.must_wait(decoded)) step();
      fetch_.pass(decoded);
      dispatch_.dispatch(decoded, next, spans, mask);
    }
  }

  void omit(const Event& event) {
    if (state_.times.are_wanted()) state_.times.add({state_.now, state_.now, state_.now});
    dispatch_.omit(launch_.code[*event.inst]);
  }

  FunctionRun end() {
    dispatch_.stall = {Cause::kLaunch, function_};
    while (state_.scheduler.unissued + accesses_.buffered_stores() + accesses_.pending_barriers() != 0)
      step();
    state_.run.cycles = std::max(writeback_.completion(), state_.now) + state_.config.drain_cycles;
    charge(Cause::kLaunch, *function_, state_.run.cycles - state_.now);
    if (state_.probe != nullptr) show(Cause::kLaunch, std::max(writeback_.completion(), state_.now + 1));
    return state_.run;
  }

  FunctionRun run_so_far() const {
    FunctionRun run = state_.run;
    run.cycles = state_.now;
    return run;
  }

  StateWords state() const {
    StateWords words(state_.now);
    words.add(function_, state_.run.last_indexed);
    words.add_time(writeback_.completion());
    fetch_.describe(words);
    state_.ub.describe(words);
    state_.vectors.describe(words);
    state_.masks.describe(words);
    state_.streams.describe(words);
    UopGraph graph(words, dispatch_.next_age(), accesses_.barriers());
    dispatch_.describe(graph);
    state_.scheduler.describe(graph);
    execute_.describe_queues(graph);
    accesses_.describe(graph);
    graph.complete();
    execute_.describe_units(graph);
    return words;
  }

 private:
  void feed_scalar(const Event& event, const Decoded& decoded) {
    const Cycle at = fetch_.next_cycle();
    if (state_.times.are_wanted()) state_.times.add({at, at, at});
    if (event.kind != EventKind::kInstruction) return fetch_.take_loop_edge(event, decoded);
    // A run of them may be long, so each is charged its own cycles and not the last one all.
    sit_out_hold();
    fetch_.take_scalar(decoded);
    sit_out_hold();
  }

  void sit_out_hold() {
    while (fetch_.is_held() && dispatch_.must_wait(*fetch_.hold().culprit)) step();
  }

  /// Dispatch has had its turn in this cycle.
  [[gnu::flatten]] void step() {
    state_.stalls.clear();
    accesses_.release_barriers();
    execute_.run();
    accesses_.run();
    select_.run();
    const auto [cause, culprit] = cause_of_cycle();
    charge(cause, *culprit, 1);
    if (state_.probe != nullptr) show(cause, kNever);
    ++state_.now;
    state_.scheduler.shared.begin_cycle(state_.now);
    state_.scheduler.loads.begin_cycle(state_.now);
    dispatch_.end_cycle();
  }

  std::pair<Cause, const Decoded*> cause_of_cycle() {
    for (const Cause cause :
         {Cause::kPort, Cause::kBankConflict, Cause::kUbPort, Cause::kIssuing, Cause::kBarrier}) {
      if (state_.stalls.has_seen(cause)) return {cause, state_.stalls.culprit(cause)};
    }
    const DispatchStage::Stall& stall = dispatch_.stall;
    const bool has_unissued = state_.scheduler.unissued != 0;
    if (stall.matters || (has_unissued && stall.cause == Cause::kLoop && !dispatch_.has_dispatched()))
      return {stall.cause, stall.culprit};
    if (has_unissued) return {Cause::kDependency, oldest_awaited()};
    if (accesses_.pending_barriers() != 0) return {Cause::kBarrier, accesses_.oldest_barrier()};
    return {stall.cause, stall.culprit};
  }

  /// What the oldest instruction that has been woken is waiting for.
  const Decoded* oldest_awaited() const {
    const Uop* oldest = nullptr;
    const auto consider = [&](const Uop* uop) {
      if (uop != nullptr && (oldest == nullptr || uop->age < oldest->age)) oldest = uop;
    };
    for (const auto& ready : state_.scheduler.ready) consider(ready.empty() ? nullptr : ready[0].uop);
    for (size_t port = 0; port < state_.config.ports; ++port) {
      for (const Uop* uop : execute_.waiting_at(port)) consider(uop);
    }
    return oldest != nullptr ? oldest->awaited : dispatch_.stall.culprit;
  }

  void charge(Cause cause, const Decoded& culprit, uint64_t cycles) {
    state_.run.causes[static_cast<size_t>(cause)] += cycles;
    launch_.costs[culprit.inst->id].causes[static_cast<size_t>(cause)] += cycles;
  }

  [[gnu::noinline]] void show(Cause cause, Cycle until) {
    const auto show_count = [&](std::string_view name, uint32_t count) {
      state_.probe->set_in_function(name, state_.now, Sample::number(count, Waveform::kCountBits), until);
    };
    state_.probe->set_in_function("pipeline.cause", state_.now,
                                  Sample::word(kCauseNames[static_cast<size_t>(cause)]), until);
    show_count("pipeline.shared_queue", state_.scheduler.shared.taken());
    show_count("pipeline.load_queue", state_.scheduler.loads.taken());
    show_count("pipeline.store_buffer", accesses_.buffered_stores());
    for (size_t port = 0; port < state_.config.ports; ++port)
      show_count(fmt::format("pipeline.port{}_queue", port), execute_.waiting_at(port).size());
    show_count("vector_registers.occupied", state_.vectors.in_use(state_.now));
    show_count("masks.occupied", state_.masks.in_use(state_.now));
  }

  PipelineLaunch launch_;
  SharedState state_;
  const Decoded* function_ = nullptr;
  WritebackStage writeback_{state_};
  LoadStoreStage accesses_{state_, writeback_};
  ExecuteStage execute_{state_, writeback_};
  SelectStage select_{state_, execute_, writeback_};
  FetchStage fetch_{state_};
  DispatchStage dispatch_{state_, fetch_, accesses_};
};

VectorPipeline::VectorPipeline(const sc_core::sc_module_name& name, CoreContext& core)
    : PipelineModule(name), core_(core) {}

VectorPipeline::~VectorPipeline() = default;

void VectorPipeline::begin_launch(const PipelineLaunch& launch) {
  stages_ = std::make_unique<Stages>(core_, launch, *this);
}

void VectorPipeline::begin_function(const Inst& function) { stages_->begin(function); }

[[gnu::flatten]] void VectorPipeline::feed(const Event& event, std::span<const Span> spans,
                                           const Mask* mask) {
  stages_->feed(event, spans, mask);
}

void VectorPipeline::omit(const Event& event, std::span<const Span> /*spans*/, const Mask* /*mask*/) {
  stages_->omit(event);
}

FunctionRun VectorPipeline::end_function() { return stages_->end(); }

FunctionRun VectorPipeline::run_so_far() const { return stages_->run_so_far(); }

StateWords VectorPipeline::state() const { return stages_->state(); }

}  // namespace aivsim
