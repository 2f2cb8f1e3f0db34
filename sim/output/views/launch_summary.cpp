#include "sim/output/views/launch_summary.h"

#include <algorithm>
#include <set>

#include "isa/base/strings.h"
#include "sim/io/files.h"
#include "sim/output/report/call_notes.h"
#include "sim/output/report/profile.h"
#include "sim/output/report/tiling.h"
#include "sim/output/report/writers.h"

namespace aivsim::views {
namespace {

constexpr size_t kMostLines = 300;
constexpr size_t kMostFunctions = 50;
constexpr size_t kMostStacks = 4;
constexpr size_t kLongestStack = 280;
constexpr size_t kMostColumns = 160;
constexpr uint32_t kContextLines = 2;

/// The costliest instruction of each line and pipe.
using Costliest = std::map<std::tuple<std::string_view, uint32_t, Pipe>, size_t>;

Costliest costliest_of(const std::vector<InstCost>& insts) {
  Costliest found;
  for (size_t id = 0; id < insts.size(); ++id) {
    const InstCost& inst = insts[id];
    if (inst.executions == 0) continue;
    size_t& best = found.try_emplace({inst.loc.file, inst.loc.line, inst.pipe}, id).first->second;
    if (inst.cycles > insts[best].cycles) best = id;
  }
  return found;
}

/// Empty if no stack of the line has anything to say.
Json calls_of(const LineCost& line) {
  Json calls = Json::array();
  uint64_t left = line.cycles;
  bool tells = false;
  for (const auto& [loc, cycles] : stack_costs(line)) {
    if (calls.size() == kMostStacks) {
      calls.push_back({{"cycles", left}, {"text", "other calls"}});
      break;
    }
    const std::string text = clipped(join(short_call_notes(loc)), kLongestStack);
    tells = tells || !text.empty();
    calls.push_back({{"cycles", cycles}, {"text", text.empty() ? "the line itself" : text}});
    left -= cycles;
  }
  return tells ? calls : Json::array();
}

/// The costliest file first.
Json files_of(const RecordedLaunch& launch, std::span<const LineCost> lines) {
  const Costliest costliest = costliest_of(launch.result.insts);
  std::map<std::string_view, size_t> positions;
  Json files = Json::array();
  for (const LineCost& line : lines) {
    const auto [position, is_new] = positions.try_emplace(line.loc.file, files.size());
    if (is_new) files.push_back({{"name", line.loc.file}, {"text", Json::array()}});
    const Inst& inst = launch.code.insts[costliest.at({line.loc.file, line.loc.line, line.pipe})];
    files[position->second]["lines"].push_back(
        {{"line", line.loc.line},
         {"lane", lane_of(line.pipe, inst)},
         {"code", line.is_estimate ? "scalar code" : clipped(disassemble(launch.code, inst), kMostColumns)},
         {"runs", launch.result.insts[inst.id].executions},
         {"cycles", line.cycles},
         {"causes", line.causes},
         {"spillCycles", line.spill_cycles},
         {"estimatedCycles", line.estimated_cycles},
         {"calls", calls_of(line)}});
  }
  return files;
}

Json functions_of(std::vector<FunctionCost> functions) {
  std::stable_sort(functions.begin(), functions.end(),
                   [](const FunctionCost& a, const FunctionCost& b) { return a.cycles > b.cycles; });
  functions.resize(std::min(functions.size(), kMostFunctions));
  Json list = Json::array();
  for (const FunctionCost& function : functions) {
    list.push_back({{"place", short_place(function.loc)},
                    {"cycles", function.cycles},
                    {"causes", function.causes},
                    {"registers", function.vector_registers},
                    {"masks", function.mask_registers},
                    {"spills", function.spills},
                    {"reloads", function.reloads}});
  }
  return list;
}

}  // namespace

std::string clipped(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && (static_cast<uint8_t>(text[bytes]) & 0xc0U) == 0x80U) --bytes;
  return std::string(text.substr(0, bytes)) + "…";
}

Json summarise(const RecordedLaunch& launch, const std::vector<CoreWork>& cores) {
  const LaunchResult& result = launch.result;
  const Config& config = launch.config;
  const Bottleneck bottleneck = bottleneck_of(result, config);
  const std::vector<LineCost> lines = line_costs(result);
  const size_t shown = std::min(lines.size(), kMostLines);
  Json balance = Json::array();
  for (const CoreWork& core : cores) balance.push_back({{"end", core.end}, {"busy", core.busy}});
  const double cycles_per_ns = config.chip.clock_mhz / 1000;
  return {{"sentence", bottleneck.sentence},
          {"tiling", result.tiling ? tiling_headline(result) + ": " + join(tiling_fields(result)) : ""},
          {"estimate", estimate_sentence(result)},
          {"hotFile", bottleneck.loc.file},
          {"hotLine", bottleneck.loc.line},
          {"cycles", result.cycles},
          {"microseconds", microseconds(result.cycles, config)},
          {"instructions", result.instructions},
          {"bytes", result.bytes_in + result.bytes_out},
          {"ubPeak", result.ub_peak_bytes},
          {"assumedShare", assumed_share(result)},
          {"counters", result.counters},
          {"files", files_of(launch, std::span(lines).first(shown))},
          {"linesDropped", lines.size() - shown},
          {"functions", functions_of(result.functions)},
          {"functionsDropped", result.functions.size() - std::min(result.functions.size(), kMostFunctions)},
          {"cores", balance},
          {"chip",
           {{"name", clipped(config.name, kMostColumns)},
            {"cores", config.chip.cores},
            {"ports", config.vector.ports},
            {"registers", config.vector.registers},
            {"masks", config.target().mask_registers},
            {"memoryRate", config.memory.read_gbps / cycles_per_ns},
            {"l2Rate", config.memory.l2_gbps / cycles_per_ns}}}};
}

void add_source_text(Json& summary) {
  for (Json& file : summary["files"]) {
    std::set<uint32_t> wanted;
    for (const Json& line : file["lines"]) {
      const auto number = line["line"].get<uint32_t>();
      for (uint32_t i = 0; i <= 2 * kContextLines; ++i) wanted.insert(number + i - kContextLines);
    }
    const std::string source = read_source(file["name"].get<std::string>());
    uint32_t number = 1;
    for (size_t start = 0; start < source.size(); ++number) {
      const size_t end = std::min(source.find('\n', start), source.size());
      if (wanted.contains(number)) {
        file["text"].push_back(Json::array(
            {number, clipped(std::string_view(source).substr(start, end - start), kMostColumns)}));
      }
      start = end + 1;
    }
  }
}

}  // namespace aivsim::views
