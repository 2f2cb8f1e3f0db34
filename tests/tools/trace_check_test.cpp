// `aivsim trace check`, and the project's own golden traces.
#include <gmock/gmock.h>

#include "tests/support/script.h"
#include "tests/tools/command_line.h"

namespace aivsim::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

class TraceCheck : public CommandLine {
 protected:
  TraceCheck() {
    std::filesystem::create_directory("cases");
    write_kernel(256);
    replace_file("cases/a<&>.case.yaml", "command: run copy.pto --arg 'rand:i32[2048]'\n");
  }

  static void write_kernel(int bytes) {
    replace_file("cases/copy.pto", kernel_of({ops::copy_in("%g0", "%u0", {.bytes = bytes})}));
  }
};

TEST_F(TraceCheck, TheExamplesMatchTheirGoldenTraces) {
  EXPECT_EQ(run_words({"trace", "check", AIVSIM_SOURCE_DIR "/tests/golden"}), 0)
      << out << "If the change is meant: build/aivsim trace check tests/golden --update";
  EXPECT_THAT(out, ContainsRegex("\n[5-9] passed, 0 updated, 0 failed"));
}

TEST_F(TraceCheck, FailsUntilTheGoldenTraceIsUpdated) {
  EXPECT_EQ(run("trace check cases"), 1);
  EXPECT_THAT(out, HasSubstr("no golden trace; --update writes one"));
  EXPECT_EQ(run("trace check cases --update"), 0);
  EXPECT_EQ(run("trace check cases"), 0);
  const std::string golden = contents("cases/a<&>.trace");

  write_kernel(512);
  EXPECT_EQ(run("trace check cases --junit out.xml"), 1);
  EXPECT_THAT(out, ContainsRegex("^FAILED +cases/a<&>: Instructions differ.*copy.pto:2"));
  EXPECT_THAT(contents("out.xml"),
              ContainsRegex("tests=\"1\" failures=\"1\" errors=\"0\">\n  <testcase classname=\"trace\" "
                            "name=\"cases/a&#60;&#38;&#62;\"><failure message=\"Instructions differ"));
  EXPECT_EQ(contents("cases/a<&>.trace"), golden);

  EXPECT_EQ(run("trace check cases --update"), 0);
  EXPECT_THAT(contents("cases/a<&>.trace"), HasSubstr("+512"));
}

TEST_F(TraceCheck, ACaseMayHaveItsOwnTolerance) {
  ASSERT_EQ(run("trace check cases --update"), 0);
  const std::string slower =
      fmt::format("command: run copy.pto --arg rand:i32[2048] --set chip.start_cycles={}\n",
                  config_with().chip.start_cycles + 3);
  replace_file("cases/a<&>.case.yaml", slower);
  EXPECT_EQ(run("trace check cases"), 1);
  EXPECT_EQ(run("trace check cases --tolerance 3"), 0);
  replace_file("cases/a<&>.case.yaml", slower + "tolerance: 3\n");
  EXPECT_EQ(run("trace check cases"), 0);
}

TEST_F(TraceCheck, ACaseThatCannotRunKeepsItsGoldenTraceAndStopsNoOther) {
  replace_file("cases/b.case.yaml", "command: run missing.pto\n");
  replace_file("cases/b.trace", "kept");
  EXPECT_EQ(run("trace check cases --update"), 2);
  EXPECT_THAT(out,
              ContainsRegex("^updated .*\nERROR +cases/b: It could not run\n.*missing.pto.*1 with errors"));
  EXPECT_EQ(contents("cases/b.trace"), "kept");
}

TEST_F(TraceCheck, BadCasesAreNamed) {
  for (const auto& [text, cause] :
       {std::pair{"command: run x.pto\ncolour: red\n", "b.case.yaml:2:1: error: .*'colour'"},
        std::pair{"command: rm -r .\n", "must be text that begins with run or op"},
        std::pair{"command: run x.pto\nversion: 2\n", "b.case.yaml:2:1: "}}) {
    replace_file("cases/b.case.yaml", text);
    EXPECT_EQ(run("trace check cases"), 2);
    EXPECT_THAT(err, ContainsRegex(cause));
  }
  std::filesystem::create_directory("empty");
  EXPECT_EQ(run("trace check cases/a<&>.case.yaml empty"), 2);
  EXPECT_THAT(err, HasSubstr("empty: error: there is no case here"));
}

}  // namespace
}  // namespace aivsim::testing
