// MTE2 or MTE3. It asks memory for one chunk at a time, so that cores share the memory fairly.
#pragma once

#include "sim/timing/core/pipe_unit.h"
#include "sim/timing/memory/memory_port.h"

namespace aivsim {

class DmaEngine final : public PipeUnit {
 public:
  DmaEngine(const sc_core::sc_module_name& name, CoreSignals& signals, Pipe pipe);

  sc_core::sc_port<MemoryInterface> memory{"memory"};
  sc_core::sc_port<UbInterface> ub{"ub"};

  void begin_launch() override;
  bool awaits_memory() const override { return !copies_.empty(); }

 private:
  /// One that has started, and that memory has not finished.
  struct Copy {
    Event event;
    Cycle arrival = 0;
    Cycle started_at = 0;
    Ticket ticket{};
    Cycle done_at = 0;
    /// When the engine had asked for all of it; kNever before.
    Cycle left_at = kNever;
  };
  /// Where it is in the current command.
  struct Position {
    size_t span = 0;
    uint32_t row = 0;
    uint32_t offset = 0;
  };

  bool advance() override;
  bool run(const Command& command, Cycle arrival) override;
  void ask_for_chunk(const Command& command);
  void move_chunk();
  void retire_copies(const Copy* leaving = nullptr);

  bool inward_;
  const DmaTiming& timing_;
  std::deque<Copy> copies_;
  Position position_;
  Span chunk_;
  uint32_t chunk_bursts_ = 0;
  Cycle asked_at_ = 0;
  Fractions fractions_;
  uint64_t& copy_count_;
  uint64_t& burst_count_;
};

}  // namespace aivsim
