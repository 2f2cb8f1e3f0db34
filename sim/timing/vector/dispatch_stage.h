// Gives each instruction, in order, its registers, its port and its place in a queue.
#pragma once

#include "sim/timing/vector/fetch_stage.h"
#include "sim/timing/vector/load_store_stage.h"

namespace aivsim {

class DispatchStage {
 public:
  /// What keeps instructions from entering.
  struct Stall {
    Cause cause = Cause::kLaunch;
    const Decoded* culprit = nullptr;
    bool matters = false;  ///< The one kept out has its operands.
  };

  DispatchStage(SharedState& state, const FetchStage& fetch, LoadStoreStage& accesses)
      : state_(state), fetch_(fetch), accesses_(accesses) {}

  void begin(uint32_t chains);
  void end_cycle() { dispatched_ = 0; }
  bool has_dispatched() const { return dispatched_ != 0; }

  /// Sets `stall`.
  bool must_wait(const Decoded& decoded);
  /// `step` counts through the instruction's sequence, if it is one.
  void dispatch(const Decoded& decoded, uint32_t step, std::span<const Span> spans, const Mask* mask);
  /// Its results are ready, with no producer.
  void omit(const Decoded& decoded);

  uint64_t next_age() const { return age_; }
  void describe(UopGraph& graph) const;

  Stall stall;

 private:
  PhysicalRegister* current(uint16_t name) const {
    if (is_given_[name] != 0) return nullptr;
    const size_t file = name >= first_mask_ ? 1 : 0;
    return names_[file][name - file * first_mask_];
  }
  bool has_registers(size_t number, RegisterFileInterface& file, uint32_t wanted);
  bool could_run(const Decoded& decoded) const;
  void rename(Uop& uop, uint32_t step);
  uint8_t next_port(const Decoded& decoded);
  static void read(Uop& uop, PhysicalRegister* value);
  static void write(Uop& uop, PhysicalRegister& value);

  SharedState& state_;
  const FetchStage& fetch_;
  LoadStoreStage& accesses_;
  const uint32_t first_mask_ = state_.config.registers;
  /// Of the vector registers, and of the masks.
  std::array<std::span<PhysicalRegister* const>, 2> names_;
  /// By name: whether an omitted instruction wrote it last.
  std::vector<uint8_t> is_given_;
  std::array<uint32_t, 2> available_{};
  std::span<PhysicalRegister* const> streams_;
  /// By unit: the port that had its last instruction.
  std::array<uint8_t, kUnitNames.size()> last_port_{};
  uint64_t age_ = 0;
  uint32_t dispatched_ = 0;  ///< In this cycle.
};

}  // namespace aivsim
