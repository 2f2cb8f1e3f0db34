// Runs the blocks of one core for their values, a piece of the stream at a time.
//
// Instructions run in program order, except that a pipe that waits for a later set keeps its commands
// queued until that set has run.
#pragma once

#include <deque>
#include <memory>

#include "sim/exec/core_state.h"
#include "sim/exec/definedness.h"
#include "sim/exec/dropped_lanes.h"
#include "sim/exec/recollection.h"
#include "sim/exec/shortcuts.h"
#include "sim/exec/sync_state.h"
#include "sim/stream/buffers.h"

namespace aivsim {

/// What the executors of one launch share.
struct LaunchState {
  const Code& code;
  const Buffers& memory;
  std::vector<uint64_t> arguments;
  uint64_t blocks = 1;
  size_t ub_bytes = 0;
  size_t usable_ub_bytes = 0;  ///< The rest belongs to the compiler.
  bool check = true;
  uint64_t step_limit = 0;
  bool digests = false;
  uint32_t watched_line = 0;
  uint64_t watched_block = 0;
  bool use_shortcuts = true;
  Recollection* recollection = nullptr;
  uint64_t steps = 0;
  std::vector<Shortcut> shortcuts = shortcuts_of(code, use_shortcuts && !digests && watched_line == 0);
  std::unique_ptr<DroppedLanes> dropped_lanes = check ? std::make_unique<DroppedLanes>(code) : nullptr;
};

/// Throws the KernelFault of a launch that has used up its budget.
[[noreturn]] void refuse_more_instructions(uint64_t limit);

class Executor final : public BlockSource, private Environment {
 public:
  explicit Executor(LaunchState& launch);

  void start(uint64_t block) override;
  void pull(Piece& piece) override;
  double share_done() const override;

 private:
  /// Work that a pipe cannot do yet, with the scalar state it was queued under.
  struct Queued {
    SyncRequest request;
    std::vector<uint64_t> operands{};
    ScalarSpecials specials{};
  };

  uint8_t* global(const Span& span) override { return launch_.memory.resolve(span); }
  void warn(const char* kind, const Inst& inst, std::string message) override;
  void recall(Context& x) override;

  void step_scalar();
  void run_function();
  /// Runs from `x_.inst` up to the next loop edge, branch or end.
  template <bool Checked>
  void run_stretch();
  /// Runs an instruction or a jump, and returns where to go on.
  uint32_t step(const Inst& inst, Pipe pipe);
  uint32_t step_loop(const Inst& inst, Pipe pipe);
  void execute(const Inst& inst, EventKind kind, Pipe pipe);
  void inspect(std::span<const Span> spans);
  void emit(const Inst& inst, EventKind kind, Sync on, size_t spans = 0);

  void synchronize(const Inst& inst);
  void enqueue(Pipe pipe, const SyncRequest& request);
  void run_command(Pipe pipe, const SyncRequest& request);
  bool run_queued();
  void finish();
  void report_deadlock(const SyncRequest* scalar_wait);

  LaunchState& launch_;
  const std::vector<Inst>& insts_;
  CoreState state_;
  std::unique_ptr<Definedness> definedness_;
  std::vector<uint64_t> scalars_;
  std::vector<uint64_t> queued_scalars_;
  ScalarSpecials specials_;
  ScalarSpecials queued_specials_;
  Context x_;
  SyncState sync_;
  std::array<std::deque<Queued>, kPipeCount> queues_;
  size_t queued_ = 0;
  const Inst* first_blocked_ = nullptr;
  uint32_t pc_ = 0;
  uint32_t function_pc_ = 0;  ///< 0 outside a vector function.
  uint64_t steps_ = 0;        ///< In this piece.
  Piece* piece_ = nullptr;
  uint64_t watched_ = 0;  ///< Times that this block has shown registers.
};

}  // namespace aivsim
