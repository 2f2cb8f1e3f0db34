// Runs lowered code: the blocks of one core, for their values, a piece of the stream at a time.
#pragma once

#include <memory>

#include "sim/exec/core_state.h"
#include "sim/exec/dropped_lanes.h"
#include "sim/exec/interpreter.h"

namespace aivsim {

/// What the executors of one launch share.
struct Executable {
  LaunchState launch;
  std::vector<uint64_t> arguments;
  std::vector<Shortcut> shortcuts = shortcuts_of(launch.code, launch.use_shortcuts && !launch.inspects());
  std::unique_ptr<DroppedLanes> dropped_lanes =
      launch.check ? std::make_unique<DroppedLanes>(launch.code) : nullptr;
};

class Executor final : public BlockSource {
 public:
  explicit Executor(Executable& executable);

  void start(uint64_t block) override;
  void pull(Piece& piece) override;
  double share_done() const override;

 private:
  void step_scalar();
  void run_function();
  /// Runs from the instruction at hand up to the next loop edge, branch or end.
  template <bool Checked>
  void run_basic_block();
  /// Runs an instruction or a jump, and returns where to go on.
  uint32_t step(const Inst& inst, Pipe pipe);
  uint32_t step_loop(const Inst& inst, Pipe pipe);

  Executable& executable_;
  LaunchState& launch_;
  const std::vector<Inst>& insts_;
  CoreState state_;
  Interpreter core_;
  uint32_t pc_ = 0;
  uint32_t function_pc_ = 0;  ///< 0 outside a vector function.
  uint64_t steps_ = 0;        ///< In this piece.
  Piece* piece_ = nullptr;
};

}  // namespace aivsim
