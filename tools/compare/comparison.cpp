#include "tools/compare/comparison.h"

#include <algorithm>
#include <set>

#include "isa/base/strings.h"
#include "sim/output/report/profile.h"

namespace aivsim::compare {
namespace {

using Launch = Report::Launch;
using LaunchPair = std::pair<const Launch*, const Launch*>;

std::string title_of(const Launch& launch) {
  return launch.name + (launch.operands.empty() ? "" : " ") + launch.operands;
}

std::string percent_change(double before, double after) {
  return before == 0 ? "from nothing" : fmt::format("{:+.2f}%", 100 * (after / before - 1));
}

/// By name and operands, then by name, and a single one whatever its name.
std::vector<LaunchPair> pair_launches(const std::vector<Launch>& before, const std::vector<Launch>& after) {
  if (before.size() == 1 && after.size() == 1) return {{before.data(), after.data()}};
  std::vector<LaunchPair> pairs;
  for (const Launch& launch : before) pairs.emplace_back(&launch, nullptr);
  std::set<const Launch*> taken;
  for (const bool by_operands : {true, false}) {
    std::multimap<std::string, const Launch*> waiting;
    const auto key_of = [&](const Launch& launch) { return by_operands ? title_of(launch) : launch.name; };
    for (const Launch& launch : after) {
      if (!taken.contains(&launch)) waiting.emplace(key_of(launch), &launch);
    }
    for (auto& [old_launch, new_launch] : pairs) {
      const auto [first, end] = waiting.equal_range(key_of(*old_launch));
      if (new_launch != nullptr || first == end) continue;
      taken.insert(new_launch = first->second);
      waiting.erase(first);
    }
  }
  for (const Launch& launch : after) {
    if (!taken.contains(&launch)) pairs.emplace_back(nullptr, &launch);
  }
  return pairs;
}

std::vector<Change> launch_changes(const std::vector<LaunchPair>& pairs) {
  std::vector<Change> changes;
  for (const auto& [before, after] : pairs) {
    Change& change = changes.emplace_back(Change{title_of(after != nullptr ? *after : *before)});
    if (before != nullptr) change.before = before->cost;
    if (after != nullptr) change.after = after->cost;
    if (before != nullptr && title_of(*before) != change.name)
      change.name += " (was " + title_of(*before) + ")";
  }
  return changes;
}

std::vector<Change> changes_by_name(const std::map<std::string, Cost>& before,
                                    const std::map<std::string, Cost>& after) {
  std::map<std::string, Change> by_name;
  for (const auto& [name, cost] : before) by_name.try_emplace(name, Change{name, cost, Cost{}});
  for (const auto& [name, cost] : after)
    by_name.try_emplace(name, Change{name, Cost{}}).first->second.after = cost;
  std::vector<Change> changes;
  for (auto& entry : by_name) changes.push_back(std::move(entry.second));
  return changes;
}

std::map<std::string, Cost> causes_of(const Report& report) {
  std::map<std::string, Cost> causes;
  for (const auto& [cause, cycles] : report.pipes.at("PIPE_V busy").causes) causes[cause].cycles = cycles;
  return causes;
}

std::string short_place_of(const Place& place) { return short_place({place.file, place.line}); }

/// The costs of lines or of functions, brought together by the lines that they are on.
class PlaceChanges {
 public:
  explicit PlaceChanges(const std::deque<FilePair>& files) {
    for (const FilePair& file : files) {
      for (const ListedLine& line : file.before) old_lines_[line.place] = &line;
      for (const ListedLine& line : file.after) new_lines_[line.place] = &line;
    }
  }

  std::vector<Change> of(const std::map<Place, Cost>& before, std::map<Place, Cost> after) const {
    std::vector<Change> changes;
    for (const auto& [place, cost] : before) {
      const ListedLine* const line = find(old_lines_, place);
      const ListedLine* const twin = line == nullptr ? nullptr : line->twin;
      if (twin == nullptr) {
        changes.push_back(
            {short_place_of(place), cost, std::nullopt, place, line == nullptr ? "" : line->text});
        continue;
      }
      const auto now = after.extract(twin->place);
      changes.push_back(
          {name_of(twin->place, place), cost, now ? now.mapped() : Cost{}, twin->place, twin->text});
    }
    for (const auto& [place, cost] : after) {
      const ListedLine* const line = find(new_lines_, place);
      const bool was_there = line != nullptr && line->twin != nullptr;
      changes.push_back({name_of(place, was_there ? line->twin->place : place),
                         was_there ? std::optional(Cost{}) : std::nullopt, cost, place,
                         line == nullptr ? "" : line->text});
    }
    return changes;
  }

 private:
  using Index = std::map<Place, const ListedLine*>;

  static const ListedLine* find(const Index& index, const Place& place) {
    const auto found = index.find(place);
    return found == index.end() ? nullptr : found->second;
  }

  static std::string name_of(const Place& now, const Place& then) {
    std::string name = short_place_of(now);
    if (name == short_place_of(then)) return name;
    return fmt::format(
        "{} (was {})", name,
        name == short_place_of({then.file, now.line}) ? std::to_string(then.line) : short_place_of(then));
  }

  Index old_lines_;
  Index new_lines_;
};

std::map<Place, Cost> costs_of_lines(const Report& report) {
  std::map<Place, Cost> costs;
  for (const auto& [place, line] : report.lines) costs[place] = line.cost;
  return costs;
}

std::vector<Change> ranked(std::vector<Change> changes) {
  std::erase_if(changes,
                [](const Change& change) { return change.cycles() == 0 && change.causes().empty(); });
  std::stable_sort(changes.begin(), changes.end(), [](const Change& a, const Change& b) {
    return std::abs(a.cycles()) > std::abs(b.cycles());
  });
  return changes;
}

}  // namespace

int64_t Change::cycles() const {
  return static_cast<int64_t>((after ? after->cycles : 0) - (before ? before->cycles : 0));
}

std::vector<std::pair<std::string, int64_t>> Change::causes() const {
  std::map<std::string, uint64_t> sums = after.value_or(Cost{}).causes;
  for (const auto& [cause, cycles] : before.value_or(Cost{}).causes) sums[cause] -= cycles;
  std::vector<std::pair<std::string, int64_t>> changed;
  for (const auto& [cause, cycles] : sums) {
    if (cycles != 0) changed.emplace_back(cause, static_cast<int64_t>(cycles));
  }
  std::stable_sort(changed.begin(), changed.end(),
                   [](const auto& a, const auto& b) { return std::abs(a.second) > std::abs(b.second); });
  return changed;
}

Comparison::Comparison(Report old_report, Report new_report)
    : before(std::move(old_report)),
      after(std::move(new_report)),
      files(match_lines(before, after)),
      launch_pairs(pair_launches(before.launches, after.launches)),
      launches(ranked(launch_changes(launch_pairs))),
      pipes(ranked(changes_by_name(before.pipes, after.pipes))),
      causes(ranked(changes_by_name(causes_of(before), causes_of(after)))) {
  const PlaceChanges places(files);
  functions = ranked(places.of(before.functions, after.functions));
  lines = ranked(places.of(costs_of_lines(before), costs_of_lines(after)));
}

std::string Comparison::headline() const {
  const bool has_fault = before.faulted || after.faulted;
  if (!has_fault && before.cycles == after.cycles && before.time_us == after.time_us)
    return fmt::format("No change: {} ({:.3f} us) in both.", counted(after.cycles, "cycle"), after.time_us);
  return fmt::format("{}: from {} to {} ({:.3f} to {:.3f} us, {}).",
                     has_fault                        ? "Not comparable"
                     : after.time_us < before.time_us ? "Faster"
                                                      : "Slower",
                     grouped(before.cycles), counted(after.cycles, "cycle"), before.time_us, after.time_us,
                     percent_change(before.time_us, after.time_us));
}

std::vector<std::string> Comparison::caveats() const {
  constexpr size_t kMostKeysNamed = 8;
  std::vector<std::string> all;
  for (const Report* report : {&before, &after}) {
    if (report->faulted)
      all.push_back(printable(report->path) + " is of a run that faulted, so its figures may be partial.");
  }
  std::vector<std::string> keys;
  for (const auto& [key, value] : before.config) {
    const auto now = after.config.find(key);
    if (now != after.config.end() && now->second != value)
      keys.push_back(printable(fmt::format("{} from {} to {}", key, value, now->second)));
  }
  if (keys.size() > kMostKeysNamed) {
    const size_t more = keys.size() - kMostKeysNamed;
    keys.resize(kMostKeysNamed);
    keys.push_back(fmt::format("and {} more", more));
  }
  if (!keys.empty()) all.push_back("The configs differ: " + join(keys) + ".");
  if (std::any_of(files.begin(), files.end(), [](const FilePair& file) { return !file.has_text; }))
    all.emplace_back(
        "Where a report lacks the source, lines are matched by their instructions alone, which is less "
        "sure.");
  return all;
}

std::vector<std::string> Comparison::regressions(double threshold) const {
  std::vector<std::string> all;
  const auto check = [&](const std::string& name, double old_time, double new_time) {
    // Times are sums, whose last bits depend on their order.
    constexpr double kRounding = 1e-12;
    if (new_time > old_time * (1 + threshold + kRounding))
      all.push_back(fmt::format("{} is slower ({})", printable(name), percent_change(old_time, new_time)));
  };
  if (after.faulted) all.emplace_back("the second run faulted");
  check("the run", before.time_us, after.time_us);
  for (const auto& [was, now] : launch_pairs) {
    if (launch_pairs.size() > 1 && was != nullptr && now != nullptr)
      check(title_of(*now), was->time_us, now->time_us);
  }
  return all;
}

}  // namespace aivsim::compare
