// Recording, replaying and comparing traces.
#include <random>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "sim/io/text_stream.h"
#include "tests/support/script.h"
#include "tests/tools/command_line.h"

namespace aivsim::testing {
namespace {

using Json = nlohmann::json;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

const std::string kSoftmax =
    "run kernels/softmax.pto --blocks 3 --arg rand:f32[40,100] --arg zero:f32[40,100] --arg 40 --arg 100 ";
const std::string kAdd =
    "run kernels/add.pto --blocks 5 --arg rand:f32[90000] --arg rand:f32[90000] --arg zero:f32[90000] --arg "
    "90000 ";
const std::string kScript = "run script.pto --arg rand:i32[2048] ";

/// The words of each event's line.
std::vector<Words> events_in(const std::string& path) {
  std::vector<Words> events;
  LineReader lines(path);
  while (const auto line = lines.next()) {
    if (std::isdigit(line->front()) != 0) events.push_back(split(*line));
  }
  return events;
}

/// Copies in, adds `%w<addend>` to each lane, and copies out.
Script bump(int addend = 1, bool ordered = true) {
  return {ops::copy_in("%g0", "%u0"),
          ordered ? ops::flag("MTE2", "V") : "",
          ops::function(),
          fmt::format("%more = pto.vbr %w{} : i32 -> {}", addend, ops::kVector),
          ops::load("%in", "%u0"),
          ops::add("%sum", "%in", "%more"),
          ops::store("%sum", "%u256"),
          ops::kEnd,
          ops::flag("V", "MTE3"),
          ops::copy_out("%u256", "%g256")};
}

class Trace : public CommandLine {
 protected:
  Trace() { std::filesystem::create_directory_symlink(AIVSIM_SOURCE_DIR "/kernels", "kernels"); }

  int record(const Script& script, const std::string& more) {
    replace_file("script.pto", kernel_of(script));
    return run(kScript + more);
  }
  Json report_of(const std::string& command, int status = 0) {
    EXPECT_EQ(run(command + " --report r.json"), status) << command << "\n" << err;
    return Json::parse(contents("r.json"));
  }
};

TEST_F(Trace, HasALineForEachInstructionWithItsTimesBytesAndDigest) {
  replace_file("in.bin", "123456789" + std::string(8183, '\0'));
  replace_file("script.pto", kernel_of({ops::copy_in("%g0", "%u512", {.bytes = 9})}));
  const Json report = report_of("run script.pto --arg in:in.bin --trace t");
  const std::string text = contents("t");
  EXPECT_THAT(text, StartsWith("aivsim-trace 1\nlaunch {"));
  // cbf43926 is the published check value of CRC-32.
  EXPECT_THAT(text,
              ContainsRegex("\n0 [0-9]+ [0-9]+ [0-9]+ cbf43926 2 #[0-9]+ MTE2 mte_gm_ub - r:gm0:0x0\\+9 "
                            "w:ub:0x200\\+32:dirtied w:ub:0x200\\+9\n"));
  EXPECT_TRUE(text.ends_with(fmt::format("end launch {}\nend trace\n", report["cycles"].get<int>())));
}

TEST_F(Trace, TimesAreInOrderAndCountsAgreeWithTheReport) {
  const Json report = report_of(kSoftmax + "--trace t");
  uint64_t in_functions = 0;
  bool inside = false;
  for (const Words& event : events_in("t")) {
    ASSERT_LE(std::stol(event[1]), std::stol(event[2])) << join(event, " ");
    ASSERT_LE(std::stol(event[2]), std::stol(event[3])) << join(event, " ");
    ASSERT_LE(std::stol(event[3]), report["cycles"]) << join(event, " ");
    inside = event[8] == "function.begin" || (inside && event[8] != "function.end");
    in_functions += inside && !event[8].starts_with("function.") && !event[8].starts_with("loop.") ? 1 : 0;
  }
  EXPECT_EQ(in_functions, report["vector_instructions"]);
}

TEST_F(Trace, RerunsAreIdenticalAndRecordingChangesNothing) {
  for (const std::string& command : {kSoftmax, std::string("op rms_norm --input rand:f16[70,300] --input "
                                                           "rand:f16[300] ")}) {
    EXPECT_EQ(report_of(command + "--trace a"), report_of(command));
    ASSERT_EQ(run(command + "--trace b"), 0);
    ASSERT_EQ(run(command + "--trace c.zst"), 0);
    EXPECT_TRUE(contents("a") == contents("b"));
    EXPECT_THAT(contents("a"), Not(HasSubstr(AIVSIM_SOURCE_DIR "/kernels")));
    EXPECT_LT(std::filesystem::file_size("c.zst"), std::filesystem::file_size("a") / 3);
    EXPECT_TRUE(events_in("c.zst") == events_in("a"));
  }
}

TEST_F(Trace, AnExcerptHasTheLinesOfItsCoresAndCycles) {
  ASSERT_EQ(run(kAdd + "--trace whole"), 0);
  ASSERT_EQ(run(kAdd + "--trace part --trace-cores 0,2:3 --trace-cycles 3000:3100"), 0);
  std::vector<Words> expected = events_in("whole");
  std::erase_if(expected, [](const Words& event) {
    return event[0] == "1" || event[0] == "4" || std::stol(event[1]) > 3100 || std::stol(event[3]) < 3000;
  });
  ASSERT_FALSE(expected.empty());
  EXPECT_TRUE(events_in("part") == expected);
  EXPECT_EQ(run("trace diff part part"), 0);
  EXPECT_EQ(run("trace replay part"), 2);
  EXPECT_THAT(err, HasSubstr("a replay needs a whole one"));
}

TEST_F(Trace, AReplayEqualsAFreshRunUnderAnyTiming) {
  const Words configs{"", "--set vector.ports=3 --set chip.clock_mhz=1000", "--set chip.cores=2",
                      "--set ub.bank_groups=4 --set memory.read_gbps=100", "--no-timing"};
  const std::string spilling = kSoftmax + "--set vector.registers=4 ";
  for (const std::string& command : {kSoftmax, kAdd, spilling}) {
    const std::string shaping = command == spilling ? "--set vector.registers=4 " : "";
    ASSERT_EQ(run(command + (command == kAdd ? "--no-timing" : "") + " --trace t.zst"), 0) << err;
    for (const std::string& config : configs) {
      const Json fresh = report_of(command + config + " --trace fresh");
      EXPECT_EQ(report_of("trace replay t.zst --trace again " + shaping + config), fresh)
          << command << config;
      EXPECT_TRUE(contents("again") == contents("fresh")) << command << config;
    }
  }
}

TEST_F(Trace, AReplayOfOperatorsEqualsAFreshRun) {
  for (const std::string command :
       {"op cumsum --input rand:f32[70000] --attr dim=0 --attr dtype=f32 ",
        "op nonzero --input rand:i32[9,700] ", "op softmax --input rand:f16[33,500] --attr dim=0 "}) {
    ASSERT_EQ(run(command + "--trace t"), 0) << err;
    const Json fresh = report_of(command + "--set vector.ports=1");
    const Json again = report_of("trace replay t --set vector.ports=1");
    for (const char* key : {"cycles", "instructions", "pipes", "diagnostics"})
      EXPECT_EQ(again[key], fresh[key]) << command << key;
  }
}

TEST_F(Trace, AWarmRepeatHitsInL2HasTheSameValuesAndReplays) {
  // Its first run changes its input.
  replace_file("script.pto", kernel_of({ops::copy_in("%g0", "%u0"), ops::flag("MTE2", "MTE3"),
                                        ops::atomic(ops::copy_out("%u0", "%g0"))}));
  for (const std::string& command :
       {kAdd, kScript, std::string("op cumsum --input rand:f32[70000] --attr dim=0 --attr dtype=f32 ")}) {
    const auto values = [&] { return out.substr(out.rfind("\n\n")); };
    const Json cold = report_of(command + "--print 4");
    const std::string expected = values();
    const Json warm = report_of(command + "--print 4 --warm --trace t");
    EXPECT_EQ(values(), expected) << command;
    EXPECT_GT(cold["counters"]["memory.read_bytes"], 0) << command;
    EXPECT_EQ(warm["counters"]["memory.read_bytes"], 0) << command;
    EXPECT_LT(warm["cycles"], cold["cycles"]) << command;
    EXPECT_EQ(report_of("trace replay t")["cycles"], warm["cycles"]) << command;
  }
}

TEST_F(Trace, AReplayRefusesAConfigThatWouldChangeTheInstructions) {
  ASSERT_EQ(run(kSoftmax + "--trace kernel"), 0);
  EXPECT_EQ(run("trace replay kernel --set vector.registers=16"), 2);
  EXPECT_THAT(err, HasSubstr("vector.registers is 16, but the instructions of @softmax were made for 32"));
  ASSERT_EQ(run("op abs --input rand:f32[100] --trace tiled"), 0);
  EXPECT_EQ(run("trace replay tiled --config ascend950-72core"), 2);
  EXPECT_THAT(err, HasSubstr("chip.cores is 72"));
}

TEST_F(Trace, AReplayFindsRacesAndRepeatsWhatNeedsValues) {
  EXPECT_EQ(record(bump(1, false), "--trace race --no-check"), 0);
  EXPECT_EQ(run("trace replay race"), 1);
  EXPECT_THAT(err, ContainsRegex("script.pto:6:[0-9]+: error: .*\\[race\\]"));

  for (const Script& script : {Script{ops::copy_out("%u0", "%g0")}, Script{ops::copy_in("%g8188", "%u0")},
                               Script{ops::wait_flag("V", "MTE3")}}) {
    const int status = record(script, "--trace t --report fresh.json");
    const Json fresh = Json::parse(contents("fresh.json"))["diagnostics"];
    ASSERT_FALSE(fresh.empty());
    EXPECT_EQ(report_of("trace replay t", status)["diagnostics"], fresh);
  }
}

TEST_F(Trace, DiffSaysWhatDiffersAndWhere) {
  ASSERT_EQ(record(bump(), "--trace a"), 0);
  Script moved = bump();
  moved.insert(moved.begin(), {"// a comment", ""});
  Script other = bump();
  other[5] = replaced(other[5], "vadd", "vsub");
  const std::vector<std::tuple<Script, std::string, std::string>> cases{
      {moved, "", "^The traces match.\n$"},
      {bump(), "--no-timing", "^The traces match; timing was not compared"},
      {bump(), "--set vector.drain_cycles=40", "^Only timing differs, first at .*block 0, script.pto:4; "},
      {bump(7), "",
       "^Values differ, first at .*script.pto:5.\n(  [^\n]*\n){3}- .*vbr.*\\(a:[0-9]+\\)\n\\+ .*\\(b:"},
      {other, "--set vector.drain_cycles=40",
       "^Instructions differ, first at .*script.pto:7.*\n- .*vadd.*\n\\+ .*vsub"},
  };
  for (const auto& [script, flags, verdict] : cases) {
    ASSERT_EQ(record(script, "--trace b " + flags), 0) << err;
    EXPECT_EQ(run("trace diff a b"), verdict.starts_with("^The traces match") ? 0 : 1) << verdict;
    EXPECT_THAT(out, ContainsRegex(verdict));
  }
}

TEST_F(Trace, DiffAllowsAToleranceInCyclesOrPercent) {
  const int start = config_with().chip.start_cycles;
  ASSERT_EQ(record(bump(), "--trace a"), 0);
  ASSERT_EQ(record(bump(), fmt::format("--trace b --set chip.start_cycles={}", start + 5)), 0) << err;
  EXPECT_EQ(run("trace diff a b --tolerance 4"), 1);
  EXPECT_EQ(run("trace diff a b --tolerance 5"), 0);
  EXPECT_EQ(run("trace diff a b --tolerance 0.1%"), 1);
  EXPECT_EQ(run("trace diff a b --tolerance 2%"), 0);
  EXPECT_EQ(run("trace diff a b --tolerance soon"), 2);
}

TEST_F(Trace, ADamagedTraceIsRefusedWithItsLine) {
  ASSERT_EQ(record(bump(), "--trace good"), 0);
  ASSERT_EQ(record(bump(), "--trace good.zst"), 0);
  const std::string good = contents("good");
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {"", 1, "this is not a trace"},
      {replaced(good, "trace 1", "trace 2"), 1, "format version 2, but this aivsim reads up to 1"},
      {good.substr(0, good.find("end block")), line_with("good", "end block") - 1, "cut short"},
      {good.substr(0, good.find("V vadd") + 3), line_with("good", "V vadd"), "cut short"},
      {replaced(good, "V vadd", "Q vadd"), line_with("good", "V vadd"), "'Q' is not a pipe"},
      {replaced(good, "w:ub:0x100", "w:ub:0x120"), line_with("good", "end block"), "checksum does not match"},
      {replaced(good, "w:ub:0x100", "w:ub:0x10000000"), line_with("good", "w:ub:0x100"),
       "outside its memory"},
      {replaced(good, "pto.vadd", "pto.vsub"), line_with("good", "end header"), "checksum does not match"},
      {good + good, line_with("good", "end trace") + 1, "more after 'end trace'"},
  };
  for (const auto& [text, line, cause] : cases) {
    replace_file("bad", text);
    for (const char* command : {"trace replay bad", "trace diff good bad"}) {
      EXPECT_EQ(run(command), 2) << cause;
      EXPECT_THAT(err, ContainsRegex(fmt::format("^bad:{}: error: .*{}", line, cause)));
    }
  }
  replace_file("bad.zst", contents("good.zst").substr(0, 300));
  EXPECT_EQ(run("trace replay bad.zst"), 2);
  EXPECT_THAT(err, ContainsRegex("^bad.zst.*cut short"));
}

TEST_F(Trace, NoChangedByteCrashesAReplay) {
  ASSERT_EQ(record(bump(), "--trace good"), 0);
  const std::string good = contents("good");
  std::mt19937 random(8);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  int refused = 0;
  for (int round = 0; round < 200; ++round) {
    std::string text = good;
    text[random() % text.size()] = "09az \n\"#:-"[random() % 10];
    replace_file("bad", text);
    const int status = run("trace replay bad");
    ASSERT_NE(status, 1) << err;
    refused += status == 2 ? 1 : 0;
  }
  EXPECT_GT(refused, 150);
}

}  // namespace
}  // namespace aivsim::testing
