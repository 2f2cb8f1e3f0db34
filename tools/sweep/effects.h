// What each key does to one problem's speed, on average over the values of the others.
#pragma once

#include "tools/sweep/points.h"

namespace aivsim::sweep {

/// With its 95% interval.
struct Speedup {
  double value = 1;
  double low = 1;
  double high = 1;
};

struct KeyEffect {
  /// In Points::keys(): one, or those that change together.
  std::vector<size_t> keys;
  /// The values in order, or ranges of them if they are many.
  std::vector<std::string> levels{};
  /// Of each level over the first.
  std::vector<Speedup> speedups{};
  size_t slowest = 0;
  size_t fastest = 0;
  /// Of the fastest level over the slowest.
  Speedup gain{};

  /// Whether the gain is sure, and of at least 1%.
  bool matters() const { return gain.low > 1 && gain.value >= 1.01; }
};

struct Effects {
  /// Those that change within the problem, as in KeyEffect.
  std::vector<std::vector<size_t>> axes;
  /// The points that they rest on.
  size_t points = 0;
  /// Every combination ran well, so nothing is an estimate.
  bool is_exact = false;
  /// The largest gain first. Empty if there are too few points.
  std::vector<KeyEffect> keys;
};

/// `members` are the problem's points.
Effects effects_of(const Points& points, const std::vector<Outcome>& outcomes,
                   const std::vector<size_t>& members);

/// Such as `vector.ports`, or `a with b`.
std::string name_of(const Points& points, const std::vector<size_t>& keys);

}  // namespace aivsim::sweep
