// The vector pipe. A function's cycles do not depend on when it starts, so the pipeline times it as the
// stream delivers it, and the result waits in the queue as one command.
#pragma once

#include <functional>

#include "sim/timing/core/pipe_unit.h"

namespace aivsim {

class VectorUnit final : public PipeUnit {
 public:
  VectorUnit(const sc_core::sc_module_name& name, CoreSignals& signals)
      : PipeUnit(name, signals, Pipe::kVector) {}

  sc_core::sc_port<PipelineInterface> pipeline{"pipeline"};
  sc_core::sc_port<UbInterface> ub{"ub"};
  sc_core::sc_port<MaskUnitInterface> masks{"masks"};

  void begin_launch() override;

  /// Takes the stream's events from a function's beginning to its end.
  void decode(const Event& event, std::span<const Span> spans, const Mask* mask);
  /// `deliver` must decode one whole call, which begins with `begin`.
  TimedCall measure(const Event& begin, const std::function<void()>& deliver);
  /// Does the same as decoding a call that is like one that was measured, on any core.
  void repeat(const Event& begin, const TimedCall& call);

  /// For each timing row, about how many of the pipe's busy cycles rest on it.
  std::vector<double> cycles_by_row() const;
  Cycle scalar_cycles() const { return scalar_cycles_; }

 private:
  bool run(const Command& command, Cycle arrival) override;
  void run_function(const Command& command, Cycle arrival);
  /// Every counter that a call may add to: this core's, and then those of the function's instructions.
  uint64_t& tally(const Inst& function, size_t number);

  const DecodedCode& code() const { return signals_.launch->code; }

  std::vector<uint64_t*> counters_;
  /// How often each of DecodedCode::rows() has been dispatched.
  std::vector<uint64_t> row_uses_;
  Event begun_;
  std::vector<bool> fetched_;
  std::vector<double> transfer_cycles_;
  Cycle function_cycles_ = 0;
  Cycle scalar_cycles_ = 0;
};

}  // namespace aivsim
