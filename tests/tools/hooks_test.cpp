// The hooks that aivsim-c++ puts into scalar code, under each host compiler. programs/hooks_host.cpp receives
// them.
#include <csignal>
#include <fstream>
#include <sstream>

#include <gmock/gmock.h>

#include "tests/tools/command_line.h"

namespace aivsim::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kScalarSource = AIVSIM_SOURCE_DIR "/tests/tools/programs/scalar.asc";

/// A line of hooks_host.cpp's.
struct HookCounts {
  int64_t result = -1;
  int64_t linear = 0;
  int64_t other = 0;
  int64_t read = 0;
  int64_t written = 0;
  int64_t both = 0;
};

uint32_t hash_of(uint32_t trips) {
  uint32_t state = 1;
  for (uint32_t i = 0; i < trips; ++i) state = (state ^ i) * 16777619U;
  return state;
}

class Hooks : public CommandLine, public ::testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    if (!has(GetParam())) GTEST_SKIP() << GetParam() << " is not installed";
    fs::copy_file(kScalarSource, "scalar.asc");
    fs::copy_file(fs::path(kScalarSource).replace_filename("scalar_helper.h"), "scalar_helper.h");
    fs::create_symlink(build / "tests/libhooks_host.a", "host.a");
  }

  bool has(const char* program) { return execute({"env", program, "--version"}) == 0; }

  int compile(const std::string& flags) {
    driver::Words command = driver::split_response_file(flags);
    command.insert(command.begin(), {"env", std::string("AIVSIM_CXX=") + GetParam(), build / "aivsim-c++"});
    return execute(command);
  }
  /// The plain copy of shared_helper() comes first, so the linker would take that.
  int link(const std::string& inputs) {
    return execute(GetParam() + (" -o app -Wl,--whole-archive host.a -Wl,--no-whole-archive " + inputs));
  }
  bool build_app(const std::string& flags = "") {
    return compile("-c scalar.asc " + flags) == 0 && link("scalar.o") == 0;
  }

  HookCounts counts(const std::string& arguments) {
    EXPECT_EQ(execute("./app " + arguments), 0) << arguments << ": " << out;
    HookCounts found;
    std::string name;
    std::istringstream(out) >> name >> found.result >> name >> found.linear >> name >> found.other >> name >>
        found.read >> name >> found.written >> name >> found.both;
    return found;
  }

  /// The instructions of scalar.asc, hooks included, with no number on a local label.
  std::vector<std::string> instructions(const std::string& flags) {
    EXPECT_EQ(compile("-S -o - scalar.asc " + flags), 0) << out;
    std::vector<std::string> found;
    std::istringstream lines(out);
    for (std::string line; std::getline(lines, line);) {
      if (line.size() > 1 && line[0] == '\t' && std::islower(line[1]) != 0)
        found.push_back(line.substr(0, std::min(line.find(".L"), line.find('#'))));
    }
    return found;
  }
};

TEST_P(Hooks, CountEachTripAndKeepEveryValue) {
  ASSERT_TRUE(build_app("-Wall -Wextra -Werror")) << out;
  for (const std::string name : {"hash", "helper"}) {
    const HookCounts few = counts(name + " 10");
    const HookCounts many = counts(name + " 1010");
    EXPECT_EQ(many.result, hash_of(1010));
    // A trip multiplies and steps; and it has an exclusive or and a branch.
    EXPECT_EQ(many.linear - few.linear, 2 * 1000) << name;
    EXPECT_EQ(many.other - few.other, 2 * 1000) << name;
  }
  EXPECT_EQ(counts("collatz 27").result, 111);
  EXPECT_EQ(counts("series 3").result, 1000 + 500 + 333);
  EXPECT_EQ(counts("tiles 7").result, 7 * 7);
  EXPECT_EQ(counts("wide 100").result, 100 * 101 * 201 / 6);
  EXPECT_EQ(counts("inline_assembly 100").result, 100);
  EXPECT_EQ(counts("state 0").result, 1);

  const HookCounts virtual_call = counts("indirect 5");
  EXPECT_EQ(virtual_call.result, 25);
  EXPECT_GT(virtual_call.linear, 0);
  const HookCounts large_frame = counts("large_frame 9");
  EXPECT_EQ(large_frame.result, 5);
  EXPECT_EQ(large_frame.linear + large_frame.other, 0);
}

TEST_P(Hooks, SendEachFormOfAccessToTheAddressGiven) {
  ASSERT_TRUE(build_app()) << out;
  const auto traffic = [&](const std::string& arguments) {
    const HookCounts found = counts(arguments);
    return std::vector{found.result, found.read, found.written, found.both};
  };
  using ::testing::ElementsAre;
  for (const auto& [type, bytes] :
       {std::pair{"int8", 1}, {"uint16", 2}, {"float", 4}, {"int64", 8}, {"double", 8}, {"long_double", 10}})
    EXPECT_THAT(traffic(type + std::string(" 77")), ElementsAre(77, bytes, bytes, 0)) << type;
  EXPECT_THAT(traffic("squares 100"), ElementsAre(99 * 100 * 199 / 6, 400, 400, 0));
  EXPECT_THAT(traffic("updates 5"), ElementsAre(10, 0, 0, 3 * 4));
  EXPECT_THAT(traffic("call_through 5"), ElementsAre(16, 8, 8, 0));
  EXPECT_THAT(traffic("copies 80"), ElementsAre(0, 4 * 80, 3 * 80, 0));
  EXPECT_THAT(traffic("large_argument 39"), ElementsAre(39, 320, 8, 0));
  EXPECT_THAT(traffic("kernel 5"), ElementsAre(10, 4, 6 * 4, 0));
  EXPECT_EQ(counts("mixed 60").result, 1);
}

TEST_P(Hooks, EndAKernelThatExitsOrNeverEnds) {
  ASSERT_TRUE(build_app()) << out;
  int how = 0;
  for (const std::string why : {"the kernel calls exit(3)", "the kernel calls abort()",
                                "the assertion 'how != 2' fails", "endless", "endless", "endless"}) {
    EXPECT_EQ(execute("timeout 20 ./app ends " + std::to_string(how++)), 0);
    EXPECT_EQ(out, "fault: " + why + '\n');
  }
}

TEST_P(Hooks, LeaveHostCodeAlone) {
  ASSERT_TRUE(build_app()) << out;
  // The first is a host function on the fiber, and the others are device functions off it.
  for (const char* arguments : {"host 100", "hash 100 host", "helper 100 host"}) {
    const HookCounts found = counts(arguments);
    EXPECT_EQ(found.result, hash_of(100));
    EXPECT_EQ(found.linear + found.other, 0) << arguments;
  }
  EXPECT_EQ(execute("./app ends 0 host"), 3);
  EXPECT_EQ(execute("./app ends 2 host"), 128 + SIGABRT);
  EXPECT_THAT(out, HasSubstr("how != 2' failed"));
}

TEST_P(Hooks, AreTheSameUnderAllFlags) {
  const std::vector<std::string> plain = instructions("");
  ASSERT_THAT(plain, ::testing::Contains(HasSubstr("aivsim_work")));
  for (const char* flags : {"-O0", "-g", "-O2 -fPIE -fstack-protector-all -fsanitize=address,undefined",
                            "-O3 -g3 -march=native -funroll-loops -fomit-frame-pointer -flto"})
    EXPECT_TRUE(instructions(flags) == plain) << flags;
}

TEST_P(Hooks, SeeEachCallOnce) {
  std::ofstream("scalar.asc") << R"(void mark(int);
__aicore__ void calls(int n) {
  if (n > 3) mark(1);
  mark(2);
  if (n > 3) mark(3);
  for (int i = 0; i < 2; ++i) mark(4);
  if (n == 9)
    mark(5);
  else
    mark(6);
})";
  EXPECT_THAT(instructions(""), ::testing::Contains(HasSubstr("_Z4marki")).Times(6));
}

TEST_P(Hooks, ComeThroughEachWayOfBuilding) {
  ASSERT_TRUE(build_app()) << out;
  const int64_t work = counts("helper 100").other;
  ASSERT_GT(work, 100);
  const auto check = [&](const std::string& inputs) {
    ASSERT_EQ(link(inputs), 0) << out;
    EXPECT_EQ(counts("helper 100").other, work) << inputs;
  };
  ASSERT_EQ(compile("-E scalar.asc -o text.ii"), 0) << out;
  ASSERT_EQ(compile("-S text.ii"), 0) << out;
  check("text.s");

  // Two units have the same inline function.
  std::ofstream("second.asc")
      << "#include \"scalar_helper.h\"\n__aicore__ long f() { return shared_helper(1); }\n";
  ASSERT_EQ(compile("-c -fPIC -MMD second.asc scalar.asc"), 0) << out;
  check("second.o scalar.o");
  ASSERT_EQ(execute("cat second.d"), 0);
  EXPECT_THAT(out, AllOf(HasSubstr("second.o: second.asc"), HasSubstr("scalar_helper.h")));
  ASSERT_EQ(execute(GetParam() + std::string(" -shared second.o scalar.o -o kernels.so")), 0) << out;
  check("./kernels.so");
}

TEST_P(Hooks, RefuseDeviceCodeThatTheyWouldMissOrBreak) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"(void f(int* p) { asm volatile("incl %0" : "+m"(*p)); })", "the inline assembly 'incl"},
      {R"(void f() { asm volatile("1: jmp 1b"); })", "the inline assembly 'jmp"},
      {R"(void f() { asm volatile(".byte 0x90"); })", "the inline assembly '.byte"},
      {R"(__attribute__((target("avx"))) void f(float* p) { *p += 1; })", "the host's instruction 'v"}};
  for (const auto& [function, message] : cases) {
    std::ofstream("odd.asc") << "\n__aicore__ " << function << '\n';
    EXPECT_EQ(compile("-c odd.asc"), 2) << function;
    EXPECT_THAT(out, HasSubstr("odd.asc:2: error: aivsim cannot time and check " + message));
  }
  std::ofstream("host.asc") << "namespace a { " << cases[0].first << " }\nnamespace b { " << cases[3].first
                            << " }\n";
  EXPECT_EQ(compile("-c host.asc"), 0) << out;
}

TEST_P(Hooks, AUnitNamesItsLibraryHeaders) {
  fs::create_directory("vendor");
  std::ofstream("vendor/outer.h") << "#include \"inner.h\"\n";
  std::ofstream("vendor/inner.h") << "int inner;\n";
  std::ofstream("scalar.asc", std::ios::app) << "#include <outer.h>\n";
  ASSERT_TRUE(build_app("-Ivendor")) << out;
  ASSERT_EQ(execute("env LIST_LIBRARIES=1 ./app hash 1"), 0);
  EXPECT_THAT(out, AllOf(HasSubstr("vendor/outer.h\n"), HasSubstr("vendor/inner.h\n"),
                         HasSubstr("/algorithm\n"), HasSubstr("include/ascendc/\n"),
                         Not(HasSubstr("scalar.asc")), Not(HasSubstr("scalar_helper"))));
}

TEST_P(Hooks, LetGdbStepAndPrint) {
  if (!has("gdb")) GTEST_SKIP() << "gdb is not installed";
  ASSERT_TRUE(build_app("-g")) << out;
  ASSERT_EQ(execute("grep -n 'The debugger stops' scalar.asc"), 0);
  execute("gdb -nx -batch -ex 'break scalar.asc:" + out.substr(0, out.find(':')) +
          "' -ex run -ex continue -ex 'print factor' -ex 'print i' -ex next -ex bt --args ./app kernel 27");
  EXPECT_THAT(out, AllOf(HasSubstr("$1 = 27\n$2 = 1\n"), HasSubstr("and steps to here.\n#0 "),
                         ContainsRegex("#1 [^\n]* in kernel [^\n]* at scalar.asc:")));
}

INSTANTIATE_TEST_SUITE_P(Driver, Hooks, ::testing::Values("g++", "clang++"),
                         [](const auto& test) { return test.index == 0 ? "Gcc" : "Clang"; });

}  // namespace
}  // namespace aivsim::testing
