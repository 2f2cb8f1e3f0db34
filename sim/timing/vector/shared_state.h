// What the stages of the vector pipeline share: the present cycle, the queues, and the account of causes.
#pragma once

#include "sim/timing/units/rename_table.h"
#include "sim/timing/vector/pipeline.h"
#include "sim/timing/vector/uop.h"

namespace aivsim {

/// The instructions that have been dispatched and have not issued.
struct Scheduler {
  /// An instruction whose operands have known times.
  struct Ready {
    /// The first cycle in which it may move on: to a port, or to UB.
    Cycle from;
    Uop* uop;
  };

  std::vector<Ready>& ready_of(UopKind kind) { return ready[static_cast<size_t>(kind)]; }

  void make_ready(Uop& uop, Cycle port_lead) {
    const UopKind kind = uop.decoded->kind;
    std::vector<Ready>& list = ready_of(kind);
    Ready* place = &list.emplace_back();
    for (; place != list.data() && place[-1].uop->age > uop.age; --place) *place = place[-1];
    *place = {kind == UopKind::kCompute ? std::max(uop.ready - port_lead, uop.earliest - 1) : uop.ready,
              &uop};
  }

  /// Oldest first, by UopKind.
  std::array<std::vector<Ready>, 3> ready;
  Recycler<Uop> uops;
  uint32_t shared = 0;  ///< In the queue for computations and stores.
  uint32_t loads = 0;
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
  const Cycle store_delay;
  UbInterface& ub;
  RegisterFileInterface& vectors;
  MaskUnitInterface& masks;
  Probe* const probe;
  EventTimes times;

  Cycle now = 0;
  FunctionRun run{};
  Scheduler scheduler{};
  Stalls stalls{};
  /// The states of unaligned streams, which are renamed like registers but never run out.
  RenameTable streams{nullptr, UINT32_MAX};
};

}  // namespace aivsim
