// `aivsim sweep`: its rows, and that they are the same however they were made.
#include <csignal>
#include <thread>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sched.h>
#include <sys/wait.h>

#include "sim/launch.h"
#include "tests/support/script.h"
#include "tests/tools/command_line.h"
#include "tools/sweep/workers.h"

namespace aivsim::testing {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr const char* kMixed = R"(
workloads:
  - {kernel: add.pto, args: ["rand:f32[$n]", "in:y.bin", "out:z.bin:f32[${n}]", $n], vary: {n: [100, 9000], blocks: [1, 2]}}
  - {op: softmax, inputs: ["rand:$type[$shape]"], attrs: {dim: -1},
     vary: {together: {type: [f16, f32], shape: [[40, 300], [3, 64]]}, tile: [auto, 600]}}
  - {name: recorded, trace: t.zst}
vary:
  vector.ports: {from: 1, to: 3, step: 2}
  config: [ascend950-64core, slow.yaml]
)";

/// Runs for as many trips as `$trips` says, after a copy of `$bytes` from a buffer of 1024.
constexpr const char* kSpin = R"(
workloads:
  - {kernel: spin.pto, args: ["zero:i32[256]", $bytes, $trips]}
max_instructions: 1e15
vary:
)";

class Sweep : public CommandLine {
 protected:
  Sweep() {
    fs::create_directory("s");
    fs::copy_file(AIVSIM_SOURCE_DIR "/kernels/add.pto", "s/add.pto");
    replace_file("s/y.bin", std::string(36000, '\0'));
    replace_file("s/slow.yaml", "memory: {read_gbps: 5}\n");
    std::string spin = kernel_of(
        {ops::copy_in("%g0", "%u0", {.bytes = 7}), ops::loop("%i", 7), ops::barrier("V"), ops::kEnd});
    spin.replace(spin.find(") {"), 0, ", %bytes: i64, %trips: index");
    spin.replace(spin.rfind("%l7"), 3, "%bytes");
    replace_file("s/spin.pto", spin.replace(spin.rfind("%x7"), 3, "%trips"));
    EXPECT_EQ(run("op abs --input rand:f32[5000] --trace s/t.zst"), 0);
  }

  int sweep(const std::string& study, const std::string& flags) {
    replace_file("s/study.yaml", study);
    return run("sweep s/study.yaml " + flags);
  }
  static Json rows(const std::string& folder) {
    return Json::parse(contents(folder + "/results.json"))["rows"];
  }
  static Words column(const std::string& folder, const char* key) {
    Words values;
    for (const Json& row : rows(folder))
      values.push_back(row[key].is_string() ? row[key].get<std::string>() : row[key].dump());
    return values;
  }
  static size_t cached(const std::string& folder) {
    size_t files = 0;
    std::error_code absent;
    for (const auto& entry : fs::recursive_directory_iterator(folder + "/cache", absent))
      files += entry.path().filename().string().size() == 32 ? 1 : 0;
    return files;
  }
};

TEST_F(Sweep, AWarmStudyHasTheCyclesOfWarmRuns) {
  const std::string study = "workloads: [{op: abs, inputs: [\"rand:f32[5000]\"]}]\nwarm: ";
  const auto cycles_of_op = [&](const std::string& flags) {
    EXPECT_EQ(run("op abs --input rand:f32[5000] --report r.json " + flags), 0);
    return Json::parse(contents("r.json"))["cycles"];
  };
  ASSERT_EQ(sweep(study + "false", "--out o"), 0) << err;
  EXPECT_EQ(rows("o")[0]["cycles"], cycles_of_op(""));
  ASSERT_EQ(sweep(study + "true", "--out o"), 0) << err;
  EXPECT_EQ(rows("o")[0]["cycles"], cycles_of_op("--warm"));
  EXPECT_EQ(sweep("workloads: [{trace: t.zst}]\nwarm: true", "--out o"), 2);
  EXPECT_THAT(err, HasSubstr("`warm` is for kernels and operators"));
}

TEST_F(Sweep, EveryRowEqualsTheSingleRun) {
  ASSERT_EQ(sweep(kMixed, "--out r"), 0) << err << out;
  EXPECT_FALSE(fs::exists("s/z.bin"));
  EXPECT_THAT(contents("r/results.csv"),
              StartsWith("workload,vector.ports,config,n,blocks,type,shape,tile,cycles,time_us,status,"));
  const Json all = rows("r");
  ASSERT_EQ(all.size(), 4U * (4 + 4 + 1));
  const InFolder inside("s");
  for (const Json& row : all) {
    const auto text = [&](const char* key) {
      return row[key].is_string() ? row[key].get<std::string>() : row[key].dump();
    };
    std::string command = "trace replay t.zst";
    if (row["workload"] == "add")
      command = fmt::format(
          "run add.pto --arg rand:f32[{0}] --arg in:y.bin --arg zero:f32[{0}] --arg {0} --blocks {1}",
          text("n"), text("blocks"));
    if (row["workload"] == "softmax")
      command = fmt::format("op softmax --input rand:{}[{}]{}", text("type"), text("shape"),
                            row["tile"] == 600 ? " --tile 600" : "");
    ASSERT_EQ(run(fmt::format("{} --config {} --set vector.ports={} --report one.json", command,
                              text("config"), text("vector.ports"))),
              0)
        << err;
    const Json single = Json::parse(contents("one.json"));
    for (const char* key : {"cycles", "time_us", "instructions", "bytes_in", "bytes_out"})
      EXPECT_EQ(row[key], single[key]) << key << row;
    if (row["workload"] == "add") {
      EXPECT_EQ(row["bottleneck"], single["bottleneck"]["cause"]);
    }
  }
}

TEST_F(Sweep, SerialParallelShardedAndResumedRunsGiveTheSameFiles) {
  ASSERT_EQ(sweep(kMixed, "--out serial --jobs 1"), 0);
  ASSERT_EQ(sweep(kMixed, "--out parallel --jobs 3"), 0);
  for (const std::string shard : {"1", "2", "3"}) {
    ASSERT_EQ(sweep(kMixed, "--out shared --shard " + shard + "/3"), 0);
    ASSERT_EQ(sweep(kMixed, fmt::format("--out own{} --shard {}/3", shard, std::stoi(shard) - 1)), 0);
    EXPECT_EQ(rows("own" + shard).size(), 12U);
  }
  EXPECT_EQ(run("sweep merge s/study.yaml own1 own2 --out resumed"), 1);
  EXPECT_THAT(out, ContainsRegex("\nmissing +add vector.ports=1 config=ascend950-64core n=100 blocks=2\n.*36 "
                                 "points: 24 ok, 12 missing"));
  ASSERT_EQ(sweep(kMixed, "--out resumed"), 0);
  EXPECT_THAT(out, HasSubstr("36 points: 36 ok, 24 from the cache"));
  ASSERT_EQ(run("sweep merge s/study.yaml own1 own2 own3 --out merged"), 0);
  for (const std::string folder : {"parallel", "shared", "merged", "resumed"}) {
    for (const char* file : {"/results.csv", "/results.json", "/results.html"})
      EXPECT_TRUE(contents(folder + file) == contents(std::string("serial") + file)) << folder << file;
  }
}

TEST_F(Sweep, NothingStaleIsReused) {
  const auto reused = [&] {
    EXPECT_EQ(sweep(kMixed, "--out r"), 0) << err;
    const size_t end = out.find(" from the cache");
    return end == std::string::npos ? 0 : std::stoi(out.substr(out.rfind(' ', end - 1)));
  };
  EXPECT_EQ(reused(), 0);
  EXPECT_EQ(reused(), 36);
  replace_file("s/y.bin", std::string(36000, '\1'));
  EXPECT_EQ(reused(), 20);
  replace_file("s/add.pto", contents("s/add.pto") + "\n");
  EXPECT_EQ(reused(), 20);
  replace_file("s/slow.yaml", "memory: {read_gbps: 6}\n");
  EXPECT_EQ(reused(), 18);
  ASSERT_EQ(run("op neg --input rand:f32[5000] --trace s/t.zst"), 0);
  EXPECT_EQ(reused(), 32);
  const std::string key = rows("r")[0]["key"];
  const std::string entry = "r/cache/" + key.substr(0, 2) + "/" + key;
  std::string damaged = contents(entry);
  replace_file(entry, damaged.insert(damaged.find("\"cycles\":") + 9, "1"));
  EXPECT_EQ(reused(), 35);
}

TEST_F(Sweep, APointThatFailsBecomesARowWithItsCause) {
  const std::string study =
      kSpin + std::string("  together: {bytes: [256, 2048, 256, 64], trips: [1, 1, 1000000000000, 1]}\n");
  EXPECT_EQ(sweep(study, "--out r --timeout 2"), 1);
  EXPECT_THAT(column("r", "status"), ElementsAre("ok", "faulted", "timeout", "ok"));
  EXPECT_THAT(column("r", "cause"),
              ElementsAre("", ContainsRegex("^spin.pto:2:.*out-of-bounds"), "it was stopped after 2 s", ""));
  EXPECT_THAT(contents("r/results.csv"), HasSubstr("\nspin,2048,1,,,faulted,"));
  EXPECT_EQ(sweep(study, "--out r --timeout 0.1"), 1);
  EXPECT_THAT(out, HasSubstr("3 from the cache"));

  EXPECT_EQ(sweep("workloads: [{trace: t.zst}]\nvary: {vector.registers: [32, 16]}", "--out r"), 1);
  EXPECT_THAT(column("r", "status"), ElementsAre("ok", "refused"));
  EXPECT_THAT(out, HasSubstr("vector.registers is 16, but"));
}

TEST(SweepWorkers, ACrashLosesOnlyItsOwnTask) {
  const std::vector<size_t> tasks{0, 1, 2, 3, 4};
  std::map<size_t, std::string> replies;
  const auto work = [](size_t task) {
    if (task == 1) static_cast<void>(std::raise(SIGKILL));
    if (task == 2) _exit(7);
    return std::string(5000 * task, 'x');
  };
  const auto done = [&](size_t task, sweep::Work::Ending ending, const std::string& text) {
    replies[task] = ending == sweep::Work::Ending::kDone ? std::to_string(text.size()) : text;
  };
  EXPECT_EQ(sweep::run_tasks(tasks, {2, 600, work, done, [] {}}), 0);
  EXPECT_EQ(replies, (std::map<size_t, std::string>{{0, "0"},
                                                    {1, "its process died of signal 9 (Killed)"},
                                                    {2, "its process exited with status 7"},
                                                    {3, "15000"},
                                                    {4, "20000"}}));
}

TEST(SweepWorkers, ShareTheHostsCores) {
  cpu_set_t usable;
  ASSERT_EQ(sched_getaffinity(0, sizeof usable, &usable), 0);
  const size_t cores = CPU_COUNT(&usable);
  for (const size_t workers : {1, 2, 5}) {
    std::vector<std::string> threads;
    const auto work = [](size_t) { return std::to_string(threads_of({})); };
    const auto done = [&](size_t, sweep::Work::Ending, const std::string& text) { threads.push_back(text); };
    sweep::run_tasks(std::array<size_t, 5>{0, 1, 2, 3, 4}, {workers, 600, work, done, [] {}});
    EXPECT_EQ(threads, std::vector(5, std::to_string(std::max<size_t>(cores / workers, 1))));
  }
}

TEST_F(Sweep, ResumesAfterAnInterruptOrAKill) {
  const std::string study = kSpin + std::string("  trips: [1, 1000000000000]\n  bytes: [32, 64, 96]\n");
  for (const int signal : {SIGINT, SIGKILL}) {
    const std::string folder = fmt::format("r{}", signal);
    std::array<int, 2> alive{};
    ASSERT_EQ(pipe(alive.data()), 0);
    const pid_t child = fork();
    if (child == 0) {
      static_cast<void>(std::signal(SIGINT, SIG_DFL));
      _exit(sweep(study, "--jobs 2 --out " + folder));
    }
    close(alive[1]);
    int status = 0;
    while (cached(folder) < 3) {
      ASSERT_EQ(waitpid(child, &status, WNOHANG), 0);
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    kill(child, signal);
    waitpid(child, &status, 0);
    EXPECT_EQ(signal == SIGINT ? WEXITSTATUS(status) : 128 + WTERMSIG(status), 128 + signal);
    // The pipe closes only once every worker is gone.
    char none = 0;
    EXPECT_EQ(read(alive[0], &none, 1), 0);
    close(alive[0]);
    EXPECT_FALSE(fs::exists(folder + "/results.csv"));
    EXPECT_EQ(sweep(study, "--timeout 0.05 --out " + folder), 1);
    EXPECT_THAT(out, HasSubstr("6 points: 3 ok, 3 timeout, 3 from the cache"));
  }
}

TEST_F(Sweep, DryRunListsListsRangesAndPairsInOrder) {
  EXPECT_EQ(
      sweep(kSpin + std::string("  together: [{bytes: {from: 32, to: 200, times: 2}, trips: [5, 6, 7]}]\n"
                                "  scalar.instruction_cycles: {from: 0.1, to: 0.3, step: 0.2}\n"),
            "--dry-run --out r"),
      0)
      << err;
  std::string expected;
  for (const char* pair : {"32 trips=5", "64 trips=6", "128 trips=7"}) {
    for (const char* cycles : {"0.1", "0.3"})
      expected += fmt::format("spin bytes={} scalar.instruction_cycles={}\n", pair, cycles);
  }
  EXPECT_EQ(out, expected);
  EXPECT_FALSE(fs::exists("r"));
}

TEST_F(Sweep, ASampleIsSeededDistinctAndSpread) {
  const auto sample = [&](int seed) {
    EXPECT_EQ(sweep(fmt::format("workloads: [{{trace: t.zst}}]\nsample: {{points: 200, seed: {}}}\nvary:\n  "
                                "vector.ports: [1, 2]\n"
                                "  chip.start_cycles: &many {{from: 1, to: 9999}}\n  dma.in.latency: *many\n "
                                " dma.out.latency: *many\n",
                                seed),
                    "--dry-run"),
              0)
        << err;
    return split(out, "\n");
  };
  const Words first = sample(1);
  EXPECT_EQ(std::set(first.begin(), first.end()).size(), 200U);
  EXPECT_NEAR(
      std::count_if(first.begin(), first.end(),
                    [](const std::string& line) { return line.find("ports=1") != std::string::npos; }),
      100, 25);
  EXPECT_EQ(sample(1), first);
  EXPECT_NE(sample(2), first);
}

TEST_F(Sweep, AMistakeAnywhereStopsItBeforeAnythingRuns) {
  const std::string abs = "workloads:\n  - {op: abs, inputs: ['rand:f32[8]']}\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "s/study.yaml: error: a study needs a list of `workloads`"},
      {abs + "version: 2", ":3:10: error: the study has format version '2'"},
      {abs + "vry: {}", ":3:1: error: a study has no key 'vry'"},
      {abs + "base: none", ":3:1: error: 'none' is neither a file nor a preset"},
      {abs + "vary: {vector.prts: [1]}", ":3:8: error: .*the nearest is 'vector.ports'"},
      {abs + "vary: {ports: [1]}", ":3:8: error: 'ports' is no config key.*did you mean 'vector.ports'"},
      {abs + "vary: {blocks: [1]}", "no workload takes it"},
      {abs + "vary: {vector.ports: [1, 99]}",
       "for abs vector.ports=99: vector.ports must be a whole number from 1 to 16"},
      {abs + "vary: {vector.registers: [32, 90]}", "vector.physical_registers must be at least"},
      {abs + "vary: {vector.ports: [1, 1]}", "'1' is listed twice"},
      {abs + "vary: {vector.ports: [1], vector.ports: [2]}", "given twice"},
      {abs + "vary: {vector.ports: []}", "has no values"},
      {abs + "vary: {vector.ports: {from: 3, to: 1}}", "a range rises"},
      {abs + "vary: {tile: {from: 1, to: 1e9}}", "at most 100000 values"},
      {abs + "vary: {tile: {from: 1, to: 2000}, unroll: {from: 1, to: 2000}}",
       "has 4000000 points.*`sample`"},
      {abs + "vary: {together: {tile: [64], unroll: [1, 2]}}", "unroll has 2 values, but tile"},
      {abs + "vary: {tile: [64, big]}", ":2:5: error: for abs tile=big: tile must be"},
      {abs + "  - {op: abs, inputs: ['rand:f32[9]']}", "another workload called 'abs'"},
      {abs + "  - {op: exp, blocks: 2}", "a workload with `op` has no key 'blocks'"},
      {abs + "  - {op: exp, inputs: ['rand:f32[$m]']}", "uses the parameter 'm'"},
      {abs + "  - {op: exp, inputs: ['rand:$t[8]'], vary: {t: [f32, f64]}}",
       ":3:5: error: for exp t=f64: .*f64"},
      {abs + "  - {op: exp, inputs: ['rand:f33[8]']}", "'rand:f33"},
      {abs + "  - {kernel: add.pto, args: [1]}", ":3:5: error: for add: add.pto:.*takes 4 arguments"},
      {abs + "  - {kernel: none.pto}", "none.pto: cannot read"},
      {abs + "  - {trace: y.bin}", "y.bin:1: .*not a trace"},
  };
  for (const auto& [study, message] : cases) {
    EXPECT_EQ(sweep(study, "--out r"), 2) << study;
    EXPECT_THAT(err, ContainsRegex(message));
  }
  for (const char* flags :
       {"", "--out r --shard 3/2", "--out r --wait", "--out r --timeout 0", "--out s/y.bin"})
    EXPECT_EQ(sweep(abs, flags), 2) << flags;
  EXPECT_FALSE(fs::exists("r"));
}

TEST_F(Sweep, TheBestPointIsFoundForEachProblemAndTextStaysText) {
  ASSERT_EQ(sweep("workloads: [{name: '=1+1,\"</script>', op: abs, inputs: ['rand:f32[$n]']}]\n"
                  "set: {memory.read_gbps: 1e7, memory.l2_gbps: 1e7}\n"
                  "vary: {n: [64, 4096], chip.clock_mhz: [500, 2000, 1000]}",
                  "--out r"),
            0)
      << err;
  EXPECT_THAT(out, ContainsRegex("f32\\[64\\]\n  best  n=64 chip.clock_mhz=2000\n.* 4.00x the first.*"
                                 "f32\\[4096\\]\n  best  n=4096 chip.clock_mhz=2000\n"));
  EXPECT_THAT(column("r", "speedup"), ElementsAre("1.0", "4.0", "2.0", "1.0", "4.0", "2.0"));
  EXPECT_THAT(contents("r/results.csv"), HasSubstr("\n\"'=1+1,\"\"</script>\",64,500,"));
  EXPECT_THAT(contents("r/results.html"), Not(HasSubstr("\"</script>")));
  const Json provenance = Json::parse(contents("r/results.json"))["provenance"];
  EXPECT_EQ(provenance["study_text"], contents("s/study.yaml"));
  EXPECT_EQ(provenance["base"]["chip.cores"], 64);
}

TEST_F(Sweep, CompareFailsOnPointsThatGotSlowerOrBroke) {
  const auto results = [&](const char* folder, int clock, const char* ports) {
    EXPECT_EQ(sweep(fmt::format("workloads: [{{trace: t.zst}}]\nvary: {{vector.ports: {}}}\n"
                                "set: {{chip.clock_mhz: {}, memory.read_gbps: 1e7, memory.l2_gbps: 1e7}}",
                                ports, clock),
                    fmt::format("--out {}", folder)),
              0)
        << err;
  };
  results("a", 1100, "[1, 2]");
  results("slower", 1000, "[3, 2, 1]");
  results("fewer", 1100, "[2]");
  results("others", 1100, "[4]");
  EXPECT_EQ(run("sweep compare a a/results.json"), 0);
  EXPECT_EQ(run("sweep compare a slower --threshold 9%"), 1);
  EXPECT_THAT(out, ContainsRegex("^Slower:\n  t vector.ports=.*\\(\\+10.00%\\)\n2 points compared: 2 "
                                 "slower.* 1 new.\n.*by \\+10.00%"));
  EXPECT_EQ(run("sweep compare a slower --threshold 11"), 0);
  EXPECT_EQ(run("sweep compare fewer a"), 0);
  EXPECT_EQ(run("sweep compare a fewer --threshold 50%"), 1);
  EXPECT_THAT(out, HasSubstr("t vector.ports=1: gone"));
  for (const char* other : {"others", "a/results.csv", "none"})
    EXPECT_EQ(run(std::string("sweep compare a ") + other), 2);
}

TEST_F(Sweep, TheExampleStudiesAreValid) {
  size_t studies = 0;
  for (const auto& entry : fs::directory_iterator(AIVSIM_SOURCE_DIR "/configs/studies")) {
    EXPECT_EQ(run_words({"sweep", entry.path(), "--shard", "1/1000", "--out", "r"}), 0)
        << entry.path() << err;
    ++studies;
  }
  EXPECT_EQ(studies, 3U);
}

}  // namespace
}  // namespace aivsim::testing
