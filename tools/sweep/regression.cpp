#include "tools/sweep/regression.h"

#include <cmath>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>

namespace aivsim::sweep {
namespace {

using Matrix = std::vector<std::vector<double>>;

constexpr double kRisk = 0.05;
constexpr double kSmallestPivot = 1e-6;

Matrix product(const Matrix& left, const Matrix& right) {
  Matrix result(left.size(), std::vector<double>(left.size()));
  for (size_t row = 0; row < left.size(); ++row) {
    for (size_t inner = 0; inner < left.size(); ++inner) {
      for (size_t column = 0; column < left.size(); ++column)
        result[row][column] += left[row][inner] * right[inner][column];
    }
  }
  return result;
}

/// In place, by Gauss-Jordan steps, which need no pivoting in a matrix of counts. False if it is singular.
bool invert(Matrix& matrix) {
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

  Matrix inverse(count, std::vector<double>(count));
  Matrix scatter = inverse;
  std::vector<double> sums(count);
  for (const Observation& observation : observations) {
    const std::vector<size_t> terms = terms_of(observation);
    for (const size_t row : terms) {
      sums[row] += observation.value;
      for (const size_t column : terms) ++inverse[row][column];
    }
  }
  if (!invert(inverse)) return std::nullopt;
  for (const std::vector<double>& row : inverse)
    model.terms_.push_back(std::inner_product(row.begin(), row.end(), sums.begin(), 0.0));

  double squares = 0;
  for (const Observation& observation : observations) {
    double residual = observation.value;
    double leverage = 0;
    const std::vector<size_t> terms = terms_of(observation);
    for (const size_t row : terms) {
      residual -= model.terms_[row];
      for (const size_t column : terms) leverage += inverse[row][column];
    }
    squares += residual * residual;
    // What the residual would be in a fit without this observation.
    const double unseen = residual / std::max(1 - leverage, kSmallestPivot);
    for (const size_t row : terms) {
      for (const size_t column : terms) scatter[row][column] += unseen * unseen;
    }
  }
  const auto freedom = static_cast<double>(observations.size() - count);
  model.covariances_ = {inverse, product(product(inverse, scatter), inverse)};
  for (std::vector<double>& row : model.covariances_[0]) {
    for (double& entry : row) entry *= squares / std::max(freedom, 1.0);
  }
  // Bonferroni's bound, over all pairs of levels, so that the largest difference may be picked afterwards.
  if (freedom != 0)
    model.students_t_ =
        quantile(complement(boost::math::students_t(freedom), kRisk / 2 / std::max(pairs, 1.0)));
  return model;
}

double MainEffects::difference(size_t factor, uint32_t from, uint32_t to) const {
  const auto term = [&](uint32_t level) { return level == 0 ? 0 : terms_[term_of(factor, level)]; };
  return term(to) - term(from);
}

double MainEffects::margin(size_t factor, uint32_t from, uint32_t to) const {
  if (from == to) return 0;
  if (students_t_ == 0) return INFINITY;
  double variance = 0;
  for (const Matrix& covariance : covariances_) {
    const auto entry = [&](uint32_t row, uint32_t column) {
      return row == 0 || column == 0 ? 0 : covariance[term_of(factor, row)][term_of(factor, column)];
    };
    variance = std::max(variance, entry(from, from) + entry(to, to) - 2 * entry(from, to));
  }
  return students_t_ * std::sqrt(variance);
}

}  // namespace aivsim::sweep
