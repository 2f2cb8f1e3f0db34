// How a block runs its instructions and its scalar code.
#include "runtime/native/block_runner.h"

namespace aivsim::native {
namespace {

/// Pointers this near to UB are taken as meant for it, so that an overrun is reported as one.
constexpr uint64_t kNearUb = uint64_t{1} << 31;

/// What its variable holds now.
uint64_t value_of(const Node::ScalarResult& result, const ArgWords* words) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto* const variable = reinterpret_cast<const uint8_t*>(words[result.variable.argument].value);
  return load_bits(variable,
                   result.tag.kind == ArgKind::kUbResult ? sizeof(uintptr_t) : bytes_of(result.tag.type));
}

}  // namespace

uint64_t BlockRunner::ub_offset(uintptr_t pointer) {
  ub_base_ = address_of(fiber_.ub());
  return pointer - ub_base_ < launch_.ub_bytes ? pointer - ub_base_ : stray_ub_offset(pointer);
}

[[gnu::noinline]] uint64_t BlockRunner::stray_ub_offset(uintptr_t pointer) {
  ub_base_ = pointer + kNearUb < 2 * kNearUb ? 0 : address_of(fiber_.ub());
  const uint64_t offset = pointer - ub_base_;
  if (offset < launch_.ub_bytes) return offset;
  if (offset + kNearUb < 2 * kNearUb && !fiber_.is_on_stack(pointer) && !kernel_.memory.covers(pointer))
    return offset;
  throw KernelFault(kinds::kOutOfBounds, "a pointer to UB is needed, but this one points {}",
                    fiber_.is_on_stack(pointer) ? "to a local variable" : "to GM or to the host");
}

void BlockRunner::bind_scalars(const Node& node, const ArgWords* words) {
  uint64_t* value = core_.scalars.data();
  for (const Node::Scalar& scalar : node.scalars) {
    const ArgWords& word = words[scalar.argument];
    *value++ = scalar.kind == ArgKind::kScalar ? word.value
               : scalar.kind == ArgKind::kUb   ? ub_offset(word.value)
                                               : kernel_.memory.address_of(word.value) + word.detail;
  }
}

void BlockRunner::give_result(const Node::ScalarResult& result, const ArgWords* words) {
  const bool is_pointer = result.tag.kind == ArgKind::kUbResult;
  const uintptr_t variable = words[result.variable.argument].value;
  // NOLINTBEGIN(performance-no-int-to-ptr)
  if (!is_pointer)
    return store_bits(reinterpret_cast<uint8_t*>(variable), bytes_of(result.tag.type),
                      core_.scalars[result.slot]);
  auto* const pointer = reinterpret_cast<uintptr_t*>(variable);
  // NOLINTEND(performance-no-int-to-ptr)
  if (std::none_of(advanced_pointers_.begin(), advanced_pointers_.end(),
                   [&](const auto& known) { return known.first == pointer; }))
    advanced_pointers_.emplace_back(pointer, *pointer);
  *pointer = core_.scalars[result.slot] + ub_base_;
}

uint64_t& BlockRunner::note_reset(const Node::ScalarResult& result, const ArgWords* words) {
  const uintptr_t variable = words[result.variable.argument].value;
  const auto known = std::find_if(last_results_.begin(), last_results_.end(),
                                  [&](const auto& entry) { return entry.first == variable; });
  if (known == last_results_.end() || known->second != value_of(result, words)) recorder_.add_reset();
  return known != last_results_.end() ? known->second : last_results_.emplace_back(variable, 0).second;
}

void BlockRunner::run_in_function(const Node& node, const ArgWords* words) {
  Context& x = core_.x;
  x.inst = &node.decoded;
  bind_scalars(node, words);
  if (node.may_be_hoisted) {
    uint64_t hash = 0;
    for (size_t i = 0; i < node.scalars.size(); ++i) hash = mix(hash, x.scalars[i]);
    tape_.scalars.push_back(hash);
  }
  uint64_t* const left = node.scalar_result ? &note_reset(*node.scalar_result, words) : nullptr;
  const uint32_t active = launch_.check ? node.lanes.active_bytes(x) : kVectorBytes;
  const size_t spans = draft_ ? run_for_draft(node) : core_.run(node.shortcut);
  recorder_.add(node, spans, active);
  if (left == nullptr) return;
  give_result(*node.scalar_result, words);
  *left = value_of(*node.scalar_result, words);
}

void BlockRunner::run_on_scalar_unit(const Node& node, const ArgWords* words) {
  const Inst& inst = *node.listed;
  drop_draft();
  core_.select(inst);
  bind_scalars(node, words);
  if (launch_.blocks > 1 && raw_frame_ == nullptr && may_signal(core_.x)) end_turn();
  const size_t first_span = piece_->spans.size();
  if (inst.step == Step::kSync) {
    core_.synchronize();
  } else if (inst.step == Step::kQueue) {
    core_.enqueue(inst.form.info->pipe);
  } else {
    core_.execute(EventKind::kInstruction, Pipe::kScalar);
  }
  if (node.scalar_result) give_result(*node.scalar_result, words);
  while (piece_->progress == Progress::kMore && core_.run_queued()) continue;
  if (launch_.blocks > 1 && polls_.is_poll(std::span(piece_->spans).subspan(first_span)))
    piece_->ends_turn = true;
  // A raw access is still to be made.
  if (raw_frame_ != nullptr ? piece_->progress != Progress::kMore : is_piece_done()) pause();
}

[[gnu::noinline]] void BlockRunner::find_and_run(const Frame* frame, Issued issued) {
  if (threads_) {
    fault(frame, kinds::kInvalidOperand,
          fmt::format("{} is not for threads; move it out of the SIMT function", issued.name));
  }
  if (raw_frame_ != nullptr) {
    frame = raw_frame_;
  } else {
    settle_raw_stores();
  }
  spend(frame, 1);
  guarded(frame, [&] {
    const Node& node = finder_.instruction(frame, issued, fiber_, storage_.open_whiles != 0);
    if (!in_function()) return run_on_scalar_unit(node, issued.words);
    run_in_function(node, issued.words);
    if (!launch_.digests) return;
    tape_.digests.resize(tape_.tokens.size());
    tape_.digests.back() = core_.digest();
    if (!launch_.masks) return;
    tape_.masks.resize(tape_.tokens.size());
    tape_.masks.back() = core_.mask();
  });
}

void BlockRunner::add_work(const Inst& inst, uint64_t count) {
  while (count != 0) {
    if (!in_function() && is_piece_done()) pause();
    const uint64_t now = std::min(count, kStepsPerPiece);
    piece_->events.insert(piece_->events.end(), now, {&inst, 0, EventKind::kInstruction, {}});
    count -= now;
  }
}

[[gnu::noinline]] void BlockRunner::count_on_scalar_unit(const Frame* frame, uint32_t count,
                                                         ScalarWork kind) {
  guarded(frame, [&] {
    const Inst& inst = finder_.work(frame, kind);
    // The scalar unit works out what a function needs before it starts it. But no piece can end within a
    // call.
    if (in_function() && (begun_ != nullptr || core_.piece_events() >= 8 * kStepsPerPiece)) {
      later_work_[&inst] += count;
    } else {
      add_work(inst, count);
    }
  });
}

}  // namespace aivsim::native
