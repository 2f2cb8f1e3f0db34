// Queues, blocks, hangs and budgets, each with and without timing. Scripts start on line 2.
#include <gmock/gmock.h>

#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

using namespace ops;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Executing : public ::testing::TestWithParam<bool> {
 protected:
  /// Element k of the buffer starts as k.
  static Outcome run(const Script& script, LaunchOptions options = {}) {
    options.timing = GetParam();
    return run_script(script, {{bytes_from(counting(kScriptGmBytes / 4))}, {}, {"chip.cores=4"}, options});
  }

  /// Every `step`th element from byte `first`.
  static std::vector<int32_t> elements(const Outcome& outcome, size_t first, size_t count, size_t step = 1) {
    std::vector<int32_t> picked;
    for (size_t k = 0; k < count; ++k)
      picked.push_back(values_from<int32_t>(outcome.buffers[0]).at(first / 4 + k * step));
    return picked;
  }
};

INSTANTIATE_TEST_SUITE_P(Timing, Executing, ::testing::Bool(), ::testing::PrintToStringParamName());

TEST_P(Executing, AWaitMayPrecedeItsSet) {
  const Outcome outcome = run({wait_flag("V", "MTE3"), copy_out("%u256", "%g4096"), wait_flag("MTE2", "V"),
                               function(), load("%a", "%u0"), add("%b", "%a", "%ones"), store("%b", "%u256"),
                               kEnd, set_flag("V", "MTE3"), copy_in("%g0", "%u0"), set_flag("MTE2", "V")});
  EXPECT_EQ(outcome.diagnostics(), "");
  EXPECT_THAT(elements(outcome, 4096, 4, 21), ElementsAre(1, 22, 43, 64));
}

TEST_P(Executing, AQueuedCommandKeepsItsOperandsAndModes) {
  const Outcome outcome = run({wait_flag("MTE2", "MTE3"), loop("%i", 3), advance("%gto", "%g4096", "%i", 256),
                               advance("%from", "%u0", "%i", 32), atomic(copy_out("%from", "%gto", {4})),
                               kEnd, copy_in("%g0", "%u0"), set_flag("MTE2", "MTE3")});
  EXPECT_EQ(outcome.diagnostics(), "");
  EXPECT_THAT(elements(outcome, 4096, 3, 64), ElementsAre(1024 + 0, 1088 + 8, 1152 + 16));
}

TEST_P(Executing, ABufferPassesFromPipeToPipeInProgramOrder) {
  // MTE2 cannot start until the last line, and MTE3 must still let it go first.
  const Outcome outcome = run({wait_flag("V", "MTE2"), loop("%i", 3), advance("%gfrom", "%g0", "%i", 256),
                               advance("%gto", "%g4096", "%i", 256), get_buf("MTE2", 5),
                               copy_in("%gfrom", "%u0"), rls_buf("MTE2", 5), get_buf("MTE3", 5),
                               copy_out("%u0", "%gto"), rls_buf("MTE3", 5), kEnd, set_flag("V", "MTE2")});
  EXPECT_EQ(outcome.diagnostics(), "");
  EXPECT_THAT(elements(outcome, 4096, 3, 64), ElementsAre(0, 64, 128));
}

TEST_P(Executing, MoreBlocksThanCoresEachKnowTheirNumber) {
  const Outcome outcome =
      run({"%n = pto.get_block_num", "%tens = arith.muli %n, %l10 : i64",
           "%sum = arith.addi %tens, %block_i64 : i64", "%value = arith.trunci %sum : i64 to i32",
           advance("%gmine", "%g0", "%block", 4), store_direct("%value", "%gmine")},
          {.blocks = 7});
  EXPECT_EQ(outcome.diagnostics(), "");
  EXPECT_EQ(outcome.result.cores, 4U);
  EXPECT_THAT(elements(outcome, 0, 8), ElementsAre(70, 71, 72, 73, 74, 75, 76, 7));
}

TEST_P(Executing, ABlockInheritsNothingFromTheOneBeforeIt) {
  const Outcome outcome = run({load_scalar("%old", "%u0"), advance("%gmine", "%g0", "%block", 4),
                               store_direct("%old", "%gmine"), store_scalar("%w5", "%u0")},
                              {.blocks = 6});
  EXPECT_THAT(elements(outcome, 0, 6), ::testing::Each(-1));
  ASSERT_EQ(summary_of(outcome.result), "warning uninitialized 2");
  EXPECT_EQ(outcome.result.diagnostics[0].count, 6U);
}

TEST_P(Executing, ABarrierAcrossCoresShowsEachBlockTheOthersWork) {
  // Twice over, each block takes the element of the block above it.
  const Outcome outcome =
      run({advance("%gmine", "%g0", "%block", 4), advance("%gnext", "%g4", "%block", 4), loop("%i", 2),
           load_direct("%v", "%gnext"), kSyncAll, store_direct("%v", "%gmine"), kSyncAll, kEnd},
          {.blocks = 4});
  EXPECT_EQ(outcome.diagnostics(), "");
  EXPECT_THAT(elements(outcome, 0, 4), ElementsAre(2, 3, 4, 4));
}

TEST_P(Executing, ABarrierAcrossCoresThatCannotOpenIsADeadlock) {
  EXPECT_THAT(run({kSyncAll}, {.blocks = 5}).diagnostics(),
              AllOf(HasSubstr("[deadlock"), HasSubstr("5 blocks on 4 cores")));
  for (const int block : {0, 2}) {
    const Outcome outcome = run({only_block(block), kSyncAll, kEnd}, {.blocks = 3});
    EXPECT_EQ(summary_of(outcome.result), "error deadlock 3");
    EXPECT_THAT(outcome.diagnostics(), HasSubstr("finished without reaching it"));
  }
}

TEST_P(Executing, ADeadlockNamesEachBlockedPipeWithItsCounts) {
  const Outcome outcome = run({flag("MTE2", "V", 3), wait_flag("MTE2", "V", 3), set_flag("V", "MTE2"),
                               wait_flag("V", "MTE2"), set_flag("MTE2", "V", 3), barrier("ALL")},
                              {.check = false});
  EXPECT_EQ(summary_of(outcome.result), "error deadlock 3 5 7");
  EXPECT_THAT(
      outcome.diagnostics(),
      AllOf(HasSubstr("PIPE_V waits on line 3 for flag PIPE_MTE2 -> PIPE_V id 3 (sets: 1, waits: 2)"),
            HasSubstr("PIPE_MTE2 waits on line 5 for flag PIPE_V -> PIPE_MTE2 id 0 (sets: 0, waits: 1)"),
            HasSubstr("PIPE_S waits on line 7 for the other pipes")));
}

TEST_P(Executing, OtherWaysToHang) {
  EXPECT_EQ(summary_of(run({set_flag("MTE2", "V", 0), wait_flag("MTE2", "V", 1)}).result),
            "error deadlock 3");
  EXPECT_EQ(summary_of(run({wait_flag("V", "S"), set_flag("V", "S")}).result), "error deadlock 2");
  EXPECT_EQ(summary_of(run({loop("%i", 100'000), wait_flag("MTE2", "V"), kEnd}).result), "error deadlock 3");
  EXPECT_THAT(run({get_buf("MTE2", 2), get_buf("V", 2)}).diagnostics(),
              HasSubstr("PIPE_V waits on line 3 for buffer 2 (earlier acquires: 1, releases: 0)"));
}

TEST_P(Executing, AFlagFromAPipeToItselfIsRefused) {
  const Outcome outcome = run({flag("MTE2", "MTE2")});
  EXPECT_EQ(summary_of(outcome.result), "error deadlock 2");
  EXPECT_THAT(outcome.diagnostics(), HasSubstr("to itself; use `pto.barrier #pto.pipe<PIPE_MTE2>`"));
  EXPECT_THAT(run({wait_flag("V", "V")}).diagnostics(), HasSubstr("to itself; remove it"));
}

TEST_P(Executing, FlagsAndBuffersOutOfBalanceAtExitAreWarnings) {
  const Script script{flag("V", "MTE3"), set_flag("V", "MTE3"), get_buf("V", 4), rls_buf("MTE2", 6)};
  const Outcome outcome = run(script);
  EXPECT_EQ(summary_of(outcome.result), "warning deadlock 3; warning deadlock 4; warning deadlock 5");
  EXPECT_THAT(outcome.diagnostics(),
              AllOf(HasSubstr("id 0 is still set at exit (sets: 2, waits: 1)"),
                    HasSubstr("buffer 4 is still held at exit (acquires: 1, releases: 0)"),
                    HasSubstr("buffer 6 is released by PIPE_MTE2, which does not hold it")));
  EXPECT_EQ(run(script, {.check = false}).diagnostics(), "");
}

TEST_P(Executing, PrintsComeInOrderBlockByBlock) {
  const auto prints = [](int trips, LaunchOptions options) {
    std::vector<std::string> texts;
    const Outcome outcome =
        run({loop("%i", trips), R"(pto.print ins("i=%d", %i : index))", kEnd}, std::move(options));
    for (const Diagnostic& print : outcome.result.diagnostics) texts.push_back(print.message);
    EXPECT_EQ(outcome.result.count(Severity::kNote), texts.size());
    return texts;
  };
  EXPECT_THAT(prints(2, {.check = false}), ElementsAre("i=0", "i=1"));
  const std::vector<std::string> many = prints(1500, {.blocks = 2});
  ASSERT_EQ(many.size(), 1001U);
  EXPECT_EQ(many[999], "i=999 (block 0)");
  EXPECT_EQ(many[1000], "2000 more prints are left out");
}

TEST(Printing, ALineStaysOpenUntilAPrintOrTheBlockEndsIt) {
  const Outcome outcome = run_text(R"(func.func @k() {
    %c = arith.constant 5 : i32
    pto.print ins("%d%% and %", %c : i32)
    pto.print ins("%d%%", %c : i32)
    pto.print ins("last %d%", %c : i32)
    return
  })");
  EXPECT_THAT(outcome.result.diagnostics, ElementsAre(::testing::Field(&Diagnostic::message, "5% and 5%"),
                                                      ::testing::Field(&Diagnostic::message, "last 5")));
}

TEST_P(Executing, TheBudgetStopsARunawayKernel) {
  const Script scalar{loop("%i", 2'000'000'000), kEnd};
  const Script vector{function(), loop("%i", 2'000'000'000), store("%ones", "%u0"), kEnd, kEnd};
  for (const Script& script : {scalar, vector}) {
    const Outcome outcome = run(script, {.max_instructions = 10'000});
    EXPECT_THAT(outcome.diagnostics(), AllOf(HasSubstr("more than 10000"), HasSubstr("[instruction-limit")));
    EXPECT_LT(outcome.result.instructions, 20'000U);
  }
  EXPECT_EQ(run({loop("%i", 1000), kEnd}, {.max_instructions = 10'000}).diagnostics(), "");
}

}  // namespace
}  // namespace aivsim::testing
