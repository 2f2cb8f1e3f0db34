// Least squares for a value that is a sum of one term for each of several factors, and noise.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace aivsim::sweep {

struct Observation {
  /// One for each factor.
  std::vector<uint32_t> levels;
  double value = 0;
};

class MainEffects {
 public:
  /// Nothing if the observations cannot tell the terms apart.
  static std::optional<MainEffects> fit(const std::vector<uint32_t>& level_counts,
                                        const std::vector<Observation>& observations);

  /// What a factor adds at level `to` beyond what it adds at level `from`.
  double difference(size_t factor, uint32_t from, uint32_t to) const;
  /// With 95% confidence, all differences are within their margins at once. Infinite if no observation is
  /// left over to measure the noise by.
  double margin(size_t factor, uint32_t from, uint32_t to) const;

 private:
  /// Level 0 has no term; it gives 0, which is the place of the constant.
  size_t term_of(size_t factor, uint32_t level) const {
    return level == 0 ? 0 : first_terms_[factor] + level - 1;
  }

  std::vector<size_t> first_terms_;
  std::vector<double> terms_;
  /// Two estimates of the terms' covariance: as if the noise were the same everywhere, and the one known as
  /// HC3, which lets it differ but is unsteady where a level has few observations. The larger counts.
  std::array<std::vector<std::vector<double>>, 2> covariances_;
  double students_t_ = 0;  ///< 0 with no degree of freedom.
};

}  // namespace aivsim::sweep
