// The arithmetic, casts and reductions of AscendC::Reg, against the host's.
#include <cmath>
#include <sstream>

#include "tests/ascendc/reg_bench.h"

namespace aivsim::testing {
namespace {

using namespace AscendC;
using namespace AscendC::Reg;

constexpr MaskMergeMode kZeroing = MaskMergeMode::ZEROING;
constexpr MaskMergeMode kMerging = MaskMergeMode::MERGING;

/// Operand `which` of lane `i`. Floats are short, so that their sums and products are exact.
template <class T>
T sample(int which, int i) {
  const uint64_t bits = (i * 3 + which + 1) * 0x9e3779b97f4a7c15U;
  if constexpr (std::is_integral_v<T>) {
    // Some pairs are equal, and some only in their high words.
    if (which == 1 && i % 4 == 0) return sample<T>(0, i) ^ (i % 8 == 0 ? 0 : static_cast<T>(bits >> 32U));
    return static_cast<T>(sizeof(T) == 8 ? bits : bits >> 32U);
  } else if constexpr (requires { T{}.imag; }) {
    return {sample<typename T::EleType>(which, 2 * i), sample<typename T::EleType>(which, 2 * i + 1)};
  } else {
    return static_cast<float>(bits >> 60U) - 7.5F;
  }
}

template <class R>
struct Lanewise {
  using T = typename R::ActualT;
  static constexpr int kActive = kElements<R> - 3;

  static RegBench run(void (*call)(R& d, R& a, R& b, MaskReg& m)) {
    RegBench bench;
    for (const int which : {0, 1, 2}) bench.fill<T>(which, [&](int i) { return sample<T>(which, i); });
    EXPECT_TRUE(bench
                    .run([&] {
                      R a = loaded<R>(0);
                      R b = loaded<R>(1);
                      R d = loaded<R>(2);
                      MaskReg mask = first<R>(kActive);
                      call(d, a, b, mask);
                      keep(3, d);
                    })
                    .is_clean());
    return bench;
  }

  static void check(const char* text, void (*call)(R&, R&, R&, MaskReg&), T (*formula)(T d, T a, T b),
                    bool merges) {
    EXPECT_TRUE(run(call).template has<T>(
        3, kElements<R>,
        [&](int i) {
          const T old = sample<T>(2, i);
          return i < kActive ? formula(old, sample<T>(0, i), sample<T>(1, i)) : merges ? old : T(0);
        }))
        << text << " on " << sizeof(T) << "-byte elements in " << R::REG_NUM;
  }
};

// `call` sets d from a, b and d under m, which leaves out the last three lanes.
#define CHECK_LANES(R, call, formula, merges)                                                       \
  Lanewise<R>::check(                                                                               \
      #call, [](auto& d, [[maybe_unused]] auto& a, [[maybe_unused]] auto& b, MaskReg& m) { call; }, \
      []<class E>([[maybe_unused]] E d, [[maybe_unused]] E a, [[maybe_unused]] E b) {               \
        return static_cast<E>(formula);                                                             \
      },                                                                                            \
      merges)
#define ZEROES(R, call, formula) CHECK_LANES(R, call, formula, false)
#define MERGES(R, call, formula) CHECK_LANES(R, call, formula, true)

using F = One<float>;
using H = One<half>;
using I = One<int32_t>;
using U = One<uint32_t>;

TEST(RegArithmetic, FloatsUnderATailMask) {
  ZEROES(F, Add(d, a, b, m), a + b);
  ZEROES(H, Sub(d, a, b, m), a - b);
  ZEROES(One<bfloat16_t>, Mul(d, a, b, m), a * b);
  ZEROES(F, Div(d, a, b, m), a / b);
  ZEROES(H, Max(d, a, b, m), std::max(a, b));
  ZEROES(F, Min(d, a, b, m), std::min(a, b));
  ZEROES(H, Adds(d, a, 2, m), a + 2);
  ZEROES(F, Muls(d, a, 0.25F, m), a / 4);
  ZEROES(F, Maxs(d, a, 1, m), std::max(a, 1.0F));
  ZEROES(F, Mins(d, a, 1, m), std::min(a, 1.0F));
  ZEROES(F, Abs(d, a, m), std::abs(a));
  ZEROES(H, Neg(d, a, m), -a);
  ZEROES(F, Relu(d, a, m), a < 0 ? 0 : a);
  ZEROES(F, Prelu(d, a, b, m), a < 0 ? a * b : a);
  ZEROES(F, LeakyRelu(d, a, 0.5F, m), a < 0 ? a / 2 : a);
  ZEROES(F, Axpy(d, a, 3.0F, m), d + 3 * a);
  ZEROES(F, MulAddDst(d, a, b, m), d + a * b);
  ZEROES(F, Mula(d, a, b, m), d + a * b);
  ZEROES(F, MulDstAdd(d, a, b, m), d * a + b);
  ZEROES(F, FusedMulDstAdd(d, a, b, m), d * a + b);
  ZEROES(F, AbsSub(d, a, b, m), std::abs(a - b));
  ZEROES(F, FusedAbsSub(d, a, b, m), std::abs(a - b));
  ZEROES(F, Truncate(d, a, m), std::nearbyint(a));
  ZEROES(F, (Truncate<float, RoundMode::CAST_FLOOR>(d, a, m)), std::floor(a));
  MERGES(F, (Add<float, kMerging>(d, a, b, m)), a + b);
  MERGES(H, (Min<half, kMerging>(d, a, b, m)), std::min(a, b));
  MERGES(F, Move(d, a, m), a);
  MERGES(F, (Duplicate<float, kMerging>(d, 7, m)), 7);
  ZEROES(H, Duplicate(d, 7, m), 7);
  ZEROES(F, Duplicate(d, a, m), sample<float>(0, 0));
}

template <class R>
void check_integers() {
  using T = typename R::ActualT;
  using Bits = std::make_unsigned_t<T>;
  using Counts = std::conditional_t<R::REG_NUM == 2, Two<std::make_signed_t<T>>, One<std::make_signed_t<T>>>;
  constexpr T kLargest = 8 * sizeof(T) - 1;
  constexpr auto kScalar = static_cast<T>(0x87654321fedcba98U);
  ZEROES(R, Add(d, a, b, m), Bits(a) + b);
  ZEROES(R, Sub(d, a, b, m), Bits(a) - b);
  ZEROES(R, Mul(d, a, b, m), Bits(a) * b);
  ZEROES(R, (ShiftRights(b, b, 9, m), Div(d, a, b, m)), a / (b >> 9));
  ZEROES(R, Max(d, a, b, m), a > b ? a : b);
  ZEROES(R, Min(d, a, b, m), a < b ? a : b);
  ZEROES(R, Adds(d, a, kScalar, m), Bits(a) + kScalar);
  ZEROES(R, Muls(d, a, -3, m), Bits(a) * -3);
  ZEROES(R, MulAddDst(d, a, b, m), d + Bits(a) * b);
  ZEROES(R, (And(a, a, b, m), Xor(a, a, d, m), Not(b, b, m), Or(d, a, b, m)), ((a & b) ^ d) | ~b);
  ZEROES(R, ShiftLefts(d, a, kLargest - 7, m), Bits(a) << (kLargest - 7));
  ZEROES(R, (Duplicate(d, kLargest), And(b, b, d, m), ShiftLeft(d, a, reinterpret_cast<Counts&>(b), m)),
         Bits(a) << (b & kLargest));
  ZEROES(R, (Duplicate(d, kLargest), And(b, b, d, m), ShiftRight(d, a, reinterpret_cast<Counts&>(b), m)),
         a >> (b & kLargest));
  MERGES(R, (Max<T, kMerging>(d, a, b, m)), a > b ? a : b);
  MERGES(R, Select(d, a, d, m), a);
  MERGES(R, (Copy(b, a), Copy(d, b, m)), a);
  ZEROES(R, Duplicate(d, kScalar, m), kScalar);
  ZEROES(R, (Duplicate<T, HighLowPart::HIGHEST>(d, a, m)), sample<T>(0, kElements<R> - 1));
  if constexpr (std::is_signed_v<T>) {
    ZEROES(R, Abs(d, a, m), std::abs(a));
    ZEROES(R, Neg(d, a, m), -a);
    ZEROES(R, Relu(d, a, m), a < 0 ? 0 : a);
  }

  const RegBench compared = Lanewise<R>::run([](R& d, R& a, R& b, MaskReg& m) {
    MaskReg result;
    keep(4, (Compare(result, a, b, m), result));
    keep(5, (Compare<T, CMPMODE::NE>(result, a, b, m), result));
    keep(6, (Compare<T, CMPMODE::LE>(result, a, b, m), result));
    keep(7, (Compares<T, CMPMODE::GE>(result, a, kScalar, m), result));
    keep(8, (CompareScalar<T, CMPMODE::LT>(result, a, kScalar, m), result));
    keep(9, (Reduce(d, a, m), d));
    keep(10, (ReduceMax(d, a, m), d));
    keep(11, (ReduceMin(d, a, m), d));
  });
  constexpr int kStep = 256 / kElements<R>;
  for (int slot = 4; slot <= 8; ++slot) {
    EXPECT_TRUE(compared.has_bits(slot, [&](int bit) {
      const T a = sample<T>(0, bit / kStep);
      const T b = sample<T>(1, bit / kStep);
      return bit % kStep == 0 && bit / kStep < Lanewise<R>::kActive &&
             std::array{a == b, a != b, a <= b, a >= kScalar, a < kScalar}[slot - 4];
    })) << slot;
  }
  Bits sum = 0;
  int highest = 0;
  int lowest = 0;
  for (int i = 0; i < Lanewise<R>::kActive; ++i) {
    sum += sample<T>(0, i);
    if (sample<T>(0, i) > sample<T>(0, highest)) highest = i;
    if (sample<T>(0, i) < sample<T>(0, lowest)) lowest = i;
  }
  const auto starts_with = [&](size_t slot, T value, T index) {
    return compared.has<T>(slot, kElements<R>, [&](int i) { return i == 0 ? value : i == 1 ? index : 0; });
  };
  EXPECT_TRUE(starts_with(9, sum, 0));
  EXPECT_TRUE(starts_with(10, sample<T>(0, highest), highest));
  EXPECT_TRUE(starts_with(11, sample<T>(0, lowest), lowest));
}

TEST(RegArithmetic, Integers) { check_integers<I>(); }

TEST(RegArithmetic, SixtyFourBitsInOneRegister) {
  check_integers<One<int64_t>>();
  ZEROES(One<int64_t>, Axpy(d, a, int64_t{5}, m), d + 5 * uint64_t(a));
  ZEROES(One<int64_t>, AbsSub(d, a, b, m), std::abs(static_cast<int64_t>(uint64_t(a) - b)));
}

TEST(RegArithmetic, SixtyFourBitsInTwoRegisters) { check_integers<Two<uint64_t>>(); }

template <class R>
void check_complex() {
  using T = typename R::ActualT;
  ZEROES(R, Add(d, a, b, m), T(a.real + b.real, a.imag + b.imag));
  ZEROES(R, Adds(d, a, T(1, 2), m), T(a.real + 1, a.imag + 2));
  ZEROES(R, Mul(d, a, b, m), T(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real));
  ZEROES(R, (Duplicate(b, T(0, 2)), Div(d, a, b, m)), T(a.imag / 2, -a.real / 2));
  const RegBench bench = Lanewise<R>::run([](R& /*d*/, R& a, R& /*b*/, MaskReg& m) {
    One<typename T::EleType> size;
    Abs(size, a, m);
    keep(4, size);
  });
  EXPECT_TRUE(bench.has<typename T::EleType>(4, Lanewise<R>::kActive, [](int i) {
    return std::hypot(float{sample<T>(0, i).real}, float{sample<T>(0, i).imag});
  }));
}

TEST(RegArithmetic, ComplexNumbers) {
  check_complex<One<complex32>>();
  check_complex<Two<complex64>>();
}

TEST(RegArithmetic, CarriesAndLongProducts) {
  ZEROES(U, Mull(a, d, a, b, m), uint64_t{a} * b >> 32U);
  ZEROES(U, Mull(d, a, a, b, m), a * b);
  ZEROES(U, MaskReg c; Add(c, a, a, b, m); AddC(c, d, d, a, c, m), d + a + b + (a + b < a));
  ZEROES(U, MaskReg c; AddCarryOut(c, a, a, b, m); AddCarryOuts(c, d, d, a, c, m), d + a + b + (a + b < a));
  ZEROES(U, MaskReg c; Sub(c, a, a, b, m); SubC(c, d, d, a, c, m), d - (a - b) - (a < b));
  ZEROES(U, MaskReg c; SubCarryOut(c, a, a, b, m); SubCarryOuts(c, d, d, a, c, m), d - (a - b) - (a < b));
}

constexpr ExpSpecificMode kExp{kZeroing, ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr LnSpecificMode kLn{kZeroing, LnAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr Log2SpecificMode kLog2{kZeroing, Log2Algo::PRECISION_1ULP_FTZ_FALSE};
constexpr Log10SpecificMode kLog10{kZeroing, Log10Algo::PRECISION_1ULP_FTZ_FALSE};
constexpr SqrtSpecificMode kSqrt{kZeroing, true};
constexpr DivSpecificMode kDenormalDiv{kZeroing, false, DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr DivSpecificMode kExactDiv{kZeroing, true};

TEST(RegPrecision, OnlyThePreciseModesKeepDenormals) {
  constexpr float kTiny = 0x1.8p-135F;
  RegBench bench;
  bench.fill<float>(0, [](int i) { return i == 0 ? kTiny : i == 1 ? 3 : -90; });
  ASSERT_TRUE(bench
                  .run([] {
                    const F x = loaded<F>(0);
                    const MaskReg m = first<F>(3);
                    F y;
                    F seven;
                    Duplicate(seven, 7);
                    keep(1, (Exp(y, x, m), y));
                    keep(2, (Exp<float, &kExp>(y, x, m), y));
                    keep(3, (Log(y, x, m), y));
                    keep(4, (Ln<float, &kLn>(y, x, m), y));
                    keep(5, (Log2(y, x, m), y));
                    keep(6, (Log2<float, &kLog2>(y, x, m), y));
                    keep(7, (Log10(y, x, m), y));
                    keep(8, (Log10<float, &kLog10>(y, x, m), y));
                    keep(9, (Sqrt(y, x, m), y));
                    keep(10, (Sqrt<float, &kSqrt>(y, x, m), y));
                    keep(11, (Div<float, &kExactDiv>(y, x, seven, m), y));
                    keep(12, (Div<float, &kDenormalDiv>(y, x, seven, m), y));
                    keep(13, (ExpSub(y, x, seven, m), y));
                  })
                  .is_clean());
  const std::array<float (*)(float), 6> functions{
      [](float x) { return std::exp(x); },  [](float x) { return std::log(x); },
      [](float x) { return std::log2(x); }, [](float x) { return std::log10(x); },
      [](float x) { return std::sqrt(x); }, [](float x) { return x / 7; }};
  for (size_t i = 0; i < functions.size(); ++i) {
    SCOPED_TRACE(i);
    EXPECT_FLOAT_EQ(bench.get<float>(2 * i + 1, 0), functions[i](0));
    EXPECT_FLOAT_EQ(bench.get<float>(2 * i + 2, 0), functions[i](kTiny));
    for (const size_t slot : {2 * i + 1, 2 * i + 2}) {
      EXPECT_FLOAT_EQ(bench.get<float>(slot, 1), functions[i](3));
      EXPECT_EQ(bench.get<float>(slot, 3), 0);
    }
  }
  EXPECT_EQ(bench.get<float>(1, 2), 0);
  EXPECT_FLOAT_EQ(bench.get<float>(2, 2), std::exp(-90.0F));
  EXPECT_FLOAT_EQ(bench.get<float>(13, 1), std::exp(-4.0F));
}

template <RegLayout Layout, SatMode Saturation, RoundMode Rounding, MaskMergeMode Merge = kZeroing>
constexpr CastTrait kTrait{Layout, Saturation, Merge, Rounding};

/// Casts slot 0 under a full mask into `slot`.
template <class To, class From, const CastTrait& Trait>
To cast_into(size_t slot, const From& from) {
  To to = loaded<To>(slot);
  LocalMemBar<MemType::VEC_LOAD, MemType::VEC_STORE>();
  Cast<DefaultType, DefaultType, Trait>(to, from, CreateMask<uint8_t>());
  keep(slot, to);
  return to;
}

TEST(RegCast, LayoutRoundingAndSaturation) {
  using enum RegLayout;
  constexpr SatMode kSat = SatMode::SAT;
  const auto x = [](int i) { return static_cast<float>(i - 32) * 1500.25F; };
  RegBench bench;
  bench.fill<float>(0, x);
  ASSERT_TRUE(bench
                  .run([] {
                    const F in = loaded<F>(0);
                    const I floors = cast_into<I, F, kTrait<ZERO, kSat, RoundMode::CAST_FLOOR>>(1, in);
                    cast_into<One<int16_t>, F, kTrait<ONE, kSat, RoundMode::CAST_CEIL>>(2, in);
                    cast_into<One<uint8_t>, I, kTrait<THREE, SatMode::NO_SAT, RoundMode::CAST_RINT>>(3,
                                                                                                     floors);
                    const H halves = cast_into<H, F, layoutZSatSMrgZRndR>(4, in);
                    cast_into<F, H, layoutZMrgZ>(5, halves);
                    const auto longs = cast_into<Two<int64_t>, F, layoutZMrgZRndZ>(6, in);
                    cast_into<I, Two<int64_t>, layoutZSatSMrgZ>(7, longs);
                    cast_into<One<int64_t>, I, kTrait<ONE, kSat, RoundMode::CAST_NONE>>(8, floors);
                    F merged = in;
                    Cast<float, int32_t, kTrait<ZERO, kSat, RoundMode::CAST_RINT, kMerging>>(merged, floors,
                                                                                             first<F>(5));
                    keep(9, merged);
                    H scaled;
                    keep(10, (MulsCast<half, float, float, ONE>(scaled, in, 0x1p-10F, first<F>()), scaled));
                    keep(11, (FusedMulsCast(scaled, in, 0.0F, first<F>()), scaled));
                    keep(12, (FusedExpSub(merged, halves, halves, first<H>(6)), merged));
                  })
                  .is_clean());
  EXPECT_TRUE(bench.has<int32_t>(1, 64, [&](int i) { return std::floor(x(i)); }));
  EXPECT_TRUE(bench.has<int16_t>(
      2, 128, [&](int i) { return i % 2 * std::clamp(std::ceil(x(i / 2)), -32768.0F, 32767.0F); }));
  EXPECT_TRUE(
      bench.has<uint32_t>(3, 64, [&](int i) { return static_cast<int32_t>(std::floor(x(i))) << 24; }));
  EXPECT_TRUE(bench.has<float>(5, 64, [&](int i) { return half(x(i)); }));
  EXPECT_TRUE(bench.has<int64_t>(6, 64, x));
  EXPECT_TRUE(bench.has<int32_t>(7, 64, x));
  EXPECT_TRUE(bench.has<int64_t>(8, 32, [&](int i) { return std::floor(x(2 * i + 1)); }));
  EXPECT_TRUE(bench.has<float>(9, 64, [&](int i) { return i < 5 ? std::floor(x(i)) : x(i); }));
  EXPECT_TRUE(bench.has<half>(10, 128, [&](int i) { return i % 2 == 0 ? 0 : x(i / 2) / 1024; }));
  EXPECT_TRUE(bench.has<uint32_t>(11, 64, [](int i) { return i < 32 ? 0x8000 : 0; }));
  EXPECT_TRUE(bench.has<float>(12, 64, [](int i) { return i < 3 ? 1 : 0; }));
}

TEST(RegCast, NarrowTypesGoThereAndBack) {
  using B = One<bfloat16_t>;
  RegBench bench;
  ASSERT_TRUE(bench
                  .run([] {
                    F single;
                    B brain;
                    H small;
                    Duplicate(single, 1.5F);
                    Duplicate(brain, 1.5F);
                    Duplicate(small, -3);
                    cast_into<F, One<fp8_e4m3fn_t>, layoutZMrgZ>(
                        1, cast_into<One<fp8_e4m3fn_t>, F, layoutZSatSMrgZRndR>(0, single));
                    cast_into<F, One<hifloat8_t>, layoutZMrgZ>(
                        3, cast_into<One<hifloat8_t>, F, layoutZSatSMrgZRndA>(2, single));
                    cast_into<B, One<fp4x2_e2m1_t>, layoutZMrgZ>(
                        5, cast_into<One<fp4x2_e2m1_t>, B, layoutZMrgZRndR>(4, brain));
                    cast_into<B, One<fp8_e8m0_t>, layoutZMrgZ>(
                        7, cast_into<One<fp8_e8m0_t>, B, layoutZSatSMrgZRndR>(6, brain));
                    cast_into<H, One<int4x2_t>, layoutZMrgZ>(
                        9, cast_into<One<int4x2_t>, H, layoutZSatSMrgZRndR>(8, small));
                  })
                  .is_clean());
  EXPECT_EQ(bench.get<uint32_t>(0, 0), 0x3cU);
  EXPECT_EQ(bench.get<uint32_t>(4, 0), 0x33U);
  EXPECT_EQ(bench.get<uint16_t>(6, 0), 127U);
  EXPECT_EQ(bench.get<uint32_t>(8, 0), 0xddU);
  for (const size_t slot : {1, 3}) EXPECT_EQ(bench.get<float>(slot, 63), 1.5F);
  EXPECT_EQ(bench.get<bfloat16_t>(5, 127), 1.5F);
  EXPECT_EQ(bench.get<bfloat16_t>(7, 127), 1.0F);
  EXPECT_EQ(bench.get<half>(9, 127), -3);
}

TEST(RegReduce, BlocksPairsAndHistograms) {
  RegBench bench;
  bench.fill<float>(0, [](int i) { return i; });
  bench.fill<int16_t>(1, [](int) { return -30000; });
  bench.fill<uint8_t>(2, [](int i) { return i / 2 + 64; });
  ASSERT_TRUE(
      bench
          .run([] {
            const F x = loaded<F>(0);
            const MaskReg m = first<F>(60);
            F y;
            keep(3, (ReduceSum(y, x, m), y));
            keep(4, (ReduceSumWithDataBlock(y, x, m), y));
            keep(5, (ReduceMaxWithDataBlock(y, x, m), y));
            keep(6, (ReduceMinWithDataBlock(y, x, m), y));
            keep(7, (PairReduceSum(y, x, m), y));
            const auto shorts = loaded<One<int16_t>>(1);
            I sums;
            keep(8, (Reduce(sums, shorts, first<H>(100)), sums));
            keep(9, (ReduceDataBlock(sums, shorts, first<H>()), sums));
            const auto bytes = loaded<One<uint8_t>>(2);
            One<uint16_t> bins;
            Duplicate(bins, 1);
            keep(10, (Histograms<uint8_t, uint16_t, HistogramsBinType::BIN0, HistogramsType::FREQUENCY>(
                          bins, bytes, CreateMask<uint8_t>()),
                      bins));
            Duplicate(bins, 0);
            keep(11, (Histograms<uint8_t, uint16_t, HistogramsBinType::BIN1, HistogramsType::ACCUMULATE>(
                          bins, bytes, first<One<uint8_t>>(200)),
                      bins));
          })
          .is_clean());
  EXPECT_EQ(bench.get<float>(3, 0), 59 * 30);
  EXPECT_TRUE(bench.has<float>(4, 8, [](int i) { return i < 7 ? 64 * i + 28 : 56 + 57 + 58 + 59; }));
  EXPECT_TRUE(bench.has<float>(5, 8, [](int i) { return std::min(8 * i + 7, 59); }));
  EXPECT_TRUE(bench.has<float>(6, 8, [](int i) { return 8 * i; }));
  EXPECT_TRUE(bench.has<float>(7, 64, [](int i) { return i < 30 ? 4 * i + 1 : 0; }));
  EXPECT_EQ(bench.get<int32_t>(8, 0), -3000000);
  EXPECT_TRUE(bench.has<int32_t>(9, 8, [](int) { return -16 * 30000; }));
  EXPECT_TRUE(bench.has<uint16_t>(10, 128, [](int i) { return i < 64 ? 1 : 3; }));
  EXPECT_TRUE(bench.has<uint16_t>(11, 128, [](int i) { return std::min(2 * (i + 65), 200); }));
}

TEST(RegTypes, HalfWorksInHostCode) {
  using Limits = std::numeric_limits<half>;
  static_assert(Limits::max() == 65504 && Limits::lowest() == -65504 && Limits::epsilon() == 0x1p-10F);
  static_assert(Limits::min() == 0x1p-14F && Limits::denorm_min() == 0x1p-24F);
  static_assert(std::numeric_limits<bfloat16_t>::max() == 0x1.fep127F);
  EXPECT_TRUE(std::isinf(Limits::infinity()) && std::isnan(Limits::quiet_NaN()));
  std::ostringstream text;
  text << half(-2.5) << ' ' << std::abs(half(-2.5)) << ' ' << std::sqrt(half(4)) << ' '
       << std::pow(half(3), 2);
  EXPECT_EQ(text.str(), "-2.5 2.5 2 9");
}

}  // namespace
}  // namespace aivsim::testing
