// What the four pipes of a core share: a queue of commands, flags and buffers, and an account of their time.
//
// No module has a clock. A pipe works out when each command ends, and sleeps until its next one can start.
#pragma once

#include "sim/config/config.h"
#include "sim/stream/piece.h"
#include "sim/stream/result.h"
#include "sim/timing/core/fifo.h"
#include "sim/timing/systemc.h"
#include "sim/timing/vector/pipeline.h"

namespace aivsim {

struct Command {
  Event event;
  /// For an acquire, the releases before it; for scalar instructions, how many.
  uint64_t count = 0;
  std::vector<Span> spans{};
  FunctionRun run{};
};

/// The links between the pipes of one core.
struct CoreSignals {
  /// All cores add to these.
  std::vector<InstCost>& costs;
  /// Null unless someone wants the time of every event.
  TimesSink* sink = nullptr;
  sc_core::sc_event changed{};
  /// For each flag, when each set that no wait has taken yet arrives.
  std::map<size_t, Fifo<Cycle>> flags{};
  /// For each buffer, how many releases have happened, and when the latest arrives.
  std::array<std::pair<uint64_t, Cycle>, kBufferIds> releases{};

  void announce() { changed.notify(sc_core::SC_ZERO_TIME); }
};

class PipeUnit : public sc_core::sc_module {
 public:
  PipeUnit(const sc_core::sc_module_name& name, const Config& config, CoreSignals& signals, Pipe pipe);

  /// The stream delivers commands ahead of time; the scalar unit says when each one really arrives.
  void push(Command command) { commands_.push_back(std::move(command)); }
  void arrive(Cycle at) { arrivals_.push_back(at); }
  size_t backlog() const { return arrivals_.size(); }
  /// When all the work that it has started will be complete.
  Cycle done_at() const { return std::max(done_at_, free_at_); }

  void add_time(PipeTime& time, Cycle total) const;

 protected:
  /// Does the next thing if it can be done now; false if the pipe must wait for another.
  virtual bool advance();
  /// Works on a command other than a sync, which is in the pipe from `arrival`. True once it is through.
  virtual bool run(const Command& command, Cycle arrival) = 0;
  bool run_sync(const Command& command);

  /// Returns the cycles that had not been charged before.
  uint64_t charge_busy(Cycle from, Cycle to) {
    const uint64_t cycles = charge(from, to);
    busy_ += cycles;
    return cycles;
  }
  InstCost& cost_of(const Event& event) const { return signals_.costs[event.inst->id]; }
  void record(const Times& times) const {
    if (signals_.sink != nullptr) signals_.sink->add(index_of(pipe_), times);
  }
  void charge_wait(std::string_view what, Cycle from, Cycle to);

  const Config& config_;
  CoreSignals& signals_;
  const Pipe pipe_;
  Fifo<Command> commands_;
  Cycle free_at_ = 0;  ///< When it may start its next command.
  Cycle done_at_ = 0;

 private:
  void process();
  /// The part of the interval that has not been charged yet.
  uint64_t charge(Cycle from, Cycle to);

  Fifo<Cycle> arrivals_;
  Cycle charged_until_ = 0;
  uint64_t busy_ = 0;
  std::map<std::string, uint64_t, std::less<>> waiting_;
  /// By subject_index(): a wait or acquire, and the cycles that all those like it took.
  std::map<size_t, std::pair<Sync, uint64_t>> sync_waits_;
};

}  // namespace aivsim
