// Blocks that wait for each other through GM. Each makes the first block the slowest.
#include "ascendc/signals.h"

#include "ascendc/atomic.h"
#include "ascendc/system.h"
#include "tests/ascendc/basic.h"

namespace aivsim::testing {
namespace {

using namespace AscendC;

const NativeOptions kFourBlocks{.blocks = 4, .flags = "--no-check"};

void dawdle(int32_t* at) {
  for (int64_t i = GetBlockIdx() * 100; i < 300; ++i) AtomicAdd(at + 1, 0);
}

/// Appends the block's number, from 1, to a decimal number.
void sign(int32_t* at) { st_dev(ld_dev(at, 0) * 10 + GetBlockIdx() + 1, at, 0); }

TEST(Signals, IBWaitFollowsTheIBSetOfItsBlock) {
  Ints slots(64);
  Ints order(8);
  const auto kernel = [](int32_t* workspace, int32_t* at) {
    const auto block = static_cast<int32_t>(GetBlockIdx());
    dawdle(at);
    if (block > 0) IBWait(global(workspace), local(), block - 1, 1);
    sign(at);
    if (block < 3) IBSet(global(workspace), local(), block, 1);
  };
  ASSERT_TRUE(run_kernel(kFourBlocks, kernel, slots, order).is_clean());
  EXPECT_EQ(order[0], 1234);
  EXPECT_EQ(slots, Ints(64));
}

TEST(Signals, BlocksTakeTheirTurnsInOrder) {
  Ints slots(32);
  Ints order(8);
  const auto kernel = [](int32_t* workspace, int32_t* at) {
    GlobalTensor<int32_t> turns = global(workspace);
    LocalTensor<int32_t> scratch = local();
    InitDetermineComputeWorkspace(turns, scratch);
    for (int round = 0; round < 2; ++round) {
      dawdle(at);
      WaitPreBlock(turns, scratch);
      sign(at);
      NotifyNextBlock(turns, scratch);
    }
  };
  ASSERT_TRUE(run_kernel(kFourBlocks, kernel, slots, order).is_clean());
  EXPECT_EQ(order[0], 12341234);
}

TEST(Signals, AGroupWaitsForAllOfAnother) {
  std::vector<uint8_t> counters(1024);
  Ints seen(8);
  const auto kernel = [](uint8_t* workspace, int32_t* at) {
    GroupBarrier<PipeMode::MTE3_MODE> barrier(workspace, 3, 1);
    for (int round = 1; round <= 2; ++round) {
      dawdle(at);
      if (GetBlockIdx() < 3) {
        AtomicAdd(at + 1 + round, 1);
        barrier.Arrive(GetBlockIdx());
      } else {
        barrier.Wait(0);
        AtomicExch(at + 3 + round, AtomicMax(at + 1 + round, 0));
      }
    }
  };
  ASSERT_TRUE(run_kernel(kFourBlocks, kernel, counters, seen).is_clean());
  EXPECT_EQ(seen, (Ints{0, 0, 3, 3, 3, 3, 0, 0}));
}

}  // namespace
}  // namespace aivsim::testing
