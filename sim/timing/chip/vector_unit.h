// The vector pipe. A function's cycles do not depend on when it starts, so the pipeline times it as the
// stream delivers it, and the result waits in the queue as one command.
#pragma once

#include "sim/timing/chip/dma_engine.h"
#include "sim/timing/chip/storage.h"

namespace aivsim {

class VectorUnit final : public PipeUnit {
 public:
  struct Parts {
    UnifiedBuffer& ub;
    VectorRegisterFile& registers;
    MaskUnit& masks;
    std::array<const DmaEngine*, 2> engines;
  };

  VectorUnit(const sc_core::sc_module_name& name, const Config& config, CoreSignals& signals,
             const DecodedCode& code, Parts parts, std::vector<FunctionCost>& functions);

  /// Takes the stream's events from a function's beginning to its end.
  void decode(const Event& event, std::span<const Span> spans);

  /// For each timing row, about how many of the pipe's busy cycles rest on it.
  std::vector<double> cycles_by_row() const;
  Cycle scalar_cycles() const { return scalar_cycles_; }

 private:
  bool run(const Command& command, Cycle arrival) override;
  void run_function(const Command& command, Cycle arrival);

  const DecodedCode& code_;
  Parts parts_;
  Pipeline pipeline_;
  std::vector<FunctionCost>& functions_;
  Event begun_;
  std::vector<bool> fetched_;
  std::vector<double> transfer_cycles_;
  Cycle function_cycles_ = 0;
  Cycle scalar_cycles_ = 0;
};

}  // namespace aivsim
