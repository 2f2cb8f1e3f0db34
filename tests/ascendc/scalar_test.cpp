// What the scalar unit does: tensors' elements, number helpers, CTRL, printing, and questions about the chip.
#undef NDEBUG
#include "ascendc/scalar.h"

#include "ascendc/kernel_operator_list_tensor_intf.h"
#include "ascendc/print.h"
#include "ascendc/system.h"
#include "ascendc/tiling/platform/platform_ascendc.h"
#include "tests/ascendc/basic.h"

namespace aivsim::testing {
namespace {

using namespace AscendC;

TEST(Tensors, ViewsMoveAndRetypeTheSameBytes) {
  const auto kernel = [] {
    LocalMemAllocator allocator;
    allocator.Alloc<half, 32>();
    const LocalTensor<int32_t> words = allocator.Alloc<TPosition::VECIN, int32_t>(16);
    EXPECT_EQ(allocator.GetCurAddr(), 128U);
    EXPECT_EQ(static_cast<uint32_t>(words[3].GetPhyAddr(1)), 64U + 16);
    EXPECT_EQ(words[3].GetSize(), 13U);
    words.SetValue(1, 0x3c00'a521);
    EXPECT_EQ(static_cast<float>(words.ReinterpretCast<half>().GetValue(3)), 1.0F);
    const auto nibbles = words[1].ReinterpretCast<int4b_t>();
    EXPECT_EQ(nibbles.GetSize(), 15U * 8);
    EXPECT_EQ(nibbles.GetValue(3).bits, 0xa);
    nibbles.SetValue(1, ascendc::from_bit_pattern<int4b_t>(7));
    EXPECT_EQ(words.GetValue(1), 0x3c00'a571);
  };
  EXPECT_TRUE(run_kernel({}, kernel).is_clean());
  EXPECT_TRUE(faults([] { local().GetValue(1U << 20U); }, at_line(__LINE__)));
  EXPECT_TRUE(faults([] { local()(1U << 20U) = 0; }, "[out-of-bounds]"));
  EXPECT_TRUE(faults([] { GlobalTensor<int32_t>()(0) = 0; }, "[out-of-bounds]"));
}

TEST(Tensors, ALayoutGivesSizesAndIndices) {
  const auto layout = MakeLayout(MakeShape(MakeShape(4, 2), 3), MakeStride(MakeStride(1, 12), 4));
  EXPECT_EQ(layout.GetSize(), 24U);
  EXPECT_EQ(layout(MakeCoord(MakeCoord(3, 1), 2)), 3 + 12 + 8);
  EXPECT_EQ(layout(MakeCoord(5, 1)), 1 + 12 + 4);
  const auto kernel = [] {
    using Rows = Layout<Shape<Std::Int<2>, Std::Int<8>>, Stride<Std::Int<8>, Std::Int<1>>>;
    const auto tensor = LocalMemAllocator().Alloc<TensorTrait<float, TPosition::VECIN, Rows>>();
    EXPECT_EQ(tensor.GetSize(), 16U);
    EXPECT_EQ(tensor.GetPosition(), static_cast<int32_t>(TPosition::VECIN));
  };
  EXPECT_TRUE(run_kernel({}, kernel).is_clean());
}

TEST(Tensors, AListGivesEachTensorsShapeAndAddress) {
  std::vector<uint64_t> words{56, 2, 3, 4, uint64_t{1} << 32U | 2, 5, 6, 0x1000, 0x2000};
  const auto kernel = [](uint64_t* description) {
    const ListTensorDesc list(description);
    std::array<uint64_t, 2> sizes{};
    TensorDesc<float> tensor;
    tensor.SetShapeAddr(sizes.data());
    list.GetDesc(tensor, 1);
    EXPECT_EQ(list.GetSize(), 2U);
    EXPECT_EQ(sizes, (std::array<uint64_t, 2>{5, 6}));
    EXPECT_EQ(native::address_of(tensor.GetDataPtr()), 0x2000U);
    list.GetDataPtr<float>(2);
  };
  EXPECT_TRUE(run_kernel({}, kernel, words).says("no tensor of this number"));
}

TEST(AutoSync, ScalarAccessesNeedNoFlagsOfTheirOwn) {
  Ints x = counting(64);
  Ints y(64);
  const auto kernel = [](int32_t* from, int32_t* to) {
    const auto a = local(0);
    const auto b = local(256);
    for (int round = 0; round < 2; ++round) {
      DataCopy(a, global(from), 64);
      a.SetValue(0, a.GetValue(7));
      twice(b, a, 64);
      b.SetValue(1, b.GetValue(1) + b.GetValue(0));
      b.SetValue(2, -1);
      DataCopy(global(to), b, 64);
      global(to).SetValue(3, global(to).GetValue(4));
      DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(global(to));
    }
  };
  EXPECT_TRUE(run_kernel({}, kernel, x, y).is_clean());
  EXPECT_EQ(Ints(y.begin(), y.begin() + 6), (Ints{14, 16, -1, 8, 8, 10}));
}

TEST(AutoSync, StoresDefineUbAndReadingUndefinedUbWarns) {
  Ints y(40);
  const auto kernel = [](int32_t* to) {
    for (int i = 0; i < 40; ++i) local().SetValue(i, i - 1);
    DataCopy(global(to), local(), 40);
  };
  EXPECT_TRUE(run_kernel({}, kernel, y).is_clean());
  EXPECT_EQ(y[39], 38);
  EXPECT_TRUE(run_kernel({}, [] { local().GetValue(0); }).says("[uninitialized]"));
}

TEST(AutoSync, OnlyAConflictWaitsAndWithoutItThatIsARace) {
  Ints x(16384);
  const auto run = [&](uint32_t index, bool auto_sync) {
    const auto kernel = [=](int32_t* gm) {
      DataCopy(local(32), global(gm), 16384);
      ascendc::Element element = local().element(index);
      element.auto_sync = auto_sync;
      ascendc::store_element(element, 0);
      twice(local(128 * 1024), local(128 * 1024), 16384);
    };
    return run_kernel({}, kernel, x);
  };
  EXPECT_GT(run(8, true).cycles, run(7, true).cycles + 200);
  EXPECT_TRUE(run(8, false).says("[race"));
}

TEST(Scalars, BitsAndRounding) {
  EXPECT_EQ(GetBitCount<0>(0xf0), 60);
  EXPECT_EQ(GetSFFValue<1>(0xf0), 4);
  EXPECT_EQ(GetSFFValue<0>(~uint64_t{0}), -1);
  EXPECT_EQ(CountLeadingZero(0), 64);
  EXPECT_EQ(CountBitsCntSameAsSignBit(1), 62);
  EXPECT_EQ(CeilDivision(9, 4), 3);
  EXPECT_EQ(AlignUp(33, 32), 64U);
  EXPECT_EQ((Cast<float, int32_t, RoundMode::CAST_RINT>(2.5F)), 2);
  EXPECT_EQ((Cast<float, int32_t, RoundMode::CAST_ROUND>(-2.5F)), -3);
  EXPECT_EQ((Cast<float, int32_t, RoundMode::CAST_FLOOR>(-2.1F)), -3);
  EXPECT_EQ((Cast<float, int32_t, RoundMode::CAST_CEIL>(2.1F)), 3);
  EXPECT_EQ((Cast<float, half, RoundMode::CAST_ODD>(1.0001F).bits), 0x3c01);
  EXPECT_EQ(Cast(Cast(3.14159F)), 3.140625F);
  EXPECT_EQ(ToFloat(fp4x2_e2m1_t{0x17}), 6.0F);
  EXPECT_EQ(static_cast<float>(NumericLimits<half>::Lowest()), -65504.0F);
  EXPECT_EQ(static_cast<float>(NumericLimits<bfloat16_t>::Min()), 0x1p-126F);
  EXPECT_EQ(NumericLimits<int16_t>::Max(), 32767);
}

TEST(Scalars, DivisionByAMagicNumberIsExact) {
  for (const uint32_t divisor : {1U, 2U, 3U, 7U, 1000U, 0x7fff'ffffU}) {
    uint32_t magic = 0;
    uint32_t shift = 0;
    GetUintDivMagicAndShift(magic, shift, divisor);
    for (const uint64_t n : {0U, 1U, 999U, 1000U, 0x7fff'fffeU, 0x7fff'ffffU})
      EXPECT_EQ((n + (n * magic >> 32U)) >> shift, n / divisor);
  }
}

TEST(Ctrl, FieldsAreWrittenAloneAndReset) {
  const auto kernel = [] {
    EXPECT_EQ((GetCtrlSpr<0, 63>()), 0x1001'0000'0000'0008);
    SetAtomicMax<half>();
    EXPECT_EQ((GetCtrlSpr<6, 10>()), 0b01'010);
    SetCtrlSpr<6, 8>(4);
    EXPECT_EQ((GetCtrlSpr<6, 10>()), 0b01'100);
    SetSaturationFlag<SaturationMode::INT>(true);
    SetSaturationFlag<SaturationMode::FLOAT>(false);
    EXPECT_EQ((GetCtrlSpr<48, 53>()), 0b100001);
    EXPECT_EQ(GetSaturationStrategy(), OverrideStrategy::USE_GLOBAL);
    SetSaturationStrategy<OverrideStrategy::USE_API>();
    SetSaturationFlag<SaturationMode::CAST>(false);
    EXPECT_EQ((GetCtrlSpr<59, 60>()), 0b01);
    InitSocState();
    EXPECT_EQ((GetCtrlSpr<0, 63>()), 0x1001'0000'0000'0008);
  };
  EXPECT_TRUE(run_kernel({}, kernel).is_clean());
}

TEST(Printing, ArgumentsAreReadByTheirOwnTypesAndTensorsByTheirShapes) {
  Ints x = counting(4);
  const auto kernel = [](int32_t* gm) {
    if (GetBlockIdx() == 0) return;
    AscendC::printf("%d %u %.2f %s %#x|%*d|100%% %d\n", int64_t{-1} * 5'000'000'000, uint8_t{200}, half(1.5),
                    "text", 255, 3, 7);
    DataCopyPad(local(64), global(gm), {1, 16, 0, 0, 0}, {});
    DumpTensor(local(64)[1], 5, 2);
    const std::array<uint32_t, 2> shape{2, 2};
    DumpTensor(global(gm), 6, 3, {2, shape.data()});
  };
  ::testing::internal::CaptureStdout();
  EXPECT_TRUE(run_kernel({.blocks = 2}, kernel, x).is_clean());
  const std::string text = ::testing::internal::GetCapturedStdout();
  EXPECT_TRUE(
      text.starts_with("[AIV Block 1/2] -5000000000 200 1.50 text 0xff|  7|100% %d\n"
                       "DumpTensor: desc=5, addr=0x44, data_type=int32, position=UB, dump_size=2\n[1, 2]\n"))
      << text;
  EXPECT_TRUE(text.ends_with("position=GM, dump_size=3\n[[0,1],\n[2,-]]\n")) << text;
  EXPECT_TRUE(faults([] { DumpTensor(local(), 0, 1U << 20U); }, "past the end of UB"));
}

TEST(Printing, AssertionsAndTrapsAreFaults) {
  EXPECT_TRUE(faults([] { ascendc_assert(GetBlockNum() > 1, "only %d\n", GetBlockNum()); },
                     "failed: only 1 (block 0 of kernel) [trap]"));
  EXPECT_TRUE(faults([] { ascendc_assert(GetBlockNum() > 1); }, at_line(__LINE__)));
  EXPECT_TRUE(faults([] { Trap(); }, "[trap]"));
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

TEST(Platform, AnswersComeFromTheConfig) {
  using namespace platform_ascendc;
  const auto kernel = [] {
    PlatformAscendC platform = *PlatformAscendCManager::GetInstance();
    EXPECT_EQ(platform.GetCoreNumAiv(), 6U);
    EXPECT_EQ(platform.CalcTschNumBlocks(5, 3, 6), 3U);
    platform.ReserveLocalMemory(ReservedSize::RESERVED_SIZE_16K);
    uint64_t bytes = 0;
    platform.GetCoreMemSize(CoreMemType::UB, bytes);
    EXPECT_EQ(bytes, (248U - 16) * 1024);
  };
  EXPECT_TRUE(run_kernel({.flags = "--set chip.cores=6"}, kernel).is_clean());
}

}  // namespace
}  // namespace aivsim::testing
