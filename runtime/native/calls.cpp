// How a block records the call of a vector function, and hands it to the stream.
#include <utility>

#include "runtime/native/block_runner.h"
#include "runtime/native/sharing.h"

namespace aivsim::native {
namespace {

/// A function that the user wrote is shown at its name, and a library's where the user called it.
SourceLoc function_place(SourceLoc loc, uint32_t line) {
  if (line == 0 || loc.stack == nullptr || loc.stack->frames.front().in_library) return loc;
  loc.line = line;
  loc.column = 0;
  return loc;
}

}  // namespace

void BlockRunner::prepare_call(const Frame* frame) {
  if (threads_)
    fault(frame, kinds::kInvalidOperand, "a thread cannot call a vector function, or start threads");
  if (storage_.before_function != nullptr) storage_.before_function();
  settle_raw_stores();
  spend(frame, 1);
  guarded(frame, [&] {
    if (core_.is_waiting(Pipe::kVector)) {
      core_.report_deadlock();
      Diagnostic& finding = piece_->findings.back();
      finding.message +=
          ". A set that comes later in the program than a vector function that waits for it is not supported";
      finding.locations.push_back(place(frame));
      stop();
    }
  });
}

void BlockRunner::begin_function(const Frame* frame, const char* instance, uint32_t line, uintptr_t end) {
  if (in_function()) {
    ++inner_functions_;
    return;
  }
  prepare_call(frame);
  guarded(frame, [&] {
    const Site& site = finder_.site(frame, instance, end & Fiber::kStackMask);
    RecordedFunction* function = kernel_.functions.find(site);
    if (function == nullptr) {
      hold_other_blocks();
      const std::vector<uintptr_t> all = return_addresses(frame, stack_end_);
      function =
          &kernel_.functions.add(site, {function_place(site.loc, line),
                                        instance,
                                        {all.begin() + std::ssize(return_addresses(frame, end)), all.end()}});
    }
    function_ = function;
    advanced_pointers_.clear();
    last_results_.clear();
    finder_.scope = {end, &site, function->callers};
    quick_steps_ = launch_.digests ? 0 : launch_.step_limit;
    begin_tape();
  });
}

[[gnu::noinline]] void BlockRunner::begin_tape() {
  core_.x.scalars = core_.scalars.data();
  core_.x.specials = &core_.specials;
  first_span_ = piece_->spans.size();
  recorder_.begin_tape();
}

[[gnu::noinline]] void BlockRunner::send_tape() {
  settle_raw_stores();
  const CallEvents& call = kernel_.functions.events_of(*function_, tape_);
  const auto end_code = [&] {
    const Inst* const begin = std::exchange(begun_, nullptr);
    core_.emit(launch_.code.insts[begin->target - 1], EventKind::kEndFunction, {.pipe = Pipe::kVector});
  };
  // A long call that finds a new way goes on in the new code, as if that were called.
  if (begun_ != nullptr && begun_ != function_->begin) end_code();
  if (begun_ == nullptr) {
    begun_ = function_->begin;
    for (const EventKind kind : {EventKind::kEnqueue, EventKind::kBeginFunction})
      core_.emit(*begun_, kind, {.pipe = Pipe::kVector});
  }
  call.append_to(*piece_, first_span_, tape_);
  if (!tape_.is_cut) end_code();
}

/// The vector unit advances its own copy of a pointer, which never comes back to the scalar unit.
void BlockRunner::restore_pointers(const Frame* frame) {
  for (const auto& [variable, value] : advanced_pointers_) {
    const bool is_gone =
        fiber_.is_on_stack(address_of(variable)) && address_of(variable) < address_of(frame + 1);
    if (!is_gone) *variable = value;
  }
}

void BlockRunner::leave_function() {
  core_.end_function();
  // The next function's variables take the same places on the stack.
  if (Definedness* definedness = core_.definedness()) definedness->clear_registers();
}

void BlockRunner::end_function(const Frame* frame) {
  if (inner_functions_ != 0) {
    --inner_functions_;
    return;
  }
  restore_pointers(frame);
  guarded(frame, [&] {
    send_tape();
    leave_function();
    if (!later_work_.empty()) drop_draft();
    if (draft_) finish_draft();
    function_ = nullptr;
    quick_steps_ = 0;
    finder_.scope = {stack_end_};
    for (const auto& [inst, count] : later_work_) add_work(*inst, count);
    later_work_.clear();
    if (is_piece_done()) pause();
  });
}

void BlockRunner::begin_loop(const Frame* frame, bool counted, uint32_t unroll) {
  guarded(frame, [&] { recorder_.begin_loop(finder_.loop(frame, counted, unroll)); });
}

void BlockRunner::begin_trip(const Frame* frame) {
  spend(frame, 1);
  guarded(frame, [&] {
    while (!recorder_.begin_trip()) {
      send_tape();
      pause();
      begin_tape();
    }
  });
}

uint32_t BlockRunner::hardware_loop_trip(const Frame* frame, size_t level) {
  const std::optional<uint32_t> trip = recorder_.counted_trip(level);
  if (!trip) {
    fault(frame, kinds::kInvalidOperand,
          fmt::format("an address register with {} strides needs as many hardware loops around it, each with "
                      "a uint16_t counter from 0 in steps of 1",
                      level + 1));
  }
  return *trip;
}

void BlockRunner::end_loop(const Frame* frame) {
  guarded(frame, [&] { recorder_.end_loop(); });
}

}  // namespace aivsim::native
