// MTE2 or MTE3. It asks global memory for one chunk at a time, so that cores share the memory fairly.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include "sim/timing/core/pipe_unit.h"
#include "sim/timing/memory/global_memory.h"

namespace aivsim {

class DmaEngine final : public PipeUnit {
 public:
  DmaEngine(const sc_core::sc_module_name& name, const Config& config, CoreSignals& signals, Pipe pipe);
  ~DmaEngine() override { payload_.clear_extension(&request_); }

  tlm_utils::simple_initiator_socket<DmaEngine> socket{"socket"};

  /// The bytes per cycle that it is moving through UB now.
  double ub_rate() const { return now() < free_at_ ? rate_ : 0; }
  void add_counters(Counters& counters) const;

 private:
  bool run(const Command& command, Cycle arrival) override;
  Span next_chunk(const Span& whole);

  bool inward_;
  const DmaTiming& timing_;
  tlm::tlm_generic_payload payload_;
  SpanExtension request_;
  // Where it is in the current command.
  bool started_ = false;
  Cycle started_at_ = 0;
  size_t span_ = 0;
  uint32_t row_ = 0;
  uint32_t offset_ = 0;
  Fractions fractions_;
  double rate_ = 0;
  uint64_t copies_ = 0;
  uint64_t bursts_ = 0;
};

}  // namespace aivsim
