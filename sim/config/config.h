// The parameters of a chip. Each has its name, meaning and range here, and its value in the presets of
// configs/.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "isa/lower/code.h"
#include "sim/config/key.h"

namespace aivsim {

/// Where a value comes from.
enum class Basis : uint8_t { kDocumented, kMeasured, kFitted, kAssumed, kUser };
std::string_view name_of(Basis basis);

/// The parts of an execution port, and the load and store units.
inline constexpr std::array<std::string_view, 8> kUnitNames{"add",   "multiply", "convert", "move",
                                                            "lnexp", "reduce",   "permute", "memory"};

struct InstructionTiming {
  uint32_t latency = 1;
  uint32_t interval = 1;
  std::string unit;
  bool single_issue = false;
  bool slow_result = false;
  bool slow_operands = false;
};

struct BarrierTiming {
  explicit BarrierTiming(const std::string& prefix)
      : release(config_key(&release, prefix + "release", "From the barrier's issue to its earliest release",
                           0, kMaxPipelineCycles)),
        resume(config_key(&resume, prefix + "resume", "From its release to the accesses behind it", 0,
                          kMaxPipelineCycles)),
        gap(config_key(&gap, prefix + "gap", "From its retirement to the next barrier's issue", 0,
                       kMaxPipelineCycles)) {}

  uint32_t release;
  uint32_t resume;
  uint32_t gap;
};

struct DmaTiming {
  explicit DmaTiming(const std::string& prefix)
      : bytes_per_cycle(config_key(&bytes_per_cycle, prefix + "bytes_per_cycle",
                                   "Peak rate of one core's engine", 0.01, 1e6)),
        latency(config_key(&latency, prefix + "latency", "From a copy's last request to its completion", 0,
                           kMaxCycles)),
        first_use_cycles(config_key(&first_use_cycles, prefix + "first_use_cycles",
                                    "Added to the engine's first copy of a launch", 0, kMaxCycles)) {}

  double bytes_per_cycle;
  uint32_t latency;
  uint32_t first_use_cycles;
};

struct Config {
  std::string name;
  struct {
    uint32_t cores =
        config_key(&cores, "chip.cores", "Vector cores; more blocks than this run in waves", 1, 1024);
    double clock_mhz = config_key(&clock_mhz, "chip.clock_mhz",
                                  "Core clock; memory rates are per second and do not follow it", 1, 1e5);
    uint32_t start_cycles = config_key(&start_cycles, "chip.start_cycles",
                                       "From the launch to a core's first instruction", 0, kMaxCycles);
    uint32_t next_block_cycles = config_key(&next_block_cycles, "chip.next_block_cycles",
                                            "Between two blocks on one core", 0, kMaxCycles);
    uint32_t argument_cycles = config_key(&argument_cycles, "chip.argument_cycles",
                                          "A core's first load of the kernel's arguments", 0, kMaxCycles);
    uint32_t sync_all_cycles =
        config_key(&sync_all_cycles, "chip.sync_all_cycles",
                   "From the last arrival at a barrier across cores to its release", 0, kMaxCycles);
    std::vector<std::string> missing_types =
        config_key(&missing_types, "chip.missing_types", "Vector element types to refuse");
    std::vector<std::string> missing_instructions =
        config_key(&missing_instructions, "chip.missing_instructions", "Instructions to refuse");
  } chip;
  struct {
    double instruction_cycles = config_key(&instruction_cycles, "scalar.instruction_cycles",
                                           "Mean cost of a scalar instruction", 0, 1000);
    uint32_t queue_depth = config_key(&queue_depth, "scalar.queue_depth",
                                      "Commands that a pipe queues before the scalar unit stalls", 1, 1e5);
    uint32_t flag_cycles = config_key(&flag_cycles, "scalar.flag_cycles",
                                      "For a flag or buffer to cross to another pipe", 0, kMaxCycles);
    uint32_t ub_access_cycles = config_key(&ub_access_cycles, "scalar.ub_access_cycles",
                                           "A scalar load or store in UB", 0, kMaxCycles);
    uint32_t cache_hit_cycles = config_key(&cache_hit_cycles, "scalar.cache_hit_cycles",
                                           "A scalar GM access that hits the data cache", 0, kMaxCycles);
    uint32_t cache_miss_cycles = config_key(&cache_miss_cycles, "scalar.cache_miss_cycles",
                                            "A scalar GM load that misses it", 0, kMaxCycles);
    uint32_t cache_lines = config_key(&cache_lines, "scalar.cache_lines", "Lines in that cache", 1, 65536);
    uint32_t cache_line_bytes =
        config_key(&cache_line_bytes, "scalar.cache_line_bytes", "Bytes in a line", 8, 4096);
  } scalar;
  struct Vector {
    uint32_t registers = config_key(&registers, "vector.registers", "Architectural vector registers", 4, 256);
    uint32_t mask_registers =
        config_key(&mask_registers, "vector.mask_registers",
                   "Architectural mask registers, of which the compiler keeps one", 4, 64);
    uint32_t physical_registers = config_key(&physical_registers, "vector.physical_registers",
                                             "Vector registers after renaming", 6, 4096);
    uint32_t physical_masks =
        config_key(&physical_masks, "vector.physical_masks", "Mask registers after renaming", 6, 4096);
    uint32_t release_cycles =
        config_key(&release_cycles, "vector.release_cycles",
                   "From an overwritten register's last read to its reuse", 0, kMaxPipelineCycles);
    uint32_t start_cycles =
        config_key(&start_cycles, "vector.start_cycles", "From a function's launch to its first dispatch", 0,
                   kMaxPipelineCycles);
    uint32_t drain_cycles =
        config_key(&drain_cycles, "vector.drain_cycles", "From its last instruction's completion to its end",
                   0, kMaxPipelineCycles);
    uint32_t overlap_cycles =
        config_key(&overlap_cycles, "vector.overlap_cycles",
                   "How long before one function ends a queued one may start", 0, kMaxPipelineCycles);
    uint32_t fetch_cycles =
        config_key(&fetch_cycles, "vector.fetch_cycles",
                   "Instruction fetch before a function's first launch on a core, from when it is queued", 0,
                   kMaxCycles);
    uint32_t dispatch_width = config_key(&dispatch_width, "vector.dispatch_width",
                                         "Instructions dispatched in a cycle, in order", 1, 64);
    uint32_t compute_delay =
        config_key(&compute_delay, "vector.compute_delay",
                   "From dispatch to a compute instruction's earliest issue", 2, kMaxPipelineCycles);
    uint32_t access_delay = config_key(&access_delay, "vector.access_delay",
                                       "The same for a load, store or barrier", 1, kMaxPipelineCycles);
    uint32_t post_update_cycles =
        config_key(&post_update_cycles, "vector.post_update_cycles",
                   "From a post-update's dispatch to that of the pointer's next user", 0, kMaxPipelineCycles);
    uint32_t scalar_cycles =
        config_key(&scalar_cycles, "vector.scalar_cycles",
                   "Dispatch cycles lost to a scalar instruction that is not folded", 0, kMaxPipelineCycles);
    uint32_t loop_depth = config_key(&loop_depth, "vector.loop_depth", "How deep hardware loops nest", 0, 64);
    uint32_t loop_setup_cycles =
        config_key(&loop_setup_cycles, "vector.loop_setup_cycles",
                   "From a function's first dispatch to that of a loop body", 0, kMaxPipelineCycles);
    uint32_t loop_restart_cycles =
        config_key(&loop_restart_cycles, "vector.loop_restart_cycles",
                   "Least time between two starts of inner loops", 0, kMaxPipelineCycles);
    uint32_t outer_loop_cycles =
        config_key(&outer_loop_cycles, "vector.outer_loop_cycles",
                   "Dispatch cycles lost at the end of each trip of a hardware loop that holds another", 0,
                   kMaxPipelineCycles);
    uint32_t software_loop_cycles =
        config_key(&software_loop_cycles, "vector.software_loop_cycles",
                   "Dispatch cycles lost to a branch or a software loop's trip", 0, kMaxPipelineCycles);
    uint32_t shared_queue = config_key(&shared_queue, "vector.shared_queue",
                                       "Compute instructions and stores waiting for operands", 1, 1024);
    uint32_t port_queue =
        config_key(&port_queue, "vector.port_queue", "Instructions waiting at each port", 1, 256);
    uint32_t port_lead = config_key(
        &port_lead, "vector.port_lead",
        "How long before its operands are ready an instruction may move to a port", 1, kMaxPipelineCycles);
    uint32_t load_queue =
        config_key(&load_queue, "vector.load_queue", "Loads and barriers waiting to issue", 1, 1024);
    uint32_t ports = config_key(&ports, "vector.ports",
                                "Execution ports; single-issue instructions use only the first", 1, 16);
    uint32_t in_flight =
        config_key(&in_flight, "vector.in_flight", "Instructions executing in a port at once", 1, 1024);
    uint32_t switch_cycles =
        config_key(&switch_cycles, "vector.switch_cycles",
                   "Added to the interval when the lnexp unit changes operation", 0, kMaxPipelineCycles);
    uint32_t forward_minimum =
        config_key(&forward_minimum, "vector.forward_minimum",
                   "Least time from a producer's issue to a consumer's", 1, kMaxPipelineCycles);
    uint32_t forward_lead =
        config_key(&forward_lead, "vector.forward_lead",
                   "How long before a result retires its consumer may issue", 0, kMaxPipelineCycles);
    uint32_t slow_forward_lead =
        config_key(&slow_forward_lead, "vector.slow_forward_lead",
                   "The same with a slow_result producer or a slow_operands consumer", 0, kMaxPipelineCycles);
    uint32_t store_lead = config_key(&store_lead, "vector.store_lead",
                                     "The same from a compute instruction to a store", 0, kMaxPipelineCycles);
    uint32_t load_lead = config_key(&load_lead, "vector.load_lead",
                                    "The same from a load to a compute instruction", 0, kMaxPipelineCycles);
    uint32_t load_store_lead = config_key(&load_store_lead, "vector.load_store_lead",
                                          "The same from a load to a store", 0, kMaxPipelineCycles);
    uint32_t barrier_queue_cycles =
        config_key(&barrier_queue_cycles, "vector.barrier_queue_cycles",
                   "From the issue of an access to that of a later barrier that holds back its kind", 0,
                   kMaxPipelineCycles);
    uint32_t barrier_retire_cycles =
        config_key(&barrier_retire_cycles, "vector.barrier_retire_cycles",
                   "From a memory barrier's release to its retirement", 0, kMaxPipelineCycles);
    BarrierTiming store_barrier{"vector.store_barrier."};
    BarrierTiming load_barrier{"vector.load_barrier."};
  } vector;
  struct Ub {
    uint32_t bytes = config_key(&bytes, "ub.bytes", "Size of the unified buffer", 4096, 1 << 26);
    uint32_t reserved_bytes =
        config_key(&reserved_bytes, "ub.reserved_bytes", "Its top, which kernels may not touch", 0, 1 << 26);
    uint32_t stack_bytes = config_key(&stack_bytes, "ub.stack_bytes",
                                      "How much of that top may hold spilled registers", 0, 1 << 26);
    uint32_t ports = config_key(&ports, "ub.ports", "Vector accesses in a cycle", 1, 16);
    uint32_t write_ports =
        config_key(&write_ports, "ub.write_ports", "How many of them may be stores", 1, 16);
    uint32_t store_delay =
        config_key(&store_delay, "ub.store_delay",
                   "From a store's issue to the cycle in which it reads its register and takes a port", 0,
                   kMaxPipelineCycles);
    bool store_conflicts = config_key(&store_conflicts, "ub.store_conflicts",
                                      "Whether a load also waits for the banks of a store");
    uint32_t bank_groups = config_key(&bank_groups, "ub.bank_groups",
                                      "Consecutive 32-byte blocks lie in consecutive groups", 1, 64);
    uint32_t banks_per_group =
        config_key(&banks_per_group, "ub.banks_per_group",
                   "A bank serves one access in a cycle, and a group one write", 1, 64);
    uint32_t sub_banks = config_key(&sub_banks, "ub.sub_banks",
                                    "Parts of a bank that a gather or scatter reaches separately", 1, 8);
  } ub;
  struct {
    uint32_t command_cycles = config_key(&command_cycles, "dma.command_cycles",
                                         "Least time between two copies into UB", 0, kMaxCycles);
    double burst_cycles =
        config_key(&burst_cycles, "dma.burst_cycles", "Least time between two bursts", 0, kMaxCycles);
    uint32_t chunk_bytes = config_key(&chunk_bytes, "dma.chunk_bytes",
                                      "Bytes that an engine asks of memory at once", 32, 1 << 24);
    DmaTiming in{"dma.in."};
    DmaTiming out{"dma.out."};
  } dma;
  struct Memory {
    double read_gbps = config_key(&read_gbps, "memory.read_gbps",
                                  "Global memory's read rate in GB/s, shared by all cores", 0.01, 1e7);
    double write_gbps = config_key(&write_gbps, "memory.write_gbps",
                                   "Its write rate; reads and writes share its time", 0.01, 1e7);
    double l2_gbps = config_key(&l2_gbps, "memory.l2_gbps", "The rate of L2, shared by all cores", 0.01, 1e7);
    uint32_t loaded_latency = config_key(
        &loaded_latency, "memory.loaded_latency",
        "Added to the latency of global memory at full load; it grows with the load's square", 0, kMaxCycles);
    uint32_t load_window = config_key(&load_window, "memory.load_window",
                                      "Cycles over which that load is averaged", 1, kMaxCycles);
    uint32_t l2_mib = config_key(&l2_mib, "memory.l2_mib", "Capacity of L2; 0 for none", 0, 4096);
    uint32_t l2_line_bytes = config_key(&l2_line_bytes, "memory.l2_line_bytes",
                                        "The unit in which L2 is filled and written back", 32, 65536);
  } memory;
  std::map<std::string, InstructionTiming> timing;
  /// By full key.
  std::map<std::string, Basis, std::less<>> basis;

  /// The name of the row that times `form`: the most specific of `vadd_f16`, `vadd_b16`, `vadd_int` and
  /// `vadd`. Arithmetic on 64-bit lanes that has no row of its own is `emulated`.
  std::string timing_row_for(const Form& form) const;
  bool is_assumed(std::string_view key) const;
  Target target() const;
};

}  // namespace aivsim
