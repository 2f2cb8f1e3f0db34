#include <set>

#include <nlohmann/json.hpp>

#include "isa/base/strings.h"
#include "sim/config/keys.h"
#include "sim/io/sources.h"
#include "sim/output/report/causes.h"
#include "sim/output/report/profile.h"
#include "sim/output/report/tiling.h"
#include "sim/output/report/writers.h"
#include "sim/stream/stacks.h"

namespace aivsim {
namespace {

using Json = nlohmann::ordered_json;
constexpr int kSchema = 1;

Json config_json(Config config) {
  Json json{{"name", config.name}};
  for (const Key& key : reported_keys(config)) {
    Json* node = &json;
    for (const std::string& part : split(key.name, ".")) node = &(*node)[part];
    std::visit([&](const auto* field) { *node = *field; }, key.field);
  }
  return json;
}

/// Adds `stack` to an object, if the place has one.
Json with_stack(Json json, const SourceLoc& loc) {
  for (const CallFrame& frame : public_frames(loc)) {
    json["stack"].push_back({{"function", frame.function},
                             {"file", frame.file},
                             {"line", frame.line},
                             {"library", frame.in_library}});
  }
  return json;
}

Json line_json(const LineCost& line) {
  Json json{{"file", line.loc.file},
            {"line", line.loc.line},
            {"pipe", name_of(line.pipe)},
            {"instruction", line.name},
            {"executions", line.executions},
            {"cycles", line.cycles},
            {"spill_cycles", line.spill_cycles},
            {"estimated_cycles", line.estimated_cycles},
            {"causes", causes_json(line.causes)}};
  for (const auto& [loc, cycles] : stack_costs(line))
    json["calls"].push_back(with_stack({{"cycles", cycles}}, loc));
  return json;
}

Json function_json(const FunctionCost& function) {
  return {{"file", function.loc.file},
          {"line", function.loc.line},
          {"simt", function.is_simt},
          {"launches", function.launches},
          {"cycles", function.cycles},
          {"instructions", function.instructions},
          {"causes", causes_json(function.causes)},
          {"vector_registers", function.vector_registers},
          {"mask_registers", function.mask_registers},
          {"spills", function.spills},
          {"reloads", function.reloads}};
}

Json diagnostic_json(const Diagnostic& diagnostic) {
  Json locations = Json::array();
  for (const SourceLoc& loc : diagnostic.locations)
    locations.push_back(with_stack({{"file", loc.file}, {"line", loc.line}, {"column", loc.column}}, loc));
  return {{"severity", name_of(diagnostic.severity)},
          {"kind", diagnostic.kind},
          {"message", diagnostic.message},
          {"count", diagnostic.count},
          {"locations", locations}};
}

/// The files that have any of the lines.
Json sources_json(const LaunchResult& result) {
  constexpr size_t kLargestText = 1 << 20;
  std::set<std::string_view> names;
  for (const InstCost& inst : result.insts) {
    if (inst.executions != 0) names.insert(inst.loc.file);
  }
  Json files = Json::array();
  for (const std::string_view name : names) {
    const SourceText source = source_text(result.sources, name);
    if (source.absence.empty() && source.text.size() <= kLargestText)
      files.push_back({{"file", name}, {"text", source.text}});
  }
  return files;
}

}  // namespace

std::string json_report(const LaunchResult& result, const Config& config) {
  const CoreTimes on_core = microseconds(result.on_core, config);
  Json json{{"schema", kSchema},
            {"kernel", result.kernel},
            {"status", result.faulted() ? "faulted" : "ok"},
            {"timed", result.timed},
            {"partial", result.is_partial},
            {"blocks", result.blocks},
            {"cores", result.cores},
            {"cycles", result.cycles},
            {"time_us", microseconds(result.cycles, config)},
            {"core_time_us", on_core.whole},
            {"instructions", result.instructions},
            {"vector_instructions", result.vector_instructions},
            {"bytes_in", result.bytes_in},
            {"bytes_out", result.bytes_out},
            {"ub_peak_bytes", result.ub_peak_bytes}};
  json["launches"].push_back(
      {{"operator", result.kernel}, {"cycles", result.cycles}, {"instructions", result.instructions}});
  for (const Pipe pipe : kPipes) {
    const PipeTime& time = result.pipes[index_of(pipe)];
    json["pipes"][std::string(name_of(pipe))] = {
        {"busy", time.busy},           {"waiting", time.total_waiting()},
        {"idle", time.idle},           {"estimated", estimated_cycles(result, pipe)},
        {"waiting_for", time.waiting}, {"time_us", on_core.pipes[index_of(pipe)]}};
  }
  json["vector_functions"] = Json::array();
  for (const FunctionCost& function : result.functions)
    json["vector_functions"].push_back(with_stack(function_json(function), function.loc));
  json["lines"] = Json::array();
  for (const LineCost& line : line_costs(result)) json["lines"].push_back(line_json(line));
  json["bottleneck"] = nullptr;
  if (const Bottleneck limit = bottleneck_of(result, config); !limit.cause.empty())
    json["bottleneck"] = with_stack({{"cause", limit.cause},
                                     {"file", limit.loc.file},
                                     {"line", limit.loc.line},
                                     {"bound", limit.bound},
                                     {"sentence", limit.sentence}},
                                    limit.loc);
  json["assumed"] = {{"share", assumed_share(result)}, {"keys", result.assumed}};
  json["counters"] = result.counters;
  json["diagnostics"] = Json::array();
  for (const Diagnostic& diagnostic : result.diagnostics)
    json["diagnostics"].push_back(diagnostic_json(diagnostic));
  if (result.tiling) json["tiling"] = tiling_json(result);
  json["config"] = config_json(config);
  json["sources"] = sources_json(result);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace aivsim
