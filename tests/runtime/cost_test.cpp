// The cost queries, the table and the report, in this process and from a program linked as a user would.
#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include "isa/base/strings.h"
#include "runtime/acl/ledger.h"
#include "sim/replay.h"
#include "tests/runtime/device.h"
#include "tests/support/kernel.h"
#include "tests/support/scratch.h"

namespace aivsim::testing {
namespace {

using Costs = Device;
using Json = nlohmann::json;
using Words = std::vector<std::string>;

/// Every launch is then like the first.
const Words kWithoutL2{"memory.l2_mib=0"};

/// The launch of Operands::plan(), without the runtime.
LaunchResult direct_add() {
  const Bytes zeros(Operands::kCount * sizeof(float));
  const Program program = add_program(Operands::kCount);
  std::array<Bytes, 3> data{zeros, zeros, zeros};
  Buffers memory;
  std::vector<uint64_t> addresses;
  for (Bytes& bytes : data) addresses.push_back(memory.add("data", bytes));
  return launch(lower(program, program.entry(), config_with().target()), config_with(kWithoutL2), memory,
                addresses);
}

void expect_launches_to_add_up(const Json& report) {
  for (const char* key : {"cycles", "instructions"}) {
    uint64_t sum = 0;
    for (const Json& launch : report["launches"]) sum += launch[key].get<uint64_t>();
    EXPECT_EQ(report[key], sum);
  }
}

TEST_F(Costs, EachLaunchAndStreamCostsWhatTheSimulatorSays) {
  restart("--set " + kWithoutL2[0]);
  const LaunchResult one = direct_add();
  const double time = static_cast<double>(one.cycles) / config_with().chip.clock_mhz;
  const Operands data;
  EXPECT_FALSE(last_launch(stream));
  EXPECT_EQ(run(data.plan({.times = 3})), 0);
  EXPECT_EQ(queue(data.plan(), nullptr), OK);
  EXPECT_EQ(stream_cost(nullptr).value().launches, 0);
  EXPECT_EQ(aclrtSynchronizeDevice(), 0);

  const LaunchRecord last = last_launch(stream).value();
  EXPECT_EQ(std::tuple(last.name, last.operands, last.result.cycles, last.time_us),
            std::tuple("testAdd", "f32[70]", one.cycles, time));
  EXPECT_EQ(last.result.counters, one.counters);
  EXPECT_EQ(recent_launches(stream).size(), 3);
  EXPECT_EQ(recent_launches(nullptr).size(), 1);
  for (const auto& [cost, count] :
       {std::pair{stream_cost(stream).value(), 3}, {stream_cost(nullptr).value(), 1}, {total_cost(), 4}}) {
    EXPECT_EQ(cost.launches, count);
    EXPECT_DOUBLE_EQ(cost.time_us, count * time);
    EXPECT_EQ(cost.sum.cycles, count * one.cycles);
    EXPECT_EQ(cost.sum.instructions, count * one.instructions);
    EXPECT_EQ(cost.sum.bytes_in, count * 560);
    EXPECT_EQ(cost.sum.bytes_out, count * 280);
    EXPECT_EQ(cost.sum.functions.at(0).cycles, count * one.functions.at(0).cycles);
    for (const PipeTime& pipe : cost.sum.pipes)
      EXPECT_EQ(pipe.busy + pipe.idle + pipe.total_waiting(), cost.sum.cycles);
    for (const auto& share : one.assumed) EXPECT_NEAR(cost.sum.assumed.at(share.first), share.second, 1e-12);
  }
  EXPECT_EQ(aclrtDestroyStream(stream), 0);
  EXPECT_FALSE(stream_cost(stream));
}

TEST_F(Costs, ALaunchFindsInL2WhatAnEarlierOneLeftOfItsOwnMemory) {
  const auto missed_bytes = [&](const Operands& data) {
    EXPECT_EQ(run(data.plan()), 0);
    return last_launch(stream).value().result.counters.at("memory.read_bytes");
  };
  const Operands first;
  const Operands second;
  // Two inputs of 280 bytes, in lines of 128.
  EXPECT_EQ(missed_bytes(first), 2 * 3 * 128U);
  EXPECT_EQ(missed_bytes(second), 2 * 3 * 128U);
  EXPECT_EQ(missed_bytes(first), 0U);
}

TEST_F(Costs, OnlyTheFirstLaunchOfAProgramPaysForBeingFirst) {
  restart(
      "--set memory.l2_mib=0 --set chip.first_launch=true --set chip.first_launch_cycles=5000 "
      "--set dma.first_launch_cycles=0 --set scalar.fetch_cycles=0 --set scalar.first_fetch_cycles=0");
  EXPECT_EQ(run(Operands().plan({.times = 3})), 0);
  const std::vector<LaunchRecord> launches = recent_launches(stream);
  EXPECT_EQ(launches.at(0).result.cycles, launches.at(1).result.cycles + 5000);
  EXPECT_EQ(launches.at(2).result.cycles, launches.at(1).result.cycles);
}

TEST_F(Costs, TheTableAndReportHaveARowForEachOperatorAndShape) {
  restart("--set " + kWithoutL2[0]);
  const LaunchResult one = direct_add();
  const Operands data;
  for (int call = 0; call < 2; ++call) EXPECT_EQ(run(data.plan({.times = 2})), 0);
  EXPECT_EQ(run(plan_add(data.x, data.y, tensor_at(data.out_data, 8))), 0);
  const Words lines = split(cost_table(), "\n");
  EXPECT_EQ(split(lines.at(1)), (Words{"operator", "operands", "calls", "launches", "cycles", "us", "scalar",
                                       "vector", "MTE2", "MTE3", "GB/s"}));
  const auto cycles = static_cast<double>(one.cycles);
  const double time = cycles / config_with().chip.clock_mhz;
  Words row{"testAdd", "f32[70]", "2", "4", std::to_string(4 * one.cycles), fmt::format("{:.3f}", 4 * time)};
  for (const PipeTime& pipe : one.pipes)
    row.push_back(fmt::format("{:.0f}%", 100 * static_cast<double>(pipe.busy) / cycles));
  row.push_back(fmt::format("{:.1f}", 840 / time / 1000));
  EXPECT_EQ(split(lines.at(2)), row);
  EXPECT_EQ(split(lines.at(3)).at(1), "f32[8]");
  EXPECT_EQ(split(lines.at(4)).at(2), "5");

  const Json report = Json::parse(cost_json());
  for (const char* key : {"schema", "config", "time_us", "vector_functions", "diagnostics"})
    EXPECT_TRUE(report.contains(key)) << key;
  EXPECT_EQ(report["launches"].size(), 5);
  EXPECT_EQ(report["launches"][0]["operator"], "testAdd");
  EXPECT_EQ(report["operators"][0]["cycles"], 4 * one.cycles);
  EXPECT_EQ(report["vector_functions"][0]["launches"], 5);
  expect_launches_to_add_up(report);

  restart("--no-timing");
  EXPECT_TRUE(has(cost_table(), "no operator ran"));
  EXPECT_EQ(run(Operands().plan()), 0);
  EXPECT_EQ(split(split(cost_table(), "\n").at(2)),
            (Words{"testAdd", "f32[70]", "1", "1", std::to_string(one.instructions), "840"}));
}

TEST(Ledger, StaysBoundedAndKeepsItsTotals) {
  constexpr uint64_t kLaunches = 2500;
  rt::Ledger ledger;
  for (uint64_t i = 1; i <= kLaunches; ++i) {
    LaunchRecord record{"op", "\"\xff" + std::to_string(i), nullptr, 1, {}};
    record.result.cycles = i;
    record.result.instructions = 2;
    ledger.add({record, 0, ledger.add_call(record.name, record.operands)});
    ledger.add(Diagnostic{Severity::kWarning, "misuse", std::to_string(i), {}});
  }
  ledger.add(Diagnostic{Severity::kError, kinds::kRace, "late", {}});
  EXPECT_EQ(ledger.history().size(), kLaunchesKept);
  EXPECT_EQ(ledger.rows().size(), rt::Ledger::kRowsKept + 1);
  EXPECT_EQ(ledger.rows().back().calls, kLaunches - rt::Ledger::kRowsKept);
  const Json report = Json::parse(json_of(ledger, config_with()));
  EXPECT_EQ(report["cycles"], kLaunches * (kLaunches + 1) / 2);
  EXPECT_EQ(report["diagnostics"].size(), 101);
  EXPECT_EQ(report["status"], "faulted");
  expect_launches_to_add_up(report);
}

TEST(RuntimeOptions, AreSplitAsAShellWouldAndMistakesAreNamed) {
  EXPECT_EQ(split_words(" a\t'b \\c'd \"e\\\"\\n'\" f\\ g '' $HOME\n"),
            (Words{"a", "b \\cd", "e\"\\n'", "f g", "", "$HOME"}));
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--report 'a", "a ' is never closed"},
      {"--report a\\", "the last backslash"},
      {"--no-chek", "did you mean '--no-check'"},
      {"--tile 0", "--tile must be a whole number from 1"},
      {"--config", "--config"},
      {"fast", "unexpected 'fast'"}};
  for (const auto& bad : cases)
    EXPECT_TRUE(has(input_error_of([&] { parse_runtime_options(bad.first); }), bad.second));
}

/// Runs tests/runtime/programs/host.cpp in an empty folder.
class HostProgram : public ::testing::Test {
 protected:
  int run(const char* options, const std::string& ending) {
    setenv("HOST_PROGRAM", AIVSIM_HOST_PROGRAM, 1);
    if (options != nullptr) setenv("AIVSIM_OPTIONS", options, 1);
    if (options == nullptr) unsetenv("AIVSIM_OPTIONS");
    const int status = std::system(("\"$HOST_PROGRAM\" " + ending + " >out 2>err").c_str());
    unsetenv("AIVSIM_OPTIONS");
    out = contents("out");
    err = contents("err");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  Scratch scratch;
  std::string out;
  std::string err;
};

TEST_F(HostProgram, IsSilentUnlessTheVariableIsSet) {
  EXPECT_EQ(run(nullptr, "tidy"), 0);
  EXPECT_EQ(out, "2 4 6 in 1 launch\n");
  EXPECT_EQ(err, "");
  EXPECT_EQ(run("", "tidy"), 0);
  EXPECT_TRUE(err.starts_with("aivsim: ascend950-64core at")) << err;
  EXPECT_EQ(err.find("operator"), err.rfind("operator"));
}

TEST_F(HostProgram, WritesATraceThatReplaysToItsCycles) {
  for (const char* ending : {"tidy", "sloppy"}) {
    ASSERT_EQ(run("--trace t.zst --report r.json", ending), 0) << err;
    std::vector<uint64_t> cycles;
    replay_trace("t.zst", load_config(), {},
                 [&](const LaunchLabel&, const LaunchResult& result) { cycles.push_back(result.cycles); });
    EXPECT_EQ(cycles, std::vector{Json::parse(contents("r.json"))["cycles"].get<uint64_t>()});
  }
}

TEST_F(HostProgram, ReportsAtExitIfItNeverFinalises) {
  EXPECT_EQ(run("--config ascend950-56core --set chip.clock_mhz=1000 --report 'my report.json'", "sloppy"),
            0);
  for (const char* text :
       {"so it never ran (tasks: 1)", "not released at exit: 1 aclrtStream, 1 aclrtMalloc (12 bytes)",
        "ascend950-56core at 1000 MHz"})
    EXPECT_TRUE(has(err, text));
  const Json report = Json::parse(contents("my report.json"));
  EXPECT_EQ(report["launches"].size(), 1);
  EXPECT_EQ(report["config"]["chip"]["cores"], 56);
  EXPECT_TRUE(has(report["vector_functions"][0]["file"], "add.pto"));
}

TEST_F(HostProgram, MayTearDownInTheDestructorOfAStatic) {
  EXPECT_EQ(run("--report r.json", "late"), 0);
  EXPECT_EQ(out, "2 4 6 in 1 launch\n4 8 12 in 2 launch\n");
  EXPECT_EQ(Json::parse(contents("r.json"))["launches"].size(), 2);
  EXPECT_EQ(err.find("not released"), std::string::npos) << err;
}

TEST_F(HostProgram, StillReportsAfterAFault) {
  EXPECT_EQ(run("--report r.json", "faulty"), 1);
  EXPECT_TRUE(has(err, "add.pto:"));
  EXPECT_TRUE(has(err, "aclrtSynchronizeStream returns 507035"));
  const Json report = Json::parse(contents("r.json"));
  EXPECT_EQ(report["status"], "faulted");
  EXPECT_EQ(report["diagnostics"][0]["kind"], "out-of-bounds");
}

TEST_F(HostProgram, FailsInAclInitIfTheOptionsAreWrong) {
  replace_file("chip.yaml", "extends: ascend950-64core\n");
  for (const char* options : {"--bogus", "--set chip.coers=1", "--report no/such/r.json",
                              "--config chip.yaml --report chip.yaml"}) {
    EXPECT_EQ(run(options, "tidy"), 1);
    EXPECT_TRUE(err.starts_with("aivsim: error: aclInit returns 100000: AIVSIM_OPTIONS: ")) << err;
  }
  EXPECT_EQ(scratch.names(), (std::set<std::string>{"chip.yaml", "err", "out"}));
}

}  // namespace
}  // namespace aivsim::testing
