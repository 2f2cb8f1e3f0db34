// The execution ports. Each issues one instruction in a cycle: the first to have arrived of those that can.
#pragma once

#include "sim/timing/vector/writeback_stage.h"

namespace aivsim {

class ExecuteStage {
 public:
  ExecuteStage(SharedState& state, WritebackStage& writeback)
      : state_(state), writeback_(writeback), ports_(state.config.ports) {}

  void begin(uint32_t longest_latency);
  void run();

  /// In order of arrival.
  const std::vector<Uop*>& waiting_at(size_t port) const { return ports_[port].queue; }
  void enqueue(Uop& uop) { ports_[uop.port].queue.push_back(&uop); }

  void describe_queues(UopGraph& graph) const;
  /// Once the graph is complete.
  void describe_units(UopGraph& graph) const;

 private:
  struct Unit {
    Cycle free_at = 0;
    // Of its last instruction.
    uint16_t row = 0;
    Cycle issued = kNever;
    const PhysicalRegister* result = nullptr;
  };
  struct Port {
    std::vector<Uop*> queue;
    std::array<Unit, kUnitNames.size()> units{};
    /// By cycle, modulo the size: bit 0 if a vector result retires, and bit 1 if a mask does.
    std::vector<uint8_t> retiring;
  };

  void issue_from(Port& port);
  bool has_operands(const Port& port, const Uop& uop) const;
  bool has_room(const Port& port, const Decoded& decoded) const;

  SharedState& state_;
  WritebackStage& writeback_;
  std::vector<Port> ports_;
  Cycle last_slot_ = 0;  ///< Of Port::retiring.
};

}  // namespace aivsim
