// What goes wrong on a device without a race between pipes: signals, the data cache, buffers and protocols.
#include <gmock/gmock.h>

#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

using namespace ops;
using ::testing::HasSubstr;

struct Case {
  const char* name;
  const char* summary;
  Script script;
  uint64_t blocks = 1;
  const char* words = "";
};

void expect_cases(const std::vector<Case>& cases) {
  for (const Case& test : cases) {
    for (const bool timing : {true, false}) {
      SCOPED_TRACE(test.name);
      const Outcome outcome = run_script(test.script, {.options = {.blocks = test.blocks, .timing = timing}});
      EXPECT_EQ(summary_of(outcome.result), test.summary) << outcome.diagnostics();
      EXPECT_THAT(outcome.diagnostics(), HasSubstr(test.words));
    }
  }
}

std::string by(int block, const std::string& operations) {
  return only_block(block) + " " + operations + " }";
}

TEST(Hazards, ASignalOrdersTheWritesThatWereCompleteBeforeIt) {
  const std::string fill = copy_in("%g2048", "%u0") + " " + barrier("ALL");
  const std::string write = by(1, copy_out("%u0", "%g0"));
  const std::string post = by(1, store_direct("%w1", "%g4096"));
  const std::string read = by(0, spin_on("%g4096") + " " + copy_in("%g0", "%u256"));
  expect_cases({{"complete", "", {fill, write, barrier("ALL"), post, read}, 2},
                {"still on its way", "error race 5 3", {fill, write, post, read}, 2},
                {"after the signal", "error race 5 4", {fill, post, write, read}, 2}});
}

TEST(Hazards, TheDataCache) {
  const std::string store = store_scalar("%w1", "%g0");
  const std::string read = copy_in("%g0", "%u0");
  const std::string own_word = advance("%gmine", "%g0", "%block", 4) + " " + store_scalar("%w1", "%gmine");
  const std::string own_line = advance("%gmine", "%g0", "%block", 64) + " " + store_scalar("%w1", "%gmine");
  const std::string rewrite = by(1, store_direct("%w1", "%g0"));
  const std::string first = load_scalar("%a", "%g0");
  const std::string second = by(0, load_scalar("%b", "%g0"));
  expect_cases(
      {{"unflushed", "warning race 4 2", {store, barrier("ALL"), read}, 1, "`pto.dcci` after line 2"},
       {"flushed", "", {store, flush("%g0"), barrier("ALL"), read}},
       {"another line flushed", "warning race 5 2", {store, flush("%g64"), barrier("ALL"), read}},
       {"all lines flushed", "", {store, flush("%g64", true), barrier("ALL"), read}},
       {"one line for two cores", "warning race 2 2", {own_word}, 2, "its own 64 bytes"},
       {"a line each", "", {own_line}, 2},
       {"stale", "warning race 6 4", {first, kSyncAll, rewrite, kSyncAll, second}, 2, "stale"},
       {"refreshed", "", {first, kSyncAll, rewrite, kSyncAll, flush("%g0"), second}, 2}});
}

TEST(Hazards, AnAccessLeavesItsBuffer) {
  const std::string declare = "aiv.declare_buffer %l256, %l128 : i64, i64";
  const auto stored = [](const char* mask) {
    return function() + " " + store("%ones", "%u256", mask) + " }";
  };
  expect_cases(
      {{"a copy within", "", {declare, copy_in("%g0", "%u256", {128})}},
       {"a longer one",
        "warning out-of-bounds 3",
        {declare, copy_in("%g0", "%u256", {160})},
        1,
        "32 past the end"},
       {"by its stride", "warning out-of-bounds 3", {declare, copy_in("%g0", "%u256", {32, 2, 128, 32})}},
       {"a masked store", "", {declare, stored("%half")}},
       {"a whole one", "warning out-of-bounds 3", {declare, stored("%all")}},
       {"a load, which has no mask", "", {declare, vector_read("%u256")}}});
}

TEST(Hazards, ProtocolsOfFlagsAndBuffers) {
  const std::string set = set_flag("MTE2", "V");
  const std::string wait = wait_flag("MTE2", "V");
  expect_cases({{"set twice", "warning deadlock 3", {set, set, wait, wait}, 1, "no wait since line 2"},
                {"in turn", "", {set, wait, set, wait}},
                {"released first", "warning deadlock 2", {rls_buf("V"), get_buf("V"), rls_buf("V")}},
                {"by another pipe", "warning deadlock 3", {get_buf("V"), rls_buf("MTE2")}}});
}

TEST(Hazards, StateLeftForTheNextKernel) {
  const std::string atomic_on = "pto.set_atomic_s32 pto.set_atomic_add";
  expect_cases({{"atomic", "warning left-over 2", {atomic_on}, 1, "copies to GM atomic"},
                {"undone", "", {atomic_on, "pto.set_atomic_none"}}});
}

TEST(Hazards, GarbageNamesWhereItCameFrom) {
  const std::string sum =
      function() + load("%x", "%u0") + " " + add("%y", "%x", "%x") + " " + store("%y", "%u256") + kEnd;
  const Outcome outcome = run_script({vector_write("%u0"), barrier("ALL"), copy_in("%g0", "%u0", {4}),
                                      barrier("ALL"), sum, barrier("ALL"), copy_out("%u256", "%g0")});
  // The filler repeats the first element, so it is no garbage.
  EXPECT_EQ(summary_of(outcome.result), "");
  expect_cases({{"unwritten",
                 "warning uninitialized 4 2",
                 {sum, barrier("ALL"), copy_out("%u256", "%g0")},
                 1,
                 "The garbage comes from the UB that line 2 reads"}});
}

}  // namespace
}  // namespace aivsim::testing
