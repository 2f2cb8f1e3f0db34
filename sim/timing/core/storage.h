// The modules of a core that only hold state: UB and the register files. Their values are the executor's.
#pragma once

#include "sim/timing/systemc.h"
#include "sim/timing/vector/banks.h"
#include "sim/timing/vector/rename_pool.h"

namespace aivsim {

struct UnifiedBuffer final : sc_core::sc_module {
  UnifiedBuffer(const sc_core::sc_module_name& name, const Config& config)
      : sc_module(name), banks(config.ub) {}

  void add_counters(Counters& counters) const {
    counters["ub.vector_reads"] += banks.reads;
    counters["ub.vector_writes"] += banks.writes;
    counters["ub.replay_cycles"] += banks.conflict_cycles;
    counters["ub.dma_contention_cycles"] += dma_contention_cycles;
  }

  Banks banks;
  uint64_t dma_contention_cycles = 0;
};

struct VectorRegisterFile final : sc_core::sc_module {
  VectorRegisterFile(const sc_core::sc_module_name& name, const Config& config)
      : sc_module(name), pool(config.vector.physical_registers) {}

  void add_counters(Counters& counters) const {
    counters["vector_registers.renames"] += pool.renames;
    counters["vector_registers.stall_cycles"] += pool.stall_cycles;
  }

  RenamePool pool;
};

/// The mask registers and the mask SPR.
struct MaskUnit final : sc_core::sc_module {
  MaskUnit(const sc_core::sc_module_name& name, const Config& config)
      : sc_module(name), pool(config.vector.physical_masks) {}

  void add_counters(Counters& counters) const {
    counters["mask_registers.renames"] += pool.renames;
    counters["mask_registers.stall_cycles"] += pool.stall_cycles;
    counters["mask_spr.writes"] += spr_writes;
    counters["mask_spr.reads"] += spr_reads;
  }

  RenamePool pool;
  uint64_t spr_writes = 0;
  uint64_t spr_reads = 0;
};

}  // namespace aivsim
