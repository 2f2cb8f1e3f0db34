// How a block runs a call of asc_vf_call() from a script, in place of the kernel's own code.
//
// A script is kept only of a call that did nothing but loop, compute on its arguments and issue instructions.
// So whatever else a kernel asks of the runtime ends the draft.
#include "runtime/native/block_runner.h"

namespace aivsim::native {
namespace {

constexpr uint32_t kPlaceSlot = kOperandSlots - 1;
constexpr uint32_t kSizeSlot = kOperandSlots - 2;

void clear_register(Context& x) {
  std::memset(reinterpret_cast<uint8_t*>(x.vectors) + x.scalars[kPlaceSlot], 0, x.scalars[kSizeSlot]);
}
const Shortcut kClearRegister{Shortcut::Kind::kCompute, clear_register};

}  // namespace

std::optional<CallScripts::Key> BlockRunner::key_of_call(const Frame* frame,
                                                         std::span<const uint64_t> words) {
  key_words_.assign({finder_.hash_of(frame, nullptr, 0), kernel_.flushes});
  for (const uint64_t word : words) {
    // No hook sees what it does through such a pointer.
    if (fiber_.is_on_stack(word)) return std::nullopt;
    const bool is_in_ub = word - address_of(fiber_.ub()) < launch_.ub_bytes;
    key_words_.insert(key_words_.end(),
                      {is_in_ub ? word - address_of(fiber_.ub()) : word, is_in_ub ? 1U : 0U});
  }
  return CallScripts::key_of(key_words_, core_.specials);
}

bool BlockRunner::repeat_call(const Frame* frame, std::span<const uint64_t> words) {
  drop_draft();
  if (!launch_.uses_scripts() || !kernel_.has_hooks || in_function() || threads_ ||
      storage_.before_function != nullptr || core_.is_waiting(Pipe::kVector) || is_piece_done())
    return false;
  const std::optional<CallScripts::Key> key = key_of_call(frame, words);
  if (!key) return false;
  const auto [script, is_wanted] = kernel_.scripts.find(*key);
  if (is_wanted) draft_ = {*key, core_.new_script(), piece_->events.size(), piece_->spans.size(), steps_};
  // The piece and the budget must end where they would without the script.
  if (script == nullptr || core_.piece_events() + script->prologue.size() >= kStepsPerPiece ||
      steps_ + script->steps >= launch_.step_limit)
    return false;
  guarded(frame, [&, &own = *script] { run_script(own); });
  if (is_piece_done()) pause();
  return true;
}

/// The function's variables would lie where the runtime's own frames are now.
void BlockRunner::run_script(const CallScript& script) {
  if (spare_registers_.empty()) spare_registers_.resize(Fiber::kStackBytes);
  piece_->events.insert(piece_->events.end(), script.prologue.begin(), script.prologue.end());
  core_.x.scalars = core_.scalars.data();
  core_.x.specials = &core_.specials;
  use_registers(spare_registers_.data());
  core_.run(script);
  use_registers(fiber_.stack());
  leave_function();
  steps_ += script.steps;
}

void BlockRunner::use_registers(uint8_t* base) {
  Context& x = core_.x;
  x.index_vectors = x.vectors = reinterpret_cast<VReg*>(base);
  x.control_masks = x.masks = reinterpret_cast<Mask*>(base);
  x.aligns = reinterpret_cast<AlignReg*>(base);
}

void BlockRunner::note_new_register(uintptr_t variable, size_t bytes) {
  if (draft_)
    draft_->writer.add({&kClearRegister, {kPlaceSlot, kSizeSlot}, {variable & Fiber::kStackMask, bytes}});
}

[[gnu::noinline]] size_t BlockRunner::run_for_draft(const Node& node) {
  if (!is_scriptable(node.decoded)) draft_.reset();
  if (!draft_ || node.decoded.form.info->role == Role::kScalar) return core_.run(node.shortcut);
  draft_->writer.before(core_.x, node.shortcut);
  const size_t spans = core_.run(node.shortcut);
  draft_->writer.after(core_.x);
  // Each block is told once of an access to the reserved bytes.
  const auto is_reserved = [&](const Span& span) { return span.end() > launch_.usable_ub_bytes; };
  if (std::ranges::any_of(std::span(piece_->spans).last(spans), is_reserved)) draft_.reset();
  return spans;
}

void BlockRunner::finish_draft() {
  std::optional<Draft> draft = std::exchange(draft_, std::nullopt);
  const std::vector<Event>& events = piece_->events;
  const auto first = events.begin() + static_cast<ptrdiff_t>(draft->first_event);
  const auto begin = std::find_if(first, events.end(),
                                  [](const Event& event) { return event.kind == EventKind::kBeginFunction; });
  CallScript script =
      std::move(draft->writer)
          .finish(core_.body_of_call(begin - events.begin(), draft->first_span), steps_ - draft->first_step);
  script.prologue.assign(first, begin + 1);
  finished_ = {draft->key, std::move(script), steps_};
}

/// The function must have been all of the call.
void BlockRunner::end_call() {
  draft_.reset();
  if (finished_ && finished_->last_step == steps_)
    kernel_.scripts.add(finished_->key, std::move(finished_->script));
  finished_.reset();
}

}  // namespace aivsim::native
