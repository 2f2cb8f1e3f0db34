// The ports and banks of UB, as vector, scalar and DMA accesses compete for them. The executor has its bytes.
#pragma once

#include "sim/timing/units/interfaces.h"

namespace aivsim {

class UnifiedBuffer : public sc_core::sc_module, public UbInterface {
 public:
  UnifiedBuffer(const sc_core::sc_module_name& name, CoreContext& core);

  void begin_launch() override;

  void begin_function() override;
  Footprint footprint(std::span<const Span> spans, int32_t passes) const override;
  Grant read(Cycle now, const Footprint& access, int32_t interval, bool exclusive) override;
  /// A store takes those of its banks that the loads have left, and asks again for the rest.
  Grant write(Cycle now, Footprint& access, int32_t interval) override;
  void describe(StateWords& state) const override;

  Cycle scalar_access(Cycle now, const Span& span) override;
  Cycle dma_access(Pipe engine, Cycle now, uint32_t bytes, Cycle cycles) override;
  Cycle dma_contention(Cycle now, Cycle indexed_cycles) override;

 private:
  struct Access {
    Cycle free_at = 0;
    Cycle banks_free_at = 0;
    Footprint footprint;
    bool replays = false;  ///< It collides with itself, which keeps accesses of the other kind out.
    bool exclusive = false;
  };
  struct DmaPort {
    double bytes_per_cycle = 0;
    Cycle held_until = 0;
  };

  uint64_t groups_of(uint64_t banks) const;
  uint64_t banks_of(uint64_t groups) const;
  /// The groups that have no port left for a store.
  uint64_t full_groups(Cycle now) const;
  Grant start(Access& port, Cycle now, const Footprint& access, int32_t interval);
  Grant collision(Cycle now) const;
  void show_conflict(Cycle from, Cycle until) const;
  void show(const char* kind, ptrdiff_t port, Cycle from, const Footprint& access) const;

  CoreContext& core_;
  Config::Ub config_;
  uint32_t bank_count_;
  std::vector<Access> readers_;
  std::vector<Access> writers_;
  std::array<DmaPort, kPipeCount> dma_{};

  uint64_t& reads_ = core_.counters.declare({"ub.vector_reads", "accesses", "Vector and mask loads"});
  uint64_t& writes_ = core_.counters.declare({"ub.vector_writes", "accesses", "Vector and mask stores"});
  uint64_t& replay_cycles_ = core_.counters.declare(
      {"ub.replay_cycles", "cycles", "Accesses were prolonged by their own bank collisions"});
  uint64_t& contention_cycles_ = core_.counters.declare(
      {"ub.dma_contention_cycles", "cycles", "Gathers and scatters lost their bank to a copy"});
};

}  // namespace aivsim
