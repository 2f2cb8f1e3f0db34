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
  };
}

std::vector<Key> chip_keys(Config& config) {
  auto& chip = config.chip;
  return {
      {"chip.cores", &chip.cores, 1, 1024, "Vector cores; more blocks than this run in waves"},
      {"chip.clock_mhz", &chip.clock_mhz, 1, 1e5,
       "Core clock; memory rates are per second and do not follow it"},
      {"chip.start_cycles", &chip.start_cycles, 0, kMaxCycles,
       "From the launch to the start of its first block"},
      {"chip.dispatch_cycles", &chip.dispatch_cycles, 0, kMaxCycles,
       "Least time between the starts of two blocks, on any cores"},
      {"chip.next_block_cycles", &chip.next_block_cycles, 0, kMaxCycles, "Between two blocks on one core"},
      {"chip.argument_cycles", &chip.argument_cycles, 0, kMaxCycles,
       "A core's first load of the kernel's arguments"},
      {"chip.first_launch", &chip.first_launch, 0, 0,
       "Whether the first launch is a process's first, and not a warmed-up one"},
      {"chip.first_launch_cycles", &chip.first_launch_cycles, 0, kMaxCycles, "What that adds to its start"},
      {"chip.sync_all_cycles", &chip.sync_all_cycles, 0, kMaxCycles,
       "From the last arrival at a barrier across cores to its release"},
      {"chip.missing_types", &chip.missing_types, 0, 0, "Vector element types to refuse"},
      {"chip.missing_instructions", &chip.missing_instructions, 0, 0, "Instructions to refuse"},
  };
}

std::vector<Key> compiler_keys(Config& config) {
  auto& compiler = config.compiler;
  return {
      {"compiler.schedule", &compiler.schedule, 0, 0,
       "Loads go before mask computations, and unrolled trips are interleaved"},
      {"compiler.fuse_functions", &compiler.fuse_functions, 0, 0,
       "Neighbouring vector functions with loops of the same length become one"},
  };
}

std::vector<Key> scalar_keys(Config& config) {
  auto& scalar = config.scalar;
  return {
      {"scalar.instruction_cycles", &scalar.instruction_cycles, 0, 1000, "Mean cost of a scalar instruction"},
      {"scalar.float_cycles", &scalar.float_cycles, 0, kMaxCycles, "More for one in floating point"},
      {"scalar.divide_cycles", &scalar.divide_cycles, 0, kMaxCycles,
       "More for a division or a root, unless by a constant integer"},
      {"scalar.function_cycles", &scalar.function_cycles, 0, kMaxCycles,
       "More to hand over a vector function with its parameters"},
      {"scalar.fetch_cycles", &scalar.fetch_cycles, 0, kMaxCycles,
       "Wait for an instruction that the core has not yet run in this launch"},
      {"scalar.first_fetch_cycles", &scalar.first_fetch_cycles, 0, kMaxCycles,
       "The same in a first launch, when code comes from memory"},
      {"scalar.queue_depth", &scalar.queue_depth, 1, 1e5,
       "Commands that a pipe queues before the scalar unit stalls"},
      {"scalar.flag_cycles", &scalar.flag_cycles, 0, kMaxCycles,
       "For a flag or buffer to cross to another pipe"},
      {"scalar.ub_access_cycles", &scalar.ub_access_cycles, 0, kMaxCycles, "A scalar load or store in UB"},
      {"scalar.cache_hit_cycles", &scalar.cache_hit_cycles, 0, kMaxCycles,
       "A scalar GM access that hits the data cache"},
      {"scalar.cache_miss_cycles", &scalar.cache_miss_cycles, 0, kMaxCycles,
       "A scalar GM load that misses it"},
      {"scalar.miss_interval_cycles", &scalar.miss_interval_cycles, 0, kMaxCycles,
       "A further miss that overlaps with it"},
      {"scalar.miss_window", &scalar.miss_window, 0, 1000,
       "Instructions after a miss among which another may overlap with it"},
      {"scalar.store_miss_cycles", &scalar.store_miss_cycles, 0, kMaxCycles,
       "Least time between two scalar GM stores that miss"},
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
      {"vector.fetch_ahead", &vector.fetch_ahead, 0, 64,
       "Fetched instructions that may wait for dispatch, beyond those of one cycle"},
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
       "From the fetch of an innermost hardware loop's entry to that of its body"},
      {"vector.loop_fill_cycles", &vector.loop_fill_cycles, 0, kMaxPipelineCycles,
       "From the fetch of a function's first trip of such a loop to that of its second"},
      {"vector.outer_loop_cycles", &vector.outer_loop_cycles, 0, kMaxPipelineCycles,
       "Fetch cycles lost before each trip of a hardware loop that holds another"},
      {"vector.loop_end_cycles", &vector.loop_end_cycles, 0, kMaxPipelineCycles,
       "Added to that if it ends together with the inner loop"},
      {"vector.pointer_cycles", &vector.pointer_cycles, 0, kMaxPipelineCycles,
       "Fetch cycles lost to computing an inner loop's pointers from the outer counter"},
      {"vector.address_cycles", &vector.address_cycles, 0, kMaxPipelineCycles,
       "The same for setting up address registers that an earlier loop has used"},
      {"vector.software_loop_cycles", &vector.software_loop_cycles, 0, kMaxPipelineCycles,
       "Dispatch cycles lost to a branch or a software loop's trip"},
      {"vector.shared_queue", &vector.shared_queue, 1, 1024,
       "Compute instructions and stores waiting for operands"},
      {"vector.shared_queue_cycles", &vector.shared_queue_cycles, 1, kMaxPipelineCycles,
       "From when an instruction leaves that queue until its place can be filled"},
      {"vector.load_queue", &vector.load_queue, 1, 1024, "Loads and barriers waiting to issue"},
      {"vector.load_queue_cycles", &vector.load_queue_cycles, 1, kMaxPipelineCycles,
       "From a load's issue until its place there can be filled"},
      {"vector.ports", &vector.ports, 1, 16, "Execution ports; single-issue instructions use only the first"},
      {"vector.port_queue", &vector.port_queue, 1, 256, "Instructions waiting at each port"},
      {"vector.wakeup_cycles", &vector.wakeup_cycles, 0, kMaxPipelineCycles,
       "A result that is forwarded sooner than this wakes its consumers early"},
      {"vector.early_wakeup_cycles", &vector.early_wakeup_cycles, 1, kMaxPipelineCycles,
       "From when its producer moves to a port until they may"},
      {"vector.switch_cycles", &vector.switch_cycles, 0, kMaxPipelineCycles,
       "Added to the interval when the lnexp unit changes operation"},
      {"vector.forward_minimum", &vector.forward_minimum, 1, kMaxPipelineCycles,
       "Least time from a producer's issue to a consumer's"},
      {"vector.forward_lead", &vector.forward_lead, 0, kMaxPipelineCycles,
       "How long before a result retires its consumer may issue"},
      {"vector.slow_forward_lead", &vector.slow_forward_lead, 0, kMaxPipelineCycles,
       "The same with a slow_result producer or a slow_operands consumer"},
      {"vector.accumulate_lead", &vector.accumulate_lead, 0, kMaxPipelineCycles,
       "The same from an instruction to the next of its add unit, if both have one timing row"},
      {"vector.store_lead", &vector.store_lead, 0, kMaxPipelineCycles,
       "The same from a compute instruction to a store"},
      {"vector.load_lead", &vector.load_lead, 0, kMaxPipelineCycles,
       "The same from a load to a compute instruction"},
      {"vector.load_store_lead", &vector.load_store_lead, 0, kMaxPipelineCycles,
       "The same from a load to a store"},
      {"vector.stream_restart_cycles", &vector.stream_restart_cycles, 0, kMaxPipelineCycles,
       "From the flush of an unaligned stream of stores until its register may start another"},
      {"vector.barrier_queue_cycles", &vector.barrier_queue_cycles, 0, kMaxPipelineCycles,
       "From the issue of an access to that of a later barrier that holds back its kind"},
      {"vector.barrier_retire_cycles", &vector.barrier_retire_cycles, 0, kMaxPipelineCycles,
       "From a memory barrier's release to its retirement"},
  };
}

std::vector<Key> simt_keys(Config& config) {
  auto& simt = config.simt;
  return {
      {"simt.start_cycles", &simt.start_cycles, 0, kMaxCycles,
       "From a SIMT function's launch to its first warp"},
      {"simt.first_start_cycles", &simt.first_start_cycles, 0, kMaxCycles,
       "More for the first that a core runs in a launch"},
      {"simt.warp_start_cycles", &simt.warp_start_cycles, 0, kMaxPipelineCycles,
       "Between the starts of two warps"},
      {"simt.issue_cycles", &simt.issue_cycles, 0.01, kMaxPipelineCycles,
       "Least time between two instructions, of any warps"},
      {"simt.latency", &simt.latency, 0, kMaxPipelineCycles,
       "Mean time between two instructions of one warp"},
      {"simt.divide_instructions", &simt.divide_instructions, 1, 1000,
       "How many instructions a division takes"},
      {"simt.special_instructions", &simt.special_instructions, 1, 1000,
       "The same for an exponential, a logarithm or a root"},
      {"simt.exchange_latency", &simt.exchange_latency, 0, kMaxPipelineCycles,
       "Of a shuffle, a vote or a reduction in a warp"},
      {"simt.barrier_cycles", &simt.barrier_cycles, 0, kMaxCycles,
       "From the last warp's arrival at a barrier to its release"},
      {"simt.ub_pass_cycles", &simt.ub_pass_cycles, 0, kMaxPipelineCycles,
       "For each pass of a warp over UB, in which a sub-bank serves one address"},
      {"simt.ub_latency", &simt.ub_latency, 0, kMaxPipelineCycles,
       "Of a load from UB or from the data cache"},
      {"simt.ub_atomic_cycles", &simt.ub_atomic_cycles, 0, kMaxPipelineCycles,
       "For each lane of an atomic update of UB"},
      {"simt.least_cache_bytes", &simt.least_cache_bytes, 0, 1 << 26,
       "UB that a kernel with threads must leave for their data cache"},
      {"simt.most_cache_bytes", &simt.most_cache_bytes, 0, 1 << 26,
       "How much of the UB that is left it uses"},
      {"simt.cache_line_bytes", &simt.cache_line_bytes, 32, 4096,
       "The lanes that lie in one line share a request"},
      {"simt.cache_ways", &simt.cache_ways, 1, 64, "Lines in each set of that cache"},
      {"simt.hit_cycles", &simt.hit_cycles, 0, kMaxPipelineCycles, "For each line that a load finds there"},
      {"simt.request_cycles", &simt.request_cycles, 0, kMaxPipelineCycles,
       "Least time between two of a core's requests for a line of GM"},
      {"simt.load_latency", &simt.load_latency, 0, kMaxCycles, "Of such a request that finds its line in L2"},
      {"simt.miss_share", &simt.miss_share, 0, 1, "How much of memory's latency is added if it does not"},
      {"simt.store_latency", &simt.store_latency, 0, kMaxCycles,
       "Until a store to GM is complete, for a barrier, a fence or the function's end"},
      {"simt.atomic_cycles", &simt.atomic_cycles, 0, kMaxCycles,
       "Least time between two atomic updates of one line of GM, from any cores"},
      {"simt.reduction_cycles", &simt.reduction_cycles, 0, kMaxCycles,
       "The same if no old value is used and none has 64 bits; a warp's different addresses then go "
       "together"},
  };
}

std::vector<Key> ub_keys(Config& config) {
  auto& ub = config.ub;
  return {
      {"ub.bytes", &ub.bytes, 4096, 1 << 26, "Size of the unified buffer"},
      {"ub.reserved_bytes", &ub.reserved_bytes, 0, (1 << 26) - 256, "Its top, which kernels may not touch"},
      {"ub.stack_bytes", &ub.stack_bytes, 0, 1 << 26, "How much of that top may hold spilled registers"},
      {"ub.ports", &ub.ports, 1, 16, "Vector accesses to each bank group in a cycle"},
      {"ub.write_ports", &ub.write_ports, 1, 16, "How many of them may be stores"},
      {"ub.store_delay", &ub.store_delay, 0, kMaxPipelineCycles,
       "From a store's issue to the first cycle in which it asks for the banks"},
      {"ub.store_buffer", &ub.store_buffer, 1, 1024, "Stores that have issued and are not yet written"},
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
      {"dma.first_launch_cycles", &dma.first_launch_cycles, 0, kMaxCycles,
       "More for an engine's first copy in a first launch, which finds no address translated"},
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
      {"memory.latency", &memory.latency, 0, kMaxCycles, "Added to the latency of a read that misses L2"},
      {"memory.loaded_latency", &memory.loaded_latency, 0, kMaxCycles,
       "Added to the latency of global memory at full load; it grows with the load's square"},
      {"memory.scatter", &memory.scatter, 0, 1,
       "The share by which that varies either way from copy to copy"},
      {"memory.backlog_cycles", &memory.backlog_cycles, 0, kMaxCycles,
       "How far memory may fall behind before hits in L2 wait too"},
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
  add(compiler_keys(config));
  add(scalar_keys(config));
  add(vector_keys(config));
  add(barrier_keys("vector.store_barrier.", config.vector.store_barrier));
  add(barrier_keys("vector.load_barrier.", config.vector.load_barrier));
  add(barrier_keys("vector.full_barrier.", config.vector.full_barrier));
  add(simt_keys(config));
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
      {prefix + "adder_cycles", &row.adder_cycles, 0, kMaxPipelineCycles,
       "Until the add unit of its port takes another instruction"},
      {prefix + "steps", &row.steps, 1, kMaxPipelineCycles,
       "Instructions that the device runs in its place, each timed by this row"},
      {prefix + "chains", &row.chains, 1, 4, "The dependent chains that those make side by side"},
  };
}

std::vector<Key> retired_keys(Config& config) {
  auto& vector = config.vector;
  constexpr const char* kMissLatency = "a copy's latency depends on whether it hits L2; see memory.latency";
  return {
      {"vector.loop_restart_cycles", &vector.loop_restart_cycles, 0, kMaxPipelineCycles,
       "a loop pays for its scalar instructions; see vector.address_cycles and vector.pointer_cycles"},
      {"vector.port_lead", &vector.port_lead, 1, kMaxPipelineCycles,
       "a producer wakes its consumers; see vector.wakeup_cycles"},
      {"vector.in_flight", &vector.in_flight, 1, 1024,
       "each unit's instructions take the ports in turn, and only the retire slots limit a port"},
      {"ub.store_conflicts", &config.ub.store_conflicts, 0, 0,
       "stores wait for the banks that loads leave free; see ub.store_buffer"},
      {"dma.in.first_use_cycles", &config.dma.in.first_use_cycles, 0, kMaxCycles, kMissLatency},
      {"dma.out.first_use_cycles", &config.dma.out.first_use_cycles, 0, kMaxCycles, kMissLatency},
  };
}

std::vector<Key> all_keys(Config& config) {
  std::vector<Key> keys = fixed_keys(config);
  for (auto& [name, row] : config.timing) {
    for (Key& key : row_keys(name, row)) keys.push_back(std::move(key));
  }
  return keys;
}

std::vector<Key> reported_keys(Config& config) {
  std::vector<Key> keys = all_keys(config);
  for (Key& key : retired_keys(config)) keys.push_back(std::move(key));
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
