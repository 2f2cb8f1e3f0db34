// The samples of tests/formats, which earlier releases wrote or read. Cycles may change; what is in a file
// may not.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "sim/config/yaml.h"
#include "tests/tools/command_line.h"
#include "tools/project/project.h"
#include "tools/sweep/study.h"

namespace aivsim::testing {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

class Version1 : public CommandLine {
 protected:
  Version1() { fs::copy(AIVSIM_SOURCE_DIR "/tests/formats/1", "."); }

  static Json json_in(const std::string& path) { return Json::parse(contents(path)); }

  /// `now` has every key of `stored`, with a value of the same kind. Of a list, the first items are compared.
  static void expect_keys_of(const Json& stored, const Json& now, const std::string& path) {
    ASSERT_STREQ(stored.type_name(), now.type_name()) << path;
    if (stored.is_array() && !stored.empty()) {
      ASSERT_FALSE(now.empty()) << path;
      expect_keys_of(stored[0], now[0], path + "[]");
    }
    // The keys of these depend on where the cycles went.
    if (!stored.is_object() || path.ends_with(".waiting_for") || path.ends_with(".assumed.keys") ||
        path.ends_with("lines[].causes"))
      return;
    for (const auto& [key, value] : stored.items())
      expect_keys_of(value, now.value(key, Json()), path + "." + key);
  }

  /// Every value of the YAML map is in the JSON.
  static void expect_values_of(const YAML::Node& stored, const Json& now) {
    for (const auto& entry : stored) {
      const std::string& key = entry.first.Scalar();
      const std::optional<double> number = yaml_number(entry.second.Scalar());
      if (entry.second.IsMap()) expect_values_of(entry.second, now.at(key));
      if (number && key != "version") {
        EXPECT_EQ(now.at(key), *number) << key;
      }
    }
  }

  static constexpr const char* kRun =
      "run add.pto --config config.yaml --blocks 2 --arg rand:f32[300] --arg rand:f32[300] --arg "
      "zero:f32[300] "
      "--arg 300 --report now.json --timeline now-timeline.json";
};

TEST_F(Version1, AConfigLoadsAndReportsKeepTheirKeys) {
  ASSERT_EQ(run(kRun), 0) << err;
  expect_values_of(YAML::Load(contents("config.yaml")), json_in("now.json")["config"]);
  expect_keys_of(json_in("report.json"), json_in("now.json"), "");
  expect_keys_of(json_in("timeline.json"), json_in("now-timeline.json"), "");
}

TEST_F(Version1, TracesReplayWhole) {
  for (const auto& [trace, report] :
       {std::pair{"add.trace", "report.json"}, {"op.trace.zst", "op-report.json"}}) {
    ASSERT_EQ(run(fmt::format("trace replay {} --report now.json", trace)), 0) << err;
    for (const char* key : {"instructions", "bytes_in", "bytes_out"})
      EXPECT_EQ(json_in("now.json")[key], json_in(report)[key]) << key;
    EXPECT_EQ(json_in("now.json")["launches"].size(), json_in(report)["launches"].size());
  }
  EXPECT_LT(run("trace check add.case.yaml"), 2) << out << err;
}

TEST_F(Version1, AnOperatorsReportKeepsItsKeys) {
  ASSERT_EQ(run("op softmax --input rand:f32[3,70] --report now.json"), 0) << err;
  expect_keys_of(json_in("op-report.json"), json_in("now.json"), "");
}

TEST_F(Version1, AStudyHasTheSamePointsAndItsResultsCompare) {
  ASSERT_EQ(run("sweep study.yaml --out now --jobs 1"), 0) << out << err;
  expect_keys_of(json_in("results.json"), json_in("now/results.json"), "");
  const auto columns = [](const char* path) { return split(split(contents(path), "\r\n")[0], ","); };
  EXPECT_THAT(columns("now/results.csv"), ::testing::IsSupersetOf(columns("results.csv")));
  // A point that is gone would fail the comparison.
  EXPECT_EQ(run("sweep compare results.json now --threshold 1000%"), 0) << out << err;
  EXPECT_THAT(sweep::read_study("programs.yaml").workloads.at(0).flags,
              ::testing::ElementsAre("-DTILE=$floats", "-O1"));
}

TEST_F(Version1, ABuildFileKeepsItsSettings) {
  const project::Project read = project::resolved({AIVSIM_SOURCE_DIR "/kernels/projects/scaled_add"},
                                                  AIVSIM_SOURCE_DIR "/tests/formats/build/1.yaml");
  EXPECT_THAT(read.include_dirs, ::testing::Contains(::testing::EndsWith("/tests/formats/build")));
  EXPECT_THAT(read.defines, ::testing::UnorderedElementsAre("TILE=2048", "FAST"));
  EXPECT_EQ(read.type, "ScaledAdd");
  EXPECT_FALSE(read.auto_sync);
}

TEST_F(Version1, ANewerVersionIsRefusedByName) {
  for (const auto& [file, stated, command] :
       {std::tuple{"add.trace", "aivsim-trace ", "trace replay add.trace"},
        {"add.case.yaml", "version: ", "trace check add.case.yaml"},
        {"results.json", "\"schema\":", "sweep compare results.json results.json"},
        {"config.yaml", "version: ", "config show --config config.yaml"},
        {"study.yaml", "version: ", "sweep study.yaml --dry-run"}}) {
    std::string text = contents(file);
    replace_file(file, text.insert(text.find(stated) + std::string_view(stated).size(), "9"));
    EXPECT_EQ(run(command), 2) << file;
    EXPECT_THAT(out + err, ::testing::ContainsRegex("version '?91")) << file;
  }
}

}  // namespace
}  // namespace aivsim::testing
