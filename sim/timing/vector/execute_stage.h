// The execution ports: each has a queue for each of its units, and issues one instruction in a cycle.
#pragma once

#include "sim/timing/vector/writeback_stage.h"

namespace aivsim {

/// When the units of a port can take their next instructions.
struct UnitTimes {
  Cycle free_for(const Decoded& decoded, Cycle switch_cycles) const {
    const uint16_t last = row[decoded.unit];
    const bool switches = decoded.switches && last != decoded.row && last != 0;
    return free_at[decoded.unit] + (switches ? switch_cycles : 0);
  }
  void start(const Decoded& decoded, Cycle at) {
    free_at[decoded.unit] = at + decoded.interval;
    row[decoded.unit] = decoded.row;
  }

  std::array<Cycle, kUnitNames.size()> free_at{};
  std::array<uint16_t, kUnitNames.size()> row{};  ///< Of the last instruction.
};

class ExecuteStage {
 public:
  ExecuteStage(SharedState& state, WritebackStage& writeback)
      : state_(state), writeback_(writeback), ports_(state.config.ports) {}

  void begin(uint32_t longest_latency);
  void run();

  uint32_t waiting_at(size_t port) const { return ports_[port].waiting; }
  void enqueue(size_t port, Uop& uop);
  /// Null if its queues are empty.
  const Uop* first_arrival(size_t port) const;

 private:
  struct Port {
    /// The ends of the queue for each unit, and a bit for each queue that is not empty.
    std::array<Uop*, kUnitNames.size()> first{};
    std::array<Uop*, kUnitNames.size()> last{};
    uint32_t occupied = 0;
    uint32_t waiting = 0;
    UnitTimes units;
    /// By cycle, modulo the size: bit 0 for a vector result, bit 1 for a mask, and above them how many
    /// finish.
    std::vector<uint16_t> retiring;
    uint32_t in_flight = 0;
  };

  void issue_from(Port& port);
  bool can_issue(const Port& port, const Decoded& decoded) const;
  void note_refused(const Port& port, const Uop* chosen);

  SharedState& state_;
  WritebackStage& writeback_;
  std::vector<Port> ports_;
  Cycle last_slot_ = 0;  ///< Of Port::retiring.
  uint64_t arrivals_ = 0;
};

}  // namespace aivsim
