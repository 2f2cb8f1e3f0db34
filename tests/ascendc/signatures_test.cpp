// Functions that are named without a call, and calls with explicit template arguments or const sources.
#include "ascendc/c_api/asc_simd.h"
#include "ascendc/kernel_operator.h"
#include "tests/ascendc/reg_bench.h"
#include "tests/ascendc/vector_test.h"

/// The name alone is one function, which has these parameters.
#define IS(parameters, ...) static_assert(std::is_same_v<decltype(&__VA_ARGS__), void(*) parameters>)
/// One of the name's overloads has these parameters.
#define HAS(parameters, ...) static_assert(sizeof(static_cast<void(*) parameters>(&__VA_ARGS__)) != 0)

namespace aivsim::testing {
namespace {

using namespace AscendC;
using Reg::AddrReg, Reg::MaskReg, Reg::UnalignReg;
using F = One<float>;
using H = One<half>;
using U = One<uint32_t>;
using Tile = const LocalTensor<float>&;
using Bits = const LocalTensor<uint8_t>&;
using Global = const GlobalTensor<float>&;

constexpr auto kZeroing = Reg::MaskMergeMode::ZEROING;
constexpr auto kAdvance = Reg::PostLiteral::POST_MODE_UPDATE;

IS((F&, F&, MaskReg&), Reg::Neg<float, kZeroing, F>);
IS((F&, F&, MaskReg&), Reg::Exp<float, kZeroing, F>);
IS((F&, F&, F&, MaskReg&), Reg::Max<float, kZeroing, F>);
IS((F&, F&, float, MaskReg&), Reg::Muls<float, float, kZeroing, F>);
IS((MaskReg&, U&, U&, U&, MaskReg&), Reg::Add<uint32_t, U>);
IS((MaskReg&, F&, F&, MaskReg&), Reg::Compare<float, CMPMODE::LT, F>);
IS((H&, F&, MaskReg&), Reg::Cast<half, float, layoutZMrgZRndR, H, F>);
IS((F&, F, MaskReg), Reg::Reduce<ReduceType::MAX, float, float, kZeroing, F, F>);
IS((F&, F, MaskReg), Reg::ReduceMin<float, kZeroing, F>);
IS((F&, F&, MaskReg), Reg::Move<float, Reg::MaskMergeMode::MERGING, F>);
IS((F&, float*, U&, MaskReg&), Reg::Gather<float, float, uint32_t, F, U>);
IS((MaskReg&, MaskReg&, MaskReg&, MaskReg&), Reg::MaskInterleave<float>);
IS((), Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>);
HAS((F&, F&, F&, MaskReg&), Reg::Select);
HAS((MaskReg&, MaskReg&, MaskReg&, MaskReg&), Reg::And);
HAS((F&, F, MaskReg), Reg::ReduceDataBlock<ReduceType::SUM>);
HAS((F&, float*&, int32_t), Reg::LoadAlign<float, kAdvance>);
HAS((float*, F&, AddrReg, MaskReg&), Reg::StoreAlign<float>);
HAS((float*&, F&, UnalignReg&, AddrReg&), Reg::StoreUnAlign<float>);
static_assert(std::is_same_v<decltype(&Reg::UpdateMask<float>), MaskReg (*)(uint32_t&)>);

HAS((Tile, Tile, const int32_t&), Exp<float>);
HAS((Tile, Tile, uint32_t), Neg<float>);
HAS((Tile, Tile, const float&, const int32_t&), Axpy<float, float>);
HAS((Tile, Tile, const float&, const int32_t&), LeakyRelu<float, true>);
HAS((Tile, Tile, Tile, const int32_t&), Add<float>);
HAS((Tile, Tile, Tile, uint64_t, uint8_t, const BinaryRepeatParams&), Add<float, false>);
HAS((Tile, Tile, Tile, uint64_t*, uint8_t, const BinaryRepeatParams&), Div<float>);
HAS((Tile, Tile, const float&, const int32_t&), Muls<float>);
HAS((Tile, Tile, const float&, uint64_t, uint8_t, const UnaryRepeatParams&), Adds<float, float, false>);
HAS((Tile, const float&, const int32_t&), Duplicate<float>);
HAS((Tile, Tile, const RoundMode&, uint32_t), Cast<float, float>);
HAS((Bits, Tile, float, CMPMODE, uint32_t), Compares<float, uint8_t>);
HAS((Tile, Bits, Tile, float, SELMODE, uint32_t), Select<float, uint8_t>);
HAS((Tile, Bits, Tile, Tile, SELMODE, uint64_t, uint8_t, const BinaryRepeatParams&), Select<float, uint8_t>);
HAS((Tile, Tile, int32_t, int32_t, int32_t, int32_t, int32_t), WholeReduceSum<float>);
HAS((LocalTensor<float>&, const float&, uint64_t, uint8_t, uint16_t, uint8_t), CreateVecIndex<float>);
HAS((Tile, Global, uint32_t), DataCopy<float>);
HAS((Global, Tile, const DataCopyExtParams&), DataCopyPad<float>);
IS((GlobalTensor<float>, uint32_t, float), InitOutput<float>);
IS((int32_t), SetFlag<HardEvent::MTE2_V>);
IS((float*, uint32_t, uint32_t), asc_dump_gm<float>);

HAS((vector_float&, vector_float, vector_float, vector_bool), asc_add);
HAS((vector_bool&, vector_half, half, vector_bool), asc_lt_scalar);
HAS((vector_float&, float*), asc_loadalign);
HAS((float*, float*, uint32_t), asc_copy_gm2ub_align);
HAS((void*, void*, uint16_t, uint16_t, uint16_t, uint16_t), asc_copy_ub2gm);
IS((int), asc_sync_mte2);

/// Element `i` of slot 1 after `function`, where slot 0 counts from 0.
template <class T = float>
T result_of(const std::function<void()>& function, size_t i) {
  RegBench bench;
  bench.fill<float>(0, [](int lane) { return static_cast<float>(lane); });
  EXPECT_TRUE(bench.run(function).is_clean());
  return bench.get<T>(1, i);
}

template <auto Combine, auto Fold>
void combine_and_fold() {
  F value = loaded<F>(0);
  MaskReg all = first<F>();
  Combine(value, value, value, all);
  Fold(value, value, all);
  keep(1, value);
}

TEST(Signatures, RegFunctionsAreTemplateArguments) {
  const auto sum_of_squares =
      combine_and_fold<Reg::Mul<float, kZeroing, F>, Reg::ReduceSum<float, float, kZeroing, F, F>>;
  EXPECT_EQ(result_of(sum_of_squares, 0), 63 * 64 * 127 / 6);
  const auto largest_double =
      combine_and_fold<Reg::Add<float, kZeroing, F>, Reg::ReduceMax<float, kZeroing, F>>;
  EXPECT_EQ(result_of(largest_double, 0), 2 * 63);
}

// No initialiser depends on the template's parameter, which is what g++ 12 crashes on.
template <int Divisor>
struct Divider {
  static constexpr Reg::CastTrait kUp{Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT, kZeroing,
                                      RoundMode::CAST_CEIL};
  static constexpr DivConfig kExact{DivAlgo::PRECISION_0ULP_FTZ_FALSE};

  static void round_up() {
    F value = loaded<F>(0);
    One<int32_t> whole;
    MaskReg all = first<F>();
    Reg::Muls(value, value, 1.0F / Divisor, all);
    Reg::Cast<int32_t, float, kUp>(whole, value, all);
    keep(1, whole);
  }

  static void from_first(LocalTensor<float> tile) {
    static constexpr BinaryConfig kScalarFirst{0};
    Subs<float, true, kScalarFirst>(tile[64], tile, tile[64], 64);
    pipe_barrier(PIPE_V);
    Duplicate(tile, Divisor, 64);
    pipe_barrier(PIPE_V);
    Div<float, kExact>(tile, tile[64], tile, 64);
  }
};

TEST(Signatures, OptionsAreStaticVariablesOfTemplates) {
  EXPECT_EQ(result_of<int32_t>(Divider<4>::round_up, 9), 3);
  Floats x(128, 2);
  x[0] = 14;
  EXPECT_TRUE(on_tensors(Divider<4>::from_first, x).is_clean());
  EXPECT_EQ(x[5], (14 - 2) / 4);
}

TEST(Signatures, RegSourcesMayBeConstOrTemporaries) {
  const auto function = [] {
    const F x = loaded<F>(0);
    const MaskReg all = first<F>();
    F y;
    Reg::Mul<float, kZeroing, F>(y, x, loaded<F>(0), all);
    Reg::Adds<float, float, kZeroing>(y, y, 1, first<F>());
    float* to = RegBench::at<float>(1) - 64;
    Reg::StoreAlign<float, kAdvance>(to, x, 64, all);
    Reg::StoreAlign(to, y, all);
  };
  EXPECT_EQ(result_of(function, 5), 5 * 5 + 1);
}

TEST(Signatures, CFunctionsAreCalledThroughPointers) {
  const auto function = [] {
    void (*const multiply)(vector_float&, vector_float, vector_float, vector_bool) = asc_mul;
    const vector_bool all = asc_create_mask_b32(PAT_ALL);
    vector_float value;
    asc_loadalign(value, RegBench::at<float>(0));
    multiply(value, value, value, all);
    asc_storealign(RegBench::at<float>(1), value, all);
  };
  EXPECT_EQ(result_of(function, 9), 9 * 9);
}

template <void (*Combine)(Tile, Tile, Tile, const int32_t&)>
void with_itself(LocalTensor<float> tile) {
  Combine(tile, tile, tile, 64);
}

TEST(Signatures, TensorFunctionsAreTemplateArguments) {
  Floats x(64, 3);
  EXPECT_TRUE(on_tensors(with_itself<Mul>, x).is_clean());
  EXPECT_TRUE(on_tensors([](auto t) { Adds<float, float, true>(t, t, 2, 64); }, x).is_clean());
  EXPECT_EQ(x, Floats(64, 3 * 3 + 2));
}

/// These have no definitions, so a call that bound a reference to one would not link.
struct Undefined {
  static const int32_t kCount = 64;
  static const int32_t kBits = 2;
  static const RoundMode kMode = RoundMode::CAST_FLOOR;
};

TEST(Signatures, NumbersMayBeMembersWithoutDefinitions) {
  Floats x(64);
  std::vector<int32_t> y(64);
  const auto body = [](LocalTensor<float> tile, LocalTensor<int32_t> whole) {
    Duplicate(tile, 1.75F, Undefined::kCount);
    Add(tile, tile, tile, Undefined::kCount);
    Adds(tile, tile, 2, Undefined::kCount);
    Cast(whole, tile, Undefined::kMode, Undefined::kCount);
    ShiftLeft(whole, whole, Undefined::kBits, Undefined::kCount);
  };
  EXPECT_TRUE(on_tensors(body, x, y).is_clean());
  EXPECT_EQ(y, std::vector<int32_t>(64, 5 << 2));
}

TEST(Signatures, QueuesAreServedThroughPointersToMembers) {
  using Que = TQue<TPosition::VECIN, 1>;
  const auto kernel = [] {
    bool (TPipe::*const init)(Que&, uint8_t, uint32_t) = &TPipe::InitBuffer<Que>;
    void (Que::*const free)(LocalTensor<float>&) = &Que::FreeTensor<float>;
    TPipe pipe;
    Que queue;
    (pipe.*init)(queue, 1, 256);
    LocalTensor<float> tile = queue.AllocTensor<float>();
    EXPECT_EQ(tile.GetSize(), 64);
    EXPECT_FALSE(queue.HasIdleBuffer());
    (queue.*free)(tile);
    EXPECT_TRUE(queue.HasIdleBuffer());
  };
  EXPECT_TRUE(run_kernel({}, kernel).is_clean());
}

}  // namespace
}  // namespace aivsim::testing
