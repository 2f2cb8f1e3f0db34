#include "tools/sweep/effects.h"

#include <algorithm>
#include <cmath>

#include "isa/base/strings.h"
#include "tools/sweep/regression.h"

namespace aivsim::sweep {
namespace {

constexpr size_t kMostRanges = 12;
constexpr size_t kMostTerms = 400;
/// A sample needs this many points for each term.
constexpr size_t kPointsPerTerm = 2;

/// The values that an axis has among some points.
class Factor {
 public:
  Factor(const Points& points, std::vector<size_t> keys, const std::vector<size_t>& members)
      : points_(points), keys_(std::move(keys)) {
    std::vector<std::pair<double, std::string>> found;
    for (const size_t point : members) {
      if (!places_.try_emplace(value_at(point)).second) continue;
      const std::optional<double> number = parse_number<double>(points.all()[point].values[keys_.front()]);
      is_numeric_ = is_numeric_ && number && std::isfinite(*number);
      found.emplace_back(number.value_or(0), value_at(point));
    }
    if (is_numeric_)
      std::stable_sort(found.begin(), found.end(),
                       [](const auto& a, const auto& b) { return a.first < b.first; });
    for (auto& entry : found) {
      places_[entry.second] = values_.size();
      values_.push_back(std::move(entry.second));
    }
  }

  const std::vector<size_t>& keys() const { return keys_; }
  size_t values() const { return values_.size(); }
  /// Numbers are gathered in at most `ranges`.
  size_t levels(size_t ranges) const { return is_numeric_ ? std::min(ranges, values()) : values(); }
  uint32_t level_at(size_t point, size_t ranges) const {
    return static_cast<uint32_t>(places_.at(value_at(point)) * levels(ranges) / values());
  }
  std::string label(size_t level, size_t ranges) const {
    const auto first_of = [&](size_t one) { return (one * values() + levels(ranges) - 1) / levels(ranges); };
    const size_t first = first_of(level);
    const size_t last = first_of(level + 1) - 1;
    return first == last ? values_[first] : values_[first] + ".." + values_[last];
  }

 private:
  std::string value_at(size_t point) const {
    std::vector<std::string> parts;
    for (const size_t key : keys_) parts.push_back(points_.all()[point].values[key]);
    return join(parts, "/");
  }

  const Points& points_;
  std::vector<size_t> keys_;
  bool is_numeric_ = true;
  std::vector<std::string> values_;
  std::map<std::string, size_t> places_;
};

KeyEffect effect_of(const Factor& factor, size_t ranges, const MainEffects& model, size_t number,
                    bool is_exact) {
  const auto speedup = [&](size_t from, size_t to) {
    const auto levels = std::pair(static_cast<uint32_t>(from), static_cast<uint32_t>(to));
    const double gain = -model.difference(number, levels.first, levels.second);
    const double margin = is_exact ? 0 : model.margin(number, levels.first, levels.second);
    // Digits beyond these would differ between hosts.
    const auto rounded = [](double logarithm) {
      return std::round(std::exp(std::min(logarithm, 20.0)) * 1e4) / 1e4;
    };
    return Speedup{rounded(gain), rounded(gain - margin), rounded(gain + margin)};
  };
  KeyEffect effect{factor.keys()};
  for (size_t level = 0; level < factor.levels(ranges); ++level) {
    effect.levels.push_back(factor.label(level, ranges));
    const double value = effect.speedups.emplace_back(speedup(0, level)).value;
    if (value < effect.speedups[effect.slowest].value) effect.slowest = level;
    if (value > effect.speedups[effect.fastest].value) effect.fastest = level;
  }
  effect.gain = speedup(effect.slowest, effect.fastest);
  return effect;
}

std::vector<size_t> keys_of(const Points& points, const Axis& axis) {
  std::vector<size_t> keys;
  for (const std::string& key : axis.keys)
    keys.push_back(std::find(points.keys().begin(), points.keys().end(), key) - points.keys().begin());
  return keys;
}

}  // namespace

Effects effects_of(const Points& points, const std::vector<Outcome>& outcomes,
                   const std::vector<size_t>& members) {
  std::vector<size_t> timed = members;
  std::erase_if(timed, [&](size_t point) {
    return outcomes[point].status != Status::kOk || outcomes[point].cycles == 0;
  });
  Effects effects;
  effects.points = timed.size();
  std::vector<Factor> factors;
  double combinations = 1;
  const Study& study = points.study();
  for (const Axis& axis : study.axes_of(study.workloads[points.all()[members.front()].workload])) {
    const std::vector<size_t> keys = keys_of(points, axis);
    if (Factor(points, keys, members).values() > 1) effects.axes.push_back(keys);
    Factor factor(points, keys, timed);
    combinations *= static_cast<double>(factor.values());
    if (factor.values() > 1) factors.push_back(std::move(factor));
  }
  effects.is_exact = static_cast<double>(timed.size()) == combinations;

  const auto terms = [&](size_t ranges) {
    size_t count = 1;
    for (const Factor& factor : factors) count += factor.levels(ranges) - 1;
    return count;
  };
  const size_t most_terms =
      std::min(kMostTerms, effects.is_exact ? timed.size() : timed.size() / kPointsPerTerm);
  size_t ranges = kMostRanges;
  while (ranges > 2 && terms(ranges) > most_terms) --ranges;
  if (terms(ranges) > most_terms) return effects;

  std::vector<uint32_t> level_counts;
  for (const Factor& factor : factors) level_counts.push_back(static_cast<uint32_t>(factor.levels(ranges)));
  std::vector<Observation> observations;
  for (const size_t point : timed) {
    Observation& observation = observations.emplace_back(Observation{{}, std::log(outcomes[point].time_us)});
    for (const Factor& factor : factors) observation.levels.push_back(factor.level_at(point, ranges));
  }
  const std::optional<MainEffects> model = MainEffects::fit(level_counts, observations);
  for (size_t number = 0; model && number < factors.size(); ++number)
    effects.keys.push_back(effect_of(factors[number], ranges, *model, number, effects.is_exact));
  std::stable_sort(effects.keys.begin(), effects.keys.end(), [](const KeyEffect& a, const KeyEffect& b) {
    return std::pair(a.matters(), a.gain.value) > std::pair(b.matters(), b.gain.value);
  });
  return effects;
}

std::string name_of(const Points& points, const std::vector<size_t>& keys) {
  std::vector<std::string> names;
  for (const size_t key : keys) names.push_back(points.keys()[key]);
  return join(names, " with ");
}

}  // namespace aivsim::sweep
