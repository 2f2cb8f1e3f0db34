// One vector core: its modules, their wiring, and the routing of the stream to them.
#pragma once

#include "sim/timing/core/dma_engine.h"
#include "sim/timing/core/parts.h"
#include "sim/timing/core/scalar_unit.h"
#include "sim/timing/core/vector_unit.h"

namespace aivsim {

class Core final : public sc_core::sc_module, private BlockSupply {
 public:
  Core(const sc_core::sc_module_name& name, size_t index, const Config& config, const CoreParts& parts,
       ChipSignals& chip, MemoryInterface& memory);

  /// `sink` and `probe` may be null.
  void begin_launch(LaunchSignals& launch, TimesSink* sink, Probe* probe);
  Cycle done_at() const;
  /// Adds this core's pipe times, counters and assumed cycles to those of the launch, whose cycles are known.
  void end_launch();

  const Counters& counters() const { return context_.counters; }

 private:
  bool start_block() override;
  Progress pull(Cycle now) override;
  void expect_pull() override { signals_.launch->stream.expect_pull(context_.index); }
  bool has_room() const override { return vector_.has_room_for_threads(); }
  void route(const Piece& piece, std::span<const Event> events, const Span* spans);
  void route_call(const Piece& piece, const FunctionCall& call, std::span<const Event> events,
                  const Span* spans);
  void route(const Piece& piece, const Event& event, std::span<const Span> spans);
  void add_assumed_cycles(LaunchResult& result) const;

  CoreContext context_;
  CoreSignals signals_;
  bool has_usual_parts_;
  std::unique_ptr<UbInterface> ub_;
  std::unique_ptr<RegisterFileInterface> registers_;
  std::unique_ptr<MaskUnitInterface> masks_;
  std::unique_ptr<PipelineModule> pipeline_;
  DmaEngine mte2_{"mte2", signals_, Pipe::kMte2};
  DmaEngine mte3_{"mte3", signals_, Pipe::kMte3};
  VectorUnit vector_{"vector", signals_, has_usual_parts_};
  ScalarUnit scalar_{"scalar", signals_, *this};
  std::array<PipeUnit*, kPipeCount> pipes_{&scalar_, &vector_, &mte2_, &mte3_};
  std::array<uint64_t, kBufferIds> releases_{};
};

}  // namespace aivsim
