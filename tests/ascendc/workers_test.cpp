// Compiled kernels give the same bytes on any number of threads, and with scripts as without.
#include "tests/ascendc/programs/workers.h"

#include <algorithm>

#include <gtest/gtest.h>

#include "acl/acl.h"
#include "runtime/acl/session.h"
#include "sim/output/report/writers.h"
#include "tests/support/kernel.h"
#include "tests/support/scratch.h"

namespace aivsim::testing {
namespace {

using namespace workers;

float input_at(uint32_t element) { return 0.1F * static_cast<float>(element % 1009); }

struct Ran {
  std::vector<float> x = std::vector<float>(kElements + kTile);
  std::vector<float> y = x;
  std::string report;
  std::string messages;

  bool operator==(const Ran&) const = default;
};

Ran run_with(More more, const std::string& options) {
  Ran ran;
  for (uint32_t i = 0; i < kElements; ++i) ran.x[i] = input_at(i);
  restart_runtime(parse_runtime_options(options), config_with(),
                  [&](const std::string& message) { ran.messages += message; });
  const auto lend = [](std::vector<float>& values) {
    return static_cast<float*>(
        lend_to_device({reinterpret_cast<uint8_t*>(values.data()), values.size() * 4}));
  };
  workers::launch(more, lend(ran.x), lend(ran.y));
  aclrtSynchronizeStream(nullptr);
  ran.report = json_report(recent_launches().at(0).result, config_with());
  finish_outputs();
  restart_runtime({}, config_with());
  return ran;
}

/// Gives that of one thread.
Ran same_on_any_threads(More more, const std::string& options = {}) {
  Ran alone = run_with(more, options + " --threads 1");
  for (const char* others : {" --threads 2", " --threads 5", " --threads 3 --no-shortcuts"}) {
    const Ran shared = run_with(more, options + others);
    EXPECT_EQ(shared.report, alone.report) << others;
    EXPECT_TRUE(shared == alone) << others;
  }
  return alone;
}

/// `formula(input, block, tile, element in it)`
template <class Formula>
void expect_values(More more, const Formula& formula) {
  const Ran ran = same_on_any_threads(more);
  EXPECT_EQ(ran.messages, "");
  for (uint32_t i = 0; i < kElements; ++i)
    ASSERT_EQ(ran.y[i], formula(input_at(i), i / kTile / kTiles, i / kTile % kTiles, i % kTile)) << i;
}

TEST(Workers, GiveEachBlocksValues) {
  for (const More more : {More::kNothing, More::kPoll, More::kFreshRegisters})
    expect_values(more, [](float x, auto...) { return 2 * x; });
  EXPECT_EQ(same_on_any_threads(More::kPoll, "--no-timing").y, run_with(More::kPoll, "").y);
}

TEST(Workers, KeepTheOrderOfAtomicUpdates) {
  const Ran ran = same_on_any_threads(More::kAtomicSum);
  double expected = 0;
  for (uint32_t i = 0; i < kElements; i += kTile) expected += 2 * input_at(i);
  EXPECT_NEAR(ran.y[kElements], expected, 1e-5 * expected);
}

/// The first element of each tile, in rising order.
std::vector<float> marks_of(More more) {
  const Ran ran = same_on_any_threads(more);
  std::vector<float> marks;
  for (uint32_t i = 0; i < kElements; i += kTile) marks.push_back(ran.y[i]);
  std::sort(marks.begin(), marks.end());
  return marks;
}

TEST(Workers, TakeTurnsInTheCLibrary) {
  std::vector<float> drawn(kElements / kTile);
  srand48(1);
  std::generate(drawn.begin(), drawn.end(), drand48);
  std::sort(drawn.begin(), drawn.end());
  EXPECT_EQ(marks_of(More::kLibraryState), drawn);
}

TEST(Workers, TakeTurnsAtAGlobal) {
  for (const More more : {More::kTickets, More::kTicketsByPointer})
    EXPECT_EQ(marks_of(more), counting<float>(kElements / kTile));
  expect_values(More::kBlockLocal, [](float x, uint32_t, uint32_t tile, uint32_t at) {
    return at == 0 ? static_cast<float>(tile) : 2 * x;
  });
}

TEST(Workers, ReadTheClockInTurn) {
  const Ran ran = same_on_any_threads(More::kClock);
  for (uint32_t i = kTile; i < kTiles * kTile; i += kTile) EXPECT_GT(ran.y[i], ran.y[i - kTile]);
}

TEST(Workers, GiveARaceTheSameValues) {
  EXPECT_NE(same_on_any_threads(More::kRace).messages.find("nothing orders"), std::string::npos);
}

TEST(Workers, TakeUpAFunctionThatIsLoweredAgain) {
  expect_values(More::kLateBranch, [](float x, uint32_t block, uint32_t tile, uint32_t) {
    return (block % 2 == 1 && tile >= 7 ? 4.0F : 2.0F) * x;
  });
}

TEST(Workers, CatchATrap) {
  EXPECT_NE(same_on_any_threads(More::kTrap).messages.find("divided by zero"), std::string::npos);
}

TEST(Workers, LeaveThreadsToTheirTurn) {
  expect_values(More::kThreads, [](float x, uint32_t, uint32_t tile, uint32_t at) {
    return 2 * x + (tile % 3 == 0 && at < 64 ? 1.0F : 0.0F);
  });
}

TEST(Workers, RepeatNoCallThatReadsMoreThanItsArguments) {
  expect_values(More::kFactorByBlock,
                [](float x, uint32_t block, auto...) { return static_cast<float>(block) * x; });
  for (const More more : {More::kFactorOnStack, More::kFactorInGlobal})
    expect_values(more,
                  [](float x, uint32_t, uint32_t tile, uint32_t) { return static_cast<float>(tile) * x; });
}

TEST(Workers, WriteTheSameTrace) {
  const Scratch scratch;
  run_with(More::kLateBranch, "--threads 1 --trace 1.trace");
  run_with(More::kLateBranch, "--threads 4 --trace 4.trace");
  EXPECT_GT(contents("1.trace").size(), 100'000U);
  EXPECT_TRUE(contents("1.trace") == contents("4.trace"));
}

}  // namespace
}  // namespace aivsim::testing
