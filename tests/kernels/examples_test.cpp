// The examples of kernels/ against references computed on the host.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include <gtest/gtest.h>

#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

std::vector<float> uniform(size_t count, float low, float high, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> between(low, high);
  std::vector<float> values(count);
  for (float& value : values) value = between(random);
  return values;
}

/// With every check on, the notes on needless flags too. Buffers have their exact size, so a tail that is
/// too long faults.
Outcome run_example(const std::string& name, std::vector<Bytes> buffers, std::vector<uint64_t> scalars = {},
                    uint64_t blocks = 1) {
  return run_text(source_file("kernels/" + name + ".pto"),
                  {.buffers = std::move(buffers),
                   .scalars = std::move(scalars),
                   .options = {.blocks = blocks, .report_needless_sync = true}});
}

TEST(Examples, UnsqueezeOfAnAllTrueMaskNumbersTheLanes) {
  const Outcome outcome = run_example("unsqueeze", {Bytes(256, 0xff)});
  EXPECT_EQ(outcome.diagnostics(), "");
  EXPECT_EQ(values_from<int32_t>(outcome.buffers[0]), counting(64));
}

TEST(Examples, CompareThenUnsqueezeGivesRanksAndSelectGivesFlags) {
  const std::vector<float> x = uniform(64, -1, 1, 1);
  for (const float threshold : {-2.0F, 0.0F, x[7], 2.0F}) {
    SCOPED_TRACE(threshold);
    const Outcome outcome =
        run_example("compare_unsqueeze", {bytes_from(x), Bytes(256, 0xff), Bytes(256, 0xff)},
                    {std::bit_cast<uint32_t>(threshold)});
    std::vector<int32_t> flags;
    for (const float value : x) flags.push_back(value >= threshold ? 1 : 0);
    std::vector<int32_t> ranks(64);
    std::exclusive_scan(flags.begin(), flags.end(), ranks.begin(), 0);
    EXPECT_EQ(outcome.diagnostics(), "");
    EXPECT_EQ(values_from<int32_t>(outcome.buffers[1]), ranks);
    EXPECT_EQ(values_from<int32_t>(outcome.buffers[2]), flags);
  }
}

TEST(Examples, AddIsExactForEveryTailAndBlockCount) {
  for (const size_t n : {0, 1, 63, 64, 65, 4095, 4096, 4097, 3 * 4096, 10 * 4096 + 1001}) {
    const std::vector<float> x = uniform(n, -100, 100, 1);
    const std::vector<float> y = uniform(n, -1, 1, 2);
    std::vector<float> sums(n);
    std::transform(x.begin(), x.end(), y.begin(), sums.begin(), std::plus<>());
    for (const uint64_t blocks : {1, 2, 3, 70}) {
      SCOPED_TRACE(fmt::format("n = {}, {} blocks", n, blocks));
      const Outcome outcome =
          run_example("add", {bytes_from(x), bytes_from(y), Bytes(4 * n, 0xff)}, {n}, blocks);
      EXPECT_EQ(outcome.diagnostics(), "");
      EXPECT_TRUE(outcome.buffers[2] == bytes_from(sums));
      EXPECT_EQ(outcome.result.bytes_in, 8 * n);
      EXPECT_EQ(outcome.result.bytes_out, 4 * n);
    }
  }
}

std::vector<double> softmax(const std::vector<float>& x, size_t cols) {
  std::vector<double> y(x.begin(), x.end());
  for (double* row = y.data(); row != y.data() + y.size(); row += cols) {
    const double most = *std::max_element(row, row + cols);
    std::transform(row, row + cols, row, [&](double value) { return std::exp(value - most); });
    const double sum = std::accumulate(row, row + cols, 0.0);
    std::transform(row, row + cols, row, [&](double value) { return value / sum; });
  }
  return y;
}

TEST(Examples, SoftmaxMatchesDoublePrecisionForEveryTailAndBlockCount) {
  struct Case {
    size_t rows;
    size_t cols;
    float centre;  ///< Far from 0, exp overflows or vanishes unless the row's own maximum is subtracted.
  };
  const std::vector<Case> cases{{0, 5, 0},      {1, 1, 0},        {400, 7, -300}, {3, 64, 0},
                                {130, 65, 300}, {57, 1000, -300}, {5, 8191, 0},   {3, 8192, 0}};
  for (const Case& c : cases) {
    const std::vector<float> x = uniform(c.rows * c.cols, c.centre - 4, c.centre + 4, 3);
    const std::vector<double> expected = softmax(x, c.cols);
    for (const uint64_t blocks : {1, 2, 70}) {
      SCOPED_TRACE(fmt::format("{} x {}, {} blocks", c.rows, c.cols, blocks));
      const Outcome outcome =
          run_example("softmax", {bytes_from(x), Bytes(4 * x.size(), 0xff)}, {c.rows, c.cols}, blocks);
      EXPECT_EQ(outcome.diagnostics(), "");
      const std::vector<float> y = values_from<float>(outcome.buffers[1]);
      size_t wrong = 0;
      for (size_t i = 0; i < y.size(); ++i)
        wrong += std::abs(y[i] - expected[i]) <= 2e-6 * expected[i] ? 0 : 1;
      EXPECT_EQ(wrong, 0U);
    }
  }
}

TEST(Examples, SoftmaxTrapsOnRowsThatDoNotFitATile) {
  for (const uint64_t cols : {0, 8193}) {
    const Outcome outcome = run_example("softmax", {Bytes(4 * cols), Bytes(4 * cols)}, {1, cols});
    ASSERT_TRUE(outcome.result.faulted());
    EXPECT_EQ(outcome.result.diagnostics.front().kind, "trap");
  }
}

TEST(Examples, TiledKernelsOverlapTheirPipesAndShareTheirWork) {
  constexpr size_t kRows = 256;
  constexpr size_t kCols = 1024;
  const Bytes data(4 * kRows * kCols);
  for (const std::string name : {"add", "softmax"}) {
    SCOPED_TRACE(name);
    const auto on = [&](uint64_t blocks) {
      return name == "add" ? run_example(name, {data, data, data}, {kRows * kCols}, blocks).result
                           : run_example(name, {data, data}, {kRows, kCols}, blocks).result;
    };
    const LaunchResult one_core = on(1);
    uint64_t busy = 0;
    for (const Pipe pipe : {Pipe::kMte2, Pipe::kVector, Pipe::kMte3})
      busy += one_core.pipes[index_of(pipe)].busy;
    EXPECT_GT(busy, one_core.cycles * 3 / 2);
    EXPECT_LT(on(4).cycles, one_core.cycles / 2);
  }
}

}  // namespace
}  // namespace aivsim::testing
