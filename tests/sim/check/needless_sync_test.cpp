// Which flags and barriers --needless-sync notes. Scripts start on line 2.
#include <gtest/gtest.h>

#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

using namespace ops;

std::string findings(const Script& script, uint64_t blocks = 1) {
  return summary_of(run_script(script, {.options = {.blocks = blocks, .report_needless_sync = true}}).result);
}

std::string fill() { return copy_in("%g0", "%u0"); }

TEST(NeedlessSync, IsNotedOnlyOnRequest) {
  EXPECT_EQ(findings({barrier("ALL")}), "note needless-sync 2");
  EXPECT_EQ(run_script({barrier("ALL")}).diagnostics(), "");
}

TEST(NeedlessSync, Flags) {
  const std::string set = set_flag("MTE2", "V");
  const std::string wait = wait_flag("MTE2", "V");
  EXPECT_EQ(findings({fill(), set, wait, vector_read("%u0")}), "");
  EXPECT_EQ(findings({fill(), set, wait, vector_read("%u256")}), "note needless-sync 3 4");
  EXPECT_EQ(findings({fill(), set, wait, vector_read("%u0"), set, wait, vector_read("%u0")}),
            "note needless-sync 6 7");
  EXPECT_EQ(findings({fill(), flag("MTE2", "V"), flag("V", "MTE3"), copy_out("%u0", "%g256")}), "");
}

TEST(NeedlessSync, SparesTheSetThatPrimesALoopAndTheWaitThatDrainsIt) {
  EXPECT_EQ(findings({set_flag("V", "MTE2"), loop("%i", 3), wait_flag("V", "MTE2"), fill(), flag("MTE2", "V"),
                      vector_read("%u0"), set_flag("V", "MTE2"), kEnd, wait_flag("V", "MTE2")}),
            "");
}

TEST(NeedlessSync, Barriers) {
  EXPECT_EQ(findings({fill(), barrier("MTE2"), fill()}), "");
  EXPECT_EQ(findings({vector_write("%u0"), barrier("V"), vector_read("%u0")}), "note needless-sync 3");
  EXPECT_EQ(findings({function(), store("%ones", "%u0"), mem_bar("VST_VLD"), mem_bar("VST_VST"),
                      load("%a", "%u0"), kEnd}),
            "note needless-sync 5");
  EXPECT_EQ(findings({only_block(1), barrier("ALL"), kEnd}), "") << "it never ran";
}

TEST(NeedlessSync, BarriersAcrossCores) {
  EXPECT_EQ(
      findings({only_block(0), store_direct("%w1", "%g0"), kEnd, kSyncAll, load_scalar("%s", "%g0")}, 2), "");
  EXPECT_EQ(findings({load_scalar("%r", "%g0"), kSyncAll, load_scalar("%s", "%g0")}, 2),
            "note needless-sync 3");
}

TEST(NeedlessSync, IsNotJudgedFromARunThatStoppedEarly) {
  EXPECT_EQ(findings({fill(), flag("MTE2", "V"), vector_read("%u4")}), "error misaligned 4");
}

}  // namespace
}  // namespace aivsim::testing
