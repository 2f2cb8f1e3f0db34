// What a launch cost, and what was found in it.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "isa/base/sources.h"
#include "isa/ops/op_info.h"

namespace aivsim {

/// Why a cycle of a vector function was spent. docs/timing.md gives the order in which they are tried.
enum class Cause : uint8_t {
  kIssuing,
  kDependency,
  kPort,
  kUbPort,
  kBankConflict,
  kRegisters,
  kQueue,
  kBarrier,
  kLoop,
  kLaunch,
  // Only threads have these.
  kDivergence,
  kCacheMiss,
  kUncoalesced,
  kAtomic
};
inline constexpr std::array<std::string_view, 14> kCauseNames{
    "issuing", "dependency", "port",   "ub_port",    "bank_conflict", "registers",   "queue",
    "barrier", "loop",       "launch", "divergence", "cache_miss",    "uncoalesced", "atomic"};
using CauseCycles = std::array<uint64_t, kCauseNames.size()>;

/// Sums over all launches of the function, on all cores.
struct FunctionCost {
  SourceLoc loc;
  uint64_t launches = 0;
  uint64_t cycles = 0;
  uint64_t instructions = 0;
  CauseCycles causes{};
  uint32_t vector_registers = 0;
  uint32_t mask_registers = 0;
  uint32_t spills = 0;
  uint32_t reloads = 0;
  /// Its instructions are those of warps, and are estimated.
  bool is_simt = false;

  /// Takes in more launches of it, which may be of another copy of its code.
  void add(const FunctionCost& more) {
    launches += more.launches;
    cycles += more.cycles;
    instructions += more.instructions;
    for (size_t cause = 0; cause < causes.size(); ++cause) causes[cause] += more.causes[cause];
    vector_registers = std::max(vector_registers, more.vector_registers);
    mask_registers = std::max(mask_registers, more.mask_registers);
    spills = std::max(spills, more.spills);
    reloads = std::max(reloads, more.reloads);
  }
};

/// One machine instruction, summed over cores.
struct InstCost {
  SourceLoc loc;
  std::string_view name;
  Pipe pipe = Pipe::kScalar;
  bool from_allocator = false;
  uint64_t executions = 0;
  /// Its share of its pipe's busy time.
  uint64_t cycles = 0;
  /// In a vector function, `cycles` by cause. docs/reports.md says which instruction a cycle is charged to.
  CauseCycles causes{};
  /// It stands for a compiled kernel's scalar code, of which only the host's instructions can be counted.
  bool estimated = false;
  bool is_simt = false;
};

inline constexpr std::string_view kArgumentWait = "the arguments";
inline constexpr std::string_view kFetchWait = "instruction fetch";

/// What the vendor's profiler gives, in cycles. Each is a mean over the cores that ran.
struct CoreTimes {
  /// From the start of a core's first block to the end of its last.
  double whole = 0;
  /// The time that a pipe is busy, or waits for kArgumentWait or kFetchWait.
  std::array<double, kPipeCount> pipes{};
};

/// Sums over the cores that ran; together they are the launch's cycles times those cores.
struct PipeTime {
  uint64_t busy = 0;
  uint64_t idle = 0;
  std::map<std::string, uint64_t> waiting;  ///< By what was waited for.

  uint64_t total_waiting() const {
    uint64_t total = 0;
    for (const auto& wait : waiting) total += wait.second;
    return total;
  }
};

/// What an operator project's tiling function chose for a launch.
struct TilingReport {
  uint64_t key = 0;
  uint64_t workspace_bytes = 0;
  uint64_t data_bytes = 0;
  std::string fields = "{}";  ///< As a JSON object.
};

struct LaunchResult {
  std::string kernel;
  uint64_t blocks = 0;
  uint64_t cores = 0;  ///< Those that ran a block.
  bool timed = false;
  uint64_t cycles = 0;
  uint64_t instructions = 0;
  uint64_t vector_instructions = 0;
  uint64_t bytes_in = 0;  ///< From GM to UB.
  uint64_t bytes_out = 0;
  std::array<PipeTime, kPipeCount> pipes;
  std::vector<FunctionCost> functions;
  /// By Inst::id; empty without timing.
  std::vector<InstCost> insts;
  /// Each module's counters, such as `ub.reads`, summed over cores.
  std::map<std::string, uint64_t> counters;
  /// For config keys whose values are assumed: an estimate of the share of the run that rests on each.
  std::map<std::string, double> assumed;
  std::vector<Diagnostic> diagnostics;
  std::optional<TilingReport> tiling{};
  /// The end of the highest buffer that a block declared, or of the highest byte that it wrote but for
  /// spills; and the static arrays, which lie above those.
  uint64_t ub_peak_bytes = 0;
  CoreTimes on_core{};
  /// A fault cut it short, so its figures go only as far as that.
  bool is_partial = false;
  SharedSources sources{};

  size_t count(Severity severity) const {
    size_t found = 0;
    for (const Diagnostic& diagnostic : diagnostics) found += diagnostic.severity == severity ? 1 : 0;
    return found;
  }
  /// Of all its vector functions.
  CauseCycles causes() const {
    CauseCycles sum{};
    for (const FunctionCost& function : functions) {
      for (size_t cause = 0; cause < sum.size(); ++cause) sum[cause] += function.causes[cause];
    }
    return sum;
  }
  bool faulted() const { return count(Severity::kError) != 0; }
};

}  // namespace aivsim
