// Call stacks and estimated cycles in findings, reports and traces.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "sim/output/record/outputs.h"
#include "sim/output/report/writers.h"
#include "sim/replay.h"
#include "sim/stream/findings.h"
#include "tests/sim/stacked_script.h"
#include "tests/support/scratch.h"

namespace aivsim::testing {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

TEST(CallNotes, GoIntoTheLibraryAndOutToTheKernel) {
  const SourceLoc inside =
      intern({library_frame("vadd"), library_frame("AscendC::memvec::walk"), library_frame("lib::step", 7),
              library_frame("lib::Norm::lambda"), library_frame("lib::Norm", 6),
              library_frame("lib::Norm", 5), user_frame("body", 12), library_frame("asc_vf_call"),
              user_frame("Process", 30), user_frame("kernel", 90)});
  EXPECT_EQ(format_diagnostic({Severity::kError, "race", "text", {inside, call_of("AscendC::DataCopy", 20)}}),
            R"(src/k.asc:12: error: text [race]
inc/api.h:5: note: in lib::Norm
inc/api.h:7: note: in lib::step
src/k.asc:30: note: called from Process
src/k.asc:90: note: called from kernel
src/k.asc:20: note: the other access
inc/api.h:40: note: in AscendC::DataCopy)");
  EXPECT_EQ(format_diagnostic({Severity::kNote, "print", "text", {inside}}),
            "src/k.asc:12: note: text [print]");
}

TEST(CallNotes, LeaveOutTheMiddleOfALongChain) {
  std::vector<CallFrame> frames;
  for (uint32_t line = 1; line <= 50; ++line) frames.push_back(user_frame(line == 50 ? "kernel" : "f", line));
  EXPECT_EQ(format_diagnostic({Severity::kError, "k", "text", {intern(frames)}}),
            R"(src/k.asc:1: error: text [k]
src/k.asc:2: note: called from f
src/k.asc:3: note: called from f
src/k.asc:4: note: called from f
src/k.asc:50: note: called from kernel, by way of 45 more)");
}

TEST(CallNotes, AStackWithNoFrameOfTheUsersShowsItsOutermost) {
  const SourceLoc loc = intern({library_frame("lib::inner", 3), library_frame("aivsim::outer", 4)});
  EXPECT_EQ(format_diagnostic({Severity::kError, "k", "text", {loc}}),
            "inc/api.h:4: error: text [k]\ninc/api.h:3: note: in lib::inner");
}

TEST(CallNotes, FindingsOnOneLineAreOneWhateverTheirStacks) {
  Findings findings;
  findings.add({Severity::kWarning, "k", "late", {call_of("AscendC::Add", 12, 91)}}, 1);
  findings.add({Severity::kWarning, "k", "early", {call_of("AscendC::Add", 12, 92)}}, 0);
  findings.add({Severity::kWarning, "k", "other", {call_of("AscendC::Add", 13, 92)}}, 0);
  const std::vector<Diagnostic> found = findings.take();
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0].count, 2U);
  EXPECT_EQ(found[0].locations[0].stack->frames.back().line, 92U);
}

/// Line 12 is called from two places, and line 14 is scalar code.
LaunchResult result_with_stacks() {
  LaunchResult result;
  result.timed = true;
  result.blocks = result.cores = 1;
  result.cycles = 1000;
  result.pipes[index_of(Pipe::kScalar)].busy = 800;
  const SourceLoc own = intern({user_frame("Process", 14), user_frame("kernel", 90)});
  result.insts = {{call_of("AscendC::GetValue", 12, 90), "pto.load_scalar", Pipe::kScalar, false, 1, 30},
                  {call_of("AscendC::GetValue", 12, 91), "pto.load_scalar", Pipe::kScalar, false, 1, 120},
                  {call_of("AscendC::GetValue", 12, 90), "scalar", Pipe::kScalar, false, 5, 50, {}, true},
                  {own, "scalar", Pipe::kScalar, false, 900, 600, {}, true}};
  return result;
}

TEST(Estimates, AreCalledSoOnTheTerminal) {
  EXPECT_THAT(terminal_report(result_with_stacks(), config_with()), EndsWith(R"(
k.asc:14                 scalar             60%  PIPE_S, estimated
k.asc:12                 pto.load_scalar    20%  PIPE_S, 25% estimated

Bound by the scalar unit, most of all scalar code (an estimate) at k.asc:14,
  which alone would take 800 of the 1,000 cycles.
That is called from kernel (k.asc:90)
Scalar code is an estimate: 81% of the scalar unit's busy time.
)"));
}

TEST(Estimates, AndStacksHaveKeysInTheJsonReport) {
  LaunchResult result = result_with_stacks();
  result.diagnostics = {{Severity::kError, "race", "text", {call_of("AscendC::Add", 12)}}};
  const auto report = nlohmann::json::parse(json_report(result, config_with()));
  EXPECT_EQ(report["diagnostics"][0]["locations"][0], nlohmann::json::parse(R"({
    "file": "src/k.asc", "line": 12, "column": 0, "stack": [
      {"function": "AscendC::Add", "file": "inc/api.h", "line": 40, "library": true},
      {"function": "Process", "file": "src/k.asc", "line": 12, "library": false},
      {"function": "kernel", "file": "src/k.asc", "line": 90, "library": false}]})"));
  const auto flat = report.flatten();
  const auto expected = nlohmann::json::parse(R"({
    "/pipes/PIPE_S/estimated": 650, "/pipes/PIPE_V/estimated": 0, "/bottleneck/stack/1/function": "kernel",
    "/lines/0/estimated_cycles": 600, "/lines/1/cycles": 200, "/lines/1/estimated_cycles": 50,
    "/lines/1/calls/0/cycles": 120, "/lines/1/calls/0/stack/2/line": 91,
    "/lines/1/calls/1/cycles": 80, "/lines/1/calls/1/stack/2/line": 90})");
  for (const auto& entry : expected.items()) EXPECT_EQ(flat.at(entry.key()), entry.value()) << entry.key();
}

TEST(Estimates, AndStacksAreInTheTableAndThePage) {
  const Scratch scratch;
  const LaunchResult result = result_with_stacks();
  const Code code = lower_text(kernel_of({ops::vector_write("%u0"), ops::vector_write("%u256")}));
  OutputOptions options;
  options.instr_csv = "i.csv";
  options.html = "r.html";
  Outputs outputs(options);
  const Buffers memory;
  const LaunchLabel label;
  const RecordedLaunch recorded{code, config_with(), memory, label, result};
  for (Listener* listener : outputs.listeners()) {
    listener->begin_launch(recorded);
    listener->end_launch();
  }
  outputs.finish();
  EXPECT_THAT(contents("i.csv"),
              HasSubstr("src/k.asc:12: an estimate, from the host's instructions; in "
                        "AscendC::GetValue (api.h:40); called from kernel (k.asc:90)\"\n"));
  const std::string page = contents("r.html");
  EXPECT_THAT(page, HasSubstr(R"("estimatedCycles":600)"));
  EXPECT_THAT(page, HasSubstr("Scalar code is an estimate: 81%"));
  EXPECT_THAT(
      page,
      HasSubstr(
          R"x({"cycles":120,"text":"in AscendC::GetValue (api.h:40), called from kernel (k.asc:91)"})x"));
}

TEST(Estimates, AndStacksAreInTheTimelineAndThePipelineView) {
  const Scratch scratch;
  const Code code = lower_text(kernel_of({ops::vector_write("%u0")}));
  const auto store = std::find_if(code.insts.begin(), code.insts.end(),
                                  [](const Inst& inst) { return inst.form.info->role == Role::kStore; });
  Code stacked = code;
  stacked.insts.at(store->id).form.loc = call_of("lib::\"Fill\"", 12);
  Bytes bytes(kScriptGmBytes);
  Buffers memory;
  const std::vector<uint64_t> arguments{memory.add("%gm", bytes)};
  LaunchResult result = launch(stacked, config_with(), memory, arguments, {});
  result.insts.at(store->id).estimated = true;

  OutputOptions options;
  options.timeline = "t.json";
  options.pipeline_line.emplace();
  Outputs outputs(options);
  const LaunchLabel label;
  const RecordedLaunch recorded{stacked, config_with(), memory, label, result};
  Piece piece;
  piece.events.push_back({&stacked.insts[store->id], 0, EventKind::kInstruction, {.pipe = Pipe::kVector}});
  Times times;
  times.dispatch = times.issue = 1;
  times.retire = 5;
  for (Listener* listener : outputs.listeners()) {
    listener->begin_launch(recorded);
    listener->piece(0, piece, {&times, 1});
    listener->end_launch();
  }
  EXPECT_THAT(outputs.finish(), HasSubstr(" scalar code (an estimate)\n"));
  const auto events = nlohmann::json::parse(contents("t.json"))["traceEvents"];
  const nlohmann::json expected{{"line", "src/k.asc:12"},
                                {"calls", "in lib::\"Fill\" (api.h:40), called from kernel (k.asc:90)"},
                                {"estimated", true}};
  EXPECT_EQ(events.at(events.size() - 2)["args"], expected);
}

TEST(StackedTrace, ReplaysWithTheSameStacksAndCures) {
  const Scratch scratch;
  OutputOptions options;
  options.trace = "k.trace";
  Outputs outputs(options);
  LaunchResult ran = run_as_calls({{ops::copy_in("%g0", "%u0"), "AscendC::DataCopy"},
                                   {ops::vector_read("%u0"), "AscendC::Add"},
                                   {ops::set_flag("V", "S"), "asc_sync_notify"}},
                                  {.listeners = outputs.listeners()}, {{0, 256}});
  outputs.finish();
  ASSERT_EQ(ran.diagnostics.size(), 2U);
  ASSERT_THAT(first_message(ran), HasSubstr("`EnQue`"));
  std::string replayed;
  replay_trace("k.trace", config_with(), {}, [&](const LaunchLabel&, const LaunchResult& result) {
    replayed = json_report(result, config_with());
  });
  // Its text is in no file, where a replay could find it.
  ran.sources = nullptr;
  EXPECT_EQ(replayed, json_report(ran, config_with()));
}

}  // namespace
}  // namespace aivsim::testing
