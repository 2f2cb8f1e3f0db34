// Runs a compiled kernel's blocks on one core, as a source of the stream.
//
// A block is a fiber, which calls in here for all that it does on the device, and pauses when its piece is
// full. Each instruction runs at once. In a vector function it runs on the kernel's own variables, and its
// event follows when the call is over and the function has been lowered.
#pragma once

#include "runtime/native/block_storage.h"
#include "runtime/native/block_variables.h"
#include "runtime/native/function/recorder.h"
#include "runtime/native/hooks.h"
#include "runtime/native/kernel.h"
#include "runtime/native/signalling.h"
#include "runtime/native/traps.h"
#include "sim/exec/interpreter.h"

namespace aivsim::native {

class BlockRunner final : public BlockSource {
 public:
  explicit BlockRunner(Kernel& kernel);

  bool may_run_ahead() const override {
    return launch_.may_run_ahead() && kernel_.has_hooks && !kernel_.shape.threads && !threads_;
  }
  void start(uint64_t block) override;
  bool pull(Piece& piece, Turn& turn) override;
  void set_cycle(uint64_t cycle) override { cycle_ = cycle; }
  double share_done() const override { return 0; }

  /// The one whose kernel is calling, or null. Other threads may ask too.
  static BlockRunner* running() {
    const void* const frame = __builtin_frame_address(0);
    return aivsim_stacks.holds(frame) ? static_cast<BlockRunner*>(Fiber::owner_at(address_of(frame)))
                                      : nullptr;
  }
  static void on_trap(void* runner, const Trap& trap);

  // For the kernel, whose call `frame` returns to. A fault ends the block, and the call never returns.
  void issue(const Frame* frame, const Issued& issued) {
    // Nearly every instruction is in a vector function, and has run before.
    const Node* const node = steps_ < quick_steps_ ? finder_.recent_instruction(frame, issued) : nullptr;
    if (node == nullptr) return find_and_run(frame, issued);
    ++steps_;
    guarded(frame, [&] { run_in_function(*node, issued.words); });
  }
  void count_work(const Frame* frame, uint32_t linear, uint32_t other, uint8_t kind) {
    if (threads_) [[unlikely]]
      return add_thread_work(frame, static_cast<ThreadWork>(kind), other, linear);
    if (linear + other == 0) return;
    spend(frame, linear + other);
    if (!in_function() || !recorder_.add_work(frame->return_address, linear, other))
      count_on_scalar_unit(frame, linear + other,
                           std::min(static_cast<ScalarWork>(kind), ScalarWork::kDivide));
  }
  uintptr_t check_access(const Frame* frame, uintptr_t address, size_t bytes, RawAccess access,
                         LineKind line);
  /// `end` is the address of a local variable of the function.
  void begin_function(const Frame* frame, const char* instance, uint32_t line, uintptr_t end);
  void end_function(const Frame* frame);
  void begin_loop(const Frame* frame, bool counted, uint32_t unroll);
  void begin_trip(const Frame* frame);
  void end_loop(const Frame* frame);
  uint32_t hardware_loop_trip(const Frame* frame, size_t level);
  uint64_t nanoseconds(const Frame* frame);
  void* static_ub(const Frame* frame, const void* key, size_t bytes, size_t alignment);
  void declare_buffer(const Frame* frame, uint64_t offset, uint64_t bytes);
  void forget_contents(const Frame* frame, uint64_t offset, uint64_t bytes);
  void warn(const Frame* frame, const char* kind, const std::string& message);
  [[noreturn]] void fault(const Frame* frame, const char* kind, const std::string& message);
  SourceLoc place(const Frame* frame) const;
  void wait_for_turn() const { core_.wait_for_turn(); }
  Turn& own_turn() const {
    wait_for_turn();
    return core_.turn();
  }

  // repeated_calls.cpp
  bool repeat_call(const Frame* frame, std::span<const uint64_t> words);
  void end_call();
  void note_new_register(uintptr_t variable, size_t bytes);
  /// The call under way, if there is one, gets no script.
  void drop_draft() {
    draft_.reset();
    finished_.reset();
  }

  // thread_calls.cpp
  void start_threads(const Frame* frame, const Dim3* threads, void (*function)(const void*),
                     const void* body);
  void add_thread_work(const Frame* frame, ThreadWork work, uint32_t count, uint32_t more_integers);
  /// Calls `step` with the threads of the block. If none is running, it faults and names `what`.
  template <class Step>
  void as_thread(const Frame* frame, const char* what, const Step& step) {
    guarded(frame, [&] {
      if (!threads_) refuse_outside_threads(what);
      step(*threads_);
    });
  }
  bool in_thread() const { return threads_ != nullptr; }
  uint64_t cycle() const { return cycle_.value_or(steps_); }
  const Ctrl& ctrl() const { return core_.specials.ctrl; }

  bool in_function() const { return function_ != nullptr; }
  const Block& block() const { return block_; }
  BlockStorage& storage() { return storage_; }
  Kernel& kernel() { return kernel_; }

 private:
  friend class ThreadBlock;

  /// A store through a pointer, which the kernel makes only after its event.
  struct RawStore {
    const Inst* inst;
    Span span;
    std::vector<uint32_t>* digests;
    size_t place;
  };

  /// The script of the call under way, from these places in the piece and the budget on.
  struct Draft {
    CallScripts::Key key;
    ScriptWriter writer;
    size_t first_event;
    size_t first_span;
    uint64_t first_step;
  };
  struct FinishedDraft {
    CallScripts::Key key;
    CallScript script;
    uint64_t last_step;
  };

  static void enter();
  void resume();
  /// Runs `step`, and faults if it throws.
  template <class Action>
  void guarded(const Frame* frame, const Action& step);
  [[noreturn]] void fail(const Frame* frame);
  [[noreturn]] void stop();
  void pause();
  /// Lets the other cores catch up.
  void end_turn();
  bool is_piece_done() const {
    return piece_->progress != Progress::kMore || piece_->ends_turn ||
           core_.piece_events() >= kStepsPerPiece || core_.piece_spans() >= kSpansPerPiece;
  }
  void spend(const Frame* frame, uint64_t steps) {
    if ((steps_ += steps) > launch_.step_limit ||
        (address_of(frame) & Fiber::kStackMask) < Fiber::kReservedBytes) [[unlikely]]
      refuse_to_go_on(frame);
  }
  [[noreturn]] void refuse_to_go_on(const Frame* frame);
  void report(const Trap& trap);
  /// The kernel's own place stands in for one that names none of the user's code.
  const SourceLoc& or_kernel(const SourceLoc& loc) const;
  /// As place(), but quick, and it stays where it is.
  const SourceLoc& lasting_place(const Frame* frame);

  // instructions.cpp
  void find_and_run(const Frame* frame, Issued issued);
  void bind_scalars(const Node& node, const ArgWords* words);
  uint64_t ub_offset(uintptr_t pointer);
  uint64_t stray_ub_offset(uintptr_t pointer);
  /// Tells the recorder if the kernel has set that variable anew. Gives its entry in `last_results_`.
  uint64_t& note_reset(const Node::ScalarResult& result, const ArgWords* words);
  void give_result(const Node::ScalarResult& result, const ArgWords* words);
  void run_on_scalar_unit(const Node& node, const ArgWords* words);
  void run_in_function(const Node& node, const ArgWords* words);
  void count_on_scalar_unit(const Frame* frame, uint32_t count, ScalarWork kind = ScalarWork::kInteger);
  void add_work(const Inst& inst, uint64_t count);

  [[noreturn]] static void refuse_outside_threads(const char* what);

  // calls.cpp
  /// Comes before a vector function or a SIMT function.
  void prepare_call(const Frame* frame);
  void begin_tape();
  void send_tape();
  void restore_pointers(const Frame* frame);
  void leave_function();

  // repeated_calls.cpp
  std::optional<CallScripts::Key> key_of_call(const Frame* frame, std::span<const uint64_t> words);
  void run_script(const CallScript& script);
  /// A register is as far from `base` as its variable is from the bottom of the stack.
  void use_registers(uint8_t* base);
  /// As Interpreter::run().
  size_t run_for_draft(const Node& node);
  void finish_draft();

  // raw_access.cpp
  /// Nothing for memory of the host that a kernel may use. Throws KernelFault for a wild pointer.
  std::optional<Span> locate_access(uintptr_t address, size_t bytes, bool writes, LineKind line);
  void access_each_word(uintptr_t address, size_t bytes, bool in_ub, bool writes);
  void settle_raw_stores() {
    if (!raw_stores_.empty()) digest_raw_stores();
  }
  void digest_raw_stores();

  Kernel& kernel_;
  const LaunchState& launch_;
  Fiber fiber_;
  Interpreter core_;
  VectorSpecials vector_specials_;
  Block block_;
  BlockStorage storage_;
  BlockVariables variables_;
  std::optional<uint64_t> cycle_;
  PollWatch polls_;
  Piece* piece_ = nullptr;
  uintptr_t stack_end_ = 0;  ///< Of the kernel's frames.
  NodeFinder finder_;
  uintptr_t ub_base_ = 0;  ///< What the last UB pointer had added to its offset.
  std::optional<Trap> trap_;
  std::exception_ptr error_;
  uint64_t steps_ = 0;          ///< In this block.
  uint64_t earlier_steps_ = 0;  ///< In its pieces before this one.
  /// Up to here, instructions may take the quick way. 0 outside a vector function.
  uint64_t quick_steps_ = 0;
  /// The piece is not over, but must wait for its turn.
  bool is_waiting_ = false;

  /// During check_access(): the kernel's place, for all that is issued.
  const Frame* raw_frame_ = nullptr;
  std::vector<RawStore> raw_stores_;

  /// While a SIMT function runs.
  std::unique_ptr<ThreadBlock> threads_;
  bool has_run_ = false;

  RecordedFunction* function_ = nullptr;
  size_t inner_functions_ = 0;
  /// The pointer variables that the open function has post-updated, with what they held before.
  std::vector<std::pair<uintptr_t*, uintptr_t>> advanced_pointers_;
  /// By address, what the last instruction of this call left in each pointer or count that it advanced.
  std::vector<std::pair<uintptr_t, uint64_t>> last_results_;
  Tape tape_;
  Recorder recorder_;
  size_t first_span_ = 0;  ///< Of the tape, in the piece.
  /// Where the stream is in the middle of a call: the beginning of its code.
  const Inst* begun_ = nullptr;
  /// Work for the scalar unit that must wait until the call is over.
  std::map<const Inst*, uint64_t> later_work_;

  std::optional<Draft> draft_;
  std::optional<FinishedDraft> finished_;
  std::vector<uint64_t> key_words_;
  SparseVector<uint8_t> spare_registers_;
};

[[noreturn]] void refuse_host_call();

/// For what a script can stand for. On the host it ends the program.
inline BlockRunner& issuing_block() {
  BlockRunner* const running = BlockRunner::running();
  if (running == nullptr) refuse_host_call();
  return *running;
}

/// For all else.
inline BlockRunner& running_block() {
  BlockRunner& running = issuing_block();
  running.drop_draft();
  return running;
}

template <class Action>
void BlockRunner::guarded(const Frame* frame, const Action& step) {
  // The exception must be over before the fiber is left.
  try {
    core_.x.inst = nullptr;
    return step();
  } catch (...) {
    error_ = std::current_exception();
  }
  fail(frame);
}

}  // namespace aivsim::native
