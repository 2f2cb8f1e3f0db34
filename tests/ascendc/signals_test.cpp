// Blocks that wait for each other through GM. Each makes the first block the slowest.
#include "ascendc/signals.h"

#include "ascendc/atomic.h"
#include "ascendc/scalar.h"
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

TEST(System, DivisionByAMagicNumberIsExact) {
  for (const uint32_t divisor : {1U, 2U, 3U, 7U, 1000U, 0x7fff'ffffU}) {
    uint32_t magic = 0;
    uint32_t shift = 0;
    GetUintDivMagicAndShift(magic, shift, divisor);
    for (const uint64_t n : {0U, 1U, 999U, 1000U, 0x7fff'fffeU, 0x7fff'ffffU})
      EXPECT_EQ((n + (n * magic >> 32U)) >> shift, n / divisor);
  }
}

TEST(System, TheScalarCacheModeIsKeptForEachDirection) {
  const auto kernel = [] {
    SetScalarCacheMode<CacheRwMode::WRITE, CacheMode::CACHE_MODE_DISABLE>();
    EXPECT_EQ(GetScalarCacheMode<CacheRwMode::WRITE>(), CacheMode::CACHE_MODE_DISABLE);
    EXPECT_EQ(GetScalarCacheMode<CacheRwMode::READ>(), CacheMode::CACHE_MODE_NORMAL);
  };
  EXPECT_TRUE(run_kernel({}, kernel).is_clean());
}

TEST(System, WhatBelongsToTheCubeIsRefusedWhereItRuns) {
  EXPECT_TRUE(faults([] { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2); },
                     "'KERNEL_TYPE_MIX_AIC_1_2' is for the cube"));
  EXPECT_TRUE(faults([] { SyncAll<false>(); }, "[unsupported]"));
  EXPECT_TRUE(faults([] { SetFlag<HardEvent::MTE1_M>(0); }, "[unsupported]"));
  EXPECT_TRUE(faults([] { CrossCoreSetFlag<2, PIPE_MTE3>(0); }, "[unsupported]"));
  const auto queue = [] {
    TPipe pipe;
    TQue<TPosition::A1, 1> matrix;
    pipe.InitBuffer(matrix, 1, 512);
  };
  EXPECT_TRUE(faults(queue, "this TPosition is a memory of the cube"));
}

struct OwnPool {
  template <class Que>
  void InitBuffer(Que& queue, uint32_t bytes) {
    TBufHandle first = GetBufHandle(GetCurBufSize());
    queue.InitStartBufHandle(first, 1, bytes);
    queue.InitBufHandle(this, 0, first, GetCurAddr(), bytes);
    SetCurAddr(GetCurAddr() + 2 * bytes);
    SetCurBufSize(GetCurBufSize() + 1);
  }
  EXTERN_IMPL_BUFPOOL(OwnPool, TPosition::VECCALC, 2);
};

TEST(System, AUsersPoolLaysOutItsOwnBuffers) {
  Ints x = counting(64);
  const auto kernel = [](int32_t* at) {
    TPipe pipe;
    OwnPool pool;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    pipe.InitBufPool(pool, 1024);
    pool.InitBuffer(in, 256);
    pool.InitBuffer(out, 256);
    LocalTensor<int32_t> from = in.AllocTensor<int32_t>();
    LocalTensor<int32_t> to = out.AllocTensor<int32_t>();
    EXPECT_EQ(to.address_.bufferAddr, 512);
    DataCopy(from, global(at), 64);
    in.EnQue(from);
    twice(to, in.DeQue<int32_t>(), 64);
    out.EnQue(to);
    DataCopy(global(at), out.DeQue<int32_t>(), 64);
  };
  ASSERT_TRUE(run_kernel({}, kernel, x).is_clean());
  EXPECT_EQ(x[63], 126);
}

}  // namespace
}  // namespace aivsim::testing
