// Finds or makes the outcomes of a study's points.
#pragma once

#include "tools/sweep/cache.h"
#include "tools/sweep/points.h"

namespace aivsim::sweep {

/// Points are dealt to the shards in turn.
struct Shard {
  Shard() = default;
  /// From `I/N`. Throws InputError.
  explicit Shard(std::string_view text);

  bool has(size_t point) const { return point % count == index; }

  size_t index = 0;
  size_t count = 1;
};

struct RunOptions {
  Shard shard;
  size_t jobs = 1;
  double timeout_seconds = 0;
  /// Told often how many distinct points are done, of how many.
  std::function<void(size_t, size_t)> progress;
};

struct Run {
  /// One for each point.
  std::vector<Outcome> outcomes;
  /// Of the shard's points, those that needed no simulation.
  size_t cached = 0;
  /// The signal that stopped it, or 0.
  int signal = 0;
};

/// Runs the shard's points that have no final outcome in the cache. The others' are as the cache has them.
Run run_points(const Points& points, const Cache& cache, const RunOptions& options);

/// Copies into `cache` what it lacks and the others have.
std::vector<Outcome> merge_caches(const Points& points, const Cache& cache, const std::vector<Cache>& others);

}  // namespace aivsim::sweep
