#include "sim/output/report/profile.h"

#include <algorithm>
#include <numeric>

#include "isa/base/strings.h"
#include "sim/stream/stacks.h"

namespace aivsim {
namespace {

/// By Cause. Each is followed by the line's name and place.
constexpr std::array<std::string_view, kCauseNames.size()> kExplanations{
    "the number of vector instructions, most of all",
    "a dependency chain through",
    "the execution ports, which are taken for",
    "the ports of UB, which are taken for",
    "bank conflicts of",
    "the physical registers, which run out at",
    "a full instruction queue at",
    "waiting at the barrier",
    "the loop overhead of",
    "the launch and drain of",
    "warps that diverge at",
    "the latency of global memory, for",
    "the many cache lines that each warp needs for",
    "the atomic updates, one after another, of"};

/// From this share of an engine's busy time on, faster memory gains more than a faster engine.
constexpr double kSaturated = 0.7;

size_t index(Cause cause) { return static_cast<size_t>(cause); }

template <class Measure>
const LineCost& worst_line(const std::vector<LineCost>& lines, const Measure& measure) {
  return *std::max_element(lines.begin(), lines.end(),
                           [&](const LineCost& a, const LineCost& b) { return measure(a) < measure(b); });
}

struct Finding {
  std::string_view cause;
  std::string_view explanation;
  const LineCost& line;
  uint64_t cycles;  ///< Summed over cores.
};

Finding on_vector_pipe(const std::vector<LineCost>& lines) {
  CauseCycles causes{};
  uint64_t spills = 0;
  uint64_t transfers = 0;
  const auto transfer_cycles = [](const LineCost& line) {
    return line.pipe != Pipe::kVector
               ? 0
               : line.cycles - std::accumulate(line.causes.begin(), line.causes.end(), uint64_t{0});
  };
  for (const LineCost& line : lines) {
    for (size_t cause = 0; cause < causes.size(); ++cause) causes[cause] += line.causes[cause];
    spills += line.spill_cycles;
    transfers += transfer_cycles(line);
  }
  // A stall needs the cycles that issue as well, so it is the limit once it rivals them.
  const uint64_t issuing = causes[index(Cause::kIssuing)];
  causes[index(Cause::kIssuing)] /= 4;
  const auto cause = static_cast<size_t>(std::max_element(causes.begin(), causes.end()) - causes.begin());
  if (transfers > causes[cause] + issuing)
    return {"transfer", "work from UB to UB by", worst_line(lines, transfer_cycles), transfers};
  if (2 * spills > causes[cause] && cause == index(Cause::kBarrier)) {
    return {"spills", "register spills, most of all the",
            worst_line(lines, [](const LineCost& line) { return line.spill_cycles; }), spills + issuing};
  }
  return {kCauseNames[cause], kExplanations[cause],
          worst_line(lines, [&](const LineCost& line) { return line.causes[cause]; }),
          issuing + (cause == index(Cause::kIssuing) ? 0 : causes[cause])};
}

/// The cycles for which global memory, or else L2, was at work.
double memory_cycles(const LaunchResult& result, const Config& config) {
  const auto bytes = [&](const char* counter) {
    const auto found = result.counters.find(counter);
    return found == result.counters.end() ? 0 : static_cast<double>(found->second);
  };
  const Config::Memory& memory = config.memory;
  const double nanoseconds = std::max(
      bytes("memory.read_bytes") / memory.read_gbps + bytes("memory.written_bytes") / memory.write_gbps,
      static_cast<double>(result.bytes_in + result.bytes_out) / memory.l2_gbps);
  return nanoseconds * config.chip.clock_mhz / 1000;
}

Finding limit_of(const LaunchResult& result, const Config& config, const std::vector<LineCost>& lines) {
  const Pipe pipe = *std::max_element(kPipes.begin(), kPipes.end(), [&](Pipe a, Pipe b) {
    return result.pipes[index_of(a)].busy < result.pipes[index_of(b)].busy;
  });
  if (pipe == Pipe::kVector) return on_vector_pipe(lines);
  const uint64_t busy = result.pipes[index_of(pipe)].busy;
  const LineCost& line =
      worst_line(lines, [&](const LineCost& other) { return other.pipe == pipe ? other.cycles + 1 : 0; });
  if (pipe == Pipe::kScalar) return {"scalar", "the scalar unit, most of all", line, busy};
  const auto memory = static_cast<uint64_t>(memory_cycles(result, config)) * result.cores;
  if (static_cast<double>(memory) >= kSaturated * static_cast<double>(busy))
    return {"memory", "the bandwidth of global memory, for the DMA", line, memory};
  return {"dma", pipe == Pipe::kMte2 ? "DMA into UB, most of all" : "DMA out of UB, most of all", line, busy};
}

}  // namespace

std::string grouped(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string size_text(uint64_t bytes) {
  constexpr std::array<std::string_view, 4> kUnits{"B", "KiB", "MiB", "GiB"};
  auto value = static_cast<double>(bytes);
  size_t unit = 0;
  for (; value >= 1024 && unit + 1 < kUnits.size(); ++unit) value /= 1024;
  return fmt::format("{:.4g} {}", value, kUnits[unit]);
}

std::string percent_text(uint64_t part, uint64_t whole) {
  const double percent = 100 * (static_cast<double>(part) / static_cast<double>(whole));
  return percent < 1 ? "<1%" : fmt::format("{:.0f}%", percent);
}

std::string short_place(const SourceLoc& loc) {
  return fmt::format("{}:{}", printable(loc.file.substr(loc.file.rfind('/') + 1)), loc.line);
}

std::vector<LineCost> line_costs(const LaunchResult& result) {
  std::map<std::tuple<std::string_view, uint32_t, Pipe>, LineCost> merged;
  for (const InstCost& inst : result.insts) {
    if (inst.executions == 0) continue;
    LineCost& line = merged[{inst.loc.file, inst.loc.line, inst.pipe}];
    if (line.executions == 0 || inst.cycles > result.insts[line.costliest].cycles) {
      line.costliest = &inst - result.insts.data();
      line.loc = {inst.loc.file, inst.loc.line, 0, inst.loc.stack};
      line.name = inst.name;
      line.executions = inst.executions;
      line.is_estimate = inst.estimated && !inst.is_simt;
    }
    if (inst.loc.stack != nullptr) line.parts.emplace_back(inst.loc, inst.cycles);
    line.estimated_cycles += inst.estimated ? inst.cycles : 0;
    line.pipe = inst.pipe;
    line.cycles += inst.cycles;
    line.spill_cycles += inst.from_allocator ? inst.cycles : 0;
    for (size_t cause = 0; cause < line.causes.size(); ++cause) line.causes[cause] += inst.causes[cause];
  }
  std::vector<LineCost> lines;
  for (auto& entry : merged) lines.push_back(std::move(entry.second));
  std::stable_sort(lines.begin(), lines.end(),
                   [](const LineCost& a, const LineCost& b) { return a.cycles > b.cycles; });
  return lines;
}

std::vector<std::pair<SourceLoc, uint64_t>> stack_costs(const LineCost& line) {
  std::map<std::vector<CallFrame>, uint64_t> merged;
  for (const auto& [loc, cycles] : line.parts) merged[public_frames(loc)] += cycles;
  std::vector<std::pair<SourceLoc, uint64_t>> stacks;
  for (const auto& [frames, cycles] : merged) stacks.emplace_back(intern(frames), cycles);
  std::stable_sort(stacks.begin(), stacks.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  return stacks;
}

uint64_t estimated_cycles(const LaunchResult& result, Pipe pipe) {
  uint64_t cycles = 0;
  for (const InstCost& inst : result.insts) cycles += inst.estimated && inst.pipe == pipe ? inst.cycles : 0;
  return cycles;
}

std::string estimate_sentence(const LaunchResult& result) {
  const auto share = [&](uint64_t cycles, Pipe pipe) {
    return fmt::format("{} of the {}'s busy time",
                       percent_text(cycles, std::max(result.pipes[index_of(pipe)].busy, cycles)),
                       pipe == Pipe::kScalar ? "scalar unit" : "vector pipe");
  };
  uint64_t in_threads = 0;
  for (const InstCost& inst : result.insts) in_threads += inst.estimated && inst.is_simt ? inst.cycles : 0;
  std::vector<std::string> shares;
  for (const Pipe pipe : {Pipe::kScalar, Pipe::kVector}) {
    const uint64_t cycles = estimated_cycles(result, pipe) - (pipe == Pipe::kVector ? in_threads : 0);
    if (cycles != 0) shares.push_back(share(cycles, pipe));
  }
  std::vector<std::string> sentences;
  if (!shares.empty())
    sentences.push_back(fmt::format("Scalar code is an estimate: {}.", join(shares, " and ")));
  if (std::any_of(result.insts.begin(), result.insts.end(),
                  [](const InstCost& inst) { return inst.is_simt; })) {
    sentences.push_back(
        fmt::format("The instruction counts of threads are estimates; their arithmetic takes {}.",
                    share(in_threads, Pipe::kVector)));
  }
  return join(sentences, " ");
}

Bottleneck bottleneck_of(const LaunchResult& result, const Config& config) {
  const std::vector<LineCost> lines = line_costs(result);
  if (lines.empty() || result.cycles == 0) return {};
  const Finding limit = limit_of(result, config, lines);
  const uint64_t bound = std::min(limit.cycles / result.cores, result.cycles);
  const std::string_view name = limit.cause == "spills"  ? "spill"
                                : limit.line.is_estimate ? "scalar code (an estimate)"
                                                         : limit.line.name;
  return {limit.cause, limit.line.loc, bound,
          fmt::format("Bound by {} {} at {}, which alone would take {} of the {} cycles.", limit.explanation,
                      name, short_place(limit.line.loc), grouped(bound), grouped(result.cycles))};
}

}  // namespace aivsim
