#include "tools/sweep/regression.h"

#include <cmath>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>

namespace aivsim::sweep {
namespace {

using Matrix = std::vector<std::vector<double>>;

constexpr double kRisk = 0.05;

/// In place, by Gauss-Jordan steps, which need no pivoting in a matrix of counts. False if it is singular.
bool invert(Matrix& matrix) {
  constexpr double kSmallestPivot = 1e-6;
  for (size_t step = 0; step < matrix.size(); ++step) {
    std::vector<double>& pivot_row = matrix[step];
    const double pivot = pivot_row[step];
    if (pivot < kSmallestPivot) return false;
    pivot_row[step] = 1;
    for (double& entry : pivot_row) entry /= pivot;
    for (std::vector<double>& row : matrix) {
      if (&row == &pivot_row) continue;
      const double factor = row[step];
      row[step] = 0;
      for (size_t column = 0; column < row.size(); ++column) row[column] -= factor * pivot_row[column];
    }
  }
  return true;
}

}  // namespace

std::optional<MainEffects> MainEffects::fit(const std::vector<uint32_t>& level_counts,
                                            const std::vector<Observation>& observations) {
  MainEffects model;
  size_t count = 1;
  double pairs = 0;
  for (const uint32_t levels : level_counts) {
    model.first_terms_.push_back(count);
    count += levels - 1;
    pairs += levels * (levels - 1.0) / 2;
  }
  const auto terms_of = [&](const Observation& observation) {
    std::vector<size_t> terms{0};
    for (size_t factor = 0; factor < level_counts.size(); ++factor) {
      if (observation.levels[factor] != 0) terms.push_back(model.term_of(factor, observation.levels[factor]));
    }
    return terms;
  };

  model.inverse_.assign(count, std::vector<double>(count));
  std::vector<double> sums(count);
  for (const Observation& observation : observations) {
    const std::vector<size_t> terms = terms_of(observation);
    for (const size_t row : terms) {
      sums[row] += observation.value;
      for (const size_t column : terms) ++model.inverse_[row][column];
    }
  }
  if (!invert(model.inverse_)) return std::nullopt;
  for (const std::vector<double>& row : model.inverse_)
    model.terms_.push_back(std::inner_product(row.begin(), row.end(), sums.begin(), 0.0));

  double squares = 0;
  for (const Observation& observation : observations) {
    double residual = observation.value;
    for (const size_t term : terms_of(observation)) residual -= model.terms_[term];
    squares += residual * residual;
  }
  const auto freedom = static_cast<double>(observations.size() - count);
  // Bonferroni's bound, over all pairs of levels, so that the largest difference may be picked afterwards.
  model.spread_ = freedom == 0
                      ? INFINITY
                      : std::sqrt(squares / freedom) * quantile(complement(boost::math::students_t(freedom),
                                                                           kRisk / 2 / std::max(pairs, 1.0)));
  return model;
}

double MainEffects::difference(size_t factor, uint32_t from, uint32_t to) const {
  const auto term = [&](uint32_t level) { return level == 0 ? 0 : terms_[term_of(factor, level)]; };
  return term(to) - term(from);
}

double MainEffects::margin(size_t factor, uint32_t from, uint32_t to) const {
  const auto entry = [&](uint32_t row, uint32_t column) {
    return row == 0 || column == 0 ? 0 : inverse_[term_of(factor, row)][term_of(factor, column)];
  };
  return from == to ? 0 : spread_ * std::sqrt(entry(from, from) + entry(to, to) - 2 * entry(from, to));
}

}  // namespace aivsim::sweep
