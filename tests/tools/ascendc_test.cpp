// Ascend C programs from their source to their reports: through aivsim-c++, CMake and studies.
#include <thread>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/tools/command_line.h"

namespace aivsim::testing {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// It needs none of Ascend C's headers, and so compiles quickly. Its status is 0 if the kernel ran.
constexpr const char* kTiny = R"(#include "acl/acl.h"
__global__ __aicore__ void put(__gm__ int* at) { *at = VALUE; }
int main() {
  int* at = nullptr;
  int value = 0;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtMalloc((void**)&at, 4, ACL_MEM_MALLOC_HUGE_FIRST);
  put<<<1>>>(at);
  aclrtSynchronizeStream(nullptr);
  aclrtMemcpy(&value, 4, at, 4, ACL_MEMCPY_DEVICE_TO_HOST);
  return value - 7;
}
)";

class AscendC : public CommandLine {
 protected:
  AscendC() {
    fs::create_directory("tmp");
    fs::copy_file(AIVSIM_SOURCE_DIR "/tests/tools/programs/steps.asc", "steps.asc");
    set("PATH", build.string() + ":" + std::getenv("PATH"));
    set("TMPDIR", fs::absolute("tmp"));
  }
  ~AscendC() override {
    EXPECT_TRUE(fs::is_empty("tmp"));
    for (const auto& [name, value] : saved_) value ? setenv(name, value->c_str(), 1) : unsetenv(name);
  }

  /// Of the line of steps.asc that has the text.
  static std::string place_of(const std::string& text) {
    return fmt::format("steps.asc:{}:", line_with("steps.asc", text));
  }

  /// Gives the rows.
  Json sweep(const std::string& study, int status) {
    replace_file("study.yaml", study);
    EXPECT_EQ(run("sweep study.yaml --out results --jobs 2"), status) << out << err;
    return Json::parse(contents("results/results.json"))["rows"];
  }

 private:
  void set(const char* name, const std::string& value) {
    const char* before = std::getenv(name);
    saved_.emplace_back(name, before == nullptr ? std::nullopt : std::optional<std::string>(before));
    setenv(name, value.c_str(), 1);
  }

  std::vector<std::pair<const char*, std::optional<std::string>>> saved_;
};

TEST_F(AscendC, SoftmaxHasTheValuesAndCyclesOfItsPtoTwin) {
  for (const auto& [rows, cols] : {std::pair{100, 1000}, {300, 70}}) {
    ASSERT_EQ(
        execute({"env", "AIVSIM_OPTIONS=--report asc.json --html asc.html --trace asc.trace --werror",
                 build / "softmax", std::to_string(rows), std::to_string(cols), "3", "x.bin", "asc.bin"}),
        0)
        << out;
    ASSERT_EQ(run(fmt::format("run {0}/kernels/softmax.pto --blocks 3 --arg in:x.bin --arg "
                              "out:pto.bin:f32[{1},{2}] --arg {1} --arg {2} "
                              "--report pto.json",
                              AIVSIM_SOURCE_DIR, rows, cols)),
              0)
        << err;
    EXPECT_TRUE(contents("asc.bin") == contents("pto.bin"));
    const Json native = Json::parse(contents("asc.json"))["vector_functions"];
    const double expected = Json::parse(contents("pto.json"))["vector_functions"][0]["cycles"];
    ASSERT_EQ(native.size(), 1) << native;
    EXPECT_NEAR(native[0]["cycles"], expected, 0.02 * expected);
    EXPECT_THAT(native[0]["file"], ::testing::EndsWith("softmax.asc"));
    EXPECT_THAT(contents("asc.html"), HasSubstr("Reg::ExpSub(values, values, maximum, mask);"));
    ASSERT_EQ(run("trace replay asc.trace --report again.json"), 0) << err;
    EXPECT_EQ(Json::parse(contents("again.json"))["cycles"], Json::parse(contents("asc.json"))["cycles"]);
  }
}

TEST_F(AscendC, AMissingFlagOrBarrierIsReportedAtItsLines) {
  ASSERT_EQ(execute("aivsim-c++ -g -Wall -Wextra -Werror -c -MMD steps.asc --npu-arch=dav-3510"), 0) << out;
  EXPECT_THAT(contents("steps.d"), StartsWith("steps.o: steps.asc"));
  ASSERT_EQ(execute("aivsim-c++ steps.o -o steps -ltiling_api -lm"), 0) << out;
  execute("./steps");
  EXPECT_EQ(out, "status 0, y[255] = 512\n");
  execute("./steps flag");
  EXPECT_THAT(out, AllOf(HasSubstr(place_of("reads x")), HasSubstr(place_of("writes x")),
                         HasSubstr("status 507035")));
  execute("./steps barrier");
  EXPECT_THAT(out, AllOf(HasSubstr(place_of("reads doubled")), HasSubstr(place_of("writes doubled")),
                         HasSubstr("status 507035")));
}

TEST_F(AscendC, TheSoftmaxExampleRacesWithoutAnyOfItsSynchronization) {
  const std::vector<std::vector<std::string>> mutations{
      {"Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>();"},
      {"inputs.EnQue(x_local);", "x_local = inputs.DeQue<float>();"},
      {"outputs.EnQue(y_local);", "y_local = outputs.DeQue<float>();"}};
  // One program has them all, so that it is compiled once.
  std::string source = contents(AIVSIM_SOURCE_DIR "/kernels/examples/softmax.asc");
  for (size_t i = 0; i < mutations.size(); ++i) {
    for (const std::string& statement : mutations[i])
      source.insert(source.find(statement), fmt::format("if (left_out != {}) ", i));
  }
  replace_file("m.asc",
               "#include <cstdlib>\nconst int left_out = std::atoi(std::getenv(\"OUT\"));\n" + source);
  ASSERT_EQ(execute("aivsim-c++ m.asc -o m"), 0) << out;
  const std::array cures{"LocalMemBar", "EnQue", "EnQue"};
  for (size_t i = 0; i <= mutations.size(); ++i) {
    const int status = execute(fmt::format("env OUT={} AIVSIM_OPTIONS=--werror ./m 60 1000 2", i));
    EXPECT_EQ(status != 0, i < mutations.size()) << out;
    if (i < mutations.size()) {
      EXPECT_THAT(out, AllOf(HasSubstr("[race"), HasSubstr(cures.at(i))));
    }
  }
}

TEST_F(AscendC, ACounterThatWrapsIsNamedAtOnce) {
  replace_file("wrap.asc", R"(__global__ __aicore__ void k(__gm__ int* y, int bound) {
  int sum = 0;
  for (uint16_t i = 0; i < bound; ++i) sum += i;
  *y = sum;
})");
  const std::string command = "env AIVSIM_CACHE=cache aivsim run wrap.asc --arg zero:i32[1] --arg ";
  EXPECT_EQ(execute(command + "65535"), 0) << out;
  EXPECT_EQ(execute(command + "70000"), 1);
  EXPECT_THAT(out, HasSubstr("wrap.asc:3: error: this loop's uint16_t counter has wrapped"));
}

TEST_F(AscendC, WhatIsMissingOrMalformedIsNamedAtItsLine) {
  replace_file(
      "new.asc",
      "#include \"kernel_operator.h\"\n__global__ void k() {\n  AscendC::Novel();\n  vabs_new(1);\n}\n");
  EXPECT_EQ(execute("aivsim-c++ new.asc"), 1);
  EXPECT_THAT(out, ::testing::ContainsRegex(
                       "new.asc:3:[0-9]+: error: [^\n]*Novel.*new.asc:4:[0-9]+: error: [^\n]*vabs_new"));
  replace_file("launch.cpp", "void f() {\n  k<<<1>>();\n}\n");
  EXPECT_EQ(execute("aivsim-c++ -c launch.cpp"), 2);
  EXPECT_THAT(out, StartsWith("launch.cpp:2: error: expected '>>>'"));
  replace_file("launch.cpp", std::string("\xff\xfei\0", 4));
  EXPECT_EQ(execute("aivsim-c++ -c launch.cpp"), 2);
  EXPECT_THAT(out, HasSubstr("launch.cpp is UTF-16"));
  replace_file("flags", "steps.asc --npu-arch=dav-2201");
  EXPECT_EQ(execute("aivsim-c++ @flags"), 2);
  EXPECT_THAT(out, HasSubstr("'dav-2201' is not simulated"));
  EXPECT_EQ(execute("aivsim-c++ -E steps.asc -o steps.asc"), 2);
  EXPECT_THAT(scratch.names(), ElementsAre("flags", "launch.cpp", "new.asc", "steps.asc", "tmp"));
}

TEST_F(AscendC, AKernelWithoutMainIsSentToAivsimRun) {
  replace_file("alone.asc", "__global__ __aicore__ void put(__gm__ int* at) { *at = 1; }\n");
  EXPECT_EQ(execute("aivsim-c++ alone.asc"), 1);
  EXPECT_THAT(out, HasSubstr("there is no main(); `aivsim run`"));
  replace_file("lacking.asc", "#include <cstdint>\nint absent();\nint32_t main() { return absent(); }\n");
  EXPECT_EQ(execute("aivsim-c++ lacking.asc"), 1);
  EXPECT_THAT(out, AllOf(HasSubstr("absent"), ::testing::Not(HasSubstr("no main"))));
}

TEST_F(AscendC, CMakeTakesTheDriverForEitherLanguage) {
  const std::vector<std::pair<std::string, std::string>> ways{
      {"find_package(ASC REQUIRED)\nproject(tiny LANGUAGES ASC)", "-DCMAKE_PREFIX_PATH=" + build.string()},
      {"project(tiny LANGUAGES CXX)\nset_source_files_properties(tiny.asc PROPERTIES LANGUAGE CXX)",
       "-DCMAKE_CXX_COMPILER=aivsim-c++"}};
  replace_file("tiny.asc", kTiny);
  for (const auto& [project, flag] : ways) {
    fs::remove_all("b");
    replace_file(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.16)\n" + project +
            "\nadd_executable(tiny tiny.asc)\n"
            "target_compile_definitions(tiny PRIVATE VALUE=7)\ntarget_compile_options(tiny PRIVATE -O0)\n"
            "target_link_libraries(tiny PRIVATE platform m)\n");
    ASSERT_EQ(execute({"cmake", "-S", ".", "-B", "b", flag}), 0) << out;
    ASSERT_EQ(execute("cmake --build b"), 0) << out;
    EXPECT_EQ(execute("b/tiny"), 0) << out;
  }
}

TEST_F(AscendC, AStudyCompilesASourceOnceForEachText) {
  const std::string study = R"(
workloads: [{source: steps.asc, defines: {STEPS: $steps}, flags: [-O0, -includeextra.h]}]
vary: {steps: [1, 5, 0], chip.clock_mhz: [1000, 2000]}
)";
  replace_file("extra.h", "#if STEPS == 0\n#error no steps\n#endif\n");
  const Json rows = sweep(study, 1);
  ASSERT_EQ(rows.size(), 6);
  // Each step is one instruction for each of four vectors.
  EXPECT_EQ(rows[2]["instructions"].get<int>() - rows[0]["instructions"].get<int>(), 4 * 4);
  EXPECT_DOUBLE_EQ(rows[1]["time_us"], rows[1]["cycles"].get<double>() / 2000);
  EXPECT_THAT(rows[0]["bottleneck_at"], StartsWith("steps.asc:"));
  EXPECT_EQ(rows[5]["status"], "refused");
  EXPECT_THAT(rows[5]["cause"], HasSubstr("extra.h:2:2: error: #error no steps"));
  const fs::directory_iterator programs("results/cache/programs");
  EXPECT_EQ(std::count_if(begin(programs), end(programs),
                          [](const auto& file) { return file.path().extension() != ".log"; }),
            2);

  EXPECT_EQ(sweep(study, 1), rows);
  EXPECT_THAT(out, HasSubstr("6 from the cache"));
  replace_file("extra.h", "#error edited\n");
  EXPECT_THAT(sweep(study, 1)[0]["cause"], HasSubstr("edited"));
}

TEST_F(AscendC, AStudyGivesAProgramItsConfigAndTellsHowItFailed) {
  fs::create_symlink(build / "softmax", "softmax");
  replace_file("script",
               "#!/bin/sh\ncase $1 in\n  exit) echo it went wrong; exit 3;;\n  crash) kill -SEGV $$;;\n"
               "  hang) sleep 60 & echo $! >pid; wait;;\nesac\n");
  fs::permissions("script", fs::perms::owner_all);
  const Json good = sweep(
      "workloads: [{program: softmax, args: [64, 1000, 8]}]\nvary: {memory.read_gbps: [10, 1000]}\n", 0);
  EXPECT_EQ(good[0]["bytes_in"], 64 * 1000 * 4);
  EXPECT_GT(good[0]["time_us"], 64 * 1000 * 4 / 10e3);
  EXPECT_GT(good[1]["speedup"], 2);

  Words endings;
  for (const Json& row : sweep("workloads: [{program: script, args: [$how]}]\nvary: {how: [exit, crash, "
                               "hang, idle]}\ntimeout: 1\n",
                               1))
    endings.push_back(row["status"].get<std::string>() + ": " + row["cause"].get<std::string>());
  EXPECT_THAT(endings, ElementsAre("faulted: it exited with status 3: it went wrong",
                                   StartsWith("crashed: it died of signal 11"), StartsWith("timeout"),
                                   StartsWith("faulted: it wrote no report")));
  // What the stopped program started goes too, though it may wait as a zombie for a new parent.
  const fs::path sleeper = "/proc/" + split(contents("pid"), "\n")[0] + "/cwd";
  std::error_code gone;
  for (int tries = 0; tries < 500 && (fs::exists(sleeper, gone) || !fs::is_empty("tmp")); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_FALSE(fs::exists(sleeper, gone));
}

}  // namespace
}  // namespace aivsim::testing
