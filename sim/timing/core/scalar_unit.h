// The scalar unit: runs a block's instructions in order, and hands commands to the other pipes.
#pragma once

#include "sim/timing/core/pipe_unit.h"

namespace aivsim {

/// The barrier across the cores of a chip.
struct AllCoresBarrier {
  size_t cores = 0;
  size_t arrived = 0;
  uint64_t round = 0;
  Cycle release = 0;   ///< Of the round that is filling, so far.
  Cycle released = 0;  ///< Of the last full round.
  std::vector<CoreSignals*> listeners;
};

/// What the scalar unit needs from the core around it.
class BlockSupply {
 public:
  virtual ~BlockSupply() = default;
  virtual bool start_block() = 0;
  /// Delivers the next piece of the stream to the pipes, and says what comes after it.
  virtual Progress pull(Cycle now) = 0;
};

class ScalarUnit final : public PipeUnit {
 public:
  ScalarUnit(const sc_core::sc_module_name& name, const Config& config, CoreSignals& signals,
             BlockSupply& supply, AllCoresBarrier& barrier, bool has_arguments);

  void connect(const std::array<PipeUnit*, kPipeCount>& pipes) { pipes_ = pipes; }
  /// Takes the stream's next event for this unit.
  void decode(const Event& event, std::span<const Span> spans);

  void add_counters(Counters& counters) const;
  uint64_t later_blocks() const { return blocks_ == 0 ? 0 : blocks_ - 1; }
  /// Spent on instructions, at the mean cost that the config gives them.
  double instruction_cycles() const {
    return static_cast<double>(instructions_) * config_.scalar.instruction_cycles;
  }

 private:
  bool advance() override;
  bool run(const Command& command, Cycle arrival) override;
  bool next_block();
  bool hand_over(const Event& event);
  bool drain();
  bool meet_all_cores();
  void spend(uint64_t instructions);
  void wait_until(std::string_view what, Cycle time);
  Cycle access_cycles(const Span& span);

  BlockSupply& supply_;
  AllCoresBarrier& barrier_;
  std::array<PipeUnit*, kPipeCount> pipes_{};
  bool has_arguments_;
  Progress progress_ = Progress::kFinished;
  uint64_t blocks_ = 0;
  bool at_barrier_ = false;
  uint64_t round_ = 0;
  Fractions spent_;
  Fractions owed_;  ///< The same cycles, as they are put down to each instruction.
  std::vector<uint64_t> cache_tags_;
  uint64_t instructions_ = 0;
  uint64_t cache_misses_ = 0;
};

}  // namespace aivsim
