// DataCopy and DataCopyPad in their forms.
#include <numeric>

#include "tests/ascendc/basic.h"

namespace aivsim::testing {
namespace {

using namespace AscendC;

using Global = GlobalTensor<int32_t>;

/// What no copy wrote.
constexpr int32_t u = -7;
constexpr size_t kSize = 1024;

/// The start of UB after a copy from a GM that counts from 0.
Ints copied_in(size_t count, void (*copy)(const Global&)) {
  Ints source = counting(kSize);
  Ints image(kSize, u);
  const auto kernel = [=](int32_t* from, int32_t* to) {
    DataCopy(local(), global(to), kSize);
    PipeBarrier<PIPE_ALL>();
    copy(global(from));
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(global(to), local(), DataCopyExtParams(1, 4 * count, 0, 0, 0));
  };
  const NativeOutcome outcome = run_kernel({}, kernel, source, image);
  EXPECT_EQ(outcome.status, 0) << outcome.diagnostics;
  image.resize(count);
  return image;
}

/// The start of GM after a copy from a UB that counts from 0.
Ints copied_out(size_t count, void (*copy)(const Global&)) {
  Ints source = counting(kSize);
  Ints image(count, u);
  const auto kernel = [=](int32_t* from, int32_t* to) {
    DataCopy(local(), global(from), kSize);
    PipeBarrier<PIPE_ALL>();
    copy(global(to));
  };
  EXPECT_TRUE(run_kernel({}, kernel, source, image).is_clean());
  return image;
}

/// Runs of counting values, each {where, first value, length}, and `u` elsewhere.
Ints runs(size_t count, std::initializer_list<std::array<int32_t, 3>> all) {
  Ints values(count, u);
  for (const auto& [where, first, length] : all) std::iota(&values[where], &values[where] + length, first);
  return values;
}

TEST(DataCopy, GapsCountBlocksInEachDirection) {
  const Ints expected = runs(32, {{0, 0, 8}, {24, 16, 8}});
  EXPECT_EQ(copied_in(32, [](const Global& gm) { DataCopy(local(), gm, {2, 1, 1, 2}); }), expected);
  EXPECT_EQ(copied_out(32, [](const Global& gm) { DataCopy(gm, local(), {2, 1, 1, 2}); }), expected);
  const auto within = [](const Global& gm) {
    DataCopy(local(8192), gm, 64);
    PipeBarrier<PIPE_ALL>();
    DataCopy(local(), local(8192), {2, 1, 1, 2});
  };
  EXPECT_EQ(copied_in(32, within), expected);
}

TEST(DataCopy, ACountIsCutToWholeBlocksWithAWarning) {
  Ints x = counting(16);
  const NativeOutcome outcome = run_kernel(
      {}, [](int32_t* gm) { DataCopy(local(), global(gm), 10); }, x);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(outcome.says("only 32 of these 40 bytes"));
}

TEST(DataCopy, BadAddressesAreFaults) {
  Ints x(16);
  EXPECT_TRUE(run_kernel(
                  {}, [](int32_t* gm) { DataCopy(local(), global(gm)[9], 8); }, x)
                  .says("[out-of-bounds]"));
  EXPECT_TRUE(run_kernel(
                  {}, [](int32_t* gm) { DataCopy(local()[1], global(gm), 8); }, x)
                  .says("[misaligned]"));
  EXPECT_TRUE(faults([] { DataCopy(local(), Global(), 8); }, "[out-of-bounds]"));
  EXPECT_TRUE(faults([] { DataCopyPad(local(), Global(), {1, 4, 0, 0, 0}, {true, 9, 0, 0}); }, "at most 32"));
}

TEST(DataCopyPad, PadsEachBurstToABlock) {
  EXPECT_EQ(copied_in(24,
                      [](const Global& gm) {
                        DataCopyPad(local(), gm[1], {2, 12, 8, 1, 0}, {true, 2, 1, 9});
                      }),
            (Ints{9, 9, 1, 2, 3, 9, 9, 9, u, u, u, u, u, u, u, u, 9, 9, 6, 7, 8, 9, 9, 9}));
  const auto by_register = [](const Global& gm) {
    SetPadValue(44);
    DataCopyPad(local(), gm, DataCopyParams(1, 20, 0, 0), DataCopyPadParams(false, 1, 0, 0));
  };
  EXPECT_EQ(copied_in(9, by_register), (Ints{44, 0, 1, 2, 3, 4, 44, 44, u}));
  EXPECT_EQ(copied_in(16,
                      [](const Global& gm) {
                        DataCopyPad(local(), gm, {2, 32, -32, 0, 0}, {});
                      }),
            runs(16, {{0, 0, 8}, {8, 0, 8}}));
  EXPECT_EQ(copied_out(8,
                       [](const Global& gm) {
                         DataCopyPad(gm, local(), {2, 12, 1, 4, 0});
                       }),
            runs(8, {{0, 0, 3}, {4, 16, 3}}));
}

TEST(DataCopyPad, PaddingCountsElementsOfTheTensorsType) {
  const auto halves = [](const Global& gm) {
    DataCopyPad(local<half>(), gm.ReinterpretCast<half>()[10], {1, 4, 0, 0, 0}, {true, 2, 0, 1.0});
  };
  EXPECT_EQ(copied_in(3, halves), (Ints{0x3c003c00, 5, 0x3c003c00}));
}

TEST(DataCopyPad, CompactBurstsFollowEachOtherInUb) {
  const auto in = [](const Global& gm) {
    DataCopyPad<int32_t, PaddingMode::Compact>(local(), gm, {3, 12, 8, 0, 0}, {true, 0, 0, 99});
  };
  EXPECT_EQ(copied_in(17, in), (Ints{0, 1, 2, 5, 6, 7, 10, 11, 12, 99, 99, 99, 99, 99, 99, 99, u}));
  const auto out = [](const Global& gm) {
    DataCopyPad<int32_t, PaddingMode::Compact>(gm, local(), {2, 12, 0, 8, 0});
  };
  EXPECT_EQ(copied_out(8, out), runs(8, {{0, 0, 3}, {5, 3, 3}}));
}

TEST(DataCopy, LoopModeRepeatsCopiesUntilItIsReset) {
  const auto in = [](const Global& gm) {
    SetLoopModePara({2, 2, 40, 32, 400, 96}, DataCopyMVType::OUT_TO_UB);
    DataCopy(local(), gm, 8);
    ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
    DataCopy(local()[48], gm[7], 8);
  };
  EXPECT_EQ(copied_in(64, in), runs(64, {{0, 0, 8}, {8, 10, 8}, {24, 100, 8}, {32, 110, 8}, {48, 7, 8}}));
  const auto out = [](const Global& gm) {
    SetLoopModePara({2, 1, 64, 12, 0, 0}, DataCopyMVType::UB_TO_OUT);
    DataCopyPad(gm, local(), {1, 8, 0, 0, 0});
    ResetLoopModePara(DataCopyMVType::UB_TO_OUT);
  };
  EXPECT_EQ(copied_out(6, out), (Ints{0, 1, u, 16, 17, u}));
}

TEST(DataCopy, NdAndNzAreConvertedByStrips) {
  Ints nz = runs(48, {{0, 0, 8}, {8, 20, 8}, {24, 8, 2}, {32, 28, 2}});
  std::fill_n(&nz[26], 6, 0);
  std::fill_n(&nz[34], 6, 0);
  EXPECT_EQ(copied_in(48, [](const Global& gm) { DataCopy(local(), gm, {1, 2, 10, 0, 20, 3, 1, 0}); }), nz);
  EXPECT_EQ(copied_out(80,
                       [](const Global& gm) {
                         DataCopy(gm, local(), {1, 2, 32, 1, 3, 40, 1});
                       }),
            runs(80, {{0, 0, 16}, {16, 48, 16}, {40, 16, 16}, {56, 64, 16}}));
}

TEST(DataCopy, SlicesPickBurstsAndRows) {
  // Two bursts of 8 from each of rows 1 and 3 of a 4 x 30 matrix.
  static constexpr std::array<SliceInfo, 2> kSparse{{{2, 20, 3, 1, 30}, {1, 3, 1, 1, 4}}};
  static constexpr std::array<SliceInfo, 2> kDense{{{0, 15, 0, 1, 16}, {0, 1, 0, 1, 2}}};
  EXPECT_EQ(copied_in(32, [](const Global& gm) { DataCopy(local(), gm, kDense.data(), kSparse.data(), 2); }),
            runs(32, {{0, 32, 8}, {8, 43, 8}, {16, 92, 8}, {24, 103, 8}}));
  EXPECT_EQ(
      copied_out(120, [](const Global& gm) { DataCopy(gm, local(), kSparse.data(), kDense.data(), 2); }),
      runs(120, {{32, 0, 8}, {43, 8, 8}, {92, 16, 8}, {103, 24, 8}}));
}

TEST(DataCopy, NddmaTransposesBroadcastsAndPads) {
  using Params = NdDmaParams<int32_t, 2>;
  static constexpr NdDmaConfig kNearest{true};
  const auto transposed = [](const Global& gm) {
    NdDmaDci();
    DataCopy(local(), gm, Params{{{1, 10}, {2, 1}, {3, 2}}});
  };
  EXPECT_EQ(copied_in(7, transposed), (Ints{0, 10, 1, 11, 2, 12, u}));
  EXPECT_EQ(copied_in(6,
                      [](const Global& gm) {
                        DataCopy(local(), gm[4], Params{{{0, 1}, {1, 3}, {3, 2}}});
                      }),
            (Ints{4, 4, 4, 5, 5, 5}));
  static constexpr Params kPadded{{{1, 10}, {1, 3}, {2, 2}, {1, 0}, {0, 1}}, 99};
  EXPECT_EQ(copied_in(9, [](const Global& gm) { DataCopy(local(), gm, kPadded); }),
            (Ints{99, 0, 1, 99, 10, 11, 99, 99, 99}));
  EXPECT_EQ(copied_in(9, [](const Global& gm) { DataCopy<int32_t, 2, kNearest>(local(), gm, kPadded); }),
            (Ints{0, 0, 1, 10, 10, 11, 10, 10, 11}));
}

TEST(DataCopy, AtomicCopiesCombineUntilTheyAreDisabled) {
  const auto copies = [](const Global& gm) {
    SetAtomicAdd<int32_t>();
    DataCopyPad(gm, local()[8], {1, 4, 0, 0, 0});
    SetAtomicMax<int32_t>();
    DataCopyPad(gm[1], local()[8], {1, 4, 0, 0, 0});
    SetAtomicMin<int32_t>();
    DataCopyPad(gm[2], local()[8], {1, 4, 0, 0, 0});
    DisableDmaAtomic();
    DataCopyPad(gm[3], local()[8], {1, 4, 0, 0, 0});
  };
  EXPECT_EQ(copied_out(4, copies), (Ints{u + 8, 8, u, 8}));
}

TEST(DataCopy, ATensorThatBypassesL2IsSlowerToReadAgain) {
  Ints x(16384);
  const auto cycles = [&](CacheMode mode) {
    const auto kernel = [=](int32_t* pointer) {
      Global gm = global(pointer);
      gm.SetL2CacheHint(mode);
      for (int i = 0; i < 4; ++i, PipeBarrier<PIPE_ALL>()) DataCopy(local(), gm, 16384);
    };
    return run_kernel({}, kernel, x).cycles;
  };
  EXPECT_GT(cycles(CacheMode::CACHE_MODE_DISABLE), cycles(CacheMode::CACHE_MODE_NORMAL));
}

TEST(DataCopy, TellsApartAllocationsThatTouch) {
  Ints both = counting(16);
  std::vector<Shared> halves(2, both);
  halves[0].bytes = halves[1].bytes = 32;
  halves[1].data = &both[8];
  const auto kernel = [](void* const* gm) {
    DataCopy(local(), global(static_cast<int32_t*>(gm[1])), 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(global(static_cast<int32_t*>(gm[0])), local(), 8);
  };
  EXPECT_TRUE(run_on_bytes({}, halves, kernel).is_clean());
  EXPECT_EQ(both[0], 8);
}

}  // namespace
}  // namespace aivsim::testing
