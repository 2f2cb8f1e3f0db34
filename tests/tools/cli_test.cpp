// The `aivsim` command, as a user meets it.
#include "tools/cli/cli.h"

#include <algorithm>
#include <sstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "isa/base/strings.h"
#include "sim/io/npy.h"
#include "tests/support/kernel.h"
#include "tests/tools/command_line.h"

namespace aivsim::testing {
namespace {

using Json = nlohmann::json;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// Adds %amount to the first element, then runs the statements that replace `{}`, on line 7.
constexpr std::string_view kBump = R"(func.func @bump(%data: !pto.ptr<f32, gm>, %amount: f32) {{
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  %old = pto.load_scalar %data[%c0] : !pto.ptr<f32, gm> -> f32
  %new = arith.addf %old, %amount : f32
  pto.store_scalar %new, %data[%c0] : !pto.ptr<f32, gm>, f32
  {}
  return
}}
)";

std::string npy(const char* description, const std::vector<float>& values) {
  return npy_header(zero_tensor(description, {})) + raw(values);
}

class Cli : public CommandLine {
 protected:
  Cli() {
    std::filesystem::create_directory_symlink(AIVSIM_SOURCE_DIR "/kernels", "kernels");
    write_bump("");
    replace_file("x.bin", raw({1, 2}));
  }

  static void write_bump(const std::string& more) { replace_file("bump.pto", fmt::format(kBump, more)); }
};

TEST_F(Cli, EveryExampleRunsSilentlyByTheCommandAtItsTop) {
  constexpr std::string_view kPrompt = "//   build/aivsim ";
  size_t examples = 0;
  for (const auto& entry : std::filesystem::directory_iterator("kernels")) {
    if (entry.path().extension() != ".pto") continue;
    SCOPED_TRACE(entry.path());
    const std::string text = contents(entry.path());
    ASSERT_THAT(text, HasSubstr(fmt::format("{}run {} ", kPrompt, entry.path().string())));
    const size_t start = text.find(kPrompt) + kPrompt.size();
    EXPECT_EQ(run(text.substr(start, text.find('\n', start) - start) + " --needless-sync"), 0);
    EXPECT_EQ(err, "");
    EXPECT_THAT(out, ContainsRegex("\ncycles +[1-9]"));
    ++examples;
  }
  EXPECT_GE(examples, 4U);
}

TEST_F(Cli, InformationGoesToStandardOutput) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--version", "^aivsim [0-9]+\\.[0-9]+\\.[0-9]+\n$"},
      {"--help", "aivsim run .*aivsim disasm .*aivsim list .*aivsim config .*Exit status"},
      {"run --help", "^Usage: aivsim run .*inout:PATH.*--report"},
      {"help disasm", "^Usage: aivsim disasm "},
      {"list instructions", "pto.vusqz +Lane i"},
      {"list dtypes", "\nbf16 +[A-Z_]*BF16 +16 +2 +27\n"},
      {"list configs", "ascend950-64core +64 cores at 1650 MHz \\(default\\)\n"},
      {"config show", "\n  cores: 64 +# documented "},
      {"config show --config ascend950-72core --set vector.ports=3", "cores: 72 .*\n  ports: 3 +# user "},
      {"disasm kernels/add.pto", "0 spills.*v[0-9]+ = vadd.f32 v[0-9]+, v[0-9]+, p[0-9]"},
      {"disasm kernels/softmax.pto --set vector.registers=4", " [1-9][0-9]* spills?,"},
  };
  for (const auto& c : cases) {
    EXPECT_EQ(run(c.first), 0) << c.first;
    EXPECT_EQ(err, "") << c.first;
    EXPECT_THAT(out, ContainsRegex(c.second)) << c.first;
  }
}

TEST_F(Cli, TheCountersPageIsCurrent) {
  ASSERT_EQ(run("list counters --markdown"), 0);
  EXPECT_EQ(out, contents(AIVSIM_SOURCE_DIR "/docs/counters.md"));
}

TEST_F(Cli, ReadsAndWritesRawAndNumPyFiles) {
  replace_file("y.npy", npy("f32[2,1]", {10, 20}));
  ASSERT_EQ(run("run kernels/add.pto --arg in:x.bin --arg in:y.npy --arg out:z.bin:f32[2] --arg 2"), 0)
      << err;
  EXPECT_EQ(contents("z.bin"), raw({11, 22}));
  ASSERT_EQ(run("run kernels/add.pto --arg in:z.bin --arg in:x.bin --arg out:z.npy:f32[1,3] --arg 0x2"), 0)
      << err;
  EXPECT_EQ(contents("z.npy"), npy("f32[1,3]", {12, 24, 0}));
  EXPECT_THAT(out, HasSubstr("\n%z: f32[1,3] = 12 24 0\n"));
}

TEST_F(Cli, RewritesInoutFilesAndNoOthers) {
  replace_file("y.npy", npy("f32[2,1]", {10, 20}));
  EXPECT_EQ(run("run bump.pto --arg inout:x.bin --arg +1.5"), 0) << err;
  EXPECT_EQ(run("run bump.pto --arg inout:y.npy --arg -3"), 0) << err;
  const std::set<std::string> before = scratch.names();
  for (const std::string spec : {"in:x.bin", "rand:f32[2]", "zero:f32[2]"})
    EXPECT_EQ(run("run bump.pto --arg " + spec + " --arg=1e3"), 0) << err;
  EXPECT_EQ(contents("x.bin"), raw({2.5, 2}));
  EXPECT_EQ(contents("y.npy"), npy("f32[2,1]", {7, 20}));
  EXPECT_EQ(scratch.names(), before);
}

TEST_F(Cli, RandomInputsRepeatAndDifferBetweenArguments) {
  const std::string kernel = "run kernels/add.pto --arg ";
  ASSERT_EQ(run(kernel + "rand:f32[9] --arg zero:f32[9] --arg out:first:f32[9] --arg 9"), 0) << err;
  ASSERT_EQ(
      run(kernel + "rand:f32[9] --arg zero:f32[9] --arg out:again:f32[9] --arg 9 --no-timing --no-check"), 0);
  ASSERT_EQ(run(kernel + "zero:f32[9] --arg rand:f32[9] --arg out:second:f32[9] --arg 9"), 0);
  EXPECT_EQ(contents("first"), contents("again"));
  EXPECT_NE(contents("first"), contents("second"));
}

TEST_F(Cli, PrintShowsInputsAndResults) {
  ASSERT_EQ(run("run kernels/add.pto --arg in:x.bin --arg in:x.bin --arg zero:f32[3] --arg 2 --print 2"), 0)
      << err;
  EXPECT_THAT(out, HasSubstr("\n%x: f32[2]\n  0: 1 2\n%y: f32[2]\n  0: 1 2\n%z: f32[3]\n  0: 2 4 ...\n"));
  ASSERT_EQ(run("run kernels/unsqueeze.pto --arg zero:i32[64] --print all"), 0) << err;
  EXPECT_THAT(out, HasSubstr("  48: 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63\n"));
}

TEST_F(Cli, TakesAnyFileName) {
  const std::string name = "a \"b\": \xe6\xa0\xb8\\";
  replace_file(name + ".pto", source_file("kernels/unsqueeze.pto"));
  ASSERT_EQ(
      run_words({"run", name + ".pto", "--arg", "out:" + name + ":i32[64]", "--report", name + ".json"}), 0);
  EXPECT_EQ(contents(name).size(), 256U);
  EXPECT_EQ(Json::parse(contents(name + ".json")).at("vector_functions").at(0).at("file"), name + ".pto");
}

TEST_F(Cli, TheReportsSharesAddUpToItsTotals) {
  ASSERT_EQ(
      run("run kernels/add.pto --blocks 3 --arg rand:f32[40000] --arg rand:f32[40000] --arg zero:f32[40000] "
          "--arg 40000 --set chip.cores=2 --set chip.clock_mhz=500 --report r.json"),
      0)
      << err;
  const Json report = Json::parse(contents("r.json"));
  const auto sum = [](const Json& parts) {
    uint64_t total = 0;
    for (const Json& part : parts) total += part.get<uint64_t>();
    return total;
  };
  const uint64_t cycles = report.at("cycles");
  EXPECT_DOUBLE_EQ(report.at("time_us").get<double>(), cycles / 500.0);
  EXPECT_EQ(report.at("bytes_in"), 320000);
  EXPECT_EQ(report.at("diagnostics"), Json::array());
  EXPECT_EQ(report.at("pipes").size(), 4U);
  for (const Json& pipe : report.at("pipes"))
    EXPECT_EQ(sum({pipe.at("busy"), pipe.at("idle")}) + sum(pipe.at("waiting_for")), 2 * cycles) << pipe;
  EXPECT_TRUE(report.at("pipes").at("PIPE_V").at("waiting_for").contains("flag PIPE_MTE2 -> PIPE_V id 0"));
  const Json& function = report.at("vector_functions").at(0);
  EXPECT_EQ(function.at("launches"), 10);
  EXPECT_EQ(function.at("cycles"), sum(function.at("causes")));
  EXPECT_EQ(report.at("counters").at("ub.vector_writes"), 40000 / 64);
  for (const std::string module :
       {"vector_registers", "mask_registers", "mask_spr", "scalar", "mte2", "mte3", "memory"})
    EXPECT_THAT(report.at("counters").dump(), HasSubstr("\"" + module + "."));
}

TEST_F(Cli, AFaultExitsOneWithItsLineAndAReportButNoData) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"out-of-bounds", "%far = pto.load_scalar %data[%c9] : !pto.ptr<f32, gm> -> f32"},
      {"misaligned",
       "%n = arith.constant 4 : i64 %ub = pto.castptr %n : i64 -> !pto.ptr<f32, ub> "
       "pto.mte_ub_gm %ub, %data, %n nburst(%n, %n, %n) : !pto.ptr<f32, ub>, !pto.ptr<f32, gm>, i64, i64, "
       "i64, i64"},
      {"deadlock", R"(pto.wait_flag["PIPE_MTE2", "PIPE_V", "EVENT_ID0"])"},
      {"instruction-limit",
       "%c1 = arith.constant 1 : index %n = arith.constant 999999 : index "
       "scf.for %i = %c0 to %n step %c1 { pto.barrier #pto.pipe<PIPE_ALL> }"},
  };
  for (const auto& c : cases) {
    write_bump(c.second);
    for (const std::string more :
         {"inout:x.bin", "out:new.bin:f32[2] --no-timing", "inout:x.bin --no-check"}) {
      SCOPED_TRACE(c.first + ", " + more);
      std::filesystem::remove("r.json");
      EXPECT_EQ(run("run bump.pto --max-instructions 9999 --report r.json --arg " + more + " --arg 1"), 1);
      EXPECT_THAT(err, ContainsRegex("bump.pto:7:[0-9]+: error: .*\\[" + c.first));
      EXPECT_EQ(out, "");
      EXPECT_EQ(contents("x.bin"), raw({1, 2}));
      EXPECT_EQ(scratch.names(), (std::set<std::string>{"bump.pto", "kernels", "r.json", "x.bin"}));
      const Json finding = Json::parse(contents("r.json")).at("diagnostics").at(0);
      EXPECT_EQ(finding.at("kind"), c.first);
      EXPECT_EQ(finding.at("locations").at(0).at("line"), 7);
    }
  }
}

TEST_F(Cli, AWarningFailsOnlyWithWerror) {
  write_bump(R"(pto.set_flag["PIPE_MTE2", "PIPE_V", "EVENT_ID0"])");
  EXPECT_EQ(run("run bump.pto --arg inout:x.bin --arg 1 --werror"), 1);
  EXPECT_EQ(contents("x.bin"), raw({1, 2}));
  EXPECT_EQ(run("run bump.pto --arg inout:x.bin --arg 1"), 0);
  EXPECT_THAT(err, StartsWith("bump.pto:7:3: warning: "));
  EXPECT_EQ(contents("x.bin"), raw({2, 2}));
}

TEST_F(Cli, AFlagOrACommentSilencesAKindOrALine) {
  const std::string left_set = R"(pto.set_flag["PIPE_MTE2", "PIPE_V", "EVENT_ID0"])";
  const auto status = [&](const std::string& line, const std::string& flags) {
    write_bump(line);
    return run("run bump.pto --arg in:x.bin --arg 1 --werror " + flags);
  };
  for (const char* flag : {"deadlock", "7", "bump.pto:7", "deadlock@7"})
    EXPECT_EQ(status(left_set, std::string("--ignore ") + flag), 0) << flag << err;
  for (const char* flag : {"race", "6", "other.pto:7", "race@7"})
    EXPECT_EQ(status(left_set, std::string("--ignore ") + flag), 1) << flag;
  EXPECT_EQ(status(left_set + " // aivsim: ignore", ""), 0);
  EXPECT_EQ(status(left_set + " // aivsim: ignore race, deadlock for the next kernel", ""), 0);
  EXPECT_EQ(status(left_set + " // aivsim: ignore race", ""), 1);
  // What stops a launch is always told.
  EXPECT_EQ(status(R"(pto.wait_flag["PIPE_MTE2", "PIPE_V", "EVENT_ID0"])", "--ignore deadlock"), 1);
  EXPECT_THAT(err, HasSubstr("[deadlock]"));
}

TEST_F(Cli, ABadKernelExitsTwoWithItsLine) {
  for (const std::string statement :
       {"%a = arith.addf %old %new : f32", "%a = arith.addf %old, %c0 : f32", "pto.no_such_thing"}) {
    write_bump(statement);
    for (const std::string command : {"run bump.pto --arg in:x.bin --arg 1", "disasm bump.pto"}) {
      EXPECT_EQ(run(command), 2) << statement;
      EXPECT_THAT(err, ContainsRegex("^bump.pto:7:[0-9]+: error: ")) << statement;
    }
  }
}

TEST_F(Cli, BadUsageExitsTwoWithItsCauseAndTouchesNoFile) {
  replace_file("f64.npy", npy("f64[1]", {0, 0}));
  replace_file("numpy.bin", npy("f32[1]", {0}));
  replace_file("x.csv", "1,2\n");
  replace_file("x.npy.gz", "1234");
  replace_file("chip.yaml", "vector:\n  prots: 3\n");
  const std::set<std::string> before = scratch.names();
  const std::string good = "run bump.pto --arg inout:x.bin --arg 1 ";
  const auto with = [](const std::string& spec) { return "run bump.pto --arg " + spec + " --arg 1"; };
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "aivsim: error: no command"},
      {"walk", "unknown command 'walk'"},
      {"bump.pto", "use `aivsim run bump.pto`"},
      {"list things", "cannot list 'things'"},
      {"config", "'show' is missing"},
      {"run", "the kernel file is missing"},
      {"run none.pto", "none.pto: error: cannot read"},
      {good + "extra", "unexpected 'extra'"},
      {good + "--block 2", "did you mean '--blocks'?"},
      {good + "--blocks", "--blocks"},
      {good + "--blocks 0", "--blocks must be a whole number from 1"},
      {good + "--blocks -1", "--blocks must be a whole number from 1"},
      {good + "--print some", "--print takes a count or 'all'"},
      {good + "--entry other", "other"},
      {good + "--config chip.yaml",
       "chip.yaml:2:3: error: unknown config key 'vector.prots'; the nearest is"},
      {good + "--config ascend910", "neither a file nor a preset"},
      {good + "--set vector.ports=0", "vector.ports must be a whole number"},
      {good + "--report none/r.json", "none/r.json: error: cannot write"},
      {good + "--report ./bump.pto", "would replace the kernel"},
      {good + "--report x.bin", "would replace the data of %data"},
      {good + "--arg 2",
       "bump.pto:1:1: error: @bump(%data: !pto.ptr<f32, gm>, %amount: f32) takes 2 arguments"},
      {"run bump.pto --arg in:x.bin --arg 1,5", "argument 2 (%amount: f32), '1,5': expected a number"},
      {"run bump.pto --arg in:x.bin --arg 1e39", "outside the range of f32"},
      {"run kernels/softmax.pto --arg in:x.bin --arg zero:f32[2] --arg 1 --arg 1.5",
       "a whole number that fits index"},
      {good + "--report -", "needs a file name, not '-'"},
      {with("x.bin"), "expected in:PATH, inout:PATH"},
      {with("out:y.bin"), "out:PATH:TYPE[SHAPE]"},
      {with("in:none.bin"), "'in:none.bin': cannot read"},
      {with("in:f64.npy"), "the data is f64, but the kernel takes f32"},
      {with("in:numpy.bin"), "this is a NumPy file"},
      {with("in:x.csv"), ".csv files are not supported"},
      {with("in:x.npy.gz"), ".gz files are not supported"},
      {with("out:y.npz:f32[2]"), ".npz files are not supported"},
      {"run bump.pto --arg out:f64.npy:f32[2] --arg 1 --expect f64.npy",
       "would replace the file of --expect"},
      {good + "--ignore races", "'races' is not among the kinds race, deadlock"},
      {good + "--ignore race@x", "--ignore takes KIND, [FILE:]LINE or KIND@[FILE:]LINE"},
      {with("rand:f16[2]"), "the data is f16, but the kernel takes f32"},
      {with("rand:f31[2]"), "unknown type 'f31'"},
      {with("zero:f32"), "expected a type and shape"},
      {with("zero:f32[2x3]"), "'2x3' is not a size"},
      {with("zero:f32[99999999,99999999]"), "larger than the limit"},
      {with("out:none/y.bin:f32[2]"), "cannot write"},
      {with("out:bump.pto:f32[2]"), "would replace the kernel"},
      {"run kernels/add.pto --arg inout:x.bin --arg zero:f32[2] --arg out:./x.bin:f32[2] --arg 2",
       "%x is saved to the same file"},
  };
  for (const auto& c : cases) {
    EXPECT_EQ(run(c.first), 2) << c.first;
    EXPECT_THAT(err, HasSubstr(c.second)) << c.first;
    EXPECT_EQ(out, "") << c.first;
  }
  EXPECT_EQ(scratch.names(), before);
  EXPECT_EQ(contents("x.bin"), raw({1, 2}));
}

TEST_F(Cli, OutputThatCannotBeWrittenIsAnError) {
  std::ostream closed(nullptr);
  std::ostringstream errors;
  EXPECT_EQ(run_cli({"--version"}, closed, errors), 2);
  EXPECT_THAT(errors.str(), HasSubstr("cannot write to standard output"));
}

}  // namespace
}  // namespace aivsim::testing
