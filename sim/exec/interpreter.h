// Runs single instructions on one core's state, with the checks that need values, and adds their events to a
// piece of the stream. The front end around it decides which instruction comes next.
//
// Instructions run in program order, except that a pipe that waits for a later set keeps its commands
// queued until that set has run.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <set>
#include <utility>

#include "sim/exec/call_script.h"
#include "sim/exec/definedness.h"
#include "sim/exec/launch_state.h"
#include "sim/exec/protocols.h"
#include "sim/exec/shortcuts.h"
#include "sim/exec/sync_state.h"
#include "sim/stream/block_source.h"

namespace aivsim {

/// Small enough that a piece stays in the host's cache, and that cores take turns often.
inline constexpr uint64_t kStepsPerPiece = 2048;
inline constexpr size_t kSpansPerPiece = 8192;

/// Of a launch that has used up its budget.
KernelFault too_many_instructions(uint64_t limit);

class Interpreter final : private Environment {
 public:
  /// The owner points `x` at its registers and its UB. `wait` makes its pull() give false, and returns in the
  /// next.
  Interpreter(const LaunchState& launch, std::vector<uint64_t> initial_scalars, std::function<void()> wait);

  /// Unless `resets_ub`, the owner sees to the shadow of UB.
  void start(uint64_t block, bool resets_ub = true);
  /// Empties `piece`, which takes what follows.
  void begin_piece(Piece& piece, Turn& turn);
  void end_piece();
  Turn& turn() const { return *turn_; }
  void wait_for_turn() const {
    while (turn_->is_ahead()) wait_();
  }

  /// Makes `inst` the instruction at hand, on the scalar unit's own registers.
  void select(const Inst& inst) {
    x.inst = &inst;
    x.scalars = scalars.data();
    x.specials = &specials;
  }

  /// Each runs `x.inst` without an event, and returns how many spans it added to `x.spans`.
  size_t run();
  template <bool Checked>
  size_t run(const Shortcut& shortcut);
  size_t run(const Shortcut& shortcut);
  /// Does the rest of the call whose beginning is the piece's last event.
  void run(const CallScript& script);
  ScriptWriter new_script() const { return ScriptWriter(static_cast<uint32_t>(scalars.size() - 1)); }
  /// Of the call that has just ended, which began at these places in the piece.
  CallBody body_of_call(size_t first_event, size_t first_span) const {
    return body_of_last_call(*piece_, first_event, first_span,
                             ub_limit(launch_.code, launch_.usable_ub_bytes));
  }
  /// With those that its calls' bodies hold.
  size_t piece_events() const { return piece_->events.size() + events_in_bodies_; }
  size_t piece_spans() const { return piece_->spans.size() + spans_in_bodies_; }
  /// Of what the last one produced, if the launch wants digests.
  uint32_t digest() const { return digest_; }
  const EventMask& mask() const { return mask_; }

  /// Runs `x.inst` with its event.
  void execute(EventKind kind, Pipe pipe);
  void emit(const Inst& inst, EventKind kind, Sync on, size_t spans = 0) {
    // In place: a copy would wait for the stores of its fields.
    piece_->events.emplace_back() = {&inst, static_cast<uint32_t>(spans), kind, on};
  }

  /// Each takes `x.inst` from the scalar unit: a Step::kSync, or a command for `pipe`.
  void synchronize();
  void enqueue(Pipe pipe) { enqueue(pipe, {x.inst}); }
  /// Runs one queued command, if any can go on.
  bool run_queued() { return queued_ != 0 && run_first_queued(); }
  bool has_queued() const { return queued_ != 0; }
  bool is_waiting(Pipe pipe) const { return !queues_[index_of(pipe)].empty(); }
  /// The Step::kBeginFunction that the vector pipe has come to since the last call, or null.
  const Inst* take_begun() { return std::exchange(begun_, nullptr); }

  /// Call after the last instruction of each vector function.
  void end_function() {
    if (launch_.check) protocols_.end_function(x);
  }

  /// An error after which the block goes on.
  void add_error(const char* kind, const std::string& message, const SourceLoc& loc);
  /// Each ends the block.
  void finish();
  void fault(const char* kind, const std::string& message, const SourceLoc& loc);
  /// Of `x.inst`.
  void fault(const KernelFault& fault);
  void report_deadlock(const SyncRequest* scalar_wait = nullptr);

  /// Null without checks.
  Definedness* definedness() { return definedness_.get(); }

  Context x;
  std::vector<uint64_t> scalars;
  ScalarSpecials specials;

 private:
  /// Work that a pipe cannot do yet, with the scalar state it was queued under.
  struct Queued {
    SyncRequest request;
    std::vector<uint64_t> operands{};
    ScalarSpecials specials{};
  };

  uint8_t* global(const Span& span) override;
  bool copy_out(const Span& dest, const uint8_t* from, uint64_t stride) override;
  bool is_in_buffer(uint64_t gm_address) const override;
  void warn(const char* kind, const Inst& inst, std::string message) override;

  void run(const CallScript::Section& section);
  uint8_t* resolve(const Span& span);
  void end_line();
  void report_trespass(const KernelFault& error);
  void check_reserved(std::span<const Span> spans);
  void inspect(std::span<const Span> spans);
  /// Before each instruction, if the launch has a breakpoint.
  void pass(Breakpoint& breakpoint);
  void enqueue(Pipe pipe, const SyncRequest& request);
  void run_command(Pipe pipe, const SyncRequest& request);
  bool run_first_queued();

  const LaunchState& launch_;
  std::function<void()> wait_;
  Turn* turn_ = nullptr;
  std::unique_ptr<Definedness> definedness_;
  std::vector<uint64_t> queued_scalars_;
  ScalarSpecials queued_specials_;
  SyncState sync_;
  Protocols protocols_;
  std::array<std::deque<Queued>, kPipeCount> queues_;
  size_t queued_ = 0;
  /// Those that were reported for bytes that they should not touch, though the block goes on.
  std::set<const Inst*> trespassers_;
  std::optional<Diagnostic> open_line_;
  const Inst* begun_ = nullptr;
  Piece* piece_ = nullptr;
  size_t events_in_bodies_ = 0;
  size_t spans_in_bodies_ = 0;
  uint32_t digest_ = 0;
  EventMask mask_;
  uint64_t watched_ = 0;  ///< Times that this block has shown registers.
  /// While the block is on the breakpoint's line, the instruction with which it came there.
  const Inst* visitor_ = nullptr;
  uint64_t earlier_events_ = 0;  ///< In the block's pieces before this one.
};

template <bool Checked>
[[gnu::always_inline]] inline size_t Interpreter::run(const Shortcut& shortcut) {
  using Kind = Shortcut::Kind;
  if (shortcut.kind == Kind::kNone ||
      (Checked && (definedness_->tainted_registers() & shortcut.registers) != 0))
    return run();
  if (shortcut.kind != Kind::kAccess) {
    shortcut.exec(x);
    return 0;
  }
  const size_t first_span = x.spans->size();
  shortcut.exec(x);
  const std::span<const Span> spans = std::span(*x.spans).subspan(first_span);
  if (Checked && !spans.empty()) {
    if (spans.size() != 1 || spans[0].end() > launch_.usable_ub_bytes) check_reserved(spans);
    definedness_->after_clean_access(x, spans);
  }
  return spans.size();
}

[[gnu::always_inline]] inline size_t Interpreter::run(const Shortcut& shortcut) {
  return launch_.check ? run<true>(shortcut) : run<false>(shortcut);
}

}  // namespace aivsim
