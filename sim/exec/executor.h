// Runs lowered code: the blocks of one core, for their values, a piece of the stream at a time.
#pragma once

#include <optional>

#include "sim/exec/core_state.h"
#include "sim/exec/coroutine.h"
#include "sim/exec/dropped_lanes.h"
#include "sim/exec/interpreter.h"

namespace aivsim {

std::vector<bool> scriptable_functions(const LaunchState& launch);

/// What the executors of one launch share.
struct Executable {
  LaunchState launch;
  std::vector<uint64_t> arguments;
  std::vector<Shortcut> shortcuts = shortcuts_of(launch.code, launch.use_shortcuts && !launch.inspects());
  std::optional<LiveLanes> lanes = launch.check ? std::optional<LiveLanes>(launch.code) : std::nullopt;
  /// By the Inst::id of its beginning, whether a function's calls may have scripts.
  std::vector<bool> scriptable = scriptable_functions(launch);
  mutable CallScripts scripts{};
};

class Executor final : public BlockSource {
 public:
  explicit Executor(const Executable& executable);
  ~Executor() override;

  bool may_run_ahead() const override { return launch_.may_run_ahead(); }
  void start(uint64_t block) override;
  bool pull(Piece& piece, Turn& turn) override;
  double share_done() const override;

 private:
  void fill_piece();
  [[noreturn]] void fill_pieces_ahead();
  void wait();
  void step_scalar();
  void run_function();
  /// Each gives whether the call has ended.
  bool run_script(const CallScript& script, uint64_t last_step);
  bool run_until(uint64_t last_step);
  /// Runs from the instruction at hand up to the next loop edge, branch or end.
  template <bool Checked>
  void run_basic_block();
  /// Runs an instruction or a jump, and returns where to go on.
  uint32_t step(const Inst& inst, Pipe pipe);
  uint32_t step_loop(const Inst& inst, Pipe pipe);

  const Executable& executable_;
  const LaunchState& launch_;
  const std::vector<Inst>& insts_;
  CoreState state_;
  Interpreter core_;
  uint32_t pc_ = 0;
  uint32_t function_pc_ = 0;    ///< 0 outside a vector function.
  uint64_t steps_ = 0;          ///< In this piece.
  uint64_t earlier_steps_ = 0;  ///< In the block's pieces before it.
  Piece* piece_ = nullptr;
  std::optional<DroppedLanes> dropped_lanes_;
  std::vector<uint64_t> key_words_;
  /// While a call is being written down.
  std::optional<ScriptWriter> script_;

  // A piece that begins ahead of its turn is made on a stack of its own, so that it can wait.
  SparseVector<uint8_t> stack_;
  Coroutine coroutine_;
  bool is_waiting_ = false;
  bool is_abandoned_ = false;
  std::exception_ptr error_;
};

}  // namespace aivsim
