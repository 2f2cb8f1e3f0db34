#include "tools/sweep/outcome.h"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "isa/base/strings.h"
#include "sim/output/report/profile.h"
#include "sim/output/report/writers.h"

namespace aivsim::sweep {
namespace {

void visit_figures(auto& outcome, const auto& visit) {
  visit("cycles", outcome.cycles);
  visit("time_us", outcome.time_us);
  visit("bottleneck", outcome.bottleneck);
  visit("bottleneck_at", outcome.bottleneck_at);
  visit("bound", outcome.bound);
  visit("instructions", outcome.instructions);
  visit("bytes_in", outcome.bytes_in);
  visit("bytes_out", outcome.bytes_out);
  visit("scalar_busy", outcome.busy[0]);
  visit("vector_busy", outcome.busy[1]);
  visit("mte2_busy", outcome.busy[2]);
  visit("mte3_busy", outcome.busy[3]);
  visit("assumed", outcome.assumed);
  visit("warnings", outcome.warnings);
}

/// The first line of the first finding of that severity.
std::string first_finding(const Json& report, Severity severity) {
  for (const Json& finding : report.at("diagnostics")) {
    if (finding.at("severity") != name_of(severity)) continue;

    Diagnostic diagnostic{severity, finding.at("kind"), finding.at("message"), {}};
    diagnostic.count = finding.at("count");
    for (const Json& place : finding.at("locations"))
      diagnostic.locations.push_back(
          {intern(place.at("file").get<std::string>()), place.at("line"), place.at("column")});
    return split(format_diagnostic(diagnostic), "\n").front();
  }
  return {};
}

Outcome outcome_in(const Json& report) {
  if (report.at("status") != "ok") return {Status::kFaulted, first_finding(report, Severity::kError)};
  if (report.at("launches").empty()) return {Status::kFaulted, "it launched no kernel"};
  Outcome outcome{Status::kOk, first_finding(report, Severity::kWarning)};
  visit_figures(outcome, [&](const char* key, auto& figure) {
    if (report.contains(key) && report[key].is_number()) report[key].get_to(figure);
  });
  for (const Pipe pipe : kPipes) {
    const Json& time = report.at("pipes").at(std::string(name_of(pipe)));
    const double busy = time.at("busy");
    const double all = busy + time.at("waiting").get<double>() + time.at("idle").get<double>();
    outcome.busy[index_of(pipe)] = all == 0 ? 0 : rounded_share(busy / all);
  }
  outcome.assumed = rounded_share(report.at("assumed").at("share"));
  for (const Json& finding : report.at("diagnostics"))
    outcome.warnings += finding.at("severity") == name_of(Severity::kWarning) ? 1 : 0;
  if (const Json& limit = report.at("bottleneck"); !limit.is_null()) {
    outcome.bottleneck = limit.at("cause");
    outcome.bottleneck_at = short_place({intern(limit.at("file").get<std::string>()), limit.at("line")});
    outcome.bound = limit.at("bound");
  }
  return outcome;
}

}  // namespace

double rounded_share(double share) { return std::round(share * 1000) / 1000; }

std::optional<Outcome> outcome_of_report(std::string_view text) {
  try {
    return outcome_in(Json::parse(text));
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

Json json_of(const Outcome& outcome) {
  Json json{{"status", name_of(outcome.status)}, {"cause", outcome.cause}};
  if (outcome.status == Status::kOk)
    visit_figures(outcome, [&](const char* key, const auto& figure) { json[key] = figure; });
  return json;
}

std::string text_of(const Outcome& outcome) {
  return json_of(outcome).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<Outcome> outcome_from(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    const auto* status =
        std::find(kStatusNames.begin(), kStatusNames.end(), json.at("status").get<std::string>());
    if (status == kStatusNames.end()) return std::nullopt;
    Outcome outcome{static_cast<Status>(status - kStatusNames.begin()), json.at("cause").get<std::string>()};
    if (outcome.status == Status::kOk)
      visit_figures(outcome, [&](const char* key, auto& figure) { json.at(key).get_to(figure); });
    return outcome;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace aivsim::sweep
