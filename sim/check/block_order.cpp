#include "sim/check/block_order.h"

namespace aivsim {
namespace {

/// The DMA engines overlap their transfers; the other two pipes finish one command before the next.
bool keeps_order(Pipe pipe) { return pipe == Pipe::kScalar || pipe == Pipe::kVector; }

}  // namespace

void BlockOrder::consume(const Piece& piece) {
  block_ = piece.block;
  if (!piece.tails.empty()) launch_.shortened = piece.spans;
  for (const Tail& tail : piece.tails) launch_.shortened[tail.span].bytes = tail.used_bytes;
  const Span* const spans = piece.tails.empty() ? piece.spans.data() : launch_.shortened.data();
  piece.for_each_part([&](std::span<const Event> events, size_t span, const FunctionCall* call) {
    call != nullptr ? follow_call(*call, events, spans + span) : follow(events, spans + span);
  });
}

void BlockOrder::follow_call(const FunctionCall& call, std::span<const Event> events, const Span* span) {
  if (const std::vector<Touches>* known = launch_.calls.find(call)) {
    take_command(Pipe::kVector);
    for (const Touches& touches : *known) access(touches.party, touches.rows, touches.hull);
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
    case EventKind::kTransfer: take_command(pipe); return access(event, spans);
    default:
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
  const auto party_of = [&](const Span& span) {
    return Party{event.inst, event.inst, event.on.pipe, span.space, span.write, span.atomic};
  };
  ++accesses_;
  for (const Span& span : spans)
    check(party_of(span), std::array{Rows::of(span)}, {span.address, span.end()});
  for (const Span& span : spans) record(party_of(span), std::array{Rows::of(span)});
}

/// No flag can come between two accesses of a function, so to the other pipes it is one command.
void BlockOrder::end_function(std::vector<Touches>* touches) {
  function_.end([&](const Party& party, const Trail& trail) {
    trail.list(touched_);
    access(party, touched_, trail.hull());
    if (touches != nullptr) touches->push_back({party, trail.hull(), touched_});
  });
}

void BlockOrder::access(const Party& party, std::span<const Rows> touched, const ByteRange& hull) {
  ++accesses_;
  check(party, touched, hull);
  record(party, touched);
}

void BlockOrder::check(const Party& party, std::span<const Rows> touched, const ByteRange& hull) {
  for (const Pipe pipe : kPipes) {
    if (pipe == party.pipe && keeps_order(pipe)) continue;
    const Time ordered = clocks_.finished(party.pipe, pipe);
    for (const bool write : {true, false}) {
      const Group& group = group_of(pipe, party.space, write);
      if ((!write && !party.write) || group.latest <= ordered || !group.hull.meets(hull)) continue;
      for (Site* site : group.sites) {
        if (site->trail.latest() > ordered && site->trail.hull().meets(hull))
          compare(*site, ordered, party, touched);
      }
    }
  }
}

void BlockOrder::compare(Site& site, Time ordered, const Party& party, std::span<const Rows> touched) {
  if (site.reported_at == accesses_ || !site.party.conflicts_with(party)) return;
  for (const Rows& rows : touched) {
    const ByteRange bytes = site.trail.touched_after(ordered, rows);
    if (bytes.empty()) continue;
    const bool overrun = site.party.pipe == Pipe::kMte2 && party.pipe == Pipe::kMte2 && rows.address != 0 &&
                         !site.trail.touched_after(ordered, {rows.address - 1, 1}).empty();
    site.reported_at = accesses_;
    return launch_.races.add({site.party, party, bytes, block_, block_, deferred_, overrun});
  }
}

void BlockOrder::record(const Party& party, std::span<const Rows> touched) {
  Site& site = sites_[party.key()];
  Group& group = group_of(party.pipe, party.space, party.write);
  if (site.trail.empty()) {
    site.party = party;
    group.sites.push_back(&site);
  }
  group.latest = clocks_.now(party.pipe);
  for (const Rows& rows : touched) site.trail.add(rows, group.latest);
  group.hull.include(site.trail.hull());
}

/// All pipes are idle, so their accesses so far matter only to the other blocks.
void BlockOrder::end_round() {
  for (Group& group : groups_) {
    for (Site* site : group.sites) {
      if (site->party.space == Space::kGm) {
        site->trail.list(touched_);
        launch_.shared.add(round_, block_, site->party, touched_);
      }
      site->trail.clear();
    }
    group.sites.clear();
    group.hull = {};
    group.latest = 0;
  }
  ++round_;
}

void BlockOrder::finish() {
  if (function_.running()) end_function();
  end_round();
  round_ = 0;
  blocked_ = {};
  clocks_.reset();
}

}  // namespace aivsim
