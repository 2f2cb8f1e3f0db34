// A comparison for the terminal, and as a page.
#include <algorithm>
#include <span>

#include "isa/base/strings.h"
#include "sim/output/report/profile.h"
#include "sim/output/views/json_text.h"
#include "sim/output/views/page.h"
#include "tools/compare/comparison.h"

namespace aivsim::compare {

extern const views::Page kComparisonPage;

namespace {

using views::Json;

constexpr size_t kCausesNamed = 2;
constexpr size_t kMostChangesOnPage = 300;
constexpr size_t kMostRowsOnPage = 20'000;
constexpr size_t kContextRows = 3;

std::string signed_text(int64_t number) {
  return (number < 0 ? "-" : number > 0 ? "+" : "") + grouped(std::abs(number));
}

std::string causes_text(const Change& change) {
  std::vector<std::string> parts;
  for (const auto& [cause, cycles] : change.causes()) {
    if (parts.size() < kCausesNamed) parts.push_back(printable(cause) + " " + signed_text(cycles));
  }
  return join(parts);
}

std::string table_text(std::string_view title, const std::vector<Change>& changes, size_t rows) {
  constexpr std::string_view kRow = "{:>11} {:>11} {:>11}  {}\n";
  if (changes.empty()) return {};
  std::string text = "\n" + fmt::format(kRow, "change", "before", "after", title);
  for (const Change& change : std::span(changes).first(std::min(rows, changes.size()))) {
    const std::string causes = causes_text(change);
    text += fmt::format(kRow, signed_text(change.cycles()),
                        change.before ? grouped(change.before->cycles) : "new",
                        change.after ? grouped(change.after->cycles) : "gone",
                        printable(change.name) + (causes.empty() ? "" : ": ") + causes);
  }
  return changes.size() > rows ? text + fmt::format("and {} more\n", changes.size() - rows) : text;
}

/// Lines side by side. One that has moved is in two rows, with nothing beside it.
std::vector<std::pair<const ListedLine*, const ListedLine*>> aligned(const FilePair& file) {
  std::vector<std::pair<const ListedLine*, const ListedLine*>> rows;
  auto left = file.before.begin();
  auto right = file.after.begin();
  const auto is_alone = [](const ListedLine& line) { return line.twin == nullptr || line.is_moved; };
  while (left != file.before.end() || right != file.after.end()) {
    if (left != file.before.end() && is_alone(*left)) {
      rows.emplace_back(&*left++, nullptr);
    } else if (is_alone(*right)) {
      rows.emplace_back(nullptr, &*right++);
    } else {
      rows.emplace_back(&*left++, &*right++);
    }
  }
  return rows;
}

/// `Side` in page/main.js.
Json side_json(const ListedLine* line, const Report& report) {
  if (line == nullptr) return {};
  const auto cost = report.lines.find(line->place);
  Json side{{"line", line->place.line},
            {"text", line->text},
            {"cycles", cost == report.lines.end() ? Json() : Json(cost->second.cost.cycles)}};
  if (line->is_moved) side["twin"] = short_place({line->twin->place.file, line->twin->place.line});
  return side;
}

/// The rows that differ or have cycles, and those near them; null stands for the others.
Json file_json(const Comparison& comparison, const FilePair& file, size_t& room) {
  const auto rows = aligned(file);
  std::vector<bool> is_shown(rows.size());
  for (size_t at = 0; at < rows.size(); ++at) {
    const auto [left, right] = rows[at];
    if (left != nullptr && right != nullptr && left->text == right->text &&
        !comparison.before.lines.contains(left->place) && !comparison.after.lines.contains(right->place))
      continue;
    for (size_t near = at - std::min(at, kContextRows); near < std::min(at + kContextRows + 1, rows.size());
         ++near)
      is_shown[near] = true;
  }
  Json shown = Json::array();
  for (size_t at = 0; at < rows.size() && room > 0; ++at) {
    if (!is_shown[at]) {
      if (!shown.empty() && !shown.back().is_null()) shown.push_back(nullptr);
      continue;
    }
    shown.push_back(Json::array(
        {side_json(rows[at].first, comparison.before), side_json(rows[at].second, comparison.after)}));
    --room;
  }
  const auto name = [](const std::vector<ListedLine>& lines) {
    return lines.empty() ? "" : lines.front().place.file;
  };
  return {{"before", name(file.before)},
          {"after", name(file.after)},
          {"hasText", file.has_text},
          {"rows", shown}};
}

Json change_json(const Change& change) {
  const auto cycles = [](const std::optional<Cost>& cost) { return cost ? Json(cost->cycles) : Json(); };
  return {{"name", change.name},
          {"before", cycles(change.before)},
          {"after", cycles(change.after)},
          {"causes", causes_text(change)},
          {"file", change.place.file},
          {"line", change.place.line},
          {"text", change.text}};
}

}  // namespace

std::string comparison_text(const Comparison& comparison, size_t rows) {
  std::string text = comparison.headline() + "\n";
  for (const std::string& caveat : comparison.caveats()) text += caveat + "\n";
  std::string tables;
  for (const auto& [title, changes] : comparison.tables()) tables += table_text(title, *changes, rows);
  return tables.empty()
             ? text
             : text + tables +
                   "\nA launch's own cycles are elapsed time. All other figures are summed over cores.\n";
}

std::string comparison_page(const Comparison& comparison) {
  Json tables = Json::array();
  for (const auto& [title, changes] : comparison.tables()) {
    Json rows = Json::array();
    for (const Change& change : std::span(*changes).first(std::min(kMostChangesOnPage, changes->size())))
      rows.push_back(change_json(change));
    tables.push_back({{"title", title}, {"changes", rows}, {"dropped", changes->size() - rows.size()}});
  }
  Json files = Json::array();
  size_t room = kMostRowsOnPage;
  for (const FilePair& file : comparison.files) files.push_back(file_json(comparison, file, room));
  const auto version = [](const Report& report) {
    return Json{{"path", report.path}, {"bottleneck", report.faulted ? "It faulted." : report.bottleneck}};
  };
  return fmt::format("{}{}{}", kComparisonPage.before_data,
                     views::json_text({{"headline", comparison.headline()},
                                       {"caveats", comparison.caveats()},
                                       {"before", version(comparison.before)},
                                       {"after", version(comparison.after)},
                                       {"tables", tables},
                                       {"files", files},
                                       {"isCut", room == 0}}),
                     kComparisonPage.after_data);
}

}  // namespace aivsim::compare
