// What changed between two reports.
#pragma once

#include <optional>

#include "tools/compare/line_matches.h"

namespace aivsim::compare {

struct Change {
  /// Such as `k.pto:12`, or `k.pto:12 (was 10)`.
  std::string name;
  /// Nothing in a version that lacks it.
  std::optional<Cost> before{};
  std::optional<Cost> after{};
  /// Of a line or a function: where it is now, or else where it was; and its text.
  Place place{};
  std::string text{};

  int64_t cycles() const;
  /// Those that changed, the most first.
  std::vector<std::pair<std::string, int64_t>> causes() const;
};

struct Comparison {
  Comparison(Report old_report, Report new_report);
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;

  /// Each table by its title. Only what changed is in it, the largest change first.
  std::vector<std::pair<std::string_view, const std::vector<Change>*>> tables() const {
    return {{"launch", &launches},
            {"pipe", &pipes},
            {"cause", &causes},
            {"function", &functions},
            {"line", &lines}};
  }
  std::string headline() const;
  /// What makes the two less comparable: faults, other configs, and missing sources.
  std::vector<std::string> caveats() const;
  /// The run, and each launch, whose time grew by more than this share; and a new fault.
  std::vector<std::string> regressions(double threshold) const;

  Report before;
  Report after;
  std::deque<FilePair> files;
  std::vector<std::pair<const Report::Launch*, const Report::Launch*>> launch_pairs;
  std::vector<Change> launches;
  std::vector<Change> pipes;
  std::vector<Change> causes;
  std::vector<Change> functions;
  std::vector<Change> lines;
};

/// With at most `rows` in each table.
std::string comparison_text(const Comparison& comparison, size_t rows);
std::string comparison_page(const Comparison& comparison);

}  // namespace aivsim::compare
