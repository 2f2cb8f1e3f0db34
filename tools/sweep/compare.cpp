#include "tools/sweep/compare.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <nlohmann/json.hpp>

#include "isa/base/strings.h"
#include "sim/io/files.h"
#include "sim/io/json_depth.h"
#include "tools/sweep/results.h"

namespace aivsim::sweep {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMaxResultsBytes = uint64_t{4} << 30U;
constexpr size_t kMostShown = 20;

struct Row {
  std::string status;
  double time_us = 0;
};
/// By workload and varied values, whatever the order of the keys.
using Rows = std::map<std::vector<std::string>, Row>;

Rows read_rows(const fs::path& given) {
  const fs::path path = fs::is_directory(given) ? given / "results.json" : given;
  const SourceLoc file{intern(path.string())};
  try {
    const nlohmann::json json = nlohmann::json::parse(shallow_json(read_text(path, kMaxResultsBytes), file));
    if (json.at("schema") != kResultsVersion)
      throw InputError(file, "the results have format version {}, but this aivsim reads version {}",
                       printable(json.at("schema").dump()), kResultsVersion);
    const auto keys = json.at("keys").get<std::set<std::string>>();
    Rows rows;
    for (const nlohmann::json& row : json.at("rows")) {
      std::vector<std::string> name{row.at("workload").get<std::string>()};
      for (const std::string& key : keys) {
        const nlohmann::json& value = row.at(key);
        if (!value.is_null())
          name.push_back(key + "=" + (value.is_string() ? value.get<std::string>() : value.dump()));
      }
      const auto status = row.at("status").get<std::string>();
      rows[name] = {status, status == "ok" ? row.at("time_us").get<double>() : 0};
    }
    return rows;
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    throw InputError(file, "this is not the results.json of a study: {}",
                     printable(message.substr(message.find("] ") + 2)));
  }
}

/// The gravest come first.
class Changes {
 public:
  void add(double weight, const std::vector<std::string>& name, const std::string& what) {
    lines_.emplace_back(-weight, fmt::format("  {}: {}\n", printable(join(name, " ")), what));
  }
  size_t size() const { return lines_.size(); }

  std::string text(std::string_view heading) {
    std::sort(lines_.begin(), lines_.end());
    std::string all = lines_.empty() ? "" : fmt::format("{}:\n", heading);
    for (size_t i = 0; i < std::min(size(), kMostShown); ++i) all += lines_[i].second;
    return size() > kMostShown ? all + fmt::format("  and {} more\n", size() - kMostShown) : all;
  }

 private:
  std::vector<std::pair<double, std::string>> lines_;
};

}  // namespace

Comparison compare_results(const fs::path& before, const fs::path& after, double threshold) {
  const Rows old_rows = read_rows(before);
  const Rows new_rows = read_rows(after);
  Changes slower;
  Changes faster;
  Changes broken;
  size_t shared = 0;
  size_t timed = 0;
  double logarithms = 0;
  for (const auto& [name, was] : old_rows) {
    const auto found = new_rows.find(name);
    shared += found != new_rows.end() ? 1 : 0;
    const Row now = found != new_rows.end() ? found->second : Row{"gone"};
    if (was.status != "ok") continue;
    if (now.status != "ok") {
      broken.add(0, name, printable(now.status));
      continue;
    }
    const double ratio = now.time_us == was.time_us ? 1 : now.time_us / was.time_us;
    logarithms += std::log(ratio);
    ++timed;
    if (std::abs(ratio - 1) > threshold)
      (ratio > 1 ? slower : faster)
          .add(std::abs(ratio - 1), name,
               fmt::format("{:.3f} to {:.3f} us ({:+.2f}%)", was.time_us, now.time_us, 100 * (ratio - 1)));
  }
  if (shared == 0)
    throw InputError({},
                     "the two results have no point in common; points match by workload and varied values");
  std::string text = broken.text("No longer ok") + slower.text("Slower") + faster.text("Faster");
  text += fmt::format(
      "{} points compared: {} slower and {} faster by more than {:g}%, {} no longer ok, {} new.\n", timed,
      slower.size(), faster.size(), 100 * threshold, broken.size(), new_rows.size() - shared);
  if (timed != 0)
    text += fmt::format("The geometric mean of their times changed by {:+.2f}%.\n",
                        100 * std::expm1(logarithms / static_cast<double>(timed)));
  return {slower.size() + broken.size() != 0, text};
}

}  // namespace aivsim::sweep
