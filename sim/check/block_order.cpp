#include "sim/check/block_order.h"

namespace aivsim {
namespace {

/// The DMA engines overlap their transfers; the other two pipes finish one command before the next.
bool keeps_order(Pipe pipe) { return pipe == Pipe::kScalar || pipe == Pipe::kVector; }

}  // namespace

void BlockOrder::consume(const Piece& piece) {
  block_ = piece.block;
  sharing_.set_block(block_);
  if (!piece.tails.empty()) launch_.shortened = piece.spans;
  for (const Tail& tail : piece.tails) launch_.shortened[tail.span].bytes = tail.used_bytes;
  const Span* const spans = piece.tails.empty() ? piece.spans.data() : launch_.shortened.data();
  piece.for_each_part(spans, true,
                      [&](std::span<const Event> events, const Span* first, const FunctionCall* call) {
                        call != nullptr ? follow_call(*call, events, first) : follow(events, first);
                      });
}

void BlockOrder::follow_call(const FunctionCall& call, std::span<const Event> events, const Span* span) {
  if (const std::vector<Touches>* known = launch_.calls.find(call)) {
    take_command(Pipe::kVector);
    for (const Touches& touches : *known) access(touches.accessor, touches.rows, touches.hull);
    return;
  }
  const uint64_t races = launch_.races.added();
  follow(events.first(events.size() - 1), span);
  if (launch_.races.added() != races) return end_function();
  std::vector<Touches> all;
  end_function(&all);
  size_t bytes = 0;
  for (const Touches& touches : all) bytes += sizeof touches + touches.rows.size() * sizeof(Rows);
  launch_.calls.add(call, std::move(all), bytes);
}

void BlockOrder::follow(std::span<const Event> events, const Span* span) {
  const Event* const end = events.data() + events.size();
  for (const Event* event = events.data(); event != end; ++event) {
    if (function_.running()) function_.follow(event, end, span);
    if (event == end) break;
    handle(*event, {span, event->spans});
    span += event->spans;
  }
}

void BlockOrder::handle(const Event& event, std::span<const Span> spans) {
  const Pipe pipe = event.on.pipe;
  switch (event.kind) {
    case EventKind::kEnqueueBlocked: ++blocked_[index_of(pipe)]; [[fallthrough]];
    case EventKind::kEnqueue: return clocks_.enqueue(pipe);
    case EventKind::kSync: take_command(pipe); return synchronize(event);
    case EventKind::kBeginFunction:
      take_command(pipe);
      return function_.begin(launch_.plans.of(*event.inst), block_);
    case EventKind::kEndFunction: return end_function();
    case EventKind::kBeginThreads: threads_ = event.inst; return take_command(pipe);
    case EventKind::kWarp:
    case EventKind::kDivergentWarp: return follow_warp(*event.inst, spans);
    case EventKind::kTransfer: take_command(pipe); return access(event, spans);
    default:
      if (pipe == Pipe::kScalar && event.inst->form.info->caching == Caching::kFlush)
        return sharing_.flush(spans);
      if (pipe == Pipe::kScalar && event.inst->form.info->caching == Caching::kDrain)
        return clocks_.drain(pipe);
      if (spans.empty()) return;
      take_command(pipe);
      access(event, spans);
  }
}

void BlockOrder::take_command(Pipe pipe) {
  deferred_ = blocked_[index_of(pipe)] != 0;
  if (deferred_) --blocked_[index_of(pipe)];
  if (pipe != Pipe::kScalar) clocks_.dequeue(pipe);
}

void BlockOrder::synchronize(const Event& event) {
  const bool orders = event.inst != launch_.ignored;
  const Inst* set = clocks_.synchronize(*event.inst, event.on, orders);
  if (set != nullptr && launch_.flag_pairs != nullptr) {
    (*launch_.flag_pairs)[set->id].insert(event.inst->id);
    (*launch_.flag_pairs)[event.inst->id].insert(set->id);
  }
  if (event.on.kind == SyncKind::kSet) launch_.used_flags.set(subject_index(event.on));
  if (event.on.kind == SyncKind::kAllCores && orders) end_round();
}

/// The spans of one instruction do not race with each other, so all are checked before any is recorded.
void BlockOrder::access(const Event& event, std::span<const Span> spans) {
  const auto accessor_of = [&](const Span& span) {
    return Accessor{event.inst, event.inst, event.on.pipe, span.space, span.write, span.atomic};
  };
  ++accesses_;
  for (const Span& span : spans)
    check(accessor_of(span), std::array{Rows::of(span)}, {span.address, span.end()});
  for (const Span& span : spans) record(accessor_of(span), std::array{Rows::of(span)});
  sharing_.follow(event, spans);
  if (launch_.bounds == nullptr) return;
  // A copy in several loops has a span for each trip.
  std::array<ByteRange, 2> in_ub;
  for (const Span& span : spans) {
    if (span.space == Space::kUb) in_ub[span.write ? 1 : 0].include({span.address, span.end()});
  }
  const bool has_one_source = event.on.pipe != Pipe::kVector;
  for (const Span& span : spans) {
    launch_.bounds->check(
        block_, accessor_of(span),
        span.write || has_one_source ? in_ub[span.write ? 1 : 0] : ByteRange{span.address, span.end()});
  }
}

/// To the other pipes a SIMT function is one command. The executor compares its threads with each other.
void BlockOrder::follow_warp(const Inst& inst, std::span<const Span> spans) {
  if (inst.form.info->thread_work == ThreadWork::kFence) {
    for (const bool write : {false, true}) {
      for (const Tracker* tracker : group_of(Pipe::kVector, Space::kGm, write).trackers)
        launch_.shared.signals().add_released(*tracker->accessor.inst);
    }
  }
  for (const Span& span : spans) {
    const Accessor accessor{&inst, threads_, Pipe::kVector, span.space, span.write, span.atomic};
    const Rows rows = Rows::of(span);
    access(accessor, {&rows, 1}, rows.hull());
    if (span.space == Space::kGm) sharing_.follow_warp(accessor, rows);
  }
}

/// No flag can come between two accesses of a function, so to the other pipes it is one command.
void BlockOrder::end_function(std::vector<Touches>* touches) {
  function_.end([&](const Accessor& accessor, const AccessHistory& history) {
    history.list(touched_);
    access(accessor, touched_, history.hull());
    if (touches != nullptr) touches->push_back({accessor, history.hull(), touched_});
  });
}

void BlockOrder::access(const Accessor& accessor, std::span<const Rows> touched, const ByteRange& hull) {
  ++accesses_;
  check(accessor, touched, hull);
  record(accessor, touched);
  if (launch_.bounds != nullptr) launch_.bounds->check(block_, accessor, hull);
}

void BlockOrder::check(const Accessor& accessor, std::span<const Rows> touched, const ByteRange& hull) {
  for (const Pipe pipe : kPipes) {
    if (pipe == accessor.pipe && keeps_order(pipe)) continue;
    const Time ordered = clocks_.finished(accessor.pipe, pipe);
    for (const bool write : {true, false}) {
      const Group& group = group_of(pipe, accessor.space, write);
      if ((!write && !accessor.write) || group.latest <= ordered || !group.hull.meets(hull)) continue;
      for (Tracker* tracker : group.trackers) {
        if (tracker->history.latest() > ordered && tracker->history.hull().meets(hull))
          compare(*tracker, ordered, accessor, touched);
      }
    }
  }
}

void BlockOrder::compare(Tracker& tracker, Time ordered, const Accessor& accessor,
                         std::span<const Rows> touched) {
  if (tracker.reported_at == accesses_ || !tracker.accessor.conflicts_with(accessor)) return;
  for (const Rows& rows : touched) {
    const ByteRange bytes = tracker.history.touched_after(ordered, rows);
    if (bytes.empty()) continue;
    const bool overrun = tracker.accessor.pipe == Pipe::kMte2 && accessor.pipe == Pipe::kMte2 &&
                         rows.address != 0 &&
                         !tracker.history.touched_after(ordered, {rows.address - 1, 1}).empty();
    tracker.reported_at = accesses_;
    return launch_.races.add({tracker.accessor, accessor, bytes, block_, block_, deferred_, overrun});
  }
}

void BlockOrder::record(const Accessor& accessor, std::span<const Rows> touched) {
  Tracker& tracker = trackers_[accessor.key()];
  Group& group = group_of(accessor.pipe, accessor.space, accessor.write);
  if (tracker.history.empty()) {
    tracker.accessor = accessor;
    group.trackers.push_back(&tracker);
  }
  group.latest = clocks_.now(accessor.pipe);
  for (const Rows& rows : touched) tracker.history.add(rows, group.latest);
  group.hull.include(tracker.history.hull());
  if (accessor.space == Space::kGm) sharing_.record(accessor, touched);
}

/// All pipes are idle, so their accesses so far matter only to the other blocks.
void BlockOrder::end_round() {
  sharing_.end_round();
  for (Group& group : groups_) {
    for (Tracker* tracker : group.trackers) tracker->history.clear();
    group.trackers.clear();
    group.hull = {};
    group.latest = 0;
  }
}

void BlockOrder::finish() {
  if (function_.running()) end_function();
  end_round();
  sharing_.finish();
  blocked_ = {};
  clocks_.reset();
}

}  // namespace aivsim
