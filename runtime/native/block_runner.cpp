// How a block starts, pauses and ends.
#include "runtime/native/block_runner.h"

#include <cstring>

#include "runtime/native/symbols.h"

namespace aivsim::native {
namespace {

constexpr const char* kStackIsFull =
    "the kernel's stack is full; does a recursion never end, or is a local array too large?";

}  // namespace

BlockRunner::BlockRunner(Kernel& kernel)
    : kernel_(kernel),
      launch_(kernel.launch),
      fiber_(kernel.stacks.of(kernel.cores), launch_.ub_bytes, this),
      core_(launch_, std::vector<uint64_t>(kScalarSlots),
            [this] {
              is_waiting_ = true;
              fiber_.pause();
            }),
      finder_(kernel.nodes),
      recorder_(tape_, finder_) {
  Context& x = core_.x;
  use_registers(fiber_.stack());
  x.ub = fiber_.ub();
  x.ub_bytes = launch_.ub_bytes;
  x.vector_specials = &vector_specials_;
  block_.core = kernel.cores++;
}

void BlockRunner::start(uint64_t block) {
  // The blocks of a SIMT kernel are many and short, and can have touched only what they declared.
  const bool resets_all = !std::exchange(has_run_, true) || !kernel_.shape.threads;
  if (resets_all) std::memset(fiber_.ub(), kPoison, launch_.ub_bytes);
  for (const UbBuffer& buffer : std::span(storage_.buffers).first(resets_all ? 0 : storage_.buffers.size())) {
    std::memset(fiber_.ub() + buffer.address, kPoison, buffer.bytes);
    if (core_.definedness() != nullptr) core_.definedness()->reset(buffer.address, buffer.bytes);
  }
  core_.start(block, resets_all);
  core_.specials.ctrl.bits = kCtrlAtLaunch;
  vector_specials_ = {};
  block_ = {block, launch_.blocks, fiber_.ub(), launch_.usable_ub_bytes, block_.core};
  variables_ = {};
  storage_ = BlockStorage(launch_.usable_ub_bytes);
  polls_ = {};
  steps_ = earlier_steps_ = 0;
  fiber_.start(enter);
}

bool BlockRunner::pull(Piece& piece, Turn& turn) {
  if (!std::exchange(is_waiting_, false)) core_.begin_piece(piece, turn);
  piece_ = &piece;
  if (!trap_) resume();
  is_waiting_ = is_waiting_ || (trap_ && turn.is_ahead());
  if (is_waiting_) return false;
  if (trap_) report(*trap_);
  piece.steps = steps_ - std::exchange(earlier_steps_, steps_);
  if (piece.progress == Progress::kFaulted) {
    if (const std::optional<uint32_t> thread = threads_ ? threads_->lanes().running() : std::nullopt)
      piece.findings.back().message.insert(0, threads_->lanes().name_of(*thread) + ": ");
    // A call that did not end has no events.
    size_t spans = 0;
    for (const Event& event : piece.events) spans += event.spans;
    piece.spans.resize(spans);
  } else {
    settle_raw_stores();
  }
  core_.end_piece();
  tape_.shrink();
  return true;
}

void BlockRunner::resume() {
  // Ahead of its turn it waits before it uses any global, and it never waits after that.
  const bool has_turn = !core_.turn().is_ahead();
  // A flush runs the other blocks from within one.
  void* const outer = Traps::watch(this);
  if (has_turn) variables_.bring_in();
  if (threads_) {
    core_.turn().complete_writes();
    threads_->lanes().bring_in();
  }
  fiber_.resume();
  if (threads_) threads_->lanes().put_away();
  if (has_turn) variables_.put_away();
  Traps::watch(outer);
}

void BlockRunner::enter() {
  BlockRunner& self = running_block();
  const auto* const frame = AIVSIM_FRAME;
  self.finder_.scope = {self.stack_end_ = address_of(frame)};
  self.guarded(frame, [&] {
    try {
      self.kernel_.body();
    } catch (const std::exception& error) {
      self.core_.x.inst = nullptr;
      throw KernelFault(kinds::kInvalidOperand, "the kernel threw an exception: {}", error.what());
    } catch (...) {
      self.core_.x.inst = nullptr;
      throw KernelFault(kinds::kInvalidOperand, "the kernel threw an exception");
    }
    self.core_.finish();
  });
  self.stop();
}

[[gnu::noinline]] void BlockRunner::pause() {
  if (piece_->progress == Progress::kFaulted) stop();
  draft_.reset();
  fiber_.pause();
}

void BlockRunner::end_turn() {
  if (piece_->events.empty()) return;
  piece_->ends_turn = true;
  pause();
}

[[gnu::noinline]] void BlockRunner::fail(const Frame* frame) {
  // For place(), which must not pause within a `catch`.
  wait_for_turn();
  try {
    std::rethrow_exception(std::exchange(error_, nullptr));
  } catch (const KernelFault& error) {
    core_.x.inst != nullptr ? core_.fault(error) : core_.fault(error.kind(), error.what(), place(frame));
  } catch (const InputError& error) {
    core_.fault(kinds::kInvalidOperand, error.what(), error.loc().file.empty() ? place(frame) : error.loc());
  } catch (const std::exception& error) {
    core_.fault(kinds::kInvalidOperand, error.what(), place(frame));
  } catch (...) {
    core_.fault(kinds::kInvalidOperand, "the kernel threw an exception", place(frame));
  }
  stop();
}

/// The fiber is left without unwinding, as the kernel may be compiled without exceptions.
[[gnu::noinline]] void BlockRunner::stop() {
  for (;;) fiber_.pause();
}

[[gnu::noinline]] SourceLoc BlockRunner::place(const Frame* frame) const {
  wait_for_turn();
  return or_kernel(locate(return_addresses(raw_frame_ != nullptr ? raw_frame_ : frame, stack_end_)));
}

const SourceLoc& BlockRunner::or_kernel(const SourceLoc& loc) const {
  const bool is_in_runtime = loc.stack != nullptr && !has_line_information(loc) &&
                             loc.stack->frames[shown_frame(loc.stack->frames)].in_library;
  return loc.file.empty() || is_in_runtime ? launch_.code.loc : loc;
}

void BlockRunner::fault(const Frame* frame, const char* kind, const std::string& message) {
  core_.fault(kind, message, place(frame));
  stop();
}

void BlockRunner::warn(const Frame* frame, const char* kind, const std::string& message) {
  piece_->findings.push_back({Severity::kWarning, kind, message, {place(frame)}});
}

[[gnu::noinline]] void BlockRunner::refuse_to_go_on(const Frame* frame) {
  guarded(frame, [&] {
    if (steps_ > launch_.step_limit) throw too_many_instructions(launch_.step_limit);
    throw KernelFault(kinds::kStackOverflow, kStackIsFull);
  });
  stop();
}

uint64_t BlockRunner::nanoseconds(const Frame* frame) {
  if (in_function() || threads_)
    fault(frame, kinds::kInvalidOperand, "the cycle counter cannot be read in a vector function");
  settle_raw_stores();
  spend(frame, 1);
  count_on_scalar_unit(frame, 1);
  // The core pulls the next piece when its scalar unit is through with this one, and never ahead of that.
  end_turn();
  return cycle_ ? static_cast<uint64_t>(static_cast<double>(*cycle_) * 1000 / kernel_.config.chip.clock_mhz)
                : steps_;
}

void* BlockRunner::static_ub(const Frame* frame, const void* key, size_t bytes, size_t alignment) {
  // An overrun of a thread's array then meets no other. The room is there, since their cache needs more.
  constexpr uint64_t kRedZoneBytes = 512;
  uint64_t offset = 0;
  const uint64_t top = storage_.arrays_begin();
  guarded(frame, [&] { offset = storage_.ub_array(key, bytes, alignment, threads_ ? kRedZoneBytes : 0); });
  if (offset < top) {
    kernel_.code.add_static_array(offset);
    declare_buffer(frame, offset, bytes);
  }
  return fiber_.ub() + offset;
}

const SourceLoc& BlockRunner::lasting_place(const Frame* frame) {
  static const char mark = 0;
  const SourceLoc* loc = nullptr;
  guarded(frame, [&] { loc = &finder_.site(frame, &mark, 0).loc; });
  return or_kernel(*loc);
}

void BlockRunner::declare_buffer(const Frame* frame, uint64_t offset, uint64_t bytes) {
  if (bytes == 0 || offset + bytes > launch_.ub_bytes) return;
  const UbBuffer buffer{offset, bytes, lasting_place(frame), true};
  storage_.add_buffer(buffer);
  piece_->declarations.push_back(
      {static_cast<uint32_t>(piece_->events.size()), kernel_.code.add_buffer(buffer)});
}

void BlockRunner::forget_contents(const Frame* frame, uint64_t offset, uint64_t bytes) {
  // A command that still waits may be the last to read them.
  if (core_.definedness() != nullptr && !core_.has_queued())
    core_.definedness()->forget(offset, bytes, lasting_place(frame));
}

void BlockRunner::on_trap(void* runner, const Trap& trap) {
  auto* const self = static_cast<BlockRunner*>(runner);
  self->trap_ = trap;
  self->stop();
}

void BlockRunner::report(const Trap& trap) {
  const uintptr_t bottom = address_of(fiber_.stack());
  const auto is_readable = [&](uintptr_t address) {
    return address >= bottom + Fiber::kGuardBytes && address < stack_end_;
  };
  std::vector<uintptr_t> addresses{trap.instruction + 1};
  // NOLINTBEGIN(performance-no-int-to-ptr)
  // After a call through a wild pointer, only the return address has been pushed.
  if (trap.signal == SIGSEGV && trap.address == trap.instruction && is_readable(trap.stack_pointer))
    addresses = {*reinterpret_cast<const uintptr_t*>(trap.stack_pointer)};
  if (is_readable(trap.frame))
    for_each_frame(reinterpret_cast<const Frame*>(trap.frame), stack_end_,
                   [&](uintptr_t address) { addresses.push_back(address); });
  // NOLINTEND(performance-no-int-to-ptr)
  const SourceLoc loc = or_kernel(locate(addresses));

  if (trap.signal == SIGFPE) {
    core_.fault(kinds::kInvalidOperand, "an integer is divided by zero, or the lowest one by -1", loc);
  } else if (trap.signal == SIGABRT) {
    core_.fault(kinds::kAborted, "the kernel aborts", loc);
  } else if (trap.signal == SIGILL) {
    core_.fault(kinds::kAborted, "the kernel traps, or reaches code that its compiler took to be unreachable",
                loc);
  } else if (trap.address - bottom < Fiber::kGuardBytes || !is_readable(trap.stack_pointer)) {
    core_.fault(kinds::kStackOverflow, kStackIsFull, loc);
  } else {
    core_.fault(
        kinds::kOutOfBounds,
        fmt::format("a wild pointer leads to address {:#x}, or to a constant that is written", trap.address),
        loc);
  }
}

}  // namespace aivsim::native
