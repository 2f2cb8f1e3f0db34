// The scalar unit: runs a block's instructions in order, and hands commands to the other pipes.
#pragma once

#include "sim/timing/core/pipe_unit.h"
#include "sim/timing/core/scalar_cache.h"
#include "sim/timing/memory/memory_port.h"

namespace aivsim {

/// What the scalar unit needs from the core around it.
class BlockSupply {
 public:
  virtual ~BlockSupply() = default;
  virtual bool start_block() = 0;
  /// Delivers the next piece of the stream to the pipes, and says what comes after it.
  virtual Progress pull(Cycle now) = 0;
  /// As for Stream.
  virtual void expect_pull() = 0;
  /// False while the pipes have all of the stream that they can hold.
  virtual bool has_room() const = 0;
};

class ScalarUnit final : public PipeUnit {
 public:
  ScalarUnit(const sc_core::sc_module_name& name, CoreSignals& signals, BlockSupply& supply)
      : PipeUnit(name, signals, Pipe::kScalar), supply_(supply) {}

  sc_core::sc_port<MemoryInterface> memory{"memory"};
  sc_core::sc_port<UbInterface> ub{"ub"};
  sc_core::sc_port<MaskUnitInterface> masks{"masks"};

  void begin_launch() override;
  void connect(const std::array<PipeUnit*, kPipeCount>& pipes) { pipes_ = pipes; }
  /// Takes the stream's next event for this unit.
  void decode(const Event& event, std::span<const Span> spans, std::span<const std::vector<uint8_t>> data,
              const MaskSpr* spr);

  /// Of its first block.
  Cycle started_at() const { return started_at_; }
  uint64_t later_blocks() const { return blocks_ == 0 ? 0 : blocks_ - 1; }
  /// Spent on instructions, at the mean cost that the config gives them.
  double instruction_cycles() const {
    return static_cast<double>(instructions_) * config_.scalar.instruction_cycles;
  }

 private:
  /// Whether it hands a command to a pipe that has no room.
  bool is_full(const Event& event) const;
  bool may_advance() const override;
  bool may_run_early() const override;
  bool advance() override;
  bool run(const Command& command, Cycle arrival) override;
  bool next_block();
  bool hand_over(const Command& command);
  bool drain();
  bool meet_all_cores();
  void spend(uint64_t instructions, Cycle more_for_each = 0);
  void wait_until(std::string_view what, Cycle time);
  bool access(const Command& command);
  void take_step(const Command::Step& step, Cycle from, Cycle to);

  BlockSupply& supply_;
  std::array<PipeUnit*, kPipeCount> pipes_{};
  Progress progress_ = Progress::kFinished;
  /// When so many commands are left, the next pull is near.
  size_t few_commands_ = 0;
  uint64_t blocks_ = 0;
  bool at_barrier_ = false;
  uint64_t round_ = 0;
  Fractions spent_;
  Fractions owed_;  ///< The same cycles, as they are put down to each instruction.
  Cycle started_at_ = 0;
  /// By Inst::id: whether the core has run it.
  std::vector<bool> fetched_;
  ScalarCache cache_{signals_.context};
  Ticket ticket_;
  Cycle asked_at_ = 0;
  uint64_t& instructions_ =
      signals_.context.counters.declare({"scalar.instructions", "instructions",
                                         "Scalar work and hand-overs to the pipes, but no loads or stores"});
};

}  // namespace aivsim
