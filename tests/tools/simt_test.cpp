// Threads, from their source to their values, findings and cycles. The kernels are in programs/threads.asc.
#include <cmath>
#include <numbers>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "sim/config/keys.h"
#include "tests/support/kernel.h"
#include "tests/tools/command_line.h"

namespace aivsim::testing {
namespace {

using Json = nlohmann::json;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Simt : public CommandLine {
 protected:
  void launch(const std::string& kernel, int number, int threads, int blocks = 1,
              const std::string& options = "") {
    ASSERT_EQ(execute({"env", "AIVSIM_OPTIONS=--report report.json " + options, build / "threads", kernel,
                       std::to_string(number), std::to_string(threads), std::to_string(blocks)}),
              0)
        << out;
    report = Json::parse(contents("report.json"));
    const std::string bytes = contents("words.bin");
    words = values_from<int32_t>(Bytes(bytes.begin(), bytes.end()));
  }

  /// Such as `error race`.
  Words findings() const {
    Words all;
    for (const Json& finding : report["diagnostics"]) {
      if (finding["kind"] != "failed-call")
        all.push_back(finding["severity"].get<std::string>() + " " + finding["kind"].get<std::string>());
    }
    return all;
  }
  double cycles() const { return report["vector_functions"][0]["cycles"]; }
  double cycles_of(const char* cause) const { return report["vector_functions"][0]["causes"][cause]; }
  int counter(const char* name) const { return report["counters"][name]; }
  float real(size_t at) const { return std::bit_cast<float>(words[at]); }

  /// Of the first that has the text.
  static int line_of(const std::string& text) {
    return line_with(AIVSIM_SOURCE_DIR "/tests/tools/programs/threads.asc", text);
  }

  Json report;
  std::vector<int32_t> words;
  Config usual = config_with();
};

TEST_F(Simt, EachThreadKnowsItsPlaceInThreeDimensions) {
  launch("indices", 0, 0);
  for (int i = 0; i < 360; ++i)
    ASSERT_EQ(words[i],
              i % 5 + 10 * (i / 5 % 4) + 100 * (i / 20 % 3) + 1000 * (i / 60 % 3) + 10000 * (i / 180));
  EXPECT_EQ(words[360], 360);
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Simt, LanesShuffleVoteAndReduceWithinTheirWarp) {
  launch("lanes", 0, 64);
  for (int own = 0; own < 64; ++own) {
    const int first = own / 32 * 32;
    EXPECT_THAT(std::span(words).subspan(size_t{10} * own, 10),
                ElementsAre(own / 8 * 8 + 3, own % 32 < 2 ? own : own - 2, own % 16 >= 14 ? own : own + 2,
                            own ^ 5, 32 * first + 496, (first + 31) / 2, 31, first == 0 ? 1 : 2,
                            own % 2 == 0 ? 0x5555'5555 : 10 * own + 8, own / 4 * 4 + 1))
        << own;
  }
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Simt, TheBuiltInsDoTheSame) {
  launch("built_ins", 0, 32);
  EXPECT_THAT(std::span(words).subspan(40, 4), ElementsAre(7 + 9 + 11 + 11, 496 + 31 - 5, 7, 1 + 4));
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Simt, AtomicUpdatesOfUbAndGmAllCount) {
  launch("atomics", 0, 100, 3);
  EXPECT_THAT(std::span(words).first(9),
              ElementsAre(60, 61, 62, 63, 64, 2099, (6 + 300) % 7, std::bit_cast<int32_t>(150.0F), 255));
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Simt, ALockPassesAmongWarpsAndBlocks) {
  for (const char* options : {"", "--no-timing", "--set chip.cores=1"}) {
    launch("lock", 0, 128, 3, options);
    EXPECT_EQ(words[64], 64 + 3 * 4) << options;
    EXPECT_THAT(findings(), IsEmpty()) << out;
  }
}

TEST_F(Simt, FloatFunctionsRoundTheTrueValue) {
  launch("functions", 0, 256);
  for (size_t i = 0; i < 256; ++i) {
    const long double x = (i + 1) / 64.0L;
    EXPECT_EQ(real(8 * i), static_cast<float>(std::sin(x)));
    EXPECT_EQ(real(8 * i + 1), static_cast<float>(std::exp(x)));
    EXPECT_EQ(real(8 * i + 2), static_cast<float>(std::log(x)));
    EXPECT_EQ(real(8 * i + 3), static_cast<float>(std::sqrt(x)));
    EXPECT_NEAR(std::erf(real(8 * i + 4)), x / 8, 1e-7);
    EXPECT_EQ(real(8 * i + 5), static_cast<float>(x * x * std::sqrt(x)));
    EXPECT_EQ(real(8 * i + 6), static_cast<float>(1 / std::sqrt(x)));
    EXPECT_NEAR(real(8 * i + 7), std::sin(std::numbers::pi_v<long double> * x), 1e-7);
  }
}

TEST_F(Simt, ConversionsHaveTheirRoundingAndSaturateToIntegers) {
  launch("narrow", 3, 1);
  // A third is 1.0101...b / 4. With CTRL as at a launch, a million is not saturated, and is NaN in E4M3.
  EXPECT_THAT(std::span(words).first(7),
              ElementsAre(0x3955'4200, 0x3eab, 0x7f2b, -1, INT32_MAX, 3, 0x4200'3e00));
  EXPECT_THAT(out, HasSubstr("thread 0 has 0.33\n"));
}

TEST_F(Simt, EveryBarrierOfAScanIsMissedWhenItIsLeftOut) {
  launch("scan", 0, 256, 2);
  EXPECT_THAT(findings(), IsEmpty());
  for (int i = 0; i < 512; ++i) {
    const int count = i % 256 + 1;
    ASSERT_EQ(words[i], count * (i / 256 * 256 + 255) - count * (count - 1) / 2) << i;
  }
  for (int barrier = 1; barrier <= 4; ++barrier) {
    for (const int threads : {32, 96, 256}) {
      launch("scan", barrier, threads, 2);
      EXPECT_THAT(findings(), ::testing::Contains("error race").Times(1)) << barrier << " " << threads;
      EXPECT_THAT(out, HasSubstr("asc_syncthreads()"));
    }
  }
}

TEST_F(Simt, AFindingNamesItsThreadsAndItsLineOnce) {
  struct Mistake {
    int number;
    const char* marker;
    const char* finding;
    const char* message;
  };
  for (const auto& [number, marker, finding, message] : std::vector<Mistake>{
           {1, "// some end", "error deadlock", "only 63 of the 64 threads reach this barrier"},
           {2, "// beyond the tile", "error out-of-bounds", "thread 63: writes UB bytes"},
           {3, "// undefined", "warning uninitialized", "thread 0 reads UB"},
           {4, "// misaligned", "error misaligned", "bytes [4, 12) of x"},
           {5, "// two writers", "error race", "thread 1 writes bytes [0, 4) of x, which thread 0 writes"},
           {6, "// beyond the words", "error out-of-bounds", "thread 63 reads bytes [32768, 32772) of x"},
           {7, "// asserts", "error trap", "thread 9: assert(own != 9) failed"},
           {8, "// two blocks", "error race", "a barrier orders only the threads of one block"}}) {
    launch("mistakes", number, 64, number == 8 ? 2 : 1);
    EXPECT_THAT(findings(), ElementsAre(finding)) << out;
    EXPECT_THAT(out, AllOf(HasSubstr(message), HasSubstr(fmt::format("threads.asc:{}: ", line_of(marker)))));
  }
}

TEST_F(Simt, ADivisionByZeroGivesAllOnesAndAWarning) {
  launch("mistakes", 10, 64);
  EXPECT_THAT(std::span(words).first(4), ElementsAre(-1, 3 + 1000, 6 + 500, 9 + 333));
  EXPECT_THAT(findings(), ElementsAre("warning invalid-operand"));
  EXPECT_THAT(out, HasSubstr(fmt::format("threads.asc:{}: ", line_of("// by zero"))));
}

TEST_F(Simt, ABlockMustFitItsBoundsAndLeaveRoomForTheCache) {
  launch("mistakes", 0, 65);
  EXPECT_THAT(out, HasSubstr("65 threads are started, but this function is compiled for at most 64"));
  launch("strided", 0, 2049);
  EXPECT_THAT(out, HasSubstr("a block has from 1 to 2048 threads"));
  launch("mistakes", 9, 64);
  EXPECT_THAT(out, HasSubstr("with threads it may have only 221184"));
  launch("mistakes", 9, 64, 1, "--set simt.least_cache_bytes=32512");
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Simt, ThreadsAreOrderedWithTheOtherPipesAsVectorWorkIs) {
  launch("hybrid", 0, 0);
  EXPECT_THAT(findings(), IsEmpty());
  for (int i = 0; i < 128; ++i) ASSERT_EQ(words[128 + i], 1000 + i);
  const Words flags{"S_V", "MTE2_V", "V_MTE3"};
  for (int left_out = 1; left_out <= 3; ++left_out) {
    launch("hybrid", left_out, 0);
    EXPECT_THAT(out, HasSubstr(fmt::format("`WaitFlag<HardEvent::{}>(EVENT_ID0)` before line {} ",
                                           flags[left_out - 1],
                                           line_of(left_out == 3 ? "DataCopy(all[128]" : "Simt::VF_CALL"))));
  }
}

TEST_F(Simt, AWarpRequestsEachLineThatItsLanesTouch) {
  const std::string fast_memory = "--set simt.load_latency=0 --set simt.request_cycles=50";
  launch("strided", 1, 32, 1, fast_memory);
  const double coalesced = cycles();
  EXPECT_EQ(cycles_of("uncoalesced"), 0);
  for (const int stride : {2, 8, 32}) {
    launch("strided", stride, 32, 1, fast_memory);
    EXPECT_EQ(counter("simt.requests"), stride + 1);
    EXPECT_NEAR(cycles() - coalesced, 50 * (stride - 1), 2);
    EXPECT_NEAR(cycles_of("uncoalesced"), 50 * (stride - 1), 2);
  }
  launch("strided", 0, 256);
  EXPECT_EQ(counter("simt.cache_hits"), 7);
}

TEST_F(Simt, LanesInOneBankOfUbTakeTurns) {
  // The banks are 256 bytes wide in all.
  for (const auto& [stride, passes] : {std::pair(1, 1), {2, 1}, {4, 2}, {16, 8}, {64, 32}, {66, 1}}) {
    launch("banks", stride, 31 + (stride < 66 ? 1 : 0));
    EXPECT_EQ(counter("simt.bank_conflicts"), passes - 1) << stride;
    EXPECT_NEAR(cycles_of("bank_conflict"), (passes - 1) * usual.simt.ub_pass_cycles, 1) << stride;
  }
}

TEST_F(Simt, AtomicUpdatesOfOneLineFollowOneAnother) {
  const std::string no_way_back = "--set simt.load_latency=0";
  launch("collide", 8, 32, 1, no_way_back);
  const double eight = cycles();
  launch("collide", 32, 32, 1, no_way_back);
  EXPECT_NEAR(cycles() - eight, (32 - 8) * usual.simt.atomic_cycles, 20);
  EXPECT_GT(cycles_of("atomic"), 31 * usual.simt.atomic_cycles);
}

TEST_F(Simt, AWarpTakesAsLongAsItsSlowestLane) {
  launch("diverge", 32, 32);
  const double all = cycles();
  EXPECT_EQ(counter("simt.divergent_instructions"), 0);
  launch("diverge", 1, 32);
  EXPECT_NEAR(cycles(), all, 0.01 * all);
  EXPECT_GE(counter("simt.divergent_instructions"), 2 * 400);
  EXPECT_GE(cycles_of("divergence"), 2 * 400 * usual.simt.latency);
  EXPECT_THAT(out, HasSubstr("The instruction counts of threads are estimates"));
}

TEST_F(Simt, BothEndsOfEachKeyRunAndDiffer) {
  for (const Key& key : fixed_keys(usual)) {
    if (!key.name.starts_with("simt.") || key.name == "simt.least_cache_bytes") continue;
    // The ways matter only to a small cache.
    const std::string base = key.name == "simt.cache_ways" ? "--set simt.most_cache_bytes=16384" : "";
    const auto cycles_at = [&](double value) {
      launch("mixture", 3, 96, 1, fmt::format("{} --set {}={}", base, key.name, value));
      EXPECT_THAT(findings(), IsEmpty()) << key.name << out;
      return report["cycles"].get<uint64_t>();
    };
    EXPECT_NE(cycles_at(key.least), cycles_at(key.most)) << key.name;
  }
}

TEST_F(Simt, ATraceIsTheSameEachTimeAndReplaysWithTheCyclesOfARun) {
  launch("mixture", 3, 96, 1, "--trace first.trace");
  launch("mixture", 3, 96, 1, "--trace second.trace");
  EXPECT_EQ(contents("first.trace"), contents("second.trace"));
  for (const char* options :
       {"--set simt.latency=4", "--set simt.request_cycles=9 --set simt.atomic_cycles=7"}) {
    launch("mixture", 3, 96, 1, options);
    ASSERT_EQ(run(std::string("trace replay first.trace --report replayed.json ") + options), 0) << err;
    const Json replayed = Json::parse(contents("replayed.json"));
    EXPECT_EQ(replayed["cycles"], report["cycles"]);
    EXPECT_EQ(replayed["vector_functions"][0]["causes"], report["vector_functions"][0]["causes"]);
  }
}

TEST_F(Simt, TheExampleTransposesFromTheCommandLineWithEveryView) {
  replace_file("x.bin", raw(counting<float>(size_t{64} * 64)));
  const auto transpose = [&](const std::string& flags) {
    return aivsim(
        fmt::format("run {}/kernels/examples/transpose.asc --entry tiled --arg in:x.bin "
                    "--arg out:y.bin:f32[64,64] --arg 64 {}",
                    AIVSIM_SOURCE_DIR, flags));
  };
  ASSERT_EQ(transpose("--grid-dim 2,2 --block-dim 32,32 --html r.html --timeline t.json --vcd w.vcd"), 0)
      << out;
  const std::string bytes = contents("y.bin");
  const std::vector<float> y = values_from<float>(Bytes(bytes.begin(), bytes.end()));
  ASSERT_EQ(y.size(), size_t{64} * 64);
  for (size_t i = 0; i < y.size(); ++i) ASSERT_EQ(static_cast<size_t>(y[i]), i % 64 * 64 + i / 64);
  EXPECT_THAT(contents("r.html"), HasSubstr("cache_miss"));
  EXPECT_NE(transpose("--grid-dim 2,2"), 0);
  EXPECT_THAT(out, HasSubstr("--block-dim"));
}

}  // namespace
}  // namespace aivsim::testing
