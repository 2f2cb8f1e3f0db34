#include "sim/output/views/launch_summary.h"

#include <algorithm>
#include <set>

#include "isa/base/strings.h"
#include "sim/io/sources.h"
#include "sim/output/report/call_notes.h"
#include "sim/output/report/profile.h"
#include "sim/output/report/tiling.h"
#include "sim/output/report/writers.h"
#include "sim/stream/stacks.h"

namespace aivsim::views {
namespace {

constexpr size_t kMostLines = 300;
constexpr size_t kMostFunctions = 50;
constexpr size_t kMostStacks = 4;
constexpr size_t kLongestStack = 280;
constexpr size_t kMostColumns = 160;
constexpr size_t kLongestSourceLine = 1000;
constexpr size_t kMostSourceBytes = 150'000;
constexpr size_t kMostMarks = 50;
constexpr size_t kLongestFinding = 600;
constexpr size_t kMostRegions = 200;
constexpr uint32_t kContextLines = 2;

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

/// `SourceFile[]` in page/data.js, in the order in which they are first asked for.
class Files {
 public:
  Json& of(const SourceLoc& loc) {
    const auto [position, is_new] = positions_.try_emplace(loc.file, all.size());
    if (is_new) {
      const bool is_library =
          loc.stack != nullptr && loc.stack->frames[shown_frame(loc.stack->frames)].in_library;
      all.push_back({{"name", loc.file},
                     {"isLibrary", is_library},
                     {"lines", Json::array()},
                     {"marks", Json::array()},
                     {"named", Json::array()},
                     {"text", Json::array()}});
    }
    return all[position->second];
  }

  Json all = Json::array();

 private:
  std::map<std::string_view, size_t> positions_;
};

void add_marks(Files& files, const std::vector<Diagnostic>& diagnostics) {
  size_t marks = 0;
  for (const Diagnostic& diagnostic : diagnostics) {
    for (const SourceLoc& loc : diagnostic.locations) {
      if (diagnostic.severity == Severity::kNote || loc.line == 0 || ++marks > kMostMarks) break;
      files.of(loc)["marks"].push_back({{"line", loc.line},
                                        {"severity", aivsim::name_of(diagnostic.severity)},
                                        {"kind", diagnostic.kind}});
    }
  }
}

/// The error that says most about why a launch went wrong. Null if there is none.
Json fault_of(const LaunchResult& result) {
  const Diagnostic* chosen = nullptr;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    // A race stops nothing.
    if (diagnostic.severity == Severity::kError &&
        (chosen == nullptr || (chosen->kind == kinds::kRace && diagnostic.kind != kinds::kRace)))
      chosen = &diagnostic;
  }
  if (chosen == nullptr) return {};
  const SourceLoc loc = chosen->locations.empty() ? SourceLoc{} : chosen->locations.front();
  return {{"kind", chosen->kind},
          {"message", clipped(chosen->message, kLongestFinding)},
          {"file", loc.file},
          {"line", loc.line},
          {"others", result.count(Severity::kError) - 1}};
}

Json ub_json(Files& files, const LaunchDetail& detail) {
  std::vector<UbRegion> regions = detail.ub;
  std::stable_sort(regions.begin(), regions.end(),
                   [](const UbRegion& a, const UbRegion& b) { return a.bytes > b.bytes; });
  regions.resize(std::min(regions.size(), kMostRegions));
  Json list = Json::array();
  for (const UbRegion& region : regions) {
    files.of(region.loc)["named"].push_back(region.loc.line);
    list.push_back({{"name", clipped(region.name, kMostColumns)},
                    {"file", region.loc.file},
                    {"line", region.loc.line},
                    {"address", region.address},
                    {"bytes", region.bytes},
                    {"usedBytes", region.used_bytes},
                    {"isDeclared", region.is_declared},
                    {"lifetime", region.has_lifetime() ? Json::array({region.from, region.until}) : Json()}});
  }
  const UbPeak peak = peak_of(detail.ub);
  return {{"block", detail.ub_block ? Json(*detail.ub_block) : Json()},
          {"sentence", ub_sentence(detail.ub, peak)},
          {"peakCycle", peak.cycle},
          {"regions", list},
          {"dropped", detail.ub.size() - regions.size()}};
}

void add_lines(Files& files, const RecordedLaunch& launch, std::span<const LineCost> lines) {
  for (const LineCost& line : lines) {
    const Inst& inst = launch.code.insts[line.costliest];
    files.of(line.loc)["lines"].push_back(
        {{"line", line.loc.line},
         {"lane", lane_of(line.pipe, inst)},
         {"code", line.is_estimate ? "scalar code" : clipped(disassemble(launch.code, inst), kMostColumns)},
         {"runs", line.executions},
         {"cycles", line.cycles},
         {"causes", line.causes},
         {"spillCycles", line.spill_cycles},
         {"estimatedCycles", line.estimated_cycles},
         {"calls", calls_of(line)}});
  }
}

Json functions_of(Files& files, std::vector<FunctionCost> functions) {
  std::stable_sort(functions.begin(), functions.end(),
                   [](const FunctionCost& a, const FunctionCost& b) { return a.cycles > b.cycles; });
  functions.resize(std::min(functions.size(), kMostFunctions));
  Json list = Json::array();
  for (const FunctionCost& function : functions) {
    files.of(function.loc)["named"].push_back(function.loc.line);
    list.push_back({{"file", function.loc.file},
                    {"line", function.loc.line},
                    {"isSimt", function.is_simt},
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

Json summarise(const RecordedLaunch& launch, const LaunchDetail& detail) {
  const LaunchResult& result = launch.result;
  const Config& config = launch.config;
  const Bottleneck bottleneck = bottleneck_of(result, config);
  const std::vector<LineCost> lines = line_costs(result);
  const size_t shown = std::min(lines.size(), kMostLines);
  Json balance = Json::array();
  for (const CoreWork& core : detail.cores) balance.push_back({{"end", core.end}, {"busy", core.busy}});
  const double cycles_per_ns = config.chip.clock_mhz / 1000;
  Files files;
  add_marks(files, result.diagnostics);
  add_lines(files, launch, std::span(lines).first(shown));
  Json functions = functions_of(files, result.functions);
  Json ub = ub_json(files, detail);
  return {{"sentence", bottleneck.sentence},
          {"fault", fault_of(result)},
          {"isPartial", result.is_partial},
          {"isTimed", result.timed},
          {"tiling", result.tiling ? tiling_headline(result) + ": " + join(tiling_fields(result)) : ""},
          {"estimate", estimate_sentence(result)},
          {"hotFile", bottleneck.loc.file},
          {"hotLine", bottleneck.loc.line},
          {"cycles", result.cycles},
          {"microseconds", microseconds(result.cycles, config)},
          {"coreMicroseconds", microseconds(result.on_core, config).whole},
          {"instructions", result.instructions},
          {"bytes", result.bytes_in + result.bytes_out},
          {"ubPeak", result.ub_peak_bytes},
          {"assumedShare", assumed_share(result)},
          {"counters", result.counters},
          {"ub", std::move(ub)},
          {"files", std::move(files.all)},
          {"linesDropped", lines.size() - shown},
          {"functions", std::move(functions)},
          {"functionsDropped", result.functions.size() - std::min(result.functions.size(), kMostFunctions)},
          {"cores", balance},
          {"chip",
           {{"name", clipped(config.name, kMostColumns)},
            {"cores", config.chip.cores},
            {"ubBytes", config.ub.bytes},
            {"ports", config.vector.ports},
            {"registers", config.vector.registers},
            {"masks", config.target().mask_registers},
            {"memoryRate", config.memory.read_gbps / cycles_per_ns},
            {"l2Rate", config.memory.l2_gbps / cycles_per_ns}}}};
}

void add_source_text(Json& summary, const SharedSources& sources) {
  size_t bytes = 0;
  for (Json& file : summary["files"]) {
    const SourceText source = source_text(sources, file["name"].get<std::string>());
    const std::vector<std::string_view> lines = source.lines();
    file["absence"] = clipped(source.absence, kLongestStack);
    std::vector<uint32_t> wanted;
    for (const char* list : {"marks", "lines"}) {
      for (const Json& line : file[list]) wanted.push_back(line["line"]);
    }
    for (const Json& line : file["named"]) wanted.push_back(line);
    std::set<uint32_t> added;
    // If the room runs out, it is the context that is missing.
    for (uint32_t reach = 0; reach <= kContextLines; ++reach) {
      for (const uint32_t middle : wanted) {
        for (const uint32_t number : {middle - reach, middle + reach}) {
          if (number - 1 >= lines.size() || bytes > kMostSourceBytes || !added.insert(number).second)
            continue;
          const std::string text = clipped(lines[number - 1], kLongestSourceLine);
          bytes += text.size();
          file["text"].push_back(Json::array({number, text}));
        }
      }
    }
  }
}

}  // namespace aivsim::views
