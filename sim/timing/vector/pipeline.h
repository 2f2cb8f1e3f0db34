// The out-of-order pipeline that runs one vector function, cycle by cycle, from cycle 0 at its launch.
//
// Dispatch is in order, so events are pushed in: feed() runs cycles until its instruction has a place.
// Within a cycle: dispatch, then issue from the ports and to UB, then the move from the shared queue to the
// ports. docs/timing.md describes each rule.
#pragma once

#include <deque>

#include "sim/report/result.h"
#include "sim/stream/piece.h"
#include "sim/timing/times.h"
#include "sim/timing/vector/banks.h"
#include "sim/timing/vector/barriers.h"
#include "sim/timing/vector/decoded.h"
#include "sim/timing/vector/rename_pool.h"

namespace aivsim {

struct FunctionRun {
  Cycle cycles = 0;
  CauseCycles causes{};
  uint64_t instructions = 0;
  Cycle indexed_cycles = 0;  ///< Spent in UB by gathers and scatters.
  const Inst* last_indexed = nullptr;
  Cycle scalar_cycles = 0;  ///< Of dispatch, lost to software loops, branches and scalar instructions.
};

class Pipeline {
 public:
  Pipeline(const Config& config, const DecodedCode& code, Banks& banks, RenamePool& vectors,
           RenamePool& masks, std::vector<InstCost>& costs, TimesSink* sink);

  void begin(const Inst& function);
  void feed(const Event& event, std::span<const Span> spans);
  FunctionRun end();

  /// How often each of DecodedCode::rows has been dispatched.
  std::vector<uint64_t> row_uses;

 private:
  using Id = uint32_t;
  static constexpr Id kNone = UINT32_MAX;

  /// A physical register's contents, or the state of an unaligned stream.
  struct Value {
    const Decoded* producer = nullptr;
    RenamePool* pool = nullptr;
    Cycle issued = kNever;
    Cycle free_from = 0;
    uint32_t holds = 0;  ///< By its producer and readers until they issue, and by its name until overwritten.
    Id first_waiter = kNone;
  };

  static constexpr size_t kMaxSources = 5;
  struct Uop {
    const Decoded* decoded = nullptr;
    /// The producer of its latest operand.
    const Decoded* awaited = nullptr;
    uint64_t age = 0;
    uint64_t event = 0;  ///< Its place among the events whose times are wanted.
    Cycle earliest = 0;  ///< Its issue if it had no operands.
    Cycle ready = 0;
    uint8_t unknown = 0;  ///< Operands whose producers have not issued.
    uint8_t source_count = 0;
    uint8_t result_count = 0;
    std::array<Id, kMaxSources> sources{};
    std::array<Id, kMaxSources> next_waiter{};
    std::array<Id, 3> results{};
    Barriers::Epoch epoch = 0;
    Footprint footprint;
  };

  struct Units {
    std::array<Cycle, kUnitNames.size()> free_at{};
    std::array<uint16_t, kUnitNames.size()> row{};  ///< Of the last instruction.
  };

  struct Port {
    std::vector<Id> queue;  ///< In order of arrival.
    Units units;
    Units planned;  ///< As they will be when the queue is empty.
    /// By cycle, modulo the size: bit 0 for a vector result, bit 1 for a mask, and above them how many
    /// finish.
    std::vector<uint16_t> retiring;
    uint32_t in_flight = 0;
  };

  void feed_loop_edge(const Event& event, const Decoded& decoded);
  void hold_dispatch(Cycle until, Cause why, const Decoded& culprit);
  uint64_t add_times(const Times& times);
  void await(Uop& uop, const Value& value) const;
  bool wait_for_place(const Decoded& decoded);
  bool could_run(const Decoded& decoded) const;
  void dispatch(const Inst& inst, const Decoded& decoded, std::span<const Span> spans);
  void read(Id id, Id value);
  void write(Uop& uop, Id& name, RenamePool* pool);
  void drop(Id value, Cycle free_from);
  Cycle forwarded(const Value& value, const Decoded& consumer) const;
  void make_ready(Id id);

  void step();
  Cycle unit_free(const Units& units, const Decoded& decoded) const;
  void issue_from(Port& port);
  bool try_issue(Port& port, const Decoded& decoded);
  void issue_accesses(UopKind kind);
  void fill_ports();
  void issue(Id id, int32_t late, int64_t port = -1);
  /// The first culprit of a cause in a cycle is the one that counts.
  void note(Cause cause, const Decoded* culprit) {
    const unsigned bit = 1U << static_cast<unsigned>(cause);
    if ((seen_ & bit) == 0) culprits_[static_cast<size_t>(cause)] = culprit;
    seen_ |= bit;
  }
  std::pair<Cause, const Decoded*> cause_of_cycle();
  const Decoded* oldest_awaited() const;
  const Decoded* oldest_barrier();
  void charge(Cause cause, const Decoded& culprit, uint64_t cycles);

  const Config::Vector& config_;
  const Cycle store_delay_;
  const DecodedCode& code_;
  Banks& banks_;
  RenamePool& vectors_;
  RenamePool& masks_;
  std::vector<InstCost>& costs_;
  TimesSink* sink_;
  Barriers barriers_;

  std::vector<Value> values_;
  std::vector<Id> free_values_;
  std::vector<Uop> uops_;
  std::vector<Id> free_uops_;
  std::vector<Id> names_;  ///< The value in each register, and after them in each stream.
  std::vector<Cycle> pointer_free_;
  /// Instructions whose operands have known times, oldest first, by UopKind.
  std::array<std::vector<Id>, 3> ready_;
  std::vector<Port> ports_;
  size_t next_port_ = 0;
  uint32_t shared_ = 0;
  uint32_t loads_ = 0;
  uint32_t unissued_ = 0;

  Cycle now_ = 0;
  Cycle completion_ = 0;
  uint32_t dispatched_ = 0;  ///< In this cycle.
  Cycle dispatch_from_ = 0;
  Cause dispatch_hold_ = Cause::kLaunch;
  Cause stall_ = Cause::kLaunch;  ///< What keeps instructions from entering.
  bool stall_matters_ = false;    ///< The one kept out has its operands.
  Cycle inner_loop_from_ = 0;
  Cycle trip_began_ = 0;
  bool begins_trip_ = false;  ///< The next instruction is the first of an innermost loop's trip.
  uint32_t seen_ = 0;         ///< The causes noted in this cycle, a bit each.
  std::array<const Decoded*, kCauseNames.size()> culprits_{};
  const Decoded* function_ = nullptr;
  const Decoded* holder_ = nullptr;  ///< Of dispatch.
  const Decoded* staller_ = nullptr;
  const Decoded* loop_ = nullptr;  ///< The last edge of an innermost loop.
  const Decoded* replayer_ = nullptr;
  std::deque<const Decoded*> pending_barriers_;
  /// Of the events from the oldest that has not issued, which wait here to reach the sink in order.
  std::deque<Times> times_;
  uint64_t times_sent_ = 0;
  FunctionRun run_;
};

}  // namespace aivsim
