// What the terminal says of why a kernel is slow, or wrong.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/script.h"
#include "tests/tools/command_line.h"
#include "tools/cli/progress.h"

namespace aivsim::testing {
namespace {

using Json = nlohmann::json;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

constexpr int kTrips = 800;

/// A loop of one function, from line 3. Its body begins on line 6, and `%here` advances a register a trip.
Script looped(const Script& body, const std::string& before = {}) {
  Script script{ops::function(), before, ops::loop("%i", kTrips), ops::advance("%here", "%u0", "%i", 256)};
  script.insert(script.end(), body.begin(), body.end());
  script.insert(script.end(), {ops::kEnd, ops::kEnd});
  return script;
}

std::string binary(const std::string& result, const std::string& op, const std::string& a) {
  return fmt::format("{0} = pto.{1} {2}, {2}, %all : {3}, {3}, {4} -> {3}", result, op, a, ops::kVector,
                     ops::kMask);
}

/// Each trip's product, on line 5, needs the last one's.
Script chain() {
  return {ops::function(),
          fmt::format("%last = scf.for %i = %x0 to %x{0} step %x1 iter_args(%a = %ones) -> ({1}) {{", kTrips,
                      ops::kVector),
          binary("%free", "vadd", "%a"),
          binary("%b", "vmul", "%a"),
          fmt::format("scf.yield %b : {} }}", ops::kVector),
          ops::store("%last", "%u0"),
          ops::kEnd};
}

class Explain : public CommandLine {
 protected:
  int run_script_with(const Script& script, const std::string& flags,
                      const std::string& data = "zero:i32[2048]") {
    replace_file("k.pto", kernel_of(script));
    return run("run k.pto --arg " + data + " " + flags);
  }

  /// Such as `port 7`. The sentence and the bound are checked on the way.
  std::string bottleneck(const Script& script, const std::string& flags = {}) {
    EXPECT_EQ(run_script_with(script, "--no-check --report r.json " + flags, "zero:i32[1048576]"), 0) << err;
    report = Json::parse(contents("r.json"));
    const Json& limit = report["bottleneck"];
    EXPECT_THAT(join(split(out, " \n"), " "), HasSubstr(limit["sentence"].get<std::string>()));
    EXPECT_THAT(limit["sentence"].get<std::string>(),
                HasSubstr(fmt::format(" at k.pto:{},", int{limit["line"]})));
    EXPECT_LE(limit["bound"], report["cycles"]);
    EXPECT_GT(limit["bound"], report["cycles"].get<int>() / 2);
    return fmt::format("{} {}", limit["cause"].get<std::string>(), int{limit["line"]});
  }

  Json report;
};

TEST_F(Explain, NamesADependencyChain) { EXPECT_EQ(bottleneck(chain()), "dependency 5"); }

TEST_F(Explain, NamesABusyPort) {
  const std::string floats = "!pto.vreg<64xf32>";
  const auto exp = [&](int n) {
    return fmt::format("%e{0} = pto.vexp %f, %all : {1}, {2} -> {1} ", n, floats, ops::kMask);
  };
  EXPECT_EQ(bottleneck(looped({ops::load("%in", "%here"),
                               fmt::format("%f = pto.vbitcast %in : {} -> {}", ops::kVector, floats),
                               exp(1) + exp(2) + exp(3), binary("%sum", "vadd", "%in")})),
            "port 8");
}

TEST_F(Explain, NamesABankConflict) {
  // Every lane reads another row of the same bank.
  const std::string offsets =
      ops::count_from("%lanes", 0) +
      fmt::format(" %far = pto.vmuls %lanes, %w128, %all : {0}, i32, {1} -> {0}", ops::kVector, ops::kMask);
  EXPECT_EQ(bottleneck(looped({ops::load("%in", "%here"), ops::gather("%picked", "%here", "%far")}, offsets)),
            "bank_conflict 7");
}

TEST_F(Explain, NamesSpills) {
  std::string loads;
  std::string sums = ops::add("%s0", "%v0", "%v0");
  for (int i = 0; i < 8; ++i) {
    loads += ops::load(fmt::format("%v{}", i), "%here") + " ";
    sums += " " + ops::add(fmt::format("%s{}", i + 1), fmt::format("%s{}", i), fmt::format("%v{}", 7 - i));
  }
  const Script script = looped({loads, sums});
  EXPECT_THAT(bottleneck(script, "--set vector.registers=4"), ContainsRegex("^spills [67]$"));
  EXPECT_THAT(bottleneck(script), ::testing::Not(HasSubstr("spills")));
}

TEST_F(Explain, NamesTheCopyThatBindsAndTellsTheEngineFromMemory) {
  const Script script{ops::copy_in("%g0", "%u0"), ops::loop("%i", 32),
                      ops::advance("%gfrom", "%g0", "%i", 131072),
                      ops::copy_in("%gfrom", "%u1024", {.bytes = 131072}), ops::kEnd};
  EXPECT_EQ(bottleneck(script), "dma 5");
  EXPECT_EQ(bottleneck(script, "--set memory.read_gbps=10"), "memory 5");
  EXPECT_NEAR(report["bottleneck"]["bound"], 32 * 131072 / 10.0 * 1.65, 2000);
}

TEST_F(Explain, TheLinesOfAFunctionAddUpToItsCycles) {
  bottleneck(chain());
  std::map<std::string, uint64_t> causes;
  for (const Json& line : report["lines"]) {
    for (const auto& cause : line["causes"].items()) causes[cause.key()] += cause.value().get<uint64_t>();
    if (line["line"] == 5) {
      EXPECT_EQ(line["executions"], kTrips);
    }
  }
  EXPECT_EQ(Json(causes), report["vector_functions"][0]["causes"]);
  EXPECT_THAT(out, ContainsRegex("hottest lines[^\n]*\nk.pto:5 +pto.vmul +[0-9]+% +dependency"));
}

TEST_F(Explain, ThePipelineViewShowsTripsAndTheirCost) {
  bottleneck(chain(), "--pipeline hot");
  const std::string hot = out;
  const int per_trip = report["vector_functions"][0]["cycles"].get<int>() / kTrips;
  EXPECT_THAT(out, ContainsRegex("Pipeline at k.pto:3,.*\n +3 +5 [ .]*D=*e+E[ .]* port[01] +v[0-9]+ = vmul"));
  EXPECT_THAT(out, ContainsRegex(fmt::format("Cycles in a trip: {}.0[0-9]\n", per_trip)));
  bottleneck(chain(), "--pipeline 4");
  EXPECT_EQ(out, hot);
  bottleneck(chain(), "--pipeline k.pto:4");
  EXPECT_EQ(out, hot);
  EXPECT_EQ(run_script_with(chain(), "--pipeline other.pto:4"), 2);
  EXPECT_THAT(err, HasSubstr("a file whose path ends in 'other.pto'; they come from k.pto"));
  EXPECT_EQ(run_script_with(chain(), "--pipeline k.pto:99"), 2);
  EXPECT_THAT(err, HasSubstr("k.pto:99: error: --pipeline: no instruction begins on this line"));
  bottleneck(chain(), "--pipeline 99");
  EXPECT_THAT(out, HasSubstr("No instruction of a vector function was timed at line 99."));
}

TEST_F(Explain, WatchPrintsTheRegistersOfALine) {
  const Script script{ops::function(), ops::count_from("%lanes", 10),
                      fmt::format(R"(%m = pto.pset_b32 "PAT_VL3" : {})", ops::kMask),
                      ops::store("%lanes", "%u0", "%m"), ops::kEnd};
  EXPECT_EQ(run_script_with(script, "--watch 3"), 0);
  EXPECT_THAT(err, ContainsRegex("^k.pto:3:[0-9]+: note: .*i32\\[64\\].* 10 +11 +12 .* 73"));
  EXPECT_EQ(run_script_with(script, "--watch 4@1 --blocks 2"), 0);
  EXPECT_THAT(err, ContainsRegex("^k.pto:4:.*mask of 64 lanes, from lane 0:\n  11100000 00000000"));
  const std::string by_line = err;
  EXPECT_EQ(run_script_with(script, "--watch ./k.pto:4@1 --blocks 2"), 0);
  EXPECT_EQ(err, by_line);
  EXPECT_EQ(run_script_with(script, "--watch a@b.pto:4"), 2);
  EXPECT_THAT(err, HasSubstr("--watch: no instruction comes from a file whose path ends in 'a@b.pto'"));
  EXPECT_EQ(run_script_with(script, "--watch k.pto"), 2);
  EXPECT_EQ(run_script_with(script, "--watch 99"), 2);
  EXPECT_EQ(run_script_with(script, "--watch 3@1"), 2);
  EXPECT_THAT(err, HasSubstr("there is no block 1"));
}

TEST_F(Explain, ExpectNamesTheFirstElementThatDiffers) {
  replace_file("x.bin", raw({1, 2, -3, 4, -5, NAN}));
  replace_file("near.bin", raw({1, 2, 3, 4.5, 5.25, NAN}));
  replace_file("short.bin", raw({1, 2}));
  const std::string command = "op abs --input in:x.bin:f32[2,3] --output y.bin --expect ";
  EXPECT_EQ(run(command + "near.bin"), 1);
  EXPECT_EQ(err, "near.bin: error: out[1,0] is 4, but 4.5 was expected; 2 of 6 elements differ\n");
  EXPECT_EQ(run(command + "out=near.bin --atol 0.25"), 1);
  EXPECT_THAT(err, HasSubstr("1 of 6"));
  EXPECT_EQ(run(command + "near.bin --rtol 0.12"), 0);
  EXPECT_EQ(run(command + "short.bin"), 1);
  EXPECT_THAT(err, HasSubstr("has 24 bytes, but 8 were expected"));
  EXPECT_EQ(run(command + "z=near.bin"), 2);
  EXPECT_EQ(run(command + "near.bin --rtol=-1"), 2);

  replace_file("zeros.bin", std::string(8191, '\0') + '\1');
  EXPECT_EQ(run_script_with({}, "--expect gm=zeros.bin"), 1);
  EXPECT_THAT(err, HasSubstr("%gm[2047] is 0, but 16777216 was expected"));
}

TEST(Progress, IsDrawnOnlyOnATerminalAndThenWiped) {
  LaunchOptions piped;
  const ProgressBar none(nullptr, piped);
  EXPECT_FALSE(piped.progress);

  std::ostringstream terminal;
  testing::Setup setup{.options = {.blocks = 4, .check = false}};
  {
    const ProgressBar bar(&terminal, setup.options, {});
    run_script(chain(), setup);
  }
  EXPECT_THAT(terminal.str(), ContainsRegex("\\[#* +\\] +[0-9]+% .* M instructions in [0-9]+ s"));
  EXPECT_TRUE(terminal.str().ends_with("\r\x1b[K"));
}

TEST(Progress, RisesToTheWhole) {
  std::vector<double> shares;
  testing::Setup setup{.options = {.blocks = 3, .check = false}};
  setup.options.progress = [&](const LaunchResult&, double share) { shares.push_back(share); };
  run_script(chain(), setup);
  EXPECT_TRUE(std::is_sorted(shares.begin(), shares.end()));
  EXPECT_NEAR(shares.at(shares.size() - 1), 1, 1e-9);
}

}  // namespace
}  // namespace aivsim::testing
