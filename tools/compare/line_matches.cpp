// Equal lines are matched in order as by patience diff, then those that have moved, and last those that were
// edited.
#include "tools/compare/line_matches.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <span>

#include "isa/base/strings.h"
#include "sim/io/sources.h"

namespace aivsim::compare {
namespace {

using Lines = std::span<ListedLine>;

/// The share of their words that two lines must have in common to be one that was edited.
constexpr double kLeastLikeness = 0.5;
constexpr size_t kMostPairsTried = 250'000;

void pair_up(ListedLine& before, ListedLine& after, bool is_moved = false) {
  before.twin = &after;
  after.twin = &before;
  before.is_moved = after.is_moved = is_moved;
}

std::vector<ListedLine> listing_of(const Report& report, const std::string& file, bool with_text) {
  std::vector<ListedLine> listing;
  if (with_text) {
    const SourceText source{report.texts.at(file)};
    for (const std::string_view line : source.lines()) {
      const std::string_view code = line.substr(0, line.find(file.ends_with(".py") ? "#" : "//"));
      const std::string key = join(split(code, " \t"), " ");
      listing.push_back({{file, static_cast<uint32_t>(listing.size() + 1)},
                         std::string(line),
                         key.empty() ? join(split(line, " \t"), " ") : key});
    }
    return listing;
  }
  for (auto line = report.lines.lower_bound({file}); line != report.lines.end() && line->first.file == file;
       ++line)
    listing.push_back({line->first, line->second.instruction, line->second.instruction});
  return listing;
}

/// The unmatched lines whose key each side has once, in the order of `before`.
std::vector<std::pair<ListedLine*, ListedLine*>> unique_pairs(const std::vector<Lines>& before,
                                                              const std::vector<Lines>& after) {
  std::map<std::string_view, std::array<std::vector<ListedLine*>, 2>> by_key;
  for (const size_t side : {0, 1}) {
    for (const Lines lines : side == 0 ? before : after) {
      for (ListedLine& line : lines) {
        if (line.twin == nullptr && !line.key.empty()) by_key[line.key][side].push_back(&line);
      }
    }
  }
  std::vector<std::pair<ListedLine*, ListedLine*>> pairs;
  for (const auto& [key, sides] : by_key) {
    if (sides[0].size() == 1 && sides[1].size() == 1) pairs.emplace_back(sides[0][0], sides[1][0]);
  }
  std::sort(pairs.begin(), pairs.end(),
            [](const auto& a, const auto& b) { return a.first->place < b.first->place; });
  return pairs;
}

/// Matches the longest run of those that is in order on both sides. Gives whether there was any.
bool match_unique_in_order(Lines before, Lines after) {
  const auto pairs = unique_pairs({before}, {after});
  std::vector<size_t> ends;  // Of the best run of each length.
  std::vector<size_t> previous(pairs.size());
  for (size_t at = 0; at < pairs.size(); ++at) {
    const auto longer = std::partition_point(
        ends.begin(), ends.end(), [&](size_t end) { return pairs[end].second < pairs[at].second; });
    previous[at] = longer == ends.begin() ? SIZE_MAX : *std::prev(longer);
    if (longer == ends.end()) {
      ends.push_back(at);
    } else {
      *longer = at;
    }
  }
  for (size_t at = ends.empty() ? SIZE_MAX : ends.back(); at != SIZE_MAX; at = previous[at])
    pair_up(*pairs[at].first, *pairs[at].second);
  return !pairs.empty();
}

/// The stretches between the lines that are matched in order, where both sides have any.
std::vector<std::pair<Lines, Lines>> gaps_of(Lines before, Lines after) {
  std::vector<std::pair<Lines, Lines>> gaps;
  size_t left = 0;
  size_t right = 0;
  for (size_t at = 0; at <= before.size(); ++at) {
    if (at < before.size() && (before[at].twin == nullptr || before[at].is_moved)) continue;
    const size_t other = at < before.size() ? before[at].twin - after.data() : after.size();
    if (at > left && other > right)
      gaps.emplace_back(before.subspan(left, at - left), after.subspan(right, other - right));
    left = at + 1;
    right = other + 1;
  }
  return gaps;
}

void match_in_order(Lines all_before, Lines all_after) {
  // Each round finds lines that are unique within their gap. A few leave next to nothing.
  constexpr int kRounds = 8;
  for (int round = 0; round < kRounds; ++round) {
    for (auto [before, after] : gaps_of(all_before, all_after)) {
      if (match_unique_in_order(before, after)) continue;
      for (; !before.empty() && !after.empty() && before.front().key == after.front().key;
           before = before.subspan(1), after = after.subspan(1))
        pair_up(before.front(), after.front());
      for (; !before.empty() && !after.empty() && before.back().key == after.back().key;
           before = before.first(before.size() - 1), after = after.first(after.size() - 1))
        pair_up(before.back(), after.back());
    }
  }
}

/// A line that has moved takes its equal neighbours along.
void match_moved(const std::vector<Lines>& before, const std::vector<Lines>& after) {
  const auto file_of = [](const std::vector<Lines>& files, const ListedLine* line) {
    return *std::find_if(files.begin(), files.end(),
                         [&](Lines file) { return !file.empty() && file[0].place.file == line->place.file; });
  };
  for (const auto& [old_line, new_line] : unique_pairs(before, after)) {
    if (old_line->twin != nullptr || new_line->twin != nullptr) continue;
    pair_up(*old_line, *new_line, true);
    const Lines old_file = file_of(before, old_line);
    const Lines new_file = file_of(after, new_line);
    for (const size_t step : {size_t{1}, SIZE_MAX}) {
      for (size_t left = old_line - old_file.data() + step, right = new_line - new_file.data() + step;
           left < old_file.size() && right < new_file.size() && old_file[left].twin == nullptr &&
           new_file[right].twin == nullptr && old_file[left].key == new_file[right].key;
           left += step, right += step)
        pair_up(old_file[left], new_file[right], true);
    }
  }
}

std::vector<std::vector<std::string>> sorted_words(Lines lines) {
  std::vector<std::vector<std::string>> all;
  for (const ListedLine& line : lines) {
    std::vector<std::string>& words = all.emplace_back(split(line.key, " ()[]{}<>,;:=*&+-!."));
    std::sort(words.begin(), words.end());
  }
  return all;
}

/// Pairs the likest lines of a gap, keeping their order.
void match_edited(Lines before, Lines after) {
  if (before.size() * after.size() > kMostPairsTried) return;
  const auto old_words = sorted_words(before);
  const auto new_words = sorted_words(after);
  const auto likeness = [&](size_t left, size_t right) {
    if (before[left].twin != nullptr || after[right].twin != nullptr) return 0.0;
    if (before[left].key == after[right].key) return 1.0;
    std::vector<std::string_view> shared;
    std::set_intersection(old_words[left].begin(), old_words[left].end(), new_words[right].begin(),
                          new_words[right].end(), std::back_inserter(shared));
    const double share =
        2.0 * static_cast<double>(shared.size()) /
        static_cast<double>(std::max<size_t>(old_words[left].size() + new_words[right].size(), 1));
    return share < kLeastLikeness ? 0 : share;
  };
  // The best sum for the lines from these two on.
  std::vector best(before.size() + 1, std::vector<double>(after.size() + 1));
  for (size_t left = before.size(); left-- > 0;) {
    for (size_t right = after.size(); right-- > 0;)
      best[left][right] = std::max(
          {best[left + 1][right], best[left][right + 1], best[left + 1][right + 1] + likeness(left, right)});
  }
  for (size_t left = 0, right = 0; best[left][right] > 0;) {
    if (best[left][right] == best[left + 1][right]) {
      ++left;
    } else if (best[left][right] == best[left][right + 1]) {
      ++right;
    } else {
      pair_up(before[left++], after[right++]);
    }
  }
}

/// A file that only one version has, listed once for all the files that it is tried against.
struct LoneFile {
  std::string name;
  std::vector<ListedLine> instructions;
  std::optional<std::vector<ListedLine>> text{};
};

std::vector<LoneFile> listed(const Report& report, const std::set<std::string>& names) {
  std::vector<LoneFile> files;
  for (const std::string& name : names) {
    files.push_back({name, listing_of(report, name, false)});
    if (report.texts.contains(name)) files.back().text = listing_of(report, name, true);
  }
  return files;
}

/// Whether the two have one name, how many lines they share, and their paths. The likeliest come first.
using Renamings = std::vector<std::tuple<bool, size_t, std::string, std::string>>;

Renamings renamings(std::vector<LoneFile> old_files, std::vector<LoneFile> new_files) {
  Renamings all;
  for (LoneFile& was : old_files) {
    for (LoneFile& now : new_files) {
      const bool is_namesake =
          std::filesystem::path(was.name).filename() == std::filesystem::path(now.name).filename();
      const size_t shared = was.text && now.text
                                ? unique_pairs({*was.text}, {*now.text}).size()
                                : unique_pairs({was.instructions}, {now.instructions}).size();
      if (is_namesake || shared != 0) all.emplace_back(is_namesake, shared, was.name, now.name);
    }
  }
  std::sort(all.rbegin(), all.rend());
  return all;
}

/// By path, then by name, and then by the lines that they share. An empty name stands for no file.
std::vector<std::pair<std::string, std::string>> pair_files(const Report& before, const Report& after) {
  constexpr size_t kMostRenamed = 50;
  std::set<std::string> old_files;
  std::set<std::string> new_files;
  for (const auto& line : before.lines) old_files.insert(line.first.file);
  for (const auto& line : after.lines) new_files.insert(line.first.file);
  std::vector<std::pair<std::string, std::string>> pairs;
  const auto take = [&](const std::string& old_file, const std::string& new_file) {
    old_files.erase(old_file);
    new_files.erase(new_file);
    pairs.emplace_back(old_file, new_file);
  };
  for (const std::string& file : std::set(old_files)) {
    if (new_files.contains(file)) take(file, file);
  }
  const Renamings candidates = old_files.size() + new_files.size() <= kMostRenamed
                                   ? renamings(listed(before, old_files), listed(after, new_files))
                                   : Renamings();
  for (const auto& [is_namesake, shared, old_file, new_file] : candidates) {
    if (old_files.contains(old_file) && new_files.contains(new_file)) take(old_file, new_file);
  }
  for (const std::string& file : old_files) pairs.emplace_back(file, "");
  for (const std::string& file : new_files) pairs.emplace_back("", file);
  return pairs;
}

}  // namespace

std::deque<FilePair> match_lines(const Report& before, const Report& after) {
  std::deque<FilePair> files;
  std::vector<Lines> old_texts;
  std::vector<Lines> new_texts;
  for (const auto& [old_file, new_file] : pair_files(before, after)) {
    FilePair& pair = files.emplace_back();
    pair.has_text = (old_file.empty() || before.texts.contains(old_file)) &&
                    (new_file.empty() || after.texts.contains(new_file));
    if (!old_file.empty()) pair.before = listing_of(before, old_file, pair.has_text);
    if (!new_file.empty()) pair.after = listing_of(after, new_file, pair.has_text);
    match_in_order(pair.before, pair.after);
    // An instruction's name alone is too little to follow a line out of its file.
    if (!pair.has_text) {
      match_moved({pair.before}, {pair.after});
      continue;
    }
    old_texts.emplace_back(pair.before);
    new_texts.emplace_back(pair.after);
  }
  match_moved(old_texts, new_texts);
  for (FilePair& pair : files) {
    for (const auto& [old_lines, new_lines] : gaps_of(pair.before, pair.after))
      match_edited(old_lines, new_lines);
  }
  return files;
}

}  // namespace aivsim::compare
