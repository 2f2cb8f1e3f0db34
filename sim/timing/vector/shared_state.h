// What the stages of the vector pipeline share: the present cycle, the queues, and the account of causes.
#pragma once

#include <bit>

#include "sim/timing/units/rename_table.h"
#include "sim/timing/vector/pipeline.h"
#include "sim/timing/vector/uop_graph.h"

namespace aivsim {

/// The places of a queue. Dispatch hears only some cycles later that one has become free.
class QueuePlaces {
 public:
  explicit QueuePlaces(uint32_t delay) : delay_(delay), returning_(std::bit_ceil(delay + 1)) {}

  uint32_t taken() const { return taken_; }
  void clear() {
    taken_ = 0;
    std::fill(returning_.begin(), returning_.end(), 0);
  }
  void take() { ++taken_; }
  void give_back(Cycle now) { ++returning_[(now + delay_) & (returning_.size() - 1)]; }
  void begin_cycle(Cycle now) { taken_ -= std::exchange(returning_[now & (returning_.size() - 1)], 0); }
  void describe(StateWords& state) const {
    state.add(taken_);
    for (size_t ahead = 0; ahead < returning_.size(); ++ahead)
      state.add(returning_[(state.now + ahead) & (returning_.size() - 1)]);
  }

 private:
  Cycle delay_;
  uint32_t taken_ = 0;
  std::vector<uint32_t> returning_;
};

/// The instructions that have been dispatched and have not issued.
struct Scheduler {
  /// An instruction that all of its operands have woken.
  struct Ready {
    Cycle from;  ///< Its Uop::wakes.
    Uop* uop;
  };

  explicit Scheduler(const Config::Vector& config)
      : shared(config.shared_queue_cycles), loads(config.load_queue_cycles) {}

  std::vector<Ready>& ready_of(UopKind kind) { return ready[static_cast<size_t>(kind)]; }

  void make_ready(Uop& uop) {
    std::vector<Ready>& list = ready_of(uop.decoded->kind);
    Ready* place = &list.emplace_back();
    for (; place != list.data() && place[-1].uop->age > uop.age; --place) *place = place[-1];
    *place = {uop.decoded->kind == UopKind::kCompute ? uop.wakes : uop.ready, &uop};
  }

  void describe(UopGraph& graph) const {
    for (const std::vector<Ready>& list : ready) {
      graph.state.add(list.size());
      for (const Ready& one : list) {
        graph.state.add_time(one.from);
        graph.add(*one.uop);
      }
    }
    shared.describe(graph.state);
    loads.describe(graph.state);
    graph.state.add(unissued);
  }

  /// Oldest first, by UopKind.
  std::array<std::vector<Ready>, 3> ready;
  Recycler<Uop> uops;
  QueuePlaces shared;  ///< For computations and stores.
  QueuePlaces loads;
  uint32_t unissued = 0;
};

/// What the stages have met in this cycle. The first culprit of a cause is the one that counts.
class Stalls {
 public:
  void clear() { seen_ = 0; }
  void note(Cause cause, const Decoded* culprit) {
    if (!has_seen(cause)) overrule(cause, culprit);
  }
  void overrule(Cause cause, const Decoded* culprit) {
    culprits_[static_cast<size_t>(cause)] = culprit;
    seen_ |= 1U << static_cast<unsigned>(cause);
  }
  bool has_seen(Cause cause) const { return (seen_ >> static_cast<unsigned>(cause) & 1U) != 0; }
  const Decoded* culprit(Cause cause) const { return culprits_[static_cast<size_t>(cause)]; }

 private:
  uint32_t seen_ = 0;
  std::array<const Decoded*, kCauseNames.size()> culprits_{};
};

/// Brings the times of events to the sink in the order of the stream.
class EventTimes {
 public:
  explicit EventTimes(TimesSink* sink) : sink_(sink) {}

  bool are_wanted() const { return sink_ != nullptr; }
  /// Returns the event's number. One whose issue is not known yet holds back those after it.
  uint64_t add(const Times& times);
  void complete(uint64_t event, Cycle issue, Cycle retire, int64_t port);

 private:
  TimesSink* sink_;
  std::deque<Times> waiting_;
  uint64_t sent_ = 0;
};

struct SharedState {
  const Config::Vector config;
  const Config::Ub ub_config;
  UbInterface& ub;
  RegisterFileInterface& vectors;
  MaskUnitInterface& masks;
  Probe* const probe;
  EventTimes times;

  Cycle now = 0;
  FunctionRun run{};
  Scheduler scheduler{config};
  Stalls stalls{};
  /// The states of unaligned streams and of sequences, which are renamed like registers but never run out.
  RenameTable streams{nullptr, UINT32_MAX};
};

}  // namespace aivsim
