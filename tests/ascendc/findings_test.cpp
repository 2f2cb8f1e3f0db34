// Misuse of buffers, parameters and modes through Ascend C's calls.
#include "kernel_operator.h"
#include "tests/ascendc/basic.h"

namespace aivsim::testing {
namespace {

using namespace AscendC;
using Local = LocalTensor<int32_t>;
using Global = GlobalTensor<int32_t>;

/// `body` gets a TBuf of 64 written elements, between two others, and 16,384 elements of GM.
NativeOutcome with_buffer(void (*body)(const Local&, const Global&)) {
  Ints x = counting(16384);
  const auto kernel = [=](int32_t* data) {
    TPipe pipe;
    std::array<TBuf<TPosition::VECCALC>, 3> buffers;
    for (size_t i = 0; i < buffers.size(); ++i) {
      pipe.InitBuffer(buffers[i], i == 1 ? 256 : 4096);
      DataCopy(buffers[i].Get<int32_t>(), global(data), i == 1 ? 64 : 1024);
    }
    PipeBarrier<PIPE_ALL>();
    body(buffers[1].Get<int32_t>(), global(data));
  };
  return run_kernel({}, kernel, x);
}

void expect_warnings(
    const std::vector<std::pair<const char*, void (*)(const Local&, const Global&)>>& cases) {
  for (const auto& [words, body] : cases) {
    const NativeOutcome outcome = with_buffer(body);
    EXPECT_TRUE(*words == 0 ? outcome.is_clean() : outcome.says(words));
    EXPECT_EQ(outcome.status, 0) << words;
  }
}

using L = const Local&;
using G = const Global&;

TEST(Findings, AnyKindOfCallThatLeavesItsBuffer) {
  expect_warnings({{"", [](L t, G gm) { DataCopy(t, gm, 64); }},
                   {"32 past the end of the 256 bytes", [](L t, G gm) { DataCopy(t, gm, 72); }},
                   {"[out-of-bounds", [](L t, G gm) { DataCopy(gm, t[32], 40); }},
                   {"[out-of-bounds",
                    [](L t, G gm) {
                      DataCopy(t, gm, {2, 1, 0, 8});
                    }},
                   {"[out-of-bounds", [](L t, G gm) { DataCopy(t[64], gm, 8); }},
                   {"[out-of-bounds", [](L t, G) { Duplicate(t, 1, 65); }},
                   {"[out-of-bounds",
                    [](L t, G) {
                      Adds(t, t, 1, 64, 2, {1, 1, 8, 8});
                    }},
                   {"[out-of-bounds", [](L t, G) { t.SetValue(64, 1); }}});
}

TEST(Findings, ParametersBeyondTheVendorsRangesOrTheirTypes) {
  expect_warnings(
      {{"blockCount is 4096, more than 4095",
        [](L t, G gm) {
          DataCopy(gm, t, {4096, 0, 0, 0});
        }},
       {"blockLen is 65537, but has only 16 bits",
        [](L t, G gm) { DataCopy(t, gm, DataCopyParams(1, 65537, 0, 0)); }},
       {"splits an element", [](L t, G gm) { DataCopyPad(gm, t, DataCopyExtParams(1, 6, 0, 0, 0)); }},
       {"the gap in GM is negative",
        [](L t, G gm) { DataCopyPad(gm[64], t, DataCopyExtParams(2, 8, 0, -4, 0)); }},
       {"repeatTime is 257, but has only 8 bits", [](L t, G) {
          Adds(t, t, 1, 64, 257, {1, 1, 8, 8});
        }}});
}

TEST(Findings, ModesThatAKernelLeavesOn) {
  expect_warnings({{"copies to GM atomic", [](L, G) { SetAtomicAdd<int32_t>(); }},
                   {"", [](L, G) { SetAtomicAdd<int32_t>(), SetAtomicNone(); }},
                   {"the mask in counter mode", [](L, G) { SetMaskCount(); }},
                   {"bit 60 of CTRL", [](L, G) { SetCtrlSpr<60, 60>(0); }},
                   {"a loop around each copy into UB", [](L, G) {
                      SetLoopModePara({2, 1, 32, 32, 0, 0}, DataCopyMVType::OUT_TO_UB);
                    }}});
}

TEST(Findings, OnlyAccessesThroughTheDataCacheNeedAFlush) {
  expect_warnings(
      {{"`DataCacheCleanAndInvalid` after", [](L t, G gm) { Global(gm).SetValue(0, 1), DataCopy(t, gm, 8); }},
       {"", [](L t, G gm) { WriteGmByPassDCache(gm.GetPhyAddr(0), 1), DataCopy(t, gm, 8); }}});
}

TEST(Findings, ABufferIsUndefinedWhenItIsAllocatedAgain) {
  for (const int second_count : {64, 32}) {
    Ints x = counting(64);
    const auto kernel = [=](int32_t* data) {
      TPipe pipe;
      TQue<TPosition::VECIN, 1> queue;
      pipe.InitBuffer(queue, 1, 256);
      for (const int count : {64, second_count}) {
        const Local tensor = queue.AllocTensor<int32_t>();
        DataCopy(tensor, global(data), count);
        PipeBarrier<PIPE_ALL>();
        Adds(tensor, tensor, 1, 64);
        PipeBarrier<PIPE_ALL>();
        DataCopy(global(data), tensor, 64);
        PipeBarrier<PIPE_ALL>();
        queue.FreeTensor(tensor);
      }
    };
    const NativeOutcome outcome = run_kernel({}, kernel, x);
    EXPECT_TRUE(second_count == 64 ? outcome.is_clean() : outcome.says("allocates, which may hold anything"));
  }
}

TEST(Findings, AnOverflowOfUbListsTheLiveBuffers) {
  const auto kernel = [] {
    TPipe pipe;
    std::array<TBuf<TPosition::VECCALC>, 2> buffers;
    pipe.InitBuffer(buffers[0], 200'000);
    pipe.InitBuffer(buffers[1], 100'000);
  };
  EXPECT_TRUE(faults(kernel, "UB is exhausted"));
  EXPECT_TRUE(faults(kernel, "200000 bytes"));
}

}  // namespace
}  // namespace aivsim::testing
