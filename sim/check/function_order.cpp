#include "sim/check/function_order.h"

namespace aivsim {
namespace {

template <class Quad>
Quad later_of(Quad a, Quad b) {
  return a > b ? a : b;
}

template <class Quad>
void join(Quad* into, const Quad* from, size_t quads) {
  for (size_t q = 0; q < quads; ++q) into[q] = later_of(into[q], from[q]);
}

/// The hardware keeps accesses through one register in order. That is the author's register, never ours.
bool share_register(const Inst& a, const Inst& b) {
  return &a == &b || (a.value != kNoChain && a.value == b.value) ||
         (a.stream_chain != kNoChain && a.stream_chain == b.stream_chain);
}

}  // namespace

void FunctionOrder::begin(const FunctionPlan& plan, uint64_t block) {
  plan_ = &plan;
  block_ = block;
  time_ = 0;
  quads_ = (plan.columns + 3) / 4;
  clocks_.assign((plan.clock_count + 2 * kAccessKinds + 1) * quads_, Quad{});
  if (histories_.size() < plan.memory_ops.size()) histories_.resize(plan.memory_ops.size());
}

void FunctionOrder::follow(const Event*& event, const Event* end, const Span*& span) {
  // Most functions have at most four loads, and their clocks are worth a loop of known length.
  quads_ == 2 ? follow_with<2>(event, end, span) : follow_with<0>(event, end, span);
}

template <size_t Quads>
void FunctionOrder::follow_with(const Event*& next, const Event* end, const Span*& next_span) {
  using Action = FunctionPlan::Action;
  const size_t quads = Quads != 0 ? Quads : quads_;
  const FunctionPlan::Step* const steps = plan_->steps.data();
  const uint32_t* const operands = plan_->clocks.data();
  const uint32_t first_id = plan_->first_id;
  Quad* const clocks = clocks_.data();
  const Event* event = next;
  const Span* span = next_span;
  for (; event != end && event->kind != EventKind::kEndFunction; span += event->spans, ++event) {
    const FunctionPlan::Step& step = steps[event->inst->id - first_id];
    if (step.action == Action::kFlow) {
      const uint32_t* const in = operands + step.first_clock;
      for (size_t q = 0; q < quads; ++q) {
        Quad latest{};
        for (size_t i = 0; i < step.inputs; ++i) latest = later_of(latest, clocks[in[i] * quads + q]);
        for (size_t i = 0; i < step.outputs; ++i) clocks[in[step.inputs + i] * quads + q] = latest;
      }
    } else if (step.action == Action::kAccess) {
      access<Quads>(step, {span, event->spans});
    } else if (step.action == Action::kBarrier && event->inst != ignored_) {
      pass(step.barrier);
    }
  }
  next = event;
  next_span = span;
}

template <size_t Quads>
void FunctionOrder::access(const FunctionPlan::Step& step, std::span<const Span> spans) {
  // A load of which no lane is used.
  if (spans.size() == 1 && spans[0].bytes == 0) spans = {};
  const size_t quads = Quads != 0 ? Quads : quads_;
  const FunctionPlan::MemoryOp& memory_op = plan_->memory_ops[step.memory_op];
  const uint32_t* const in = plan_->clocks.data() + step.first_clock;
  Quad* const clocks = clocks_.data();
  Quad* const mine = current();
  Quad* const finished = past(memory_op.kind);
  const Time time = time_ = next_time(time_);
  std::copy_n(gate(memory_op.kind), quads, mine);
  for (size_t i = 0; i < step.inputs; ++i) join(mine, clocks + in[i] * quads, quads);

  AccessHistory& history = histories_[step.memory_op];
  Group& own = groups_[memory_op.kind];
  if (history.empty() && !spans.empty()) own.memory_ops.push_back(step.memory_op);
  ByteRange hull;
  for (const Span& span : spans) {
    hull.include({span.address, span.address + span.bytes});
    history.add({span.address, span.bytes}, time);
  }
  // A load races only with stores, which are every other kind.
  const size_t stride = memory_op.accessor.write ? 1 : 2;
  for (size_t kind = stride - 1; kind < kAccessKinds; kind += stride) {
    if (groups_[kind].hull.meets(hull)) compare(memory_op, spans, hull, groups_[kind]);
  }
  own.hull.include(hull);

  const auto only = [&](uint32_t column) {
    return (Quad{0, 1, 2, 3} == static_cast<Time>(column % 4)) & time;
  };
  if (!memory_op.accessor.write)
    mine[memory_op.column / 4] = later_of(mine[memory_op.column / 4], only(memory_op.column));
  for (size_t i = 0; i < step.outputs; ++i) std::copy_n(mine, quads, clocks + in[step.inputs + i] * quads);
  join(finished, mine, quads);
  finished[0] = later_of(finished[0], only(memory_op.kind));
  constexpr uint8_t kScalar = MemBar::kScalarLoad | MemBar::kScalarStore;
  if (is_scalar_kind(memory_op.kind)) pass({kScalar, kScalar});
}

void FunctionOrder::compare(const FunctionPlan::MemoryOp& memory_op, std::span<const Span> spans,
                            const ByteRange& hull, const Group& group) {
  if (races_.is_full()) return;
  const Quad* const mine = current();
  for (const uint32_t index : group.memory_ops) {
    AccessHistory& history = histories_[index];
    if (!history.hull().meets(hull)) continue;
    const FunctionPlan::MemoryOp& other = plan_->memory_ops[index];
    const Time ordered = std::max<Time>(mine[0][other.kind], mine[other.column / 4][other.column % 4]);
    if (history.latest() <= ordered || other.accessor.space != memory_op.accessor.space ||
        share_register(*memory_op.accessor.inst, *other.accessor.inst))
      continue;
    for (const Span& span : spans) {
      const ByteRange bytes = history.touched_after(ordered, {span.address, span.bytes});
      if (bytes.empty()) continue;
      races_.add({other.accessor, memory_op.accessor, bytes, block_, block_});
      break;
    }
  }
}

void FunctionOrder::pass(MemBar barrier) {
  for (size_t after = 0; after < kAccessKinds; ++after) {
    for (size_t before = 0; before < kAccessKinds; ++before) {
      if (((barrier.after >> after) & (barrier.before >> before) & 1U) != 0)
        join(gate(after), past(before), quads_);
    }
  }
}

}  // namespace aivsim
