#include "runtime/native/function/call_events.h"

#include "isa/lower/passes.h"
#include "isa/lower/recorded.h"

namespace aivsim::native {
namespace {

constexpr uint32_t kNoToken = UINT32_MAX;
/// The host instructions that test a condition and branch, for which the branch's own event stands.
constexpr uint32_t kWorkPerBranch = 2;

/// By token: for a load, the bytes of its register that are not used. Otherwise 0.
std::vector<uint16_t> unused_bytes_of_loads(const Tape& tape, const Nodes& nodes) {
  std::vector<uint16_t> bytes(tape.tokens.size());
  UsedLanes lanes(Fiber::kStackBytes / kVectorBytes);
  // The next tape may read any register.
  lanes.clear(!tape.is_cut);
  for (size_t i = bytes.size(); i-- != 0;) {
    const Token& token = tape.tokens[i];
    if (token.kind != Token::kNode) continue;
    const Node& node = nodes[token.value];
    const uint32_t used = lanes.step_back(node.decoded, node.lanes.rule, token.active * LaneUse::kGrain);
    if (node.lanes.rule == LaneUse::Rule::kLoad) bytes[i] = static_cast<uint16_t>(kVectorBytes - used);
  }
  return bytes;
}

class Walker {
 public:
  Walker(Path path, const Tape& tape, const Nodes& nodes, std::span<const Inst> function)
      : path_(std::move(path)),
        tape_(tape),
        function_(function),
        unused_bytes_(unused_bytes_of_loads(tape, nodes)) {
    std::erase_if(path_, [](const PathStep& step) {
      return step.kind != PathStep::kVertex && step.vertex->is_left_out;
    });
  }

  CallEvents run() && {
    const Inst* inst = tape_.is_resumed ? loop_edge_of(*path_.front().vertex) : &function_[1];
    while (inst != nullptr && inst->step != Step::kEndFunction) inst = step(*inst);
    return std::move(call_);
  }

 private:
  const Inst* loop_edge_of(const Vertex& loop) const {
    return &*std::find_if(function_.begin(), function_.end(), [&](const Inst& inst) {
      return inst.step == Step::kLoopNext && inst.origin == loop.position;
    });
  }

  /// Goes past the steps before that position, and tells whether the path comes to it.
  bool comes_to(uint32_t position) {
    while (next_ < path_.size() && path_[next_].position() < position) ++next_;
    return next_ < path_.size() && path_[next_].position() == position;
  }

  void add(const Inst& inst, EventKind kind, uint32_t spans = 0, uint32_t token = kNoToken) {
    call_.events.push_back({&inst, spans, kind, {.pipe = Pipe::kVector}});
    if (!tape_.digests.empty()) call_.tokens.push_back(token);
  }

  /// Gives the next instruction, or null where the tape is cut.
  const Inst* step(const Inst& inst) {
    const auto target = [&] { return &function_[inst.target - function_.front().id]; };
    switch (inst.step) {
      case Step::kJump: return target();
      case Step::kBranchUnless:
        add(inst, EventKind::kBranch);
        excused_ += kWorkPerBranch;
        return comes_to(inst.origin) ? &inst + 1 : target();
      case Step::kLoopEnter:
        comes_to(inst.origin);
        ++next_;
        return takes_pass(inst, EventKind::kLoopEnter) ? &inst + 1 : target();
      case Step::kLoopNext:
        while (next_ < path_.size() && path_[next_].kind == PathStep::kVertex) ++next_;
        if (next_ == path_.size()) return nullptr;
        excused_ = 0;
        return takes_pass(inst, EventKind::kLoopRepeat) ? target() : &inst + 1;
      default:
        if (!inst.folded) add_instruction(inst);
        return &inst + 1;
    }
  }

  bool takes_pass(const Inst& edge, EventKind kind) {
    const bool takes = path_[next_++].kind == PathStep::kPass;
    add(edge, takes ? kind : EventKind::kLoopExit);
    return takes;
  }

  /// What lowering added has none, and nor has what it hoisted out of a loop that is still to come.
  uint32_t take_token(const Inst& inst) {
    if (inst.origin == Hints::kNone) return kNoToken;
    for (size_t at = next_; at < path_.size() && path_[at].kind == PathStep::kVertex; ++at) {
      const Vertex& vertex = *path_[at].vertex;
      if (vertex.body != nullptr && !vertex.is_left_out) break;
      if (vertex.position != inst.origin) continue;
      next_ = at + 1;
      return path_[at].detail;
    }
    return kNoToken;
  }

  void add_instruction(const Inst& inst) {
    if (inst.form.info == &host_scalar_op()) return add_work(inst);
    if (inst.from_allocator && inst.form.info->role != Role::kMemBar) {
      call_.stack_spans.emplace_back(spans_, stack_span_of(inst));
      return add(inst, EventKind::kInstruction, 1);
    }
    const uint32_t token = take_token(inst);
    if (token == kNoToken) return add(inst, EventKind::kInstruction);
    if (unused_bytes_[token] != 0)
      call_.tails.push_back(
          {spans_ + call_.stack_spans.size(), static_cast<uint32_t>(kVectorBytes - unused_bytes_[token])});
    spans_ += tape_.tokens[token].count;
    add(inst, EventKind::kInstruction, tape_.tokens[token].count, token);
  }

  void add_work(const Inst& inst) {
    if (!comes_to(inst.origin)) return;
    const uint32_t count = path_[next_++].detail;
    const uint32_t excused = std::min(count, excused_);
    excused_ -= excused;
    for (uint32_t i = excused; i < count; ++i) add(inst, EventKind::kInstruction);
  }

  Path path_;
  const Tape& tape_;
  std::span<const Inst> function_;
  std::vector<uint16_t> unused_bytes_;
  size_t next_ = 0;
  size_t spans_ = 0;  ///< Of the tape, so far.
  uint32_t excused_ = 0;
  CallEvents call_;
};

}  // namespace

CallEvents events_along(Path path, const Tape& tape, const Nodes& nodes, std::span<const Inst> function) {
  return Walker(std::move(path), tape, nodes, function).run();
}

size_t CallEvents::bytes() const {
  return std::span(events).size_bytes() + std::span(stack_spans).size_bytes() +
         std::span(tails).size_bytes() + std::span(tokens).size_bytes();
}

void CallEvents::append_to(Piece& piece, size_t first_span, const Tape& tape) const {
  if (!tokens.empty()) piece.digests.resize(piece.events.size());
  for (const uint32_t token : tokens) piece.digests.push_back(token == kNoToken ? 0 : tape.digests[token]);
  if (!tape.masks.empty()) {
    piece.masks.resize(piece.events.size());
    for (const uint32_t token : tokens)
      piece.masks.push_back(token < tape.masks.size() ? tape.masks[token] : EventMask());
  }
  piece.events.insert(piece.events.end(), events.begin(), events.end());

  size_t unmoved = piece.spans.size() - first_span;
  piece.spans.resize(piece.spans.size() + stack_spans.size());
  Span* const spans = piece.spans.data() + first_span;
  for (size_t i = stack_spans.size(); i-- != 0;) {
    const auto& [before, span] = stack_spans[i];
    std::move_backward(spans + before, spans + unmoved, spans + unmoved + i + 1);
    spans[before + i] = span;
    unmoved = before;
  }
  for (const Tail& tail : tails)
    piece.tails.push_back({first_span + tail.span,
                           static_cast<uint32_t>(spans[tail.span].bytes * tail.used_bytes / kVectorBytes)});
}

}  // namespace aivsim::native
