// What the four pipes of a core share: a queue of commands, flags and buffers, and an account of their time.
#pragma once

#include <boost/container/small_vector.hpp>

#include "sim/timing/core/signals.h"

namespace aivsim {

struct Command {
  /// One of a run of scalar instructions that the mask unit or a waveform must hear of.
  struct Step {
    uint64_t position = 0;
    const Inst* inst = nullptr;
    std::optional<MaskSpr> spr{};
  };

  /// Few commands have any, and the queues of all cores should stay in the host's cache.
  struct Details {
    boost::container::small_vector<Span, 1> spans{};
    /// For each span, as in Piece::gm_data.
    std::vector<std::vector<uint8_t>> data{};
    std::vector<Step> steps{};
    FunctionRun run{};
  };

  Details& add_details() { return *(details ? details : details = std::make_unique<Details>()); }
  std::span<const Span> spans() const {
    return details ? std::span(details->spans.data(), details->spans.size()) : std::span<const Span>();
  }
  std::span<const Step> steps() const { return details ? details->steps : std::span<const Step>(); }

  Event event;
  /// For an acquire, the releases before it; for scalar instructions, how many; for threads, the free UB.
  uint64_t count = 0;
  /// For the scalar unit: each instruction's Decoded::scalar_cycles, and whether the first must be fetched.
  uint32_t scalar_cycles = 0;
  bool is_new = false;
  std::unique_ptr<Details> details{};
};

class PipeUnit : public sc_core::sc_module {
 public:
  PipeUnit(const sc_core::sc_module_name& name, CoreSignals& signals, Pipe pipe);

  /// Forgets the last launch, and runs in this delta cycle.
  virtual void begin_launch();

  /// The stream delivers commands ahead of time; the scalar unit says when each one really arrives.
  Command& push(Command command) {
    commands_.push_back(std::move(command));
    return commands_.back();
  }
  void arrive(Cycle at);
  size_t backlog() const { return arrivals_.size(); }

  /// If it waits for something that may have happened.
  void wake() {
    if (is_waiting_ && may_advance()) changed_.notify(sc_core::SC_ZERO_TIME);
  }
  /// It goes back to waiting for a launch.
  void end_launch() { changed_.notify(); }

  /// Until memory has answered, done_at() is not known.
  virtual bool awaits_memory() const { return false; }
  /// When all the work that it has started will be complete.
  Cycle done_at() const { return std::max(done_at_, free_at_); }
  void add_time(PipeTime& time, Cycle total) const;

 protected:
  /// Does the next thing if it can be done now; false if the pipe must wait for another.
  virtual bool advance();
  /// False only if advance() would surely do nothing until another pipe has moved.
  virtual bool may_advance() const;
  /// Whether advance() would do the same now as at `free_at_`, for all that the other pipes can tell.
  virtual bool may_run_early() const { return false; }
  bool may_pass(const Command& sync) const;
  /// Works on a command other than a sync, which is in the pipe from `arrival`. True once it is through.
  virtual bool run(const Command& command, Cycle arrival) = 0;
  bool run_sync(const Command& command);
  void pop_command();

  /// Returns the cycles that had not been charged before.
  uint64_t charge_busy(Cycle from, Cycle to) {
    const uint64_t cycles = charge(from, to);
    account_.busy += cycles;
    return cycles;
  }
  /// `what` must be static.
  void charge_wait(std::string_view what, Cycle from, Cycle to);
  InstCost& cost_of(const Event& event) const { return signals_.launch->result.insts[event.inst->id]; }
  void record(const Times& times) const {
    if (signals_.sink != nullptr) signals_.sink->add(index_of(pipe_), times);
  }
  Probe* probe() const { return signals_.context.probe; }
  /// Such as `mte2.queue`.
  std::string signal_name(std::string_view own) const { return fmt::format("{}.{}", basename(), own); }
  void show(const Inst& inst, Cycle from, Cycle to) const;

  const Config& config_;
  CoreSignals& signals_;
  const Pipe pipe_;
  Fifo<Command> commands_;
  Cycle now_ = 0;
  Cycle free_at_ = 0;  ///< When it may start its next command.
  Cycle done_at_ = 0;
  /// It has a command under way, which waits for memory or for the stream.
  bool is_stalled_ = false;
  sc_core::sc_event changed_;

 private:
  struct Account {
    Cycle charged_until = 0;
    uint64_t busy = 0;
    /// By where its text lies, which is quicker to compare.
    std::vector<std::pair<std::string_view, uint64_t>> waiting{};
    /// By subject_index(): a wait or acquire, and the cycles that all those like it took.
    std::map<size_t, std::pair<Sync, uint64_t>> sync_waits{};
  };

  void process();
  /// The part of the interval that has not been charged yet.
  uint64_t charge(Cycle from, Cycle to);
  void show_sync(const Sync& sync, Cycle signalled) const;

  sc_core::sc_event start_;
  bool is_asleep_ = false;
  bool is_waiting_ = false;
  Fifo<Cycle> arrivals_;
  Account account_;
};

}  // namespace aivsim
