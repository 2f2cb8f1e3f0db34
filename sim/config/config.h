// The parameters of a chip. Each has its name, range and meaning in keys.cpp, and its value in the presets of
// configs/.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "isa/lower/code.h"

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
  uint32_t adder_cycles = 0;
  uint32_t steps = 1;
  uint32_t chains = 1;
  bool operator==(const InstructionTiming&) const = default;
};

struct BarrierTiming {
  uint32_t release = 0;
  uint32_t resume = 0;
  uint32_t gap = 0;
  bool operator==(const BarrierTiming&) const = default;
};

struct DmaTiming {
  double bytes_per_cycle = 0;
  uint32_t latency = 0;
  uint32_t first_use_cycles = 0;  ///< Retired.
  bool operator==(const DmaTiming&) const = default;
};

struct Config {
  std::string name;
  struct Chip {
    uint32_t cores = 0;
    double clock_mhz = 0;
    uint32_t start_cycles = 0;
    uint32_t next_block_cycles = 0;
    uint32_t argument_cycles = 0;
    uint32_t sync_all_cycles = 0;
    std::vector<std::string> missing_types;
    std::vector<std::string> missing_instructions;
    uint32_t dispatch_cycles = 0;
    bool first_launch = false;
    uint32_t first_launch_cycles = 0;
    bool operator==(const Chip&) const = default;
  } chip;
  struct Scalar {
    double instruction_cycles = 0;
    uint32_t queue_depth = 0;
    uint32_t flag_cycles = 0;
    uint32_t ub_access_cycles = 0;
    uint32_t cache_hit_cycles = 0;
    uint32_t cache_miss_cycles = 0;
    uint32_t cache_lines = 0;
    uint32_t cache_line_bytes = 0;
    uint32_t miss_interval_cycles = 0;
    uint32_t miss_window = 0;
    uint32_t store_miss_cycles = 0;
    uint32_t float_cycles = 0;
    uint32_t divide_cycles = 0;
    uint32_t function_cycles = 0;
    uint32_t fetch_cycles = 0;
    uint32_t first_fetch_cycles = 0;
    bool operator==(const Scalar&) const = default;
  } scalar;
  struct Vector {
    uint32_t registers = 0;
    uint32_t mask_registers = 0;
    uint32_t physical_registers = 0;
    uint32_t physical_masks = 0;
    uint32_t release_cycles = 0;
    uint32_t start_cycles = 0;
    uint32_t drain_cycles = 0;
    uint32_t overlap_cycles = 0;
    uint32_t fetch_cycles = 0;
    uint32_t dispatch_width = 0;
    uint32_t compute_delay = 0;
    uint32_t access_delay = 0;
    uint32_t post_update_cycles = 0;
    uint32_t scalar_cycles = 0;
    uint32_t loop_depth = 0;
    uint32_t loop_setup_cycles = 0;
    uint32_t loop_restart_cycles = 0;  ///< Retired.
    uint32_t outer_loop_cycles = 0;
    uint32_t software_loop_cycles = 0;
    uint32_t shared_queue = 0;
    uint32_t port_queue = 0;
    uint32_t port_lead = 0;  ///< Retired.
    uint32_t load_queue = 0;
    uint32_t ports = 0;
    uint32_t in_flight = 0;  ///< Retired.
    uint32_t switch_cycles = 0;
    uint32_t forward_minimum = 0;
    uint32_t forward_lead = 0;
    uint32_t slow_forward_lead = 0;
    uint32_t store_lead = 0;
    uint32_t load_lead = 0;
    uint32_t load_store_lead = 0;
    uint32_t barrier_queue_cycles = 0;
    uint32_t barrier_retire_cycles = 0;
    BarrierTiming store_barrier;
    BarrierTiming load_barrier;
    BarrierTiming full_barrier;
    uint32_t fetch_ahead = 0;
    uint32_t loop_fill_cycles = 0;
    uint32_t loop_end_cycles = 0;
    uint32_t pointer_cycles = 0;
    uint32_t address_cycles = 0;
    uint32_t shared_queue_cycles = 0;
    uint32_t load_queue_cycles = 0;
    uint32_t wakeup_cycles = 0;
    uint32_t early_wakeup_cycles = 0;
    uint32_t accumulate_lead = 0;
    uint32_t stream_restart_cycles = 0;
    bool operator==(const Vector&) const = default;
  } vector;
  struct Ub {
    uint32_t bytes = 0;
    uint32_t reserved_bytes = 0;
    uint32_t stack_bytes = 0;
    uint32_t ports = 0;
    uint32_t write_ports = 0;
    uint32_t store_delay = 0;
    bool store_conflicts = false;  ///< Retired.
    uint32_t bank_groups = 0;
    uint32_t banks_per_group = 0;
    uint32_t sub_banks = 0;
    uint32_t store_buffer = 0;
    bool operator==(const Ub&) const = default;
  } ub;
  struct Dma {
    uint32_t command_cycles = 0;
    double burst_cycles = 0;
    uint32_t chunk_bytes = 0;
    DmaTiming in;
    DmaTiming out;
    uint32_t first_launch_cycles = 0;
    bool operator==(const Dma&) const = default;
  } dma;
  struct Memory {
    double read_gbps = 0;
    double write_gbps = 0;
    double l2_gbps = 0;
    uint32_t loaded_latency = 0;
    uint32_t load_window = 0;
    uint32_t l2_mib = 0;
    uint32_t l2_line_bytes = 0;
    uint32_t latency = 0;
    uint32_t backlog_cycles = 0;
    double scatter = 0;
    bool operator==(const Memory&) const = default;
  } memory;
  std::map<std::string, InstructionTiming> timing;
  /// By full key.
  std::map<std::string, Basis, std::less<>> basis;
  struct Compiler {
    bool schedule = false;
    bool fuse_functions = false;
    bool operator==(const Compiler&) const = default;
  } compiler;
  struct Simt {
    uint32_t start_cycles = 0;
    uint32_t first_start_cycles = 0;
    double warp_start_cycles = 0;
    double issue_cycles = 0;
    double latency = 0;
    double divide_instructions = 0;
    double special_instructions = 0;
    uint32_t exchange_latency = 0;
    uint32_t barrier_cycles = 0;
    double ub_pass_cycles = 0;
    uint32_t ub_latency = 0;
    double ub_atomic_cycles = 0;
    uint32_t least_cache_bytes = 0;
    uint32_t most_cache_bytes = 0;
    uint32_t cache_line_bytes = 0;
    uint32_t cache_ways = 0;
    double hit_cycles = 0;
    double request_cycles = 0;
    uint32_t load_latency = 0;
    double miss_share = 0;
    uint32_t store_latency = 0;
    uint32_t atomic_cycles = 0;
    uint32_t reduction_cycles = 0;
    bool operator==(const Simt&) const = default;
  } simt;

  /// The name of the row that times `form`: the most specific of `vadd_f16`, `vadd_b16`, `vadd_int` and
  /// `vadd`. Arithmetic on 64-bit lanes that has no row of its own is `emulated`.
  std::string timing_row_for(const Form& form) const;
  bool is_assumed(std::string_view key) const;
  /// A note for each retired key that it sets.
  std::vector<Diagnostic> notes() const;
  Target target() const;
  bool operator==(const Config&) const = default;
};

}  // namespace aivsim
