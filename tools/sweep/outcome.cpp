#include "tools/sweep/outcome.h"

#include <algorithm>

#include <nlohmann/json.hpp>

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

}  // namespace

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
