#include "tools/compare/report.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "isa/base/diagnostic.h"
#include "isa/base/strings.h"
#include "sim/io/files.h"
#include "sim/io/json_depth.h"

namespace aivsim::compare {
namespace {

using nlohmann::json;

constexpr uint64_t kMaxReportBytes = uint64_t{1} << 30U;
constexpr int64_t kMostSourceLines = 2'000'000;
constexpr int kReportVersion = 1;

/// So that differences fit a signed number.
uint64_t cycles_in(const json& number) {
  constexpr uint64_t kMostCycles = uint64_t{1} << 53U;
  if (!number.is_number_unsigned() || number.get<uint64_t>() > kMostCycles)
    throw InputError({}, "{} is no number of cycles", printable(number.dump()));
  return number;
}

Cost cost_in(const json& object, const char* cycles = "cycles", const char* causes = "causes") {
  Cost cost{cycles_in(object.at(cycles))};
  for (const auto& [cause, part] : object.value(causes, json::object_t())) {
    if (cycles_in(part) != 0) cost.causes[cause] = part;
  }
  return cost;
}

Place place_in(const json& object) {
  const json& line = object.at("line");
  if (!line.is_number_unsigned() || line.get<uint64_t>() > UINT32_MAX)
    throw InputError({}, "{} is no number of a line", printable(line.dump()));
  return {object.at("file"), line};
}

void add_config(const json& node, const std::string& key, std::map<std::string, std::string>& config) {
  if (!node.is_object()) {
    config[key] = node.is_string() ? node.get<std::string>() : node.dump();
    return;
  }
  for (const auto& [name, child] : node.items())
    add_config(child, key.empty() ? name : key + "." + name, config);
}

void add_line(const json& line, Report& report) {
  Cost cost = cost_in(line);
  uint64_t explained = 0;
  for (const auto& cause : cost.causes) explained += cause.second;
  if (cost.cycles > explained) cost.causes[line.at("pipe")] = cost.cycles - explained;
  // A line has an entry for each pipe, the costliest first.
  Report::Line& sum = report.lines[place_in(line)];
  if (sum.instruction.empty()) sum.instruction = line.at("instruction");
  sum.cost.add(cost);
}

Report report_in(const json& all) {
  if (!all.contains("pipes") && all.contains("rows"))
    throw InputError({}, "these are the results of a study; `aivsim sweep compare` takes those");
  if (all.at("schema") != kReportVersion)
    throw InputError({}, "the report has format version {}, but this aivsim reads version {}",
                     printable(all.at("schema").dump()), kReportVersion);
  if (all.at("launches").empty()) throw InputError({}, "no kernel was launched in this run");
  if (!all.at("timed").get<bool>())
    throw InputError({}, "this report has no cycles; make it again without --no-timing");
  Report report;
  report.faulted = all.at("status") != "ok";
  report.cycles = cycles_in(all.at("cycles"));
  report.time_us = all.at("time_us");
  if (!all.at("bottleneck").is_null()) report.bottleneck = all.at("bottleneck").at("sentence");
  add_config(all.at("config"), "", report.config);
  for (const auto& [pipe, time] : all.at("pipes").items()) {
    report.pipes[pipe + " busy"] = {cycles_in(time.at("busy"))};
    report.pipes[pipe + " waiting"] = cost_in(time, "waiting", "waiting_for");
  }
  Cost in_functions;
  for (const json& function : all.at("vector_functions")) {
    report.functions[place_in(function)].add(cost_in(function));
    in_functions.add(cost_in(function));
  }
  report.pipes["PIPE_V busy"].causes = in_functions.causes;
  for (const json& line : all.at("lines")) add_line(line, report);
  for (const json& row : all.value("operators", json::array()))
    report.launches.push_back({row.at("operator"), row.at("operands"), cost_in(row), row.at("time_us")});
  if (report.launches.empty())
    report.launches.push_back({all.at("kernel"), "", {report.cycles, in_functions.causes}, report.time_us});
  int64_t source_lines = 0;
  for (const json& source : all.value("sources", json::array())) {
    const std::string& text = report.texts[source.at("file")] = source.at("text");
    if ((source_lines += std::count(text.begin(), text.end(), '\n')) > kMostSourceLines)
      throw InputError({}, "its sources have more than {} lines", kMostSourceLines);
  }
  return report;
}

}  // namespace

Report read_report(const std::string& path) {
  const std::string text = read_document(path, kMaxReportBytes);
  try {
    Report report = report_in(json::parse(shallow_json(text)));
    report.path = path;
    return report;
  } catch (const InputError& error) {
    throw InputError({intern(path)}, "{}", error.what());
  } catch (const json::exception& error) {
    const std::string_view message = error.what();
    throw InputError({intern(path)}, "this is not a report as --report writes it: {}",
                     printable(message.substr(message.find("] ") + 2)));
  }
}

}  // namespace aivsim::compare
