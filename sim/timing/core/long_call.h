// Saves the pipeline's work within a long call of a vector function.
//
// The call is cut into segments at edges of its loops. What a segment costs, and the state that it leaves,
// follow from its events and the state that it finds. Known segments are not run, but kept in a path that
// starts at the state which the pipeline really has. When the path comes back to one of its states, the round
// is counted and taken out. A segment that is not known has the pipeline catch up first. So no state is ever
// restored.
#pragma once

#include <map>
#include <memory>

#include "sim/timing/vector/pipeline.h"

namespace aivsim {

/// All that comes of timing one call of a function, or a segment of one.
struct TimedCall {
  FunctionRun run;
  /// What it adds to the counters, by their numbers in VectorUnit::tally().
  std::vector<std::pair<size_t, uint64_t>> tallies;
  /// Of the events within a whole call, if anyone wants them.
  std::vector<Times> times{};
};

struct Segment {
  std::vector<Event> events;
  std::vector<Span> spans;
};

/// What the cores of a launch know of segments. When it has grown large, it starts again.
class SegmentMemo {
 public:
  using Digest = FunctionCall::Digest;
  struct Step {
    std::shared_ptr<const Segment> segment;
    TimedCall cost;
    Digest state_after{};
  };

  /// Null if it is not known.
  std::shared_ptr<const Step> find(const Digest& state, const Digest& segment) const;
  void add(const Digest& state, const Digest& digest, const Segment& segment, TimedCall cost,
           const Digest& state_after);

 private:
  std::map<Digest, std::shared_ptr<const Segment>> segments_;
  std::map<std::pair<Digest, Digest>, std::shared_ptr<const Step>> steps_;
  size_t bytes_ = 0;
};

class SegmentRunner {
 public:
  virtual ~SegmentRunner() = default;

  virtual void run_segment(const Segment& segment) = 0;
  /// The same, and gives what it cost.
  virtual TimedCall measure_segment(const Segment& segment) = 0;
  /// Adds to the counters, for a segment that is not run.
  virtual void count_segment(const TimedCall& cost) = 0;
  virtual StateWords pipeline_state() const = 0;
};

class LongCall {
 public:
  /// The pipeline has just been given an edge of a loop, in a function of so many instructions.
  LongCall(SegmentRunner& runner, SegmentMemo& memo, size_t instructions);

  /// Takes events up to the function's end, and advances both pointers.
  void add(const Event*& event, const Event* end, const Span*& span);
  /// Runs what is still owed. Gives the sum of the segments that the pipeline never saw.
  FunctionRun finish();

 private:
  void end_segment();
  void follow(std::shared_ptr<const SegmentMemo::Step> step);
  void catch_up();

  SegmentRunner& runner_;
  SegmentMemo& memo_;
  size_t fewest_events_;
  Segment segment_;
  SegmentMemo::Digest real_state_;
  std::vector<std::shared_ptr<const SegmentMemo::Step>> path_;
  FunctionRun skipped_;
};

}  // namespace aivsim
