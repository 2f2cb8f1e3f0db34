// The vector pipe. A function's cycles do not depend on when it starts, so the pipeline times it as the
// stream delivers it, and the result waits in the queue as one command. A SIMT function is one command too,
// which is timed when the pipe comes to it.
#pragma once

#include <functional>

#include "sim/timing/core/fusion.h"
#include "sim/timing/core/pipe_unit.h"
#include "sim/timing/simt/thread_engine.h"
#include "sim/timing/vector/device_order.h"

namespace aivsim {

class VectorUnit final : public PipeUnit, private SegmentRunner {
 public:
  VectorUnit(const sc_core::sc_module_name& name, CoreSignals& signals, bool has_usual_parts)
      : PipeUnit(name, signals, Pipe::kVector), has_usual_parts_(has_usual_parts) {}

  sc_core::sc_port<PipelineInterface> pipeline{"pipeline"};
  sc_core::sc_port<UbInterface> ub{"ub"};
  sc_core::sc_port<MaskUnitInterface> masks{"masks"};
  sc_core::sc_port<MemoryInterface> memory{"memory"};

  void begin_launch() override;
  /// Whether the outcome of a call may stand for running it again.
  bool may_reuse() const { return has_usual_parts_ && signals_.context.probe == nullptr; }

  /// Takes the stream's events from a function's beginning to its end.
  void decode(const Event& event, std::span<const Span> spans, const Mask* mask);
  /// Once a call has become long, its events go here instead, which also counts their executions. It takes
  /// them up to the function's end, and advances both pointers.
  bool is_in_long_call() const { return long_call_.has_value(); }
  void decode_long_call(const Event*& event, const Event* end, const Span*& span) {
    long_call_->add(event, end, span);
  }
  /// Also if a fault has cut the call short. Gives what the pipeline's own account of the call lacks.
  FunctionRun end_long_call();
  void decode_threads(const Event& event, std::span<const Span> spans);
  bool has_room_for_threads() const { return threads_.has_room(); }
  /// Something has come that keeps the next function apart from the last.
  void separate() { fused_.end(); }
  /// Comes before measure() or repeat(). Gives what two calls share if they take the same time.
  FunctionCall::Digest prepare(const FunctionCall& call, std::span<const Event> events, const Span* spans);
  /// `deliver` must decode one whole call, which begins with `begin`.
  TimedCall measure(const Event& begin, const std::function<void()>& deliver);
  /// Does the same as decoding a call that is like one that was measured, on any core.
  void repeat(const Event& begin, const TimedCall& call);

  /// For each timing row, about how many of the pipe's busy cycles rest on it.
  std::vector<double> cycles_by_row() const;
  Cycle scalar_cycles() const { return scalar_cycles_; }
  Cycle branch_cycles() const { return branch_cycles_; }
  Cycle fused_cycles() const { return fused_cycles_; }

 private:
  /// Passes on the times within functions, and keeps those of a call that is being measured.
  struct TimesTap final : TimesSink {
    void add(size_t track, const Times& times) override {
      kept != nullptr ? kept->push_back(times) : sink->add(track, times);
    }

    TimesSink* sink = nullptr;
    std::vector<Times>* kept = nullptr;
  };

  void hold(const Event& event, std::span<const Span> spans, const Mask* mask);
  void begin_function(const Event& begin, const Fusion& fusion);
  void feed(const Event& event, std::span<const Span> spans, const Mask* mask);
  void end_function();
  void pass_on(const Event& event, std::span<const Span> spans, const Mask* mask);
  /// What `deliver` adds to the counters.
  TimedCall measure_tallies(const Inst& function, const std::function<void()>& deliver);

  void run_segment(const Segment& segment) override;
  TimedCall measure_segment(const Segment& segment) override;
  void count_segment(const TimedCall& cost) override { add_tallies(*begun_.inst, cost); }
  StateWords pipeline_state() const override { return pipeline->state(); }

  bool run(const Command& command, Cycle arrival) override;
  void run_function(const Command& command, Cycle arrival);
  bool run_threads(const Command& command, Cycle arrival);
  /// When the function that `begin` stands for has been fetched, if that is after `start`.
  Cycle fetch(const Decoded& begin, Cycle arrival, Cycle start);
  void add_call(const Decoded& begin, Cycle cycles, uint64_t instructions, const CauseCycles& causes);
  /// Every counter that a call may add to: this core's, and then those of the function's instructions.
  uint64_t& tally(const Inst& function, size_t number);
  void add_tallies(const Inst& function, const TimedCall& call);

  const DecodedCode& code() const { return signals_.launch->code; }

  bool has_usual_parts_;
  TimesTap tap_;
  DeviceOrder order_;
  FusedCalls fused_;
  /// Of the call that is under way, once that is known.
  std::optional<Fusion> fusion_;
  /// Its events until then.
  Piece held_;
  std::vector<uint64_t*> counters_;
  /// How often each of DecodedCode::rows() has been dispatched.
  std::vector<uint64_t> row_uses_;
  Event begun_;
  /// Of the call that is under way: how many more events before it counts as long, and then its segments.
  int64_t events_until_long_ = 0;
  std::optional<LongCall> long_call_;
  std::vector<bool> fetched_;
  std::vector<double> transfer_cycles_;
  Cycle function_cycles_ = 0;
  Cycle scalar_cycles_ = 0;
  Cycle branch_cycles_ = 0;
  Cycle fused_cycles_ = 0;
  ThreadEngine threads_{signals_.context};
  bool has_run_threads_ = false;
  /// Of the SIMT function that is under way.
  std::optional<Cycle> threads_start_;
};

}  // namespace aivsim
