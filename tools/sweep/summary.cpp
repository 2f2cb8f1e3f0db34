// A study's results in brief: on the terminal, and as the data of its page.
#include "isa/base/strings.h"
#include "sim/config/keys.h"
#include "sim/output/report/profile.h"
#include "sim/output/views/json_text.h"
#include "tools/sweep/digest.h"
#include "tools/sweep/results.h"

namespace aivsim::sweep {
namespace {

constexpr size_t kMostGroupsShown = 30;
constexpr size_t kMostFailuresShown = 10;
/// It keeps the page near 10 MB.
constexpr size_t kMostPageRows = 100'000;

/// Numbers texts in the order in which they are first seen.
class Dictionary {
 public:
  size_t operator()(const std::string& text) {
    const auto [entry, added] = numbers_.try_emplace(text, texts.size());
    if (added) texts.push_back(text);
    return entry->second;
  }
  std::vector<std::string> texts;

 private:
  std::map<std::string, size_t> numbers_;
};

std::string group_name(const Results& results, const Results::Group& group) {
  const Point& point = results.points.all()[group.first];
  const std::string& workload = results.points.study().workloads[point.workload].name;
  return point.problem.empty() ? workload : workload + " " + point.problem;
}

std::string effects_text(const Points& points, const Effects& effects) {
  if (effects.axes.empty() || effects.points < 2) return {};
  if (effects.keys.empty()) return "  too few points to say which keys matter\n";
  std::string text = effects.is_exact
                         ? "  keys that matter, on average over the others:\n"
                         : fmt::format("  keys that matter, estimated from {} with 95% intervals:\n",
                                       counted(effects.points, "point"));
  std::vector<std::string> others;
  double most = 1;
  for (const KeyEffect& effect : effects.keys) {
    const std::string name = printable(name_of(points, effect.keys));
    const Speedup& gain = effect.gain;
    if (!effect.matters()) {
      others.push_back(name);
      most = std::max(most, gain.high);
      continue;
    }
    text += fmt::format("        {:.2f}x{} by {}, from {} to {}\n", gain.value,
                        effects.is_exact ? "" : fmt::format(" ({:.2f} to {:.2f})", gain.low, gain.high), name,
                        printable(effect.levels[effect.slowest]), printable(effect.levels[effect.fastest]));
  }
  if (others.empty()) return text;
  return text +
         fmt::format("        {}: {}\n",
                     effects.is_exact ? "under 1%" : fmt::format("no clear effect, up to {:.2f}x", most),
                     join(others));
}

/// If there are too many: the first, and the fastest of each group.
std::vector<size_t> rows_on_page(const Results& results) {
  std::vector<size_t> rows;
  for (const size_t i : results.rows) {
    const size_t group = results.group_of[i];
    if (rows.size() < kMostPageRows || (group < kMostPageRows && results.groups[group].best == i))
      rows.push_back(i);
  }
  return rows;
}

}  // namespace

std::string summary_of(const Results& results) {
  const Points& points = results.points;
  std::string text;
  for (size_t i = 0; i < std::min(results.groups.size(), kMostGroupsShown); ++i) {
    const Results::Group& group = results.groups[i];
    text += printable(group_name(results, group)) + "\n";
    if (!group.baseline) {
      text += "  no point ran well\n";
      continue;
    }
    const Outcome& best = results.outcomes[group.best];
    const std::string values = points.values_text(points.all()[group.best]);
    if (!values.empty()) text += "  best  " + values + "\n";
    text += fmt::format("        {} cycles, {:.3f} us", grouped(best.cycles), best.time_us);
    if (const std::optional<double> speedup = results.speedup(group.best))
      text += fmt::format(", {:.2f}x the first; bound by {} at {}", *speedup, best.bottleneck,
                          best.bottleneck_at);
    text += "\n" + effects_text(points, group.effects);
  }
  if (results.groups.size() > kMostGroupsShown)
    text += fmt::format("and {} more problems\n", results.groups.size() - kMostGroupsShown);
  size_t failures = 0;
  for (const size_t i : results.rows) {
    const Outcome& outcome = results.outcomes[i];
    if (outcome.status == Status::kOk || ++failures > kMostFailuresShown) continue;
    text += fmt::format("{}{:8} {}\n", failures == 1 ? "\n" : "", name_of(outcome.status),
                        points.name(points.all()[i]));
    if (!outcome.cause.empty()) text += "         " + printable(outcome.cause) + "\n";
  }
  if (failures > kMostFailuresShown)
    text += fmt::format("and {} more in results.csv\n", failures - kMostFailuresShown);
  return text;
}

std::string page_data(const Results& results) {
  const Points& points = results.points;
  std::vector<Dictionary> values(points.keys().size());
  Dictionary words;
  views::Json rows = views::Json::array();
  for (const size_t i : rows_on_page(results)) {
    const Outcome& outcome = results.outcomes[i];
    const bool ok = outcome.status == Status::kOk;
    std::vector<int64_t> steps;
    for (size_t key = 0; key < values.size(); ++key) {
      const std::string& value = points.all()[i].values[key];
      steps.push_back(value.empty() ? -1 : static_cast<int64_t>(values[key](value)));
    }
    rows.push_back({results.group_of[i], steps, outcome.cycles, outcome.time_us,
                    words(ok ? outcome.bottleneck : std::string(name_of(outcome.status))),
                    words(ok ? outcome.bottleneck_at : outcome.cause)});
  }
  Config base = points.base();
  views::Json keys = views::Json::array();
  for (size_t key = 0; key < values.size(); ++key) {
    const std::string& name = points.keys()[key];
    std::string usual = name == kConfigKey ? points.study().base : "auto";
    for (const Key& known : reported_keys(base)) usual = known.name == name ? value_text(known) : usual;
    keys.push_back({{"name", name}, {"values", values[key].texts}, {"usual", usual}});
  }
  constexpr size_t kMostGroupsWithEffects = 1000;
  views::Json groups = views::Json::array();
  for (const Results::Group& group : results.groups) {
    groups.push_back(
        {{"name", group_name(results, group)},
         {"axes", group.effects.axes},
         {"effects", groups.size() < kMostGroupsWithEffects ? effects_json(results, group) : Json()}});
  }
  return views::json_text({{"title", points.study().file.filename().string()},
                           {"base", base.name},
                           {"build", build_digest()},
                           {"points", points.all().size()},
                           {"sampled", points.study().sample != 0},
                           {"keys", keys},
                           {"groups", groups},
                           {"words", words.texts},
                           {"rows", rows}});
}

}  // namespace aivsim::sweep
