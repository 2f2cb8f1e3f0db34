// The pipeline that runs one vector function, cycle by cycle, from cycle 0 at its launch.
#pragma once

#include <memory>

#include "sim/stream/result.h"
#include "sim/stream/times.h"
#include "sim/timing/units/interfaces.h"
#include "sim/timing/vector/decoded.h"

namespace aivsim {

struct FunctionRun {
  Cycle cycles = 0;
  CauseCycles causes{};
  uint64_t instructions = 0;
  Cycle indexed_cycles = 0;  ///< Spent in UB by gathers and scatters.
  const Inst* last_indexed = nullptr;
  // Of dispatch: lost to scalar instructions, and to software loops and branches.
  Cycle scalar_cycles = 0;
  Cycle branch_cycles = 0;
  /// It goes on from the function before, with no launch of its own. The vector pipe sets this.
  bool is_fused = false;

  /// Adds the cycles and counts of `other`, times `sign`.
  void add(const FunctionRun& other, int64_t sign = 1) {
    cycles += sign * other.cycles;
    for (size_t cause = 0; cause < causes.size(); ++cause) causes[cause] += sign * other.causes[cause];
    instructions += sign * other.instructions;
    indexed_cycles += sign * other.indexed_cycles;
    scalar_cycles += sign * other.scalar_cycles;
    branch_cycles += sign * other.branch_cycles;
  }
};

struct PipelineLaunch {
  const DecodedCode& code;
  /// By Inst::id. Each cycle of a function is put down to one instruction and one cause.
  std::vector<InstCost>& costs;
  /// If not null, it wants one Times on kFunctionTrack for each event that is fed, in order.
  TimesSink* sink = nullptr;
};

/// Dispatch is in order, so the events are pushed in.
class PipelineInterface : public virtual sc_core::sc_interface {
 public:
  virtual void begin_launch(const PipelineLaunch& launch) = 0;
  virtual void begin_function(const Inst& function) = 0;
  /// Runs cycles until the instruction has a place. `mask` is the one that governs it, if that has a value.
  virtual void feed(const Event& event, std::span<const Span> spans, const Mask* mask) = 0;
  /// In place of feed(), for an event that fusion removes. Its results are there already.
  virtual void omit(const Event& event, std::span<const Span> spans, const Mask* mask) {
    feed(event, spans, mask);
  }
  virtual FunctionRun end_function() = 0;

  // Between two events of a function. Only the simulator's own pipeline is asked.
  virtual FunctionRun run_so_far() const { return {}; }
  /// With that of UB and the registers.
  virtual StateWords state() const { return StateWords(0); }
};

/// The ports that a core binds, for its own pipeline or for a user's.
class PipelineModule : public sc_core::sc_module, public PipelineInterface {
 public:
  explicit PipelineModule(const sc_core::sc_module_name& name) : sc_module(name) {}

  sc_core::sc_port<UbInterface> ub{"ub"};
  sc_core::sc_port<RegisterFileInterface> registers{"registers"};
  sc_core::sc_port<MaskUnitInterface> masks{"masks"};
};

/// The 950's, which issues out of order. docs/timing.md describes each rule.
class VectorPipeline : public PipelineModule {
 public:
  VectorPipeline(const sc_core::sc_module_name& name, CoreContext& core);
  ~VectorPipeline() override;

  void begin_launch(const PipelineLaunch& launch) override;
  void begin_function(const Inst& function) override;
  void feed(const Event& event, std::span<const Span> spans, const Mask* mask) override;
  void omit(const Event& event, std::span<const Span> spans, const Mask* mask) override;
  FunctionRun end_function() override;
  FunctionRun run_so_far() const override;
  StateWords state() const override;

 private:
  class Stages;

  CoreContext& core_;
  std::unique_ptr<Stages> stages_;
};

}  // namespace aivsim
