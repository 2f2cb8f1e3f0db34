#include "tools/sweep/results.h"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "isa/base/strings.h"
#include "sim/config/keys.h"
#include "sim/io/files.h"
#include "sim/output/views/page.h"
#include "tools/sweep/digest.h"

namespace aivsim::sweep {

extern const views::Page kStudyPage;

namespace {

/// Enough to tell builds and points apart.
constexpr size_t kShownDigits = 16;

std::string line_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// What looks like a number in the study is one in JSON.
Json value_json(const std::string& text) {
  const Json number = parse_number<double>(text) ? Json::parse(text, nullptr, false) : Json();
  return number.is_number() && number.dump() == text ? number : text.empty() ? Json() : Json(text);
}

Json row_json(const Results& results, size_t index) {
  const Points& points = results.points;
  const Point& point = points.all()[index];
  Json row{{"workload", points.study().workloads[point.workload].name}};
  for (size_t i = 0; i < point.values.size(); ++i) row[points.keys()[i]] = value_json(point.values[i]);
  Json known = json_of(results.outcomes[index]);
  if (const std::optional<double> speedup = results.speedup(index))
    known["speedup"] = std::round(*speedup * 1e4) / 1e4;
  known["problem"] = point.problem;
  known["build"] = build_digest().substr(0, kShownDigits);
  known["key"] = point.key;
  for (const std::string_view column : kColumns) row[std::string(column)] = known[std::string(column)];
  return row;
}

std::string csv_field(const Json& value) {
  if (!value.is_string()) return value.is_null() ? "" : value.dump();
  std::string text = value.get<std::string>();
  // A spreadsheet would take it for a formula.
  if (text.find_first_of("=+-@\t\r") == 0 && !parse_number<double>(text)) text.insert(0, "'");
  if (text.find_first_of(",\"\n\r") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

Json provenance_of(const Points& points) {
  const Study& study = points.study();
  Config base = points.base();
  Json config{{"name", base.name}};
  for (const Key& key : reported_keys(base)) config[key.name] = value_json(value_text(key));
  return {{"aivsim", AIVSIM_VERSION}, {"build", build_digest()}, {"study", study.file.filename().string()},
          {"study_text", study.text}, {"files", points.files()}, {"base", config}};
}

}  // namespace

Results::Results(const Points& all_points, std::vector<Outcome> all_outcomes, bool with_missing)
    : points(all_points), outcomes(std::move(all_outcomes)) {
  std::map<std::pair<size_t, std::string_view>, size_t> numbers;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    const Point& point = points.all()[i];
    group_of.push_back(numbers.try_emplace({point.workload, point.problem}, groups.size()).first->second);
    if (group_of[i] == groups.size()) groups.push_back({i});
    if (with_missing || outcomes[i].status != Status::kMissing) rows.push_back(i);
    if (outcomes[i].status != Status::kOk) continue;
    Group& group = groups[group_of[i]];
    if (!group.baseline || outcomes[i].time_us < outcomes[group.best].time_us) group.best = i;
    group.baseline = group.baseline.value_or(i);
  }
  std::vector<std::vector<size_t>> members(groups.size());
  for (size_t i = 0; i < outcomes.size(); ++i) members[group_of[i]].push_back(i);
  for (size_t i = 0; i < groups.size(); ++i) groups[i].effects = effects_of(points, outcomes, members[i]);
}

std::optional<double> Results::speedup(size_t point) const {
  const std::optional<size_t> baseline = groups[group_of[point]].baseline;
  if (!baseline || outcomes[point].status != Status::kOk || outcomes[point].cycles == 0) return std::nullopt;
  return outcomes[*baseline].time_us / outcomes[point].time_us;
}

size_t Results::count(Status status) const {
  return std::count_if(outcomes.begin(), outcomes.end(),
                       [&](const Outcome& outcome) { return outcome.status == status; });
}

Json effects_json(const Results& results, const Results::Group& group) {
  const Points& points = results.points;
  const auto speedup_json = [](const Speedup& speedup) {
    return Json{{"value", speedup.value}, {"low", speedup.low}, {"high", speedup.high}};
  };
  Json keys = Json::array();
  for (const KeyEffect& effect : group.effects.keys) {
    Json& key = keys.emplace_back(Json{{"key", name_of(points, effect.keys)},
                                       {"matters", effect.matters()},
                                       {"slowest", effect.levels[effect.slowest]},
                                       {"fastest", effect.levels[effect.fastest]},
                                       {"gain", speedup_json(effect.gain)},
                                       {"values", effect.levels}});
    for (const Speedup& speedup : effect.speedups) key["speedups"].push_back(speedup_json(speedup));
  }
  const Point& first = points.all()[group.first];
  return {{"workload", points.study().workloads[first.workload].name},
          {"problem", first.problem},
          {"points", group.effects.points},
          {"exact", group.effects.is_exact},
          {"keys", keys}};
}

void write_results(const Results& results, const std::filesystem::path& folder) {
  const Points& points = results.points;
  std::string csv = "workload";
  for (const std::string& key : points.keys()) csv += "," + csv_field(key);
  for (const std::string_view column : kColumns) (csv += ",") += column;
  csv += "\n";
  std::string json = fmt::format(
      "{{\"schema\":{},\n\"provenance\":{},\n\"keys\":{},\n\"points\":{},\n\"missing\":{},\n\"rows\":[",
      kResultsVersion, line_of(provenance_of(points)), line_of(points.keys()), points.all().size(),
      results.count(Status::kMissing));
  for (const size_t index : results.rows) {
    const Json row = row_json(results, index);
    for (const Json& value : row) (csv += csv_field(value)) += ',';
    csv.back() = '\n';
    (json += index == results.rows.front() ? "\n" : ",\n") += line_of(row);
  }
  json += "\n],\n\"effects\":[";
  for (const Results::Group& group : results.groups)
    (json += &group == results.groups.data() ? "\n" : ",\n") += line_of(effects_json(results, group));
  FileBatch batch;
  batch.add(folder / "results.csv", csv);
  batch.add(folder / "results.json", json + "\n]}\n");
  batch.add(folder / "results.html",
            fmt::format("{}{}{}", kStudyPage.before_data, page_data(results), kStudyPage.after_data));
  batch.commit();
}

}  // namespace aivsim::sweep
