// The samples of tests/formats, which earlier releases wrote or read. Cycles may change; what is in a file
// may not.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "sim/config/yaml.h"
#include "tests/support/kernel.h"
#include "tests/tools/command_line.h"
#include "tools/project/aclnn.h"
#include "tools/sweep/study.h"

namespace aivsim::testing {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

class Version1 : public CommandLine {
 protected:
  explicit Version1(const std::string& folder = "1") {
    fs::copy(AIVSIM_SOURCE_DIR "/tests/formats/" + folder, ".", fs::copy_options::recursive);
  }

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

/// Version 1 with the keys and records of compiled kernels, threads and projects.
class Version1b : public Version1 {
 protected:
  Version1b() : Version1("1b") {}

  /// Such as `inst copy_of`.
  static std::set<std::string> header_keys(const std::string& trace) {
    std::set<std::string> keys;
    for (const std::string& line : split(contents(trace), "\n")) {
      const size_t space = line.find(' ');
      const Json record = Json::parse(line.substr(space + 1), nullptr, false);
      if (!record.is_object()) continue;
      for (const auto& item : record.items()) keys.insert(line.substr(0, space + 1) + item.key());
    }
    return keys;
  }

  /// With their scopes and types.
  static std::set<std::string> signals_of(const std::string& waveform) {
    std::set<std::string> signals;
    Words scopes;
    for (const std::string& line : split(contents(waveform), "\n")) {
      const Words words = split(line);
      if (words[0] == "$scope") scopes.push_back(words[2]);
      if (words[0] == "$upscope") scopes.pop_back();
      if (words[0] == "$var")
        signals.insert(fmt::format("{}.{} {} {}", join(scopes, "."), words[4], words[1], words[2]));
    }
    return signals;
  }

  const std::string example = AIVSIM_SOURCE_DIR "/kernels/projects/scaled_add";
};

TEST_F(Version1b, TracesReplayWholeAndReportsCompare) {
  for (const std::string name : {"threads", "project"}) {
    ASSERT_EQ(run(fmt::format("trace replay {}.trace --report now.json --trace now.trace", name)), 0) << err;
    for (const char* key : {"instructions", "bytes_in", "bytes_out", "ub_peak_bytes"})
      EXPECT_EQ(json_in("now.json").at(key), json_in(name + "-report.json").at(key)) << name << key;
    EXPECT_THAT(header_keys("now.trace"), ::testing::IsSupersetOf(header_keys(name + ".trace")));
    EXPECT_EQ(run(fmt::format("compare {}-report.json now.json", name)), 0) << err;
  }
  EXPECT_EQ(run("trace replay op.trace.zst"), 0) << err;
}

TEST_F(Version1b, AKernelsFilesKeepTheirKeysSignalsAndNames) {
  ASSERT_EQ(aivsim("run threads.asc --arg rand:f32[64] --arg zero:f32[64] --warm --report now.json "
                   "--timeline now-timeline.json --vcd now.vcd --dump-ub 33 --dump-dir now"),
            0)
      << out;
  expect_keys_of(json_in("threads-report.json"), json_in("now.json"), "");
  expect_keys_of(json_in("timeline.json"), json_in("now-timeline.json"), "");
  EXPECT_THAT(signals_of("now.vcd"), ::testing::IsSupersetOf(signals_of("threads.vcd")));
  for (const fs::directory_entry& dump : fs::directory_iterator("ub_dump"))
    EXPECT_EQ(contents("now" / dump.path().filename()), contents(dump)) << dump;
}

TEST_F(Version1b, AProjectKeepsItsReportAndItsTablesVerdicts) {
  ASSERT_EQ(aivsim("op " + example +
                   " --input rand:f32[300] --input rand:f32[300] --attr alpha=2 --report now.json"),
            0)
      << out;
  expect_keys_of(json_in("project-report.json"), json_in("now.json"), "");
  ASSERT_EQ(aivsim("op " + example +
                   " --cases cases.csv --golden golden.py --python /usr/bin/python3 --junit now.xml"),
            1)
      << out;
  // A row's messages follow its name and verdict.
  for (const std::string& line : split(contents("junit.xml"), "\n"))
    EXPECT_THAT(contents("now.xml"),
                ::testing::HasSubstr(line.substr(0, std::min(line.find("message="), line.find("cycles:")))));
}

TEST_F(Version1b, AnAclnnLibraryKeepsItsProject) {
  const std::string text = contents("aclnn-library.json");
  const project::Project read = project::remembered_project(text);
  EXPECT_THAT(project::driver_command(read),
              ::testing::ElementsAre("/usr/bin/aivsim-c++", "--asc-devkit=/opt/asc-devkit", "-DTILE=2048",
                                     "-I/opt/inc"));
  EXPECT_EQ(read.type, "ScaledAdd");
  EXPECT_THAT(input_error_of([&] { project::remembered_project(replaced(text, ":1}", ":2}")); }),
              ::testing::HasSubstr("version 2"));
}

TEST_F(Version1b, ANewerBuildFileIsRefusedByName) {
  replace_file("build.yaml", "version: 2\n");
  EXPECT_EQ(run("op " + example + " --build build.yaml"), 2);
  EXPECT_THAT(err, ::testing::HasSubstr("format version '2'"));
}

}  // namespace
}  // namespace aivsim::testing
