// Holds the model to the published measurements.
#include "tools/accuracy/accuracy.h"

#include <cmath>

#include <gmock/gmock.h>

#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

TEST(Accuracy, EveryFigureIsWithinTenPercentAndFunctionsAverageThree) {
  const std::vector<Figure> figures = measure_accuracy(AIVSIM_ACCURACY_CASES);
  double function_errors = 0;
  double functions = 0;
  for (const Figure& figure : figures) {
    EXPECT_LE(std::abs(figure.error()), 10) << figure.name;
    if (figure.measure != "function") continue;
    function_errors += std::abs(figure.error());
    ++functions;
  }
  EXPECT_LE(function_errors / functions, 3);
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
