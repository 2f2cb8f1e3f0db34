// A study's results as files, and for the terminal.
#pragma once

#include "tools/sweep/effects.h"

namespace aivsim::sweep {

inline constexpr int kResultsVersion = 1;

struct Results {
  /// Points of one workload that solve the same problem, and so can be compared.
  struct Group {
    size_t first = 0;
    /// The first that is ok, and the fastest; nothing if none is.
    std::optional<size_t> baseline{};
    size_t best = 0;
    Effects effects{};
  };

  /// `with_missing` says whether points that have no outcome get a row.
  Results(const Points& all_points, std::vector<Outcome> all_outcomes, bool with_missing);

  /// Against the baseline of its group; nothing unless it is ok and took time.
  std::optional<double> speedup(size_t point) const;
  size_t count(Status status) const;

  const Points& points;
  std::vector<Outcome> outcomes;
  std::vector<size_t> rows;
  std::vector<Group> groups;
  /// By point.
  std::vector<size_t> group_of;
};

/// Replaces results.csv, results.json and results.html in `folder`: all, or none.
void write_results(const Results& results, const std::filesystem::path& folder);

/// The best point of each group and the keys that matter to it, and the first few points that are not ok.
std::string summary_of(const Results& results);

/// As in results.json.
Json effects_json(const Results& results, const Results::Group& group);

/// The data of the page, as JSON.
std::string page_data(const Results& results);

}  // namespace aivsim::sweep
