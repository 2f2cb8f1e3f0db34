// One vector core: its modules, and the routing of the stream to them.
#pragma once

#include "sim/stream/calls.h"
#include "sim/timing/core/scalar_unit.h"
#include "sim/timing/core/vector_unit.h"

namespace aivsim {

/// What the cores of one launch share.
struct ChipParts {
  const Config& config;
  DecodedCode& code;
  Stream& stream;
  GlobalMemory& memory;
  AllCoresBarrier& barrier;
  std::vector<FunctionCost>& functions;
  std::vector<InstCost>& insts;
  CallMemo<TimedCall>& calls;
  std::span<TimesSink* const> sinks;
  bool has_arguments = false;
};

class Core final : public sc_core::sc_module, private BlockSupply {
 public:
  Core(const sc_core::sc_module_name& name, size_t index, const ChipParts& chip);

  Cycle done_at() const;
  /// Adds this core's pipe times, counters and assumed cycles to those of a launch of `result.cycles`.
  void report(LaunchResult& result) const;

 private:
  bool start_block() override;
  Progress pull(Cycle now) override;
  void route(std::span<const Event> events, const Span* spans);
  void route_call(const FunctionCall& call, std::span<const Event> events, const Span* spans);
  void route(const Event& event, std::span<const Span> spans);

  size_t index_;
  ChipParts chip_;
  CoreSignals signals_;
  UnifiedBuffer ub_;
  VectorRegisterFile registers_;
  MaskUnit masks_;
  DmaEngine mte2_;
  DmaEngine mte3_;
  VectorUnit vector_;
  ScalarUnit scalar_;
  std::array<PipeUnit*, kPipeCount> pipes_;
  std::array<uint64_t, kBufferIds> releases_{};
};

}  // namespace aivsim
