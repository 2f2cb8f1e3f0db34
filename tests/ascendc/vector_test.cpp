// The memory-based calls that work element by element, and the masks, repeats and strides that they share.
#include "tests/ascendc/vector_test.h"

namespace aivsim::testing {
namespace {

using namespace AscendC;

constexpr int kCount = 149;
constexpr int kSize = 192;

template <class T>
struct Case {
  const char* name;
  void (*call)(LocalTensor<T> d, LocalTensor<T> a, LocalTensor<T> b);
  double (*reference)(double d, double a, double b);
  double tolerance = 0;
};

#define CASE(call, reference, ...)                                                                         \
  {                                                                                                        \
#call, []([[maybe_unused]] auto d, [[maybe_unused]] auto a,                                            \
              [[maybe_unused]] auto b) { call; }, []([[maybe_unused]] double d, [[maybe_unused]] double a, \
                                                     [[maybe_unused]] double b)                            \
                                                       -> double { return reference; }, __VA_ARGS__        \
  }

/// a has both signs where T has. b is positive, and starts with 3.
template <class T>
void check(const std::vector<Case<T>>& cases, double scale = 1) {
  const auto old = scrambled<T>(kSize, 1, 9, 3);
  auto a = scrambled<T>(kSize, std::is_unsigned_v<T> ? 0 : -9, 9, 1, scale);
  auto b = scrambled<T>(kSize, 1, 3, 2);
  b[0] = 3;
  std::vector<T> d;
  for (size_t i = 0; i < cases.size(); ++i) d.insert(d.end(), old.begin(), old.end());
  const auto run = [&](auto out, auto x, auto y) {
    for (size_t i = 0; i < cases.size(); ++i) cases[i].call(out[i * kSize], x, y);
  };
  EXPECT_TRUE(on_tensors(run, d, a, b).is_clean());
  for (size_t k = 0; k < cases.size(); ++k) {
    const auto expected = [&](size_t i) {
      const auto before = static_cast<double>(old[i]);
      return i < kCount ? cases[k].reference(before, a[i], b[i]) : before;
    };
    const auto actual = [&](size_t i) { return static_cast<double>(d[k * kSize + i]); };
    EXPECT_TRUE(all_near(kSize, actual, expected, cases[k].tolerance)) << cases[k].name;
  }
}

constexpr BinaryConfig kScalarFirst{0};
constexpr double kUlps = 3e-7;

TEST(VectorArithmetic, Floats) {
  check<float>(
      {
        CASE(Abs(d, a, kCount), std::abs(a)), CASE(Neg(d, a, kCount), -a),
            CASE(Relu(d, a, kCount), std::max(a, 0.0)), CASE(Exp(d, a, kCount), std::exp(a), kUlps),
            CASE(Ln(d, b, kCount), std::log(b), kUlps), CASE(Sqrt(d, b, kCount), std::sqrt(b), kUlps),
            CASE(Rsqrt(d, b, kCount), 1 / std::sqrt(b), kUlps), CASE(Reciprocal(d, b, kCount), 1 / b, kUlps),
            CASE(Add(d, a, b, kCount), a + b), CASE(Add(d, d, d, kCount), 2 * d),
            CASE(Sub(d, a, b, kCount), a - b), CASE(Mul(d, a, b, kCount), a * b),
            CASE(Div(d, a, b, kCount), a / b, kUlps), CASE(Max(d, a, b, kCount), std::max(a, b)),
            CASE(Min(d, a, b, kCount), std::min(a, b)), CASE(Prelu(d, a, b, kCount), a < 0 ? a * b : a),
            CASE(AbsSub(d, a, b, kCount); FusedAbsSub(d, d, b, kCount), std::abs(std::abs(a - b) - b)),
            CASE(ExpSub(d, a, b, kCount), std::exp(a - b), kUlps),
            CASE(FusedExpSub(d, b, a, kCount), std::exp(b - a), kUlps),
            CASE(AddRelu(d, a, b, kCount), std::max(a + b, 0.0)),
            CASE(SubRelu(d, a, b, kCount), std::max(a - b, 0.0)), CASE(MulAddDst(d, a, b, kCount), d + a * b),
            CASE(FusedMulAdd(d, a, b, kCount), d * a + b),
            CASE(MulAddRelu(d, a, b, kCount), std::max(d * a + b, 0.0)),
            CASE(FusedMulAddRelu(d, b, a, kCount), std::max(d * b + a, 0.0)),
            CASE(Axpy(d, a, 3, kCount), d + 3 * a), CASE(LeakyRelu(d, a, 0.5F, kCount), a < 0 ? a / 2 : a),
            CASE(Adds(d, a, 2.5F, kCount), a + 2.5), CASE(Adds<float>(d, 2, a, kCount), a + 2),
            CASE(Muls(d, a, -2.0F, kCount), -2 * a), CASE(Maxs(d, a, 1.0F, kCount), std::max(a, 1.0)),
            CASE(Mins(d, a, 1.0F, kCount), std::min(a, 1.0)), CASE(Subs(d, a, 1.0F, kCount), a - 1),
            CASE(Subs(d, 1.0F, a, kCount), 1 - a), CASE(Subs(d, a, b, kCount), a - 3),
            CASE((Subs<BinaryDefaultType, true, kScalarFirst>(d, b, a, kCount)), 3 - a),
            CASE(Divs(d, a, 4.0F, kCount), a / 4), CASE(Divs(d, 6.0F, b, kCount), 6 / b),
            CASE((Truncate<float, RoundMode::CAST_FLOOR>(d, a, kCount)), std::floor(a)),
            CASE(Cast(d, a, RoundMode::CAST_CEIL, kCount), std::ceil(a)), CASE(Duplicate(d, 7, kCount), 7),
            CASE(Duplicate(d, b, kCount), 3), CASE(Copy(d, a, kCount), a), CASE(Add(d, a, b, 0), d),
      },
      0.25);
}

int whole(double value) { return static_cast<int>(value); }

TEST(VectorArithmetic, Integers) {
  check<int16_t>({
      CASE(Not(d, a, kCount), -a - 1),
      CASE(And(d, a, b, kCount), whole(a) & whole(b)),
      CASE(Or(d, a, b, kCount), whole(a) | whole(b)),
      CASE(Ands(d, a, 6, kCount), whole(a) & 6),
      CASE(Ors(d, a, 6, kCount), whole(a) | 6),
      CASE(Div(d, a, b, kCount), std::trunc(a / b)),
      CASE(ShiftLeft(d, a, 2, kCount), a * 4),
      CASE(ShiftRight(d, a, 2, kCount), std::floor(a / 4)),
      CASE(ShiftLeft(d, a, b, kCount), a * std::exp2(b)),
      CASE(ShiftRight(d, a, b, kCount), std::floor(a / std::exp2(b))),
  });
  check<uint8_t>({CASE(Add(d, a, b, kCount), a + b), CASE(Duplicate(d, 200, kCount), 200)});
  check<int64_t>({CASE(Muls(d, a, 5'000'000'000, kCount), a * 5e9), CASE(Duplicate(d, b, kCount), 3)});
  check<bfloat16_t>({CASE(Axpy(d, a, 2, kCount), d + 2 * a)});
}

TEST(VectorArithmetic, MullGivesBothHalves) {
  std::vector<uint32_t> low(72);
  auto high = low;
  auto a = scrambled<uint32_t>(72, 1, 4000, 1, 1e6);
  EXPECT_TRUE(on_tensors([](auto l, auto h, auto x) { Mull(l, h, x, x, 72); }, low, high, a).is_clean());
  EXPECT_TRUE(holds(low, [&](size_t i) { return a[i] * a[i]; }));
  EXPECT_TRUE(holds(high, [&](size_t i) { return uint64_t{a[i]} * a[i] >> 32U; }));
}

constexpr SqrtConfig kKeepDenormals{SqrtAlgo::PRECISION_1ULP_FTZ_FALSE};

TEST(VectorArithmetic, DenormalsFlushUnlessTheConfigKeepsThem) {
  Floats values(16, 0x1p-140F);
  const auto roots = [](auto x) {
    Sqrt(x, x, 8);
    Sqrt<float, kKeepDenormals>(x[8], x[8], 8);
  };
  EXPECT_TRUE(on_tensors(roots, values).is_clean());
  EXPECT_TRUE(holds(values, [](size_t i) { return i < 8 ? 0 : 0x1p-70; }));
}

TEST(VectorArithmetic, MixesTypes) {
  auto a = scrambled<half>(kSize, -20, 20, 1);
  auto b = scrambled<half>(kSize, -20, 20, 2);
  Floats sums(kSize, 1);
  std::vector<int8_t> bytes(3 * kSize);
  const auto mix = [](auto s, auto n, auto x, auto y) {
    ExpSub(s, x, x, kSize);
    MulAddDst(s, x, y, kCount);
    Axpy(s, x, 2, 64, 3, {1, 1, 8, 4});
    MulCast(n, x, y, kSize);
    AddReluCast(n[kSize], x, y, kSize);
    SubReluCast(n[2 * kSize], x, y, 96, 2, {1, 1, 1, 3, 6, 6});
  };
  EXPECT_TRUE(on_tensors(mix, sums, bytes, a, b).is_clean());
  EXPECT_TRUE(
      holds(sums, [&](size_t i) { return 1.0F + (i < kCount ? a[i] * b[i] : half(0)) + 2.0F * a[i]; }));
  EXPECT_TRUE(holds(bytes, [&](size_t i) {
    const float x = a[i % kSize];
    const float y = b[i % kSize];
    return i < kSize ? std::clamp(x * y, -128.0F, 127.0F) : std::max(i / kSize == 1 ? x + y : x - y, 0.0F);
  }));
}

/// Subtracts with strides that differ for each operand, where `active(repeat, lane)` says.
template <class T, class Call>
void check_strided(Call call, const std::function<bool(size_t, size_t)>& active) {
  constexpr size_t kLanes = 256 / sizeof(T);
  std::vector<T> d(8 * kLanes, T(99));
  auto a = scrambled<T>(8 * kLanes, -50, 50, 1);
  auto b = scrambled<T>(8 * kLanes, -50, 50, 2);
  auto expected = d;
  for (size_t i = 0; i < 3 * kLanes; ++i) {
    const size_t repeat = i / kLanes;
    const size_t lane = i % kLanes;
    if (active(repeat, lane))
      expected[strided<T>(repeat, lane, 2, 17)] =
          a[strided<T>(repeat, lane, 1, 9)] - b[strided<T>(repeat, lane, 0, 1)];
  }
  EXPECT_TRUE(
      on_tensors(
          [&](auto... tensors) { call(tensors..., BinaryRepeatParams(2, 1, 0, 17, 9, 1)), SetMaskNorm(); }, d,
          a, b)
          .is_clean());
  EXPECT_TRUE(same(d, expected));
}

constexpr MaskWords kBits{0xf0f0'0000'1234'8001, 0x8000'0000'0000'00ff};

TEST(VectorMasks, AreCountsOrBitsInTheCall) {
  check_strided<float>([](auto d, auto a, auto b, auto p) { Sub(d, a, b, 43, 3, p); },
                       [](size_t, size_t lane) { return lane < 43; });
  check_strided<half>([](auto d, auto a, auto b, auto p) { Sub(d, a, b, kBits.data(), 3, p); },
                      [](size_t, size_t lane) { return bit_of(kBits.data(), lane); });
}

TEST(VectorMasks, ComeFromTheSpr) {
  const auto with = [](void (*prepare)()) {
    return [=](auto d, auto a, auto b, auto p) {
      SetVectorMask<half>(1);
      prepare();
      Sub<half, false>(d, a, b, MASK_PLACEHOLDER, 3, p);
    };
  };
  check_strided<half>(with([] { SetVectorMask<half>(70); }), [](size_t, size_t lane) { return lane < 70; });
  check_strided<half>(with([] { SetVectorMask<half>(kBits[1], kBits[0]); }),
                      [](size_t, size_t lane) { return bit_of(kBits.data(), lane); });
  check_strided<half>(with([] { SetMaskCount(), SetMaskNorm(), ResetMask(); }),
                      [](size_t, size_t) { return true; });
  check_strided<half>(with([] { SetMaskCount(), SetVectorMask<half, MaskMode::COUNTER>(200); }),
                      [](size_t repeat, size_t lane) { return 128 * repeat + lane < 200; });
  check_strided<half>(with([] { set_mask_count(), set_vector_mask(0, 200); }),
                      [](size_t repeat, size_t lane) { return 128 * repeat + lane < 200; });
}

TEST(VectorMasks, CounterModeIgnoresTheRepeats) {
  check_strided<float>([](auto d, auto a, auto b, auto p) { SetMaskCount(), Sub(d, a, b, 150, 1, p); },
                       [](size_t repeat, size_t lane) { return 64 * repeat + lane < 150; });
}

TEST(VectorMasks, EveryFamilyTakesStrides) {
  auto a = scrambled<int32_t>(256, 1, 50);
  std::vector<int32_t> d(7 * 256, -1);
  const auto run = [](auto out, auto x) {
    const UnaryRepeatParams strides(2, 1, 16, 3);
    Neg(out, x, 20, 2, strides);
    Adds(out[256], x, 5, 20, 2, strides);
    ShiftRight(out[2 * 256], x, 1, 20, 2, strides, false);
    Copy(out[3 * 256], x, 20, 2, {2, 1, 16, 3});
    Duplicate(out[4 * 256], 8, 20, 2, 2, 16);
    CreateVecIndex(out[5 * 256], 10, 20, 2, 2, 16);
    SetMaskCount();
    Copy(out[6 * 256], x, 20, 2, {2, 1, 16, 3});
    SetMaskNorm();
  };
  auto expected = d;
  for (int i = 0; i < 40; ++i) {
    const int x = a[strided<int32_t>(i / 20, i % 20, 1, 3)];
    const std::array results{-x, x + 5, x / 2, x, 8, 10 + i / 20 * 64 + i % 20, x};
    for (size_t k = 0; k < results.size(); ++k)
      expected[256 * k + strided<int32_t>(i / 20, i % 20, 2, 16)] = results[k];
  }
  EXPECT_TRUE(on_tensors(run, d, a).is_clean());
  EXPECT_TRUE(same(d, expected));
}

TEST(VectorMasks, ARepeatSeesWhatEarlierOnesWrote) {
  Floats sums(64);
  auto a = scrambled<float>(4 * 64, -9, 9);
  EXPECT_TRUE(on_tensors(
                  [](auto s, auto x) {
                    Add(s, x, s, 64, 4, {1, 1, 1, 0, 8, 0});
                  },
                  sums, a)
                  .is_clean());
  EXPECT_TRUE(holds(sums, [&](size_t i) { return a[i] + a[i + 64] + a[i + 128] + a[i + 192]; }));
}

TEST(VectorCycles, ACountIsAHardwareLoopOfFiveInstructions) {
  Floats x(64 * 200, 1);
  const auto add = [&](int vectors) { return on_tensors([=](auto t) { Add(t, t, t, 64 * vectors); }, x); };
  const NativeOutcome shorter = add(100);
  const NativeOutcome longer = add(200);
  EXPECT_EQ(longer.vector_instructions - shorter.vector_instructions, 500U);
  EXPECT_LE(longer.function_cycles - shorter.function_cycles, 300U);
  const auto repeats = on_tensors([](auto t) { Add(t, t, t, 64, 200, {}); }, x);
  EXPECT_GT(repeats.function_cycles, 2 * longer.function_cycles) << "a barrier parts the repeats";
}

TEST(VectorCycles, ModesAtOneLineCostWhatTheyDoAtTwo) {
  Floats x(64 * 50, 1);
  const auto round = [](auto t, RoundMode mode) { Cast(t, t, mode, 64 * 50); };
  const auto one_line = [&](auto t) {
    for (const RoundMode mode : {RoundMode::CAST_CEIL, RoundMode::CAST_FLOOR}) round(t, mode);
  };
  const auto two_lines = [&](auto t) {
    round(t, RoundMode::CAST_CEIL);
    round(t, RoundMode::CAST_FLOOR);
  };
  EXPECT_EQ(on_tensors(one_line, x).function_cycles, on_tensors(two_lines, x).function_cycles);
}

TEST(VectorMisuse, IsReportedAtTheCall) {
  Floats x(128, 1);
  const auto run = [&](void (*call)(LocalTensor<float>)) { return on_tensors(call, x); };
  const std::string line = at_line(__LINE__ + 1);
  const NativeOutcome negative = run([](auto t) { Abs(t, t, -1); });
  EXPECT_TRUE(negative.says(line));
  EXPECT_TRUE(negative.says("Abs: the count is -1"));
  EXPECT_NE(negative.status, 0);
  EXPECT_TRUE(run([](auto t) { Abs(t[1], t, 8); }).says("[misaligned]"));
  EXPECT_TRUE(run([](auto t) { Abs(t, t, 1 << 20); }).says("[out-of-bounds"));
  EXPECT_TRUE(run([](auto t) { Abs(t[120], t, 9); }).says("the destination has room for 8"));
  EXPECT_TRUE(run([](auto t) { Abs(t, t, 65, 1, {}); }).says("a repeat has 64 elements"));
  EXPECT_TRUE(
      run([](auto t) { SetMaskCount(), Abs<float, false>(t, t, 0, 1, {}); }).says("must hold a count"));
  EXPECT_TRUE(
      run([](auto t) { Cast(t, t, RoundMode::CAST_NONE, 8); }).says("use one of CAST_RINT CAST_FLOOR"));
}

template <class To, class From>
void check_cast(RoundMode mode, double (*rounded)(double), int low, int high, double scale = 1) {
  auto from = scrambled<From>(512, low, high, 1, scale);
  std::vector<To> to(1024, To(1));
  auto expected = to;
  for (size_t i = 0; i < kCount; ++i) expected[i] = static_cast<To>(rounded(static_cast<double>(from[i])));
  constexpr bool kHasRepeats = sizeof(To) < 8 && sizeof(From) < 8;
  for (size_t i = 0; i < 100 && kHasRepeats; ++i) {
    expected[256 + strided<To>(i / 50, i % 50, 2, 16)] =
        static_cast<To>(rounded(static_cast<double>(from[strided<From>(i / 50, i % 50, 1, 5)])));
  }
  const auto run = [=](auto t, auto f) {
    Cast(t, f, mode, kCount);
    if constexpr (kHasRepeats) Cast(t[256], f, mode, 50, 2, {2, 1, 16, 5});
  };
  EXPECT_TRUE(on_tensors(run, to, from).is_clean());
  EXPECT_TRUE(same(to, expected)) << sizeof(From) << " to " << sizeof(To) << " bytes";
}

TEST(VectorCast, WidensNarrowsAndRounds) {
  const auto exact = [](double x) { return x; };
  check_cast<float, half>(RoundMode::CAST_NONE, exact, -999, 999, 0.25);
  check_cast<half, float>(
      RoundMode::CAST_NONE, [](double x) { return std::rint(x / 2) * 2; }, 2048, 4000);
  check_cast<int32_t, int8_t>(RoundMode::CAST_NONE, exact, -128, 127);
  check_cast<uint8_t, int32_t>(
      RoundMode::CAST_NONE, [](double x) { return std::clamp(x, 0.0, 255.0); }, -99, 400);
  check_cast<int8_t, half>(RoundMode::CAST_ROUND, std::round, -400, 400, 0.25);
  check_cast<int32_t, float>(RoundMode::CAST_RINT, std::rint, -400, 400, 0.25);
  check_cast<int64_t, float>(RoundMode::CAST_TRUNC, std::trunc, -400, 400, 0.25);
  check_cast<int32_t, int64_t>(RoundMode::CAST_NONE, exact, -400, 400);
}

TEST(VectorCast, PacksFourBitIntegers) {
  auto values = scrambled<half>(256, -8, 7);
  Halves back(256);
  Bytes packed(128);
  const auto run = [](auto b, auto p, auto v) {
    const auto nibbles = p.template ReinterpretCast<int4b_t>();
    Cast(nibbles, v, RoundMode::CAST_RINT, 128);
    Cast(nibbles[128], v[128], RoundMode::CAST_RINT, 128, 1, {1, 1, 2, 8});
    Cast(b, nibbles, RoundMode::CAST_NONE, 128, 1, {1, 1, 8, 2});
    Cast(b[128], nibbles[128], RoundMode::CAST_NONE, 128);
  };
  EXPECT_TRUE(on_tensors(run, back, packed, values).is_clean());
  EXPECT_TRUE(holds(
      packed, [&](size_t i) { return (whole(values[2 * i]) & 15) | (whole(values[2 * i + 1]) & 15) << 4; }));
  EXPECT_TRUE(same(back, values));
}

TEST(VectorCast, ScalesIntegersToHalves) {
  auto a = scrambled<int32_t>(128, -500, 500);
  Halves d(256);
  const auto run = [](auto out, auto x) {
    SetDeqScale(0.25);
    Cast(out, x, RoundMode::CAST_NONE, 128);
    AddDeqRelu(out[128], x, x, 128);
  };
  EXPECT_TRUE(on_tensors(run, d, a).is_clean());
  EXPECT_TRUE(holds(d, [&](size_t i) { return i < 128 ? a[i] / 4.0 : std::max(a[i - 128] / 2.0, 0.0); }));
}

}  // namespace
}  // namespace aivsim::testing
