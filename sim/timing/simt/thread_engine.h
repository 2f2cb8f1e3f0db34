// The vector pipe's second engine, which runs the warps of a SIMT function. docs/simt.md has its rules.
//
// It shares memory with the other cores, so unlike the vector pipeline it keeps step with the simulation. The
// stream delivers each warp's instructions ahead of time, and they wait in a queue for each.
#pragma once

#include <deque>
#include <queue>

#include "isa/ops/threads.h"
#include "sim/stream/times.h"
#include "sim/timing/simt/load_store_unit.h"

namespace aivsim {

class ThreadEngine {
 public:
  explicit ThreadEngine(CoreContext& core);

  struct Launch {
    MemoryInterface& memory;
    sc_core::sc_event& changed;
    AtomicLines& atomics;
    std::vector<InstCost>& costs;
    TimesSink* sink;
  };
  void begin_launch(const Launch& launch);

  /// Takes the stream's events from a function's beginning to its end.
  void decode(const Event& event, std::span<const Span> spans);
  /// Whether the stream should go on now. If not, the engine has enough to get on with.
  bool has_room() const { return is_starved_ || (waiting_ < kMostWaiting && !has_yielded_); }

  /// Starts the oldest function that has not run.
  void begin(const Event& begin, uint64_t free_ub_bytes, Cycle start);
  enum class State : uint8_t { kRunning, kStarved, kDone };
  struct Progress {
    State state;
    /// When to go on, or when the function is complete.
    Cycle at;
  };
  /// Issues what is due at `now`, and a little beyond.
  Progress run(Cycle now);

  // Of the last function.
  const CauseCycles& causes() const { return account_.causes(); }
  uint64_t instructions() const { return instructions_ - earlier_instructions_; }

 private:
  /// More than the executor makes in two turns of every warp.
  static constexpr size_t kMostWaiting = 1 << 14;

  /// One instruction, or a run of the same arithmetic one.
  struct Op {
    const Inst* inst = nullptr;
    /// Its place among the core's instructions of warps.
    uint64_t position = 0;
    /// The length of the run, or the passes over UB.
    uint32_t count = 0;
    uint32_t lines : 23 = 0;
    ThreadWork work : 8 = ThreadWork::kInteger;
    bool is_divergent : 1 = false;
  };
  struct Wait {
    void include(double time, Blame why) {
      if (time > until) *this = {time, why};
    }

    double until = 0;
    Blame blame{};
  };
  struct Warp {
    enum class State : uint8_t { kOver, kQueued, kStarved, kAtBarrier };

    Fifo<Op> ops;
    Fifo<LineRequest> lines;
    State state = State::kOver;
    Wait ready;
    Wait loads;
    Wait stores;
    /// The loads whose values it has not waited for yet.
    std::vector<const Inst*> in_flight;
  };

  /// Queues the warp for when its next instruction has all that it needs.
  void schedule(uint32_t number);
  void issue(uint32_t number, Cycle now);
  void issue_arithmetic(Warp& warp, double start);
  void release_barrier();
  void record(const Op& op, uint32_t nth, double ready, double start, double done);

  const Config::Simt& config_;
  Coalescer coalescer_;
  CycleAccount account_;
  LoadStoreUnit unit_;
  std::vector<InstCost>* costs_ = nullptr;
  TimesSink* sink_ = nullptr;

  std::vector<Warp> warps_;
  uint32_t decoded_warps_ = 0;  ///< Of the function that the stream is in.
  uint64_t positions_ = 0;
  size_t waiting_ = 0;
  bool has_yielded_ = false;
  bool is_starved_ = false;

  uint32_t running_ = 0;
  uint32_t at_barrier_ = 0;
  std::priority_queue<std::pair<double, uint32_t>, std::vector<std::pair<double, uint32_t>>, std::greater<>>
      due_;
  double issue_free_ = 0;
  Wait barrier_;
  Wait end_;
  /// From the oldest instruction whose times the sink does not have.
  std::deque<Times> times_;
  uint64_t recorded_ = 0;

  uint64_t& instructions_;
  uint64_t& divergent_;
  uint64_t earlier_instructions_ = 0;
};

}  // namespace aivsim
