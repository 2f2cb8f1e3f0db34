#include "aivsim/cost.h"

#include "runtime/acl/state.h"

namespace aivsim {

Cost total_cost() { return rt::Locked()->ledger.total(); }

std::optional<Cost> stream_cost(aclrtStream stream) {
  std::optional<Cost> cost;
  rt::api_call(__func__, [&](rt::State& state) { cost = state.stream(stream)->cost; });
  return cost;
}

std::vector<LaunchRecord> recent_launches() {
  const rt::Locked state;
  std::vector<LaunchRecord> records;
  for (const rt::Ledger::Entry& entry : state->ledger.history()) records.push_back(entry.record);
  return records;
}

std::vector<LaunchRecord> recent_launches(aclrtStream stream) {
  std::vector<LaunchRecord> records;
  rt::api_call(__func__, [&](rt::State& state) {
    const uint64_t id = state.stream(stream)->id;
    for (const rt::Ledger::Entry& entry : state.ledger.history()) {
      if (entry.stream == id) records.push_back(entry.record);
    }
  });
  return records;
}

std::optional<LaunchRecord> last_launch(aclrtStream stream) {
  std::optional<LaunchRecord> record;
  rt::api_call(__func__, [&](rt::State& state) {
    const uint64_t id = state.stream(stream)->id;
    const auto& history = state.ledger.history();
    for (auto entry = history.rbegin(); entry != history.rend() && !record; ++entry) {
      if (entry->stream == id) record = entry->record;
    }
  });
  return record;
}

std::string cost_table() {
  std::string text;
  rt::api_call(__func__,
               [&](rt::State& state) { text = rt::table_of(state.ledger, state.settings()->config); });
  return text;
}

std::string cost_json() {
  std::string text;
  rt::api_call(__func__,
               [&](rt::State& state) { text = rt::json_of(state.ledger, state.settings()->config); });
  return text;
}

}  // namespace aivsim
