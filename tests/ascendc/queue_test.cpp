// TPipe and its queues and pools, and the flags and mutexes under them.
#include "ascendc/system.h"
#include "ascendc/vector.h"
#include "tests/ascendc/basic.h"

namespace aivsim::testing {
namespace {

using namespace AscendC;

using In = TQue<TPosition::VECIN, 1>;
using Out = TQue<TPosition::VECOUT, 1>;

constexpr int kTile = 4096;
constexpr int kTileBytes = 4 * kTile;
constexpr int kTiles = 8;

enum class Slip : uint8_t { kNone, kInputNotQueued, kOutputNotQueued, kFreedEarly };

constexpr int kCopyInLine = __LINE__ + 9;
void double_tiles(int32_t* x, int32_t* y, uint8_t buffers, Slip slip) {
  TPipe pipe;
  In in;
  Out out;
  pipe.InitBuffer(in, buffers, kTileBytes);
  pipe.InitBuffer(out, buffers, kTileBytes);
  for (int tile = 0; tile < kTiles; ++tile) {
    auto from = in.AllocTensor<int32_t>();
    DataCopy(from, global(x)[tile * kTile], kTile);
    if (slip != Slip::kInputNotQueued) from = (in.EnQue(from), in.DeQue<int32_t>());
    if (slip == Slip::kFreedEarly) in.FreeTensor(from);
    auto to = out.AllocTensor<int32_t>();
    twice(to, from, kTile);
    if (slip != Slip::kFreedEarly) in.FreeTensor(from);
    if (slip != Slip::kOutputNotQueued) to = (out.EnQue(to), out.DeQue<int32_t>());
    DataCopy(global(y)[tile * kTile], to, kTile);
    out.FreeTensor(to);
  }
}
constexpr int kComputeLine = kCopyInLine + 4;
constexpr int kCopyOutLine = kCopyInLine + 7;

NativeOutcome run_tiles(uint8_t buffers, Slip slip = Slip::kNone) {
  Ints x = counting(kTiles * kTile);
  Ints y(x.size());
  NativeOutcome outcome = run_kernel(
      {}, [=](int32_t* from, int32_t* to) { double_tiles(from, to, buffers, slip); }, x, y);
  for (int32_t& value : x) value *= 2;
  EXPECT_TRUE(slip != Slip::kNone || x == y);
  return outcome;
}

TEST(Queues, OrderAllThreePipesAndASecondBufferOverlapsThem) {
  const NativeOutcome single = run_tiles(1);
  const NativeOutcome doubled = run_tiles(2);
  EXPECT_TRUE(single.is_clean());
  EXPECT_TRUE(doubled.is_clean());
  EXPECT_LT(doubled.cycles, single.cycles * 8 / 10);
}

TEST(Queues, ASkippedStepIsARaceAtTheKernelsLines) {
  for (const auto& [slip, line] :
       {std::pair(Slip::kInputNotQueued, kCopyInLine), std::pair(Slip::kFreedEarly, kCopyInLine),
        std::pair(Slip::kOutputNotQueued, kCopyOutLine)}) {
    const NativeOutcome outcome = run_tiles(2, slip);
    EXPECT_NE(outcome.status, 0);
    EXPECT_TRUE(outcome.says("[race"));
    EXPECT_TRUE(outcome.says(at_line(line)));
    EXPECT_TRUE(outcome.says(at_line(kComputeLine)));
  }
}

TEST(Queues, ADeepBoundQueueKeepsItsOrderFromCopyToCopy) {
  Ints x = counting(24);
  Ints y(24);
  const auto kernel = [](int32_t* from, int32_t* to) {
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 3> queue;
    pipe.InitBuffer(queue, 3, 17);
    for (int round = 0; round < 20; ++round) {
      for (int part = 0; queue.VacantInQue(); ++part) {
        auto tensor = queue.AllocTensor<int32_t>();
        EXPECT_EQ(tensor.GetSize(), 8U);
        tensor.SetUserTag(part);
        DataCopy(tensor, global(from)[8 * part], 8);
        queue.EnQue(tensor);
      }
      EXPECT_FALSE(queue.HasIdleBuffer());
      EXPECT_EQ(queue.GetTensorCountInQue(), 3);
      for (int part = 0; queue.HasTensorInQue(); ++part) {
        auto tensor = queue.DeQue<int32_t>();
        EXPECT_EQ(tensor.GetUserTag(), part);
        DataCopy(global(to)[8 * part], tensor, 8);
        queue.FreeTensor(tensor);
      }
    }
  };
  EXPECT_TRUE(run_kernel({}, kernel, x, y).is_clean());
  EXPECT_EQ(y, x);
}

TEST(Queues, NamedStepsAndDepthZeroOrderTheirPipes) {
  Ints x = counting(64);
  Ints y(128);
  const auto kernel = [](int32_t* from, int32_t* to) {
    using P = TPosition;
    TPipe pipe;
    TQueBind<P::VECIN, P::VECOUT, 1> both;
    TQue<P::VECOUT, 0> in_place;
    pipe.InitBuffer(both, Std::make_tuple(1024, 256));
    pipe.InitBuffer(in_place, 1, 256);
    auto a = both.AllocTensor<int32_t>();
    EXPECT_EQ(static_cast<uint32_t>(a.GetPhyAddr()), 1024U);
    DataCopy(a, global(from), 64);
    both.EnQue<P::GM, P::VECIN>(a);
    a = both.DeQue<P::GM, P::VECIN, int32_t>();
    LocalTensor<int32_t> b;
    in_place.AllocTensor(b);
    twice(a, a, 64);
    twice(b, a, 64);
    both.EnQue<P::VECOUT, P::GM>(a);
    DataCopy(global(to), both.DeQue<P::VECOUT, P::GM, int32_t>(), 64);
    in_place.EnQue(b);
    in_place.DeQue(b);
    DataCopy(global(to)[64], b, 64);
  };
  EXPECT_TRUE(run_kernel({}, kernel, x, y).is_clean());
  EXPECT_EQ(y[5], 10);
  EXPECT_EQ(y[64 + 5], 20);
}

uint32_t offset_of(const LocalTensor<int32_t>& tensor) { return static_cast<uint32_t>(tensor.GetPhyAddr()); }

TEST(Pools, BuffersFollowEachOtherAndPoolsShareOrStartAgain) {
  const auto kernel = [] {
    TPipe pipe;
    TBuf<> first;
    TBuf<> other;
    TBufPool<TPosition::VECCALC> pool;
    TBufPool<TPosition::VECCALC> shared;
    In queue;
    pipe.InitBuffer(first, 100);
    EXPECT_EQ(first.Get<int32_t>().GetSize(), 32U);
    EXPECT_EQ(offset_of(first.GetWithOffset<int32_t>(8, 64)), 64U);
    pipe.InitBufPool(pool, 1024);
    pipe.InitBufPool(shared, 512, pool);
    pool.InitBuffer(queue, 2, 256);
    pool.InitBuffer(other, 32);
    EXPECT_EQ(offset_of(queue.AllocTensor<int32_t>()), 128U);
    EXPECT_EQ(offset_of(queue.AllocTensor<int32_t>()), 128U + 256);
    EXPECT_EQ(offset_of(other.Get<int32_t>()), 128U + 512);
    pool.Reset();
    shared.InitBuffer(other, 32);
    EXPECT_EQ(offset_of(other.Get<int32_t>()), 128U);
    LocalTensor<int32_t> rest;
    PopStackBuffer<int32_t, TPosition::LCM>(rest);
    EXPECT_EQ(offset_of(rest), 128U + 1024);
    EXPECT_EQ(rest.GetSize(), (248U * 1024 - 128 - 1024) / 4);
    pipe.Reset();
    pipe.InitBuffer(other, 32);
    EXPECT_EQ(offset_of(other.Get<int32_t>()), 0U);
  };
  EXPECT_TRUE(run_kernel({}, kernel).is_clean());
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

TEST(Pools, AUsersPoolLaysOutItsOwnBuffers) {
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

TEST(Pools, EventAndMutexIdsAreTheLowestFree) {
  const auto kernel = [] {
    TPipe pipe;
    In queue;
    EXPECT_EQ(GetTPipePtr()->AllocEventID<HardEvent::V_S>(), 0);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::V_S), 1);
    EXPECT_EQ(pipe.AllocEventID<HardEvent::V_S>(), 1);
    EXPECT_EQ(pipe.FetchEventID<HardEvent::S_V>(), 0);
    pipe.ReleaseEventID<HardEvent::V_S>(0);
    EXPECT_EQ(pipe.FetchEventID<HardEvent::V_S>(), 0);
    pipe.InitBuffer(queue, 2, 32);
    EXPECT_EQ(AllocMutexID(), 2);
    EXPECT_EQ(AllocMutexID(), 3);
    ReleaseMutexID(2);
    EXPECT_EQ(AllocMutexID(), 2);
  };
  EXPECT_TRUE(run_kernel({}, kernel).is_clean());
}

TEST(Pools, MisuseIsAFaultThatNamesTheCure) {
  const auto with_queue = [](void (*misuse)(TPipe&, In&), const std::string& part) {
    const auto kernel = [=] {
      TPipe pipe;
      In queue;
      pipe.InitBuffer(queue, 2, 32);
      misuse(pipe, queue);
    };
    return faults(kernel, part);
  };
  EXPECT_TRUE(with_queue([](TPipe&, In& queue) { queue.DeQue<int32_t>(); }, at_line(__LINE__)));
  EXPECT_TRUE(with_queue([](TPipe&, In& queue) { queue.DeQue<int32_t>(); }, "empty queue"));
  EXPECT_TRUE(with_queue(
      [](TPipe&, In& queue) {
        for (;;) queue.AllocTensor<int32_t>();
      },
      "no buffer of the queue is free"));
  EXPECT_TRUE(with_queue(
      [](TPipe&, In& queue) {
        for (;;) queue.EnQue(queue.AllocTensor<int32_t>());
      },
      "full queue of depth 1"));
  EXPECT_TRUE(
      with_queue([](TPipe&, In& queue) { queue.FreeTensor(local()); }, "did not come from this queue"));
  EXPECT_TRUE(
      with_queue([](TPipe& pipe, In& queue) { pipe.InitBuffer(queue, 2, 124 * 1024); }, "UB is exhausted"));
  EXPECT_TRUE(
      with_queue([](TPipe& pipe, In& queue) { pipe.InitBuffer(queue, 2, 1U << 31U); }, "UB is exhausted"));
  EXPECT_TRUE(with_queue([](TPipe& pipe, In& queue) { pipe.InitBuffer(queue, 31, 32); }, "32 buffer ids"));
  EXPECT_TRUE(with_queue(
      [](TPipe& pipe, In&) {
        for (;;) pipe.AllocEventID<HardEvent::V_S>();
      },
      "all 8 ids"));
  EXPECT_TRUE(faults([] { In().AllocTensor<int32_t>(); }, "call InitBuffer first"));
  EXPECT_TRUE(faults([] { TBuf<>().Get<int32_t>(); }, "call InitBuffer first"));
  EXPECT_TRUE(faults([] { GetTPipePtr(); }, "has no TPipe"));
  EXPECT_TRUE(faults([] { LocalMemAllocator().Alloc<int32_t>(64 * 1024 + 8); }, "UB is exhausted"));
  EXPECT_TRUE(faults([] { Duplicate(LocalMemAllocator().Alloc<int32_t>(64 * 1024), 1, 64 * 1024); },
                     "reserved for the compiler"));
}

NativeOutcome copy_through(void (*between)()) {
  Ints x = counting(8);
  Ints y(8);
  const auto kernel = [=](int32_t* from, int32_t* to) {
    DataCopy(local(), global(from), 8);
    between();
    DataCopy(global(to), local(), 8);
  };
  return run_kernel({}, kernel, x, y);
}

TEST(Synchronisation, FlagsMutexesAndBarriersOrderTheirPipesOnly) {
  EXPECT_TRUE(copy_through([] {
                SetFlag<HardEvent::MTE2_MTE3>(EVENT_ID3);
                TQueSync<PIPE_MTE2, PIPE_MTE3>().WaitFlag(3);
              }).is_clean());
  EXPECT_TRUE(copy_through([] {
                Mutex::Lock<PIPE_MTE2>(5);
                Mutex::Unlock<PIPE_MTE2>(5);
                Mutex::Lock<PIPE_MTE3>(5);
                Mutex::Unlock<PIPE_MTE3>(5);
              }).is_clean());
  EXPECT_TRUE(copy_through([] { PipeBarrier<PIPE_ALL>(); }).is_clean());
  EXPECT_TRUE(copy_through([] {
                SetFlag<HardEvent::MTE2_V>(0);
                WaitFlag<HardEvent::MTE2_V>(0);
                PipeBarrier<PIPE_MTE2>();
                DataSyncBarrier<MemDsbT::ALL>();
              }).says("[race"));
  EXPECT_TRUE(copy_through([] { WaitFlag<HardEvent::MTE2_MTE3>(0); }).says("[deadlock]"));
}

TEST(Synchronisation, BlocksKeepTheirOwnPipesAcrossSyncAll) {
  Ints x(64);
  Ints y(64);
  const auto kernel = [](int32_t* mine, int32_t* neighbours) {
    TPipe pipe;
    const auto line = global(mine)[16 * GetBlockIdx()];
    line(0) = 10 + GetBlockIdx();
    DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(line);
    SyncAll();
    EXPECT_EQ(GetTPipePtr(), &pipe);
    global(neighbours)(16 * GetBlockIdx()) = global(mine)((GetBlockIdx() + 1) % GetBlockNum() * 16);
  };
  EXPECT_TRUE(run_kernel({.blocks = 4}, kernel, x, y).is_clean());
  EXPECT_EQ((Ints{y[0], y[16], y[32], y[48]}), (Ints{11, 12, 13, 10}));
}

TEST(Synchronisation, OffsetsThatAreLaterOverwrittenAreCheckedAsTheyWereRead) {
  for (const bool writes_first : {false, true}) {
    Ints offsets(16);
    const auto kernel = [&](int32_t* gm) {
      Duplicate(local(1024), 1 << 30, 8);
      PipeBarrier<PIPE_ALL>();
      if (writes_first) DataCopy(global(gm + 8), local(1024), 8);
      DataCopy(local(), global(gm), 8);
      PipeBarrier<PIPE_ALL>();
      Gather(local(2048), local(1024), local<uint32_t>(), 0, 8);
      DataCopy(global(gm), local(1024), 8);
    };
    EXPECT_TRUE(run_kernel({}, kernel, offsets).is_clean());
    EXPECT_EQ(offsets[0], 1 << 30);
  }
}

}  // namespace
}  // namespace aivsim::testing
