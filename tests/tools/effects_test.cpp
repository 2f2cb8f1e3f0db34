#include <cmath>
#include <random>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/tools/command_line.h"
#include "tools/sweep/regression.h"

namespace aivsim::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

TEST(MainEffects, TwoGroupsGiveStudentsInterval) {
  const auto model =
      sweep::MainEffects::fit({2}, {{{0}, 1}, {{0}, 2}, {{0}, 3}, {{1}, 5}, {{1}, 6}, {{1}, 7}});
  EXPECT_NEAR(model.value().difference(0, 0, 1), 4, 1e-12);
  // Left out in turn, two of each three miss by 1.5, so each mean's variance is 4.5 / 9. With four degrees of
  // freedom, t is 2.776.
  EXPECT_NEAR(model.value().margin(0, 0, 1), 2.776 * std::sqrt(2 * 4.5 / 9), 1e-3);
}

TEST(MainEffects, FactorsThatAlwaysChangeTogetherAreNotToldApart) {
  EXPECT_FALSE(sweep::MainEffects::fit({2, 2}, {{{0, 0}, 1}, {{1, 1}, 2}, {{0, 0}, 1}, {{1, 1}, 2}}));
}

TEST(MainEffects, IntervalsHoldWhereFactorsInteract) {
  // A bottleneck: the slower of two factors decides, and the third does nothing.
  const auto value = [](uint32_t a, uint32_t b) { return -std::log(1.0 + std::min(a, b)); };
  constexpr uint32_t kLevels = 4;
  std::mt19937 random(1);
  int misses = 0;
  for (int sample = 0; sample < 400; ++sample) {
    std::vector<sweep::Observation> observations;
    for (int point = 0; point < 80; ++point) {
      const std::vector<uint32_t> levels{static_cast<uint32_t>(random() % kLevels),
                                         static_cast<uint32_t>(random() % kLevels),
                                         static_cast<uint32_t>(random() % kLevels)};
      observations.push_back({levels, value(levels[0], levels[1])});
    }
    const sweep::MainEffects model =
        sweep::MainEffects::fit({kLevels, kLevels, kLevels}, observations).value();
    bool holds = true;
    for (uint32_t level = 1; level < kLevels; ++level) {
      double truth = 0;
      for (uint32_t other = 0; other < kLevels; ++other)
        truth += (value(level, other) - value(0, other)) / kLevels;
      for (const size_t factor : {0, 1, 2})
        holds = holds && std::abs(model.difference(factor, 0, level) - (factor == 2 ? 0 : truth)) <=
                             model.margin(factor, 0, level);
    }
    misses += holds ? 0 : 1;
  }
  EXPECT_LE(misses, 400 * 5 / 100);
}

class StudyEffects : public CommandLine {
 protected:
  nlohmann::json sweep(const std::string& sample) {
    replace_file("study.yaml",
                 "workloads: [{op: tanh, inputs: ['rand:f32[4096]']}]\n"
                 "set: {chip.cores: 1}\n"
                 "vary:\n"
                 "  chip.clock_mhz: [1600, 400, 800]\n"
                 "  vector.ports: [1, 2, 4]\n"
                 "  chip.start_cycles: [0, 500, 1000, 1500]\n"
                 "  timing.vsqrt.latency: [10, 20, 40, 80]\n" +
                     sample);
    EXPECT_EQ(run("sweep study.yaml --out r"), 0) << err;
    return nlohmann::json::parse(contents("r/results.json"));
  }
};

TEST_F(StudyEffects, ASampleRecoversWhatTheWholeGridShows) {
  const nlohmann::json grid = sweep("");
  const auto mean_log_time = [&](const std::string& key, const std::string& value) {
    double sum = 0;
    int count = 0;
    for (const nlohmann::json& row : grid["rows"]) {
      if (row[key].dump() != value) continue;
      sum += std::log(row["time_us"].get<double>());
      ++count;
    }
    return sum / count;
  };
  EXPECT_THAT(out, HasSubstr("under 1%: timing.vsqrt.latency\n"));
  const nlohmann::json sample = sweep("sample: {points: 50, seed: 3}\n");
  for (const nlohmann::json& effects : {grid["effects"][0], sample["effects"][0]}) {
    const bool is_exact = effects["exact"];
    EXPECT_EQ(is_exact, effects["points"] == 144);
    ASSERT_EQ(effects["keys"].size(), 4);
    for (const nlohmann::json& effect : effects["keys"]) {
      const std::string key = effect["key"];
      EXPECT_EQ(effect["matters"], key != "timing.vsqrt.latency") << key;
      for (size_t i = 0; i < effect["values"].size(); ++i) {
        const double truth =
            std::exp(mean_log_time(key, effect["values"][0]) - mean_log_time(key, effect["values"][i]));
        const nlohmann::json& speedup = effect["speedups"][i];
        EXPECT_NEAR(speedup["value"], truth, truth * (is_exact ? 1e-3 : 0.05)) << key;
        EXPECT_TRUE(speedup["low"] <= truth + 1e-4 && truth - 1e-4 <= speedup["high"]) << key << speedup;
      }
    }
  }
  EXPECT_THAT(
      out, ContainsRegex(
               "50 points with 95% intervals:\n +[34][.][0-9]+x .* by chip.clock_mhz, from 400 to 1600\n"));
  EXPECT_THAT(out, ContainsRegex("no clear effect, up to 1.[01][0-9]x: timing.vsqrt.latency\n"));
  sweep("sample: {points: 6, seed: 3}\n");
  EXPECT_THAT(out, HasSubstr("too few points"));
}

}  // namespace
}  // namespace aivsim::testing
