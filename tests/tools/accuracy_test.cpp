// Holds the model to the published measurements.
#include "tools/accuracy/accuracy.h"

#include <cmath>
#include <numeric>

#include <gmock/gmock.h>

#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

double mean_of(const std::vector<double>& errors) {
  return std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(errors.size());
}

TEST(Accuracy, EachKindOfFigureIsWithinItsLimit) {
  const std::vector<Figure> figures = measure_accuracy(AIVSIM_ACCURACY_CASES);
  std::vector<double> of_functions;
  std::vector<double> of_short_kernels;
  for (const Figure& figure : figures) {
    const double error = std::abs(figure.error());
    if (figure.measure == "time_us" && figure.published < 30) {
      of_short_kernels.push_back(error);
      continue;
    }
    EXPECT_LE(error, figure.name.starts_with("scalar_") ? 25 : 10) << figure.name;
    if (figure.measure == "function") of_functions.push_back(error);
  }
  EXPECT_LE(mean_of(of_functions), 3);
  EXPECT_LE(mean_of(of_short_kernels), 20) << "these restate compiled code that is not public";
  EXPECT_THAT(source_file("docs/accuracy.md"), ::testing::HasSubstr(accuracy_table(figures)))
      << "docs/accuracy.md must hold what aivsim-accuracy prints";
}

TEST(Accuracy, BankConflictsCostWhatTheyDoOnSilicon) {
  // Those measurements have no known scale, so only their ratio counts.
  const auto cycles = [](uint64_t block_stride, uint64_t step) {
    const testing::Setup setup{.scalars = {block_stride, step}, .options = {.check = false}};
    return static_cast<double>(
        run_text(source_file("kernels/accuracy/strided.pto"), setup).result.functions.at(0).cycles);
  };
  const double measured = 1510497.0 / 443135;
  EXPECT_NEAR(cycles(8, 8) / cycles(1, 64), measured, 0.15 * measured);
}

TEST(Accuracy, AFilterThatMatchesNothingIsRefused) {
  EXPECT_THAT(input_error_of([] { measure_accuracy(AIVSIM_ACCURACY_CASES, "no such"); }),
              ::testing::HasSubstr("has no figure whose name contains 'no such'"));
}

}  // namespace
}  // namespace aivsim::testing
