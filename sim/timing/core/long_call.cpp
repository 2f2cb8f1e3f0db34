#include "sim/timing/core/long_call.h"

#include <utility>

#include "sim/stream/calls.h"

namespace aivsim {
namespace {

constexpr size_t kMostMemoBytes = 8 << 20;
constexpr size_t kBytesPerStep = 384;
/// Describing a state takes as long as some dozens of events, and measuring as a few for each instruction.
constexpr size_t kFewestSegmentEvents = 1024;
constexpr size_t kEventsPerInstruction = 4;
/// A segment ends where a loop does, so that segments keep in step with the loop around that. Only one that
/// is this many times too long ends sooner.
constexpr size_t kOverlong = 8;
constexpr size_t kLongestPath = 1024;

template <class T>
SegmentMemo::Digest digest_of_all(const std::vector<T>& items) {
  return digest_of(std::as_bytes(std::span(items)));
}

}  // namespace

std::shared_ptr<const SegmentMemo::Step> SegmentMemo::find(const Digest& state, const Digest& segment) const {
  const auto found = steps_.find({state, segment});
  return found == steps_.end() ? nullptr : found->second;
}

void SegmentMemo::add(const Digest& state, const Digest& digest, const Segment& segment, TimedCall cost,
                      const Digest& state_after) {
  if (bytes_ > kMostMemoBytes) *this = {};
  std::shared_ptr<const Segment>& kept = segments_[digest];
  if (!kept) {
    kept = std::make_shared<const Segment>(segment);
    bytes_ += std::span(segment.events).size_bytes() + std::span(segment.spans).size_bytes();
  }
  bytes_ += std::span(cost.tallies).size_bytes() + kBytesPerStep;
  steps_[{state, digest}] = std::make_shared<const Step>(Step{kept, std::move(cost), state_after});
}

LongCall::LongCall(SegmentRunner& runner, SegmentMemo& memo, size_t instructions)
    : runner_(runner),
      memo_(memo),
      fewest_events_(std::max(kFewestSegmentEvents, kEventsPerInstruction * instructions)),
      real_state_(digest_of_all(runner.pipeline_state().words)) {}

void LongCall::add(const Event*& event, const Event* end, const Span*& span) {
  while (event != end && event->kind != EventKind::kEndFunction) {
    const Event* last = event;
    size_t events = segment_.events.size();
    size_t spans = segment_.spans.size();
    bool is_whole = false;
    for (; !is_whole && last != end && last->kind != EventKind::kEndFunction; ++last) {
      ++events;
      spans += last->spans;
      if (last->kind == EventKind::kLoopExit || last->kind == EventKind::kLoopRepeat)
        is_whole =
            std::max(events, spans) >= fewest_events_ * (last->kind == EventKind::kLoopExit ? 1 : kOverlong);
    }
    const Span* const last_span = span + (spans - segment_.spans.size());
    segment_.events.insert(segment_.events.end(), std::exchange(event, last), last);
    segment_.spans.insert(segment_.spans.end(), std::exchange(span, last_span), last_span);
    if (is_whole) end_segment();
  }
}

void LongCall::end_segment() {
  const SegmentMemo::Digest digest =
      digest_of_all(std::vector{digest_of_all(segment_.events), digest_of_all(segment_.spans)});
  const SegmentMemo::Digest state = path_.empty() ? real_state_ : path_.back()->state_after;
  if (auto known = memo_.find(state, digest)) {
    follow(std::move(known));
  } else {
    catch_up();
    TimedCall cost = runner_.measure_segment(segment_);
    real_state_ = digest_of_all(runner_.pipeline_state().words);
    memo_.add(state, digest, segment_, std::move(cost), real_state_);
  }
  segment_.events.clear();
  segment_.spans.clear();
}

void LongCall::follow(std::shared_ptr<const SegmentMemo::Step> step) {
  const SegmentMemo::Digest state = step->state_after;
  path_.push_back(std::move(step));
  const auto has_it = [&](const auto& earlier) { return earlier->state_after == state; };
  const auto round =
      state == real_state_ ? path_.begin() : std::next(std::find_if(path_.begin(), path_.end(), has_it));
  for (const auto& skipped : std::span(round, path_.end())) {
    skipped_.add(skipped->cost.run);
    runner_.count_segment(skipped->cost);
  }
  path_.erase(round, path_.end());
  if (path_.size() == kLongestPath) catch_up();
}

void LongCall::catch_up() {
  for (const auto& step : path_) {
    runner_.run_segment(*step->segment);
    real_state_ = step->state_after;
  }
  path_.clear();
}

FunctionRun LongCall::finish() {
  catch_up();
  runner_.run_segment(segment_);
  return skipped_;
}

}  // namespace aivsim
