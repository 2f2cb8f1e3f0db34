#include "tools/sweep/runner.h"

#include "isa/base/strings.h"
#include "tools/sweep/workers.h"

namespace aivsim::sweep {

Shard::Shard(std::string_view text) {
  const size_t slash = text.find('/');
  const std::optional<size_t> number = parse_number<size_t>(text.substr(0, slash));
  count = slash == std::string_view::npos ? 0 : parse_number<size_t>(text.substr(slash + 1)).value_or(0);
  if (!number || count == 0 || count > kMaxPoints || *number > count)
    throw InputError({}, "--shard takes I/N with I from 1 to N, such as 2/8, not '{}'", printable(text));
  index = (*number + count - 1) % count;
}

Run run_points(const Points& points, const Cache& cache, const RunOptions& options) {
  const std::vector<Point>& all = points.all();
  Run run{std::vector<Outcome>(all.size())};
  std::vector<size_t> tasks;
  // Points that differ only in a key that means nothing to their workload are run once.
  std::map<std::string_view, size_t> first_with;
  for (size_t i = 0; i < all.size(); ++i) {
    if (!options.shard.has(i)) continue;
    if (first_with.emplace(all[i].key, i).second) {
      run.outcomes[i] = cache.find(all[i].key);
      if (!run.outcomes[i].is_final()) tasks.push_back(i);
    }
    run.cached += run.outcomes[first_with[all[i].key]].is_final() ? 1 : 0;
  }
  size_t finished = 0;
  const auto simulate = [&](size_t i) {
    std::string text = text_of(points.run(all[i], cache.programs()));
    cache.store(all[i].key, text);
    return text;
  };
  const auto take = [&](size_t i, Work::Ending ending, const std::string& text) {
    ++finished;
    if (ending == Work::Ending::kDone) {
      run.outcomes[i] = outcome_from(text).value_or(Outcome{});
    } else {
      run.outcomes[i] = {ending == Work::Ending::kCrashed ? Status::kCrashed : Status::kTimeout, text};
      cache.store(all[i].key, text_of(run.outcomes[i]));
    }
  };
  run.signal = run_tasks(tasks, {options.jobs, options.timeout_seconds, simulate, take,
                                 [&] { options.progress(finished, tasks.size()); }});
  for (size_t i = 0; i < all.size(); ++i) {
    const auto first = first_with.find(all[i].key);
    run.outcomes[i] = first == first_with.end() ? cache.find(all[i].key) : run.outcomes[first->second];
  }
  return run;
}

std::vector<Outcome> merge_caches(const Points& points, const Cache& cache,
                                  const std::vector<Cache>& others) {
  std::vector<Outcome> outcomes;
  for (const Point& point : points.all()) {
    Outcome& outcome = outcomes.emplace_back(cache.find(point.key));
    for (const Cache& other : others) {
      if (outcome.is_final()) break;
      const Outcome theirs = other.find(point.key);
      if (theirs.status != Status::kMissing) cache.store(point.key, text_of(outcome = theirs));
    }
  }
  return outcomes;
}

}  // namespace aivsim::sweep
