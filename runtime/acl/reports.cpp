// The ledger for people and for programs.
#include <nlohmann/json.hpp>

#include "isa/base/strings.h"
#include "runtime/acl/ledger.h"
#include "sim/output/report/causes.h"
#include "sim/output/report/profile.h"
#include "sim/output/report/tiling.h"
#include "sim/output/report/writers.h"

namespace aivsim::rt {
namespace {

using Json = nlohmann::ordered_json;
using Cells = std::vector<std::string>;

constexpr size_t kTextColumns = 2;
constexpr std::array<std::string_view, kPipeCount> kPipeTitles{"scalar", "vector", "MTE2", "MTE3"};

/// Of the time of the cores that ran.
double busy_share(const PipeTime& time) {
  return time.busy == 0 ? 0
                        : static_cast<double>(time.busy) /
                              static_cast<double>(time.busy + time.idle + time.total_waiting());
}

double gigabytes_per_second(const Cost& cost) {
  return cost.sum.cycles == 0
             ? 0
             : static_cast<double>(cost.sum.bytes_in + cost.sum.bytes_out) / cost.time_us / 1000;
}

Cells cells_of(const Ledger::Row& row, bool timed) {
  const LaunchResult& sum = row.cost.sum;
  Cells cells{printable(row.name), printable(row.operands), std::to_string(row.calls),
              std::to_string(row.cost.launches)};
  if (!timed) {
    cells.insert(cells.end(),
                 {std::to_string(sum.instructions), std::to_string(sum.bytes_in + sum.bytes_out)});
    return cells;
  }
  cells.insert(cells.end(), {std::to_string(sum.cycles), fmt::format("{:.3f}", row.cost.time_us)});
  for (const PipeTime& time : sum.pipes) cells.push_back(fmt::format("{:.0f}%", 100 * busy_share(time)));
  cells.push_back(fmt::format("{:.1f}", gigabytes_per_second(row.cost)));
  return cells;
}

std::string aligned(const std::vector<Cells>& lines) {
  std::vector<size_t> widths(lines.front().size());
  for (const Cells& cells : lines) {
    for (size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
  }
  std::string text;
  for (const Cells& cells : lines) {
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::string padding(widths[i] - cells[i].size(), ' ');
      text += (i == 0 ? "" : "  ") + (i < kTextColumns ? cells[i] + padding : padding + cells[i]);
    }
    text += "\n";
  }
  return text;
}

Json row_json(const Ledger::Row& row) {
  const LaunchResult& sum = row.cost.sum;
  Json busy;
  for (const Pipe pipe : kPipes) busy[std::string(name_of(pipe))] = busy_share(sum.pipes[index_of(pipe)]);
  return {{"operator", row.name},
          {"operands", row.operands},
          {"calls", row.calls},
          {"launches", row.cost.launches},
          {"cycles", sum.cycles},
          {"time_us", row.cost.time_us},
          {"instructions", sum.instructions},
          {"bytes_in", sum.bytes_in},
          {"bytes_out", sum.bytes_out},
          {"ub_peak_bytes", sum.ub_peak_bytes},
          {"gbps", gigabytes_per_second(row.cost)},
          {"busy", busy},
          {"causes", causes_json(sum.causes())}};
}

}  // namespace

std::string table_of(const Ledger& ledger, const Config& config) {
  const std::string title =
      fmt::format("aivsim: {} at {} MHz", printable(config.name), config.chip.clock_mhz);
  if (ledger.rows().empty()) return title + ": no operator ran\n";
  const bool timed = ledger.total().sum.timed;
  Cells titles{
      "operator", "operands", "calls", "launches", timed ? "cycles" : "instructions", timed ? "us" : "bytes"};
  if (timed) {
    titles.insert(titles.end(), kPipeTitles.begin(), kPipeTitles.end());
    titles.emplace_back("GB/s");
  }
  std::vector<Cells> lines{titles};
  Ledger::Row total{"total", "", 0, ledger.total()};
  for (const Ledger::Row& row : ledger.rows()) {
    lines.push_back(cells_of(row, timed));
    total.calls += row.calls;
  }
  if (ledger.rows().size() > 1) lines.push_back(cells_of(total, timed));
  const double assumed = assumed_share(total.cost.sum);
  const std::string estimate = estimate_sentence(total.cost.sum);
  return title + "\n" + aligned(lines) + (estimate.empty() ? "" : estimate + "\n") +
         (assumed < kNotableShare
              ? ""
              : fmt::format("About {:.0f}% of these cycles rest on assumed timings.\n", 100 * assumed));
}

std::string json_of(const Ledger& ledger, const Config& config) {
  Json json = Json::parse(json_report(ledger.total().sum, config));
  json.erase("kernel");
  Json launches = Json::array();
  Json operators = Json::array();
  for (const Ledger::Row& row : ledger.rows()) {
    operators.push_back(row_json(row));
    if (row.forgotten.launches == 0) continue;
    launches.push_back({{"operator", row.name},
                        {"operands", row.operands},
                        {"count", row.forgotten.launches},
                        {"cycles", row.forgotten.cycles},
                        {"instructions", row.forgotten.instructions}});
  }
  for (const Ledger::Entry& entry : ledger.history()) {
    const LaunchResult& result = entry.record.result;
    launches.push_back({{"operator", entry.record.name},
                        {"operands", entry.record.operands},
                        {"count", 1},
                        {"cycles", result.cycles},
                        {"instructions", result.instructions},
                        {"kernel", result.kernel},
                        {"blocks", result.blocks},
                        {"time_us", entry.record.time_us},
                        {"core_time_us", microseconds(result.on_core, config).whole}});
    if (result.tiling) launches.back()["tiling"] = tiling_json(result);
    if (result.tiling && ledger.total().launches == 1) json["tiling"] = tiling_json(result);
  }
  json["launches"] = std::move(launches);
  json["operators"] = std::move(operators);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace aivsim::rt
