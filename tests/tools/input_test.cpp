// What docs/files.md promises: text as people save it, limits, and runs that are cut short.
#include <csignal>
#include <thread>

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "tests/support/kernel.h"
#include "tests/tools/command_line.h"

namespace aivsim::testing {
namespace {

using ::testing::HasSubstr;

std::string with_line_ends(const std::string& text, const char* end) {
  return join(split(text, "\n"), end) + end;
}

/// `text` is ASCII, and each `~` in it stands for a Chinese character.
std::string saved_as(std::string_view form, const std::string& text) {
  const bool big = form == "UTF-16BE";
  std::string bytes = form == "BOM"        ? "\xef\xbb\xbf"
                      : big                ? "\xfe\xff"
                      : form == "UTF-16LE" ? "\xff\xfe"
                                           : "";
  for (const char c : form == "UTF-8" ? text : with_line_ends(text, form == "CR" ? "\r" : "\r\n")) {
    const std::array<char, 2> unit = c == '~' ? std::array{'\x38', '\x68'} : std::array{c, '\0'};
    bytes += form.starts_with("UTF-16") ? std::string{unit[big ? 1 : 0], unit[big ? 0 : 1]}
             : c != '~'                 ? std::string{c}
             : form == "GBK"            ? "\xba\xcb"
                                        : "\xe6\xa0\xb8";
  }
  return bytes;
}

class Input : public CommandLine {
 protected:
  void expect_refused(const std::string& command, const std::string& text, const std::string& cause) {
    // Only `trace check` cares for the name.
    replace_file("a.case.yaml", text);
    EXPECT_EQ(run(command + " a.case.yaml"), 2) << cause;
    EXPECT_THAT(out + err, ::testing::AllOf(HasSubstr("a.case.yaml:"), HasSubstr(cause)));
  }

  /// Starts a run that would write `kept`, and that never ends by itself.
  pid_t start_endless_trace(rlim_t file_bytes) {
    replace_file("kept", "earlier");
    replace_file("spin.pto", R"(func.func @spin(%n: index) {
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      scf.for %i = %zero to %n step %one { pto.barrier #pto.pipe<PIPE_ALL> }
      return })");
    const pid_t child = fork();
    if (child != 0) return child;
    const rlimit limit{file_bytes, file_bytes};
    setrlimit(RLIMIT_FSIZE, &limit);
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    static_cast<void>(std::signal(SIGINT, SIG_DFL));
    _exit(run("run spin.pto --arg 1000000000000 --trace kept"));
  }

  void expect_nothing_lost() {
    EXPECT_EQ(contents("kept"), "earlier");
    EXPECT_THAT(scratch.names(), ::testing::ElementsAre("kept", "spin.pto"));
  }
};

TEST_F(Input, AnyUsualEncodingGivesTheSameResults) {
  const std::string folder = "a b: \xe6\xa0\xb8";
  make_folder(folder);
  std::string clean;
  for (const char* form : {"UTF-8", "CRLF", "CR", "BOM", "GBK", "UTF-16LE", "UTF-16BE"}) {
    replace_file(folder + "/k.pto",
                 saved_as(form, "\t// ~~\n" + join(split(source_file("kernels/unsqueeze.pto"), "\n"), "\n")));
    replace_file(folder + "/c.yaml", saved_as(form, "# ~~\nchip:\n  clock_mhz:\t1000 # ~\n"));
    replace_file(
        folder + "/s.yaml",
        saved_as(form, "# ~\nbase: c.yaml\nworkloads: [{kernel: k.pto, args: [\"zero:i32[64]\"]}] # ~\n"));
    ASSERT_EQ(run_words({"sweep", folder + "/s.yaml", "--out", "results", "--jobs", "1"}), 0) << form << err;
    if (clean.empty()) clean = out;
    EXPECT_EQ(out, clean) << form;
  }
}

TEST_F(Input, WhatCannotBeReadIsNamed) {
  expect_refused("disasm", "\xff\xfe\x01", "UTF-16");
  expect_refused("trace replay", saved_as("UTF-16LE", "aivsim-trace 1\n"), "in UTF-8");
  expect_refused("config show --config", "chip:\n\tcores: 2\n", "indent with spaces");
  expect_refused("config show --config", "chip: {cores: 2, cores: 3}", "given twice");
  expect_refused("sweep --dry-run", "workloads: [{op: neg, inputs: [rand:f32[$n]]}]",
                 "quote a value that has brackets");
  expect_refused("sweep --dry-run", "vary: {}\nvary: {}", "given twice");
  expect_refused("trace check", "command: a\ncommand: b", "given twice");
}

TEST_F(Input, LimitsAreNamed) {
  std::string laughs = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 40; ++i) laughs += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  for (const char* command : {"config show --config", "sweep --dry-run", "trace check"}) {
    expect_refused(command, laughs, "more than 1000000 nodes");
    expect_refused(command, "a: &a [*a]", "inside what it stands for");
    expect_refused(command, "a: " + times(101, "[") + times(101, "]"), "more than 100 deep");
    expect_refused(command, times(1 << 20, " ") + " ", "larger than the limit");
  }
  expect_refused("disasm", times(202, "module {"), "more than 200 deep");
  expect_refused("disasm", "func.func @k(%b: i1) {" + times(201, "scf.if %b {"), "more than 200 deep");

  std::string made =
      "func.func @k(%p: !pto.ptr<f32, ub>, %i: index) {\n%m = pto.pset_b32 \"PAT_ALL\" : !pto.mask<b32>\n";
  std::string used;
  for (int i = 0; i < 1100; ++i) {
    made += fmt::format("%v{} = pto.vlds %p[%i] : !pto.ptr<f32, ub> -> !pto.vreg<64xf32>\n", i);
    used +=
        fmt::format("pto.vsts %v{}, %p[%i], %m : !pto.vreg<64xf32>, !pto.ptr<f32, ub>, !pto.mask<b32>\n", i);
  }
  expect_refused("disasm", made + used + "return }", "more than 1024 values");
}

TEST_F(Input, AKernelFromWindowsRunsOrItsHeaderIsNamed) {
  replace_file(
      "K.ASC",
      saved_as("BOM", "#include \"k.h\"\n__global__ __aicore__ void k(__gm__ int* x) { *x = kValue; }"));
  replace_file("k.h", saved_as("GBK", "// ~~\nconstexpr int kValue = 7;"));
  EXPECT_EQ(aivsim("run K.ASC --arg zero:i32[1]"), 0) << out;
  EXPECT_THAT(out, HasSubstr("i32[1] = 7"));
  for (const char* header : {"int a;", "\n// ~\n#pragma once"}) {
    replace_file("k.h", saved_as("UTF-16LE", header));
    EXPECT_EQ(aivsim("run K.ASC --arg zero:i32[1]"), 2);
    EXPECT_THAT(out, HasSubstr("UTF-16; save it as UTF-8"));
  }
}

TEST_F(Input, AWrongShapeOfThreadsIsRefused) {
  for (const auto& [shape, cause] :
       {std::pair("1,,2", "one to three counts"), {"64,33", "more than 2048 threads"}}) {
    EXPECT_EQ(run(std::string("run k.asc --block-dim ") + shape), 2);
    EXPECT_THAT(err, HasSubstr(cause));
  }
}

TEST_F(Input, DeepJsonIsRefused) {
  const std::string deep = times(33, "[") + times(33, "]");
  expect_refused("trace replay", "aivsim-trace 1\nlaunch " + deep + "\nend trace\n", "more than 32 deep");
  expect_refused("sweep compare a.case.yaml", deep, "more than 32 deep");
}

TEST_F(Input, TheDriversLimitsAreNamed) {
  replace_file("large.asc", "");
  std::filesystem::resize_file("large.asc", (64 << 20) + 1);
  replace_file("again", "@again");
  for (const auto& [argument, limit] : {std::pair("large.asc", "limit of 64 MiB"),
                                        {"@large.asc", "limit of 16 MiB"},
                                        {"@again", "more than 1000 response files"}}) {
    EXPECT_EQ(execute({build / "aivsim-c++", argument}), 2) << argument;
    EXPECT_THAT(out, HasSubstr(limit));
  }
}

TEST_F(Input, AFullDiskLeavesTheEarlierFile) {
  int status = 0;
  waitpid(start_endless_trace(100'000), &status, 0);
  EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == 2) << status;
  expect_nothing_lost();
}

TEST_F(Input, CtrlCLeavesTheEarlierFile) {
  const pid_t child = start_endless_trace(1 << 30);
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  kill(child, SIGINT);
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT) << status;
  expect_nothing_lost();
}

}  // namespace
}  // namespace aivsim::testing
