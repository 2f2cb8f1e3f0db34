#include "sim/config/keys.h"

#include <algorithm>
#include <iterator>

#include "isa/base/strings.h"

namespace aivsim {
namespace {

constexpr double kMaxCycles = 1e6;
constexpr double kMaxPipelineCycles = 1000;

std::vector<Key> barrier_keys(const std::string& prefix, BarrierTiming& barrier) {
  return {
      {prefix + "release", &barrier.release, 0, kMaxPipelineCycles,
       "From the barrier's issue to its earliest release"},
      {prefix + "resume", &barrier.resume, 0, kMaxPipelineCycles,
       "From its release to the accesses behind it"},
      {prefix + "gap", &barrier.gap, 0, kMaxPipelineCycles,
       "From its retirement to the next barrier's issue"},
  };
}

std::vector<Key> engine_keys(const std::string& prefix, DmaTiming& engine) {
  return {
      {prefix + "bytes_per_cycle", &engine.bytes_per_cycle, 0.01, 1e6, "Peak rate of one core's engine"},
      {prefix + "latency", &engine.latency, 0, kMaxCycles, "From a copy's last request to its completion"},
      {prefix + "first_use_cycles", &engine.first_use_cycles, 0, kMaxCycles,
       "Added to the engine's first copy of a launch"},
  };
}

std::vector<Key> chip_keys(Config& config) {
  auto& chip = config.chip;
  return {
      {"chip.cores", &chip.cores, 1, 1024, "Vector cores; more blocks than this run in waves"},
      {"chip.clock_mhz", &chip.clock_mhz, 1, 1e5,
       "Core clock; memory rates are per second and do not follow it"},
      {"chip.start_cycles", &chip.start_cycles, 0, kMaxCycles,
       "From the launch to a core's first instruction"},
      {"chip.next_block_cycles", &chip.next_block_cycles, 0, kMaxCycles, "Between two blocks on one core"},
      {"chip.argument_cycles", &chip.argument_cycles, 0, kMaxCycles,
       "A core's first load of the kernel's arguments"},
      {"chip.sync_all_cycles", &chip.sync_all_cycles, 0, kMaxCycles,
       "From the last arrival at a barrier across cores to its release"},
      {"chip.missing_types", &chip.missing_types, 0, 0, "Vector element types to refuse"},
      {"chip.missing_instructions", &chip.missing_instructions, 0, 0, "Instructions to refuse"},
  };
}

std::vector<Key> scalar_keys(Config& config) {
  auto& scalar = config.scalar;
  return {
      {"scalar.instruction_cycles", &scalar.instruction_cycles, 0, 1000, "Mean cost of a scalar instruction"},
      {"scalar.queue_depth", &scalar.queue_depth, 1, 1e5,
       "Commands that a pipe queues before the scalar unit stalls"},
      {"scalar.flag_cycles", &scalar.flag_cycles, 0, kMaxCycles,
       "For a flag or buffer to cross to another pipe"},
      {"scalar.ub_access_cycles", &scalar.ub_access_cycles, 0, kMaxCycles, "A scalar load or store in UB"},
      {"scalar.cache_hit_cycles", &scalar.cache_hit_cycles, 0, kMaxCycles,
       "A scalar GM access that hits the data cache"},
      {"scalar.cache_miss_cycles", &scalar.cache_miss_cycles, 0, kMaxCycles,
       "A scalar GM load that misses it"},
      {"scalar.cache_lines", &scalar.cache_lines, 1, 65536, "Lines in that cache"},
      {"scalar.cache_line_bytes", &scalar.cache_line_bytes, 8, 4096, "Bytes in a line"},
  };
}

std::vector<Key> vector_keys(Config& config) {
  auto& vector = config.vector;
  return {
      {"vector.registers", &vector.registers, 4, 256, "Architectural vector registers"},
      {"vector.mask_registers", &vector.mask_registers, 4, 64,
       "Architectural mask registers, of which the compiler keeps one"},
      {"vector.physical_registers", &vector.physical_registers, 6, 4096, "Vector registers after renaming"},
      {"vector.physical_masks", &vector.physical_masks, 6, 4096, "Mask registers after renaming"},
      {"vector.release_cycles", &vector.release_cycles, 0, kMaxPipelineCycles,
       "From an overwritten register's last read to its reuse"},
      {"vector.start_cycles", &vector.start_cycles, 0, kMaxPipelineCycles,
       "From a function's launch to its first dispatch"},
      {"vector.drain_cycles", &vector.drain_cycles, 0, kMaxPipelineCycles,
       "From its last instruction's completion to its end"},
      {"vector.overlap_cycles", &vector.overlap_cycles, 0, kMaxPipelineCycles,
       "How long before one function ends a queued one may start"},
      {"vector.fetch_cycles", &vector.fetch_cycles, 0, kMaxCycles,
       "Instruction fetch before a function's first launch on a core, from when it is queued"},
      {"vector.dispatch_width", &vector.dispatch_width, 1, 64,
       "Instructions dispatched in a cycle, in order"},
      {"vector.compute_delay", &vector.compute_delay, 2, kMaxPipelineCycles,
       "From dispatch to a compute instruction's earliest issue"},
      {"vector.access_delay", &vector.access_delay, 1, kMaxPipelineCycles,
       "The same for a load, store or barrier"},
      {"vector.post_update_cycles", &vector.post_update_cycles, 0, kMaxPipelineCycles,
       "From a post-update's dispatch to that of the pointer's next user"},
      {"vector.scalar_cycles", &vector.scalar_cycles, 0, kMaxPipelineCycles,
       "Dispatch cycles lost to a scalar instruction that is not folded"},
      {"vector.loop_depth", &vector.loop_depth, 0, 64, "How deep hardware loops nest"},
      {"vector.loop_setup_cycles", &vector.loop_setup_cycles, 0, kMaxPipelineCycles,
       "From a function's first dispatch to that of a loop body"},
      {"vector.loop_restart_cycles", &vector.loop_restart_cycles, 0, kMaxPipelineCycles,
       "Least time between two starts of inner loops"},
      {"vector.outer_loop_cycles", &vector.outer_loop_cycles, 0, kMaxPipelineCycles,
       "Dispatch cycles lost at the end of each trip of a hardware loop that holds another"},
      {"vector.software_loop_cycles", &vector.software_loop_cycles, 0, kMaxPipelineCycles,
       "Dispatch cycles lost to a branch or a software loop's trip"},
      {"vector.shared_queue", &vector.shared_queue, 1, 1024,
       "Compute instructions and stores waiting for operands"},
      {"vector.port_queue", &vector.port_queue, 1, 256, "Instructions waiting at each port"},
      {"vector.port_lead", &vector.port_lead, 1, kMaxPipelineCycles,
       "How long before its operands are ready an instruction may move to a port"},
      {"vector.load_queue", &vector.load_queue, 1, 1024, "Loads and barriers waiting to issue"},
      {"vector.ports", &vector.ports, 1, 16, "Execution ports; single-issue instructions use only the first"},
      {"vector.in_flight", &vector.in_flight, 1, 1024, "Instructions executing in a port at once"},
      {"vector.switch_cycles", &vector.switch_cycles, 0, kMaxPipelineCycles,
       "Added to the interval when the lnexp unit changes operation"},
      {"vector.forward_minimum", &vector.forward_minimum, 1, kMaxPipelineCycles,
       "Least time from a producer's issue to a consumer's"},
      {"vector.forward_lead", &vector.forward_lead, 0, kMaxPipelineCycles,
       "How long before a result retires its consumer may issue"},
      {"vector.slow_forward_lead", &vector.slow_forward_lead, 0, kMaxPipelineCycles,
       "The same with a slow_result producer or a slow_operands consumer"},
      {"vector.store_lead", &vector.store_lead, 0, kMaxPipelineCycles,
       "The same from a compute instruction to a store"},
      {"vector.load_lead", &vector.load_lead, 0, kMaxPipelineCycles,
       "The same from a load to a compute instruction"},
      {"vector.load_store_lead", &vector.load_store_lead, 0, kMaxPipelineCycles,
       "The same from a load to a store"},
      {"vector.barrier_queue_cycles", &vector.barrier_queue_cycles, 0, kMaxPipelineCycles,
       "From the issue of an access to that of a later barrier that holds back its kind"},
      {"vector.barrier_retire_cycles", &vector.barrier_retire_cycles, 0, kMaxPipelineCycles,
       "From a memory barrier's release to its retirement"},
  };
}

std::vector<Key> ub_keys(Config& config) {
  auto& ub = config.ub;
  return {
      {"ub.bytes", &ub.bytes, 4096, 1 << 26, "Size of the unified buffer"},
      {"ub.reserved_bytes", &ub.reserved_bytes, 0, (1 << 26) - 256, "Its top, which kernels may not touch"},
      {"ub.stack_bytes", &ub.stack_bytes, 0, 1 << 26, "How much of that top may hold spilled registers"},
      {"ub.ports", &ub.ports, 1, 16, "Vector accesses in a cycle"},
      {"ub.write_ports", &ub.write_ports, 1, 16, "How many of them may be stores"},
      {"ub.store_delay", &ub.store_delay, 0, kMaxPipelineCycles,
       "From a store's issue to the cycle in which it reads its register and takes a port"},
      {"ub.store_conflicts", &ub.store_conflicts, 0, 0, "Whether a load also waits for the banks of a store"},
      {"ub.bank_groups", &ub.bank_groups, 1, 64, "Consecutive 32-byte blocks lie in consecutive groups"},
      {"ub.banks_per_group", &ub.banks_per_group, 1, 64,
       "A bank serves one access in a cycle, and a group one write"},
      {"ub.sub_banks", &ub.sub_banks, 1, 8, "Parts of a bank that a gather or scatter reaches separately"},
  };
}

std::vector<Key> dma_keys(Config& config) {
  auto& dma = config.dma;
  return {
      {"dma.command_cycles", &dma.command_cycles, 0, kMaxCycles, "Least time between two copies into UB"},
      {"dma.burst_cycles", &dma.burst_cycles, 0, kMaxCycles, "Least time between two bursts"},
      {"dma.chunk_bytes", &dma.chunk_bytes, 32, 1 << 24, "Bytes that an engine asks of memory at once"},
  };
}

std::vector<Key> memory_keys(Config& config) {
  auto& memory = config.memory;
  return {
      {"memory.read_gbps", &memory.read_gbps, 0.01, 1e7,
       "Global memory's read rate in GB/s, shared by all cores"},
      {"memory.write_gbps", &memory.write_gbps, 0.01, 1e7, "Its write rate; reads and writes share its time"},
      {"memory.l2_gbps", &memory.l2_gbps, 0.01, 1e7, "The rate of L2, shared by all cores"},
      {"memory.loaded_latency", &memory.loaded_latency, 0, kMaxCycles,
       "Added to the latency of global memory at full load; it grows with the load's square"},
      {"memory.load_window", &memory.load_window, 1, kMaxCycles, "Cycles over which that load is averaged"},
      {"memory.l2_mib", &memory.l2_mib, 0, 4096, "Capacity of L2; 0 for none"},
      {"memory.l2_line_bytes", &memory.l2_line_bytes, 32, 65536,
       "The unit in which L2 is filled and written back"},
  };
}

}  // namespace

std::vector<Key> fixed_keys(Config& config) {
  std::vector<Key> keys;
  const auto add = [&](std::vector<Key> more) {
    std::move(more.begin(), more.end(), std::back_inserter(keys));
  };
  add(chip_keys(config));
  add(scalar_keys(config));
  add(vector_keys(config));
  add(barrier_keys("vector.store_barrier.", config.vector.store_barrier));
  add(barrier_keys("vector.load_barrier.", config.vector.load_barrier));
  add(ub_keys(config));
  add(dma_keys(config));
  add(engine_keys("dma.in.", config.dma.in));
  add(engine_keys("dma.out.", config.dma.out));
  add(memory_keys(config));
  return keys;
}

std::vector<Key> row_keys(const std::string& name, InstructionTiming& row) {
  const std::string prefix = "timing." + name + ".";
  return {
      {prefix + "latency", &row.latency, 1, kMaxPipelineCycles, "From issue to retirement"},
      {prefix + "interval", &row.interval, 1, kMaxPipelineCycles, "Until its unit takes another instruction"},
      {prefix + "unit", &row.unit, 0, 0, "The part of a port that it occupies"},
      {prefix + "single_issue", &row.single_issue, 0, 0,
       "Runs only on the first port, or as the cycle's only load"},
      {prefix + "slow_result", &row.slow_result, 0, 0, "Its result is forwarded with slow_forward_lead"},
      {prefix + "slow_operands", &row.slow_operands, 0, 0,
       "Its operands are forwarded with slow_forward_lead"},
  };
}

std::vector<Key> all_keys(Config& config) {
  std::vector<Key> keys = fixed_keys(config);
  for (auto& [name, row] : config.timing) {
    for (Key& key : row_keys(name, row)) keys.push_back(std::move(key));
  }
  return keys;
}

std::string value_text(const Key& key) {
  return std::visit(
      []<class T>(const T* field) {
        if constexpr (std::is_same_v<T, std::vector<std::string>>) {
          return "[" + join(*field) + "]";
        } else {
          return fmt::format("{}", *field);
        }
      },
      key.field);
}

}  // namespace aivsim
