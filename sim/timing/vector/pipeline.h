// The out-of-order pipeline that runs one vector function, cycle by cycle, from cycle 0 at its launch.
//
// Dispatch is in order, so events are pushed in: feed() runs cycles until its instruction has a place.
// Within a cycle: dispatch, then issue from the ports and to UB, then the move from the shared queue to the
// ports. docs/timing.md describes each rule.
#pragma once

#include <deque>

#include "sim/stream/piece.h"
#include "sim/stream/result.h"
#include "sim/stream/times.h"
#include "sim/timing/vector/uop.h"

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

  /// How often each of DecodedCode::rows() has been dispatched.
  std::vector<uint64_t> row_uses;

 private:
  /// An instruction whose operands have known times.
  struct Ready {
    /// The first cycle in which it may move on: to a port, or to UB.
    Cycle from;
    Uop* uop;
  };

  struct Units {
    std::array<Cycle, kUnitNames.size()> free_at{};
    std::array<uint16_t, kUnitNames.size()> row{};  ///< Of the last instruction.
  };

  struct Port {
    /// The ends of the queue for each unit, and a bit for each queue that is not empty.
    std::array<Uop*, kUnitNames.size()> first{};
    std::array<Uop*, kUnitNames.size()> last{};
    uint32_t occupied = 0;
    uint32_t waiting = 0;
    Units units;
    Units planned;  ///< As they will be when the queue is empty.
    /// By cycle, modulo the size: bit 0 for a vector result, bit 1 for a mask, and above them how many
    /// finish.
    std::vector<uint16_t> retiring;
    uint32_t in_flight = 0;
  };

  void feed_loop_edge(const Event& event, const Decoded& decoded);
  void hold_dispatch(Cycle until, Cause why, const Decoded& culprit);
  void sit_out_hold();
  uint64_t add_times(const Times& times);
  bool wait_for_place(const Decoded& decoded);
  bool could_run(const Decoded& decoded) const;
  void dispatch(const Inst& inst, const Decoded& decoded, std::span<const Span> spans);
  static void read(Uop& uop, Renamed* value);
  void write(Uop& uop, Renamed*& name, RenamePool* pool);
  void drop(Renamed& value, Cycle free_from) {
    value.free_from = std::max(value.free_from, free_from);
    if (--value.holds != 0) return;
    if (value.pool != nullptr) value.pool->give_back(value.free_from);
    values_.give_back(&value);
  }
  void make_ready(Uop& uop) {
    const UopKind kind = uop.decoded->kind;
    std::vector<Ready>& ready = ready_[static_cast<size_t>(kind)];
    Ready* place = &ready.emplace_back();
    for (; place != ready.data() && place[-1].uop->age > uop.age; --place) *place = place[-1];
    *place = {
        kind == UopKind::kCompute ? std::max(uop.ready - config_.port_lead, uop.earliest - 1) : uop.ready,
        &uop};
  }

  void step();
  Cycle unit_free(const Units& units, const Decoded& decoded) const;
  void issue_from(Port& port);
  bool can_issue(const Port& port, const Decoded& decoded) const;
  void note_refused(const Port& port, const Uop* chosen);
  void issue_accesses(UopKind kind);
  void fill_ports();
  size_t move_to_port(Uop& uop, uint32_t usable);
  void issue(Uop& uop, int32_t late, int64_t port = -1);
  /// The first culprit of a cause in a cycle is the one that counts.
  void note(Cause cause, const Decoded* culprit) {
    if (!has_seen(cause)) culprits_[static_cast<size_t>(cause)] = culprit;
    seen_ |= 1U << static_cast<unsigned>(cause);
  }
  bool has_seen(Cause cause) const { return (seen_ >> static_cast<unsigned>(cause) & 1U) != 0; }
  std::pair<Cause, const Decoded*> cause_of_cycle();
  const Decoded* oldest_awaited() const;
  const Decoded* oldest_barrier();
  void send_times(const Uop& uop, Cycle retires, int64_t port);
  void charge(Cause cause, const Decoded& culprit, uint64_t cycles);

  const Config::Vector config_;
  const Cycle store_delay_;
  const DecodedCode& code_;
  Banks& banks_;
  RenamePool& vectors_;
  RenamePool& masks_;
  std::vector<InstCost>& costs_;
  TimesSink* sink_;
  Barriers barriers_;

  Recycler<Renamed> values_;
  Recycler<Uop> uops_;
  std::vector<Renamed*> names_;  ///< The value in each register, and after them in each stream.
  std::vector<Cycle> pointer_free_;
  /// Oldest first, by UopKind.
  std::array<std::vector<Ready>, 3> ready_;
  std::vector<Port> ports_;
  size_t next_port_ = 0;
  Cycle last_slot_ = 0;  ///< Of Port::retiring.
  uint64_t arrivals_ = 0;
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
