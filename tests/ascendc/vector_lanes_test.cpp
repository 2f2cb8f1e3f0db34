// The memory-based calls in which lanes meet: reductions, bits, gathers and rearrangements.
#include <algorithm>

#include "tests/ascendc/vector_test.h"

namespace aivsim::testing {
namespace {

using namespace AscendC;

constexpr MaskWords kSomeLanes{0x0f00'00ff'1234'8002, 0};

/// Folds `count` values from `first`.
template <class T>
double fold(const std::vector<T>& values, size_t first, size_t count, ReduceType how) {
  double result = values[first];
  for (size_t i = first + 1; i < first + count; ++i) {
    const double value = values[i];
    result = how == ReduceType::SUM   ? result + value
             : how == ReduceType::MAX ? std::max(result, value)
                                      : std::min(result, value);
  }
  return result;
}

TEST(VectorReduce, SumsAnyCount) {
  auto x = scrambled<float>(5000, -9, 9);
  for (const int count : {1, 64, 65, 129, 200, 256, 257, 4096, 5000}) {
    Floats d(8, 77);
    float read = 0;
    const auto run = [&](auto out, auto in, auto work) {
      ReduceSum(out, in, work, count);
      read = GetAccVal<float>();
    };
    Floats work(128);
    EXPECT_TRUE(on_tensors(run, d, x, work).is_clean()) << count;
    EXPECT_TRUE(holds(d, [&](size_t i) { return i == 0 ? fold(x, 0, count, ReduceType::SUM) : 77; }))
        << count;
    EXPECT_EQ(read, d[0]);
  }
}

template <class T, class Index>
void check_extremes(int count) {
  auto x = scrambled<T>(640, -60, -3);
  std::fill(x.begin() + count, x.end(), T(0));
  std::vector<T> d(32, T(77));
  const auto run = [=](auto out, auto in) {
    ReduceMax(out, in, in, count, true);
    ReduceMin(out[2], in, in, count, true);
    ReduceMax(out[4], in, in, count);
  };
  EXPECT_TRUE(on_tensors(run, d, x).is_clean());
  const auto greatest = std::max_element(x.begin(), x.begin() + count);
  const auto least = std::min_element(x.begin(), x.begin() + count);
  EXPECT_TRUE(same<T>({d[0], d[2], d[4], d[5]}, {*greatest, *least, *greatest, T(77)}));
  EXPECT_EQ(std::bit_cast<Index>(d[1]), greatest - x.begin());
  EXPECT_EQ(std::bit_cast<Index>(d[3]), least - x.begin());
}

TEST(VectorReduce, FindsTheFirstExtreme) {
  check_extremes<float, int32_t>(5);
  check_extremes<float, int32_t>(601);
  check_extremes<half, int16_t>(601);
  check_extremes<int64_t, int64_t>(601);
}

TEST(VectorReduce, TakesRepeatsUnderAMask) {
  auto x = scrambled<float>(70 * 72, -999, 999);
  Floats d(8);
  const auto run = [](auto out, auto in, auto work) {
    ReduceSum(out, in, work, kSomeLanes.data(), 70, 9);
    ReduceMin(out[1], in, in, kSomeLanes.data(), 70, 9);
    ReduceMax(out[2], in, in, kSomeLanes.data(), 70, 9, true);
  };
  Floats work(128);
  EXPECT_TRUE(on_tensors(run, d, x, work).is_clean());
  Floats active;
  size_t best = 1;
  for (size_t i = 0; i < x.size(); ++i) {
    if (!bit_of(kSomeLanes.data(), i % 72)) continue;
    active.push_back(x[i]);
    if (x[i] > x[best]) best = i;
  }
  EXPECT_EQ(d[0], fold(active, 0, active.size(), ReduceType::SUM));
  EXPECT_EQ(d[1], fold(active, 0, active.size(), ReduceType::MIN));
  EXPECT_EQ(d[2], x[best]);
  EXPECT_EQ(std::bit_cast<uint32_t>(d[3]), best);
}

TEST(VectorReduce, ReducesPairsBlocksAndRepeats) {
  struct Case {
    void (*call)(LocalTensor<float>, LocalTensor<float>, int dst_stride);
    ReduceType how;
    size_t group;
  };
  constexpr auto kValue = ReduceOrder::ORDER_ONLY_VALUE;
  using enum ReduceType;
  const std::vector<Case> cases{
      {[](auto d, auto x, int s) { PairReduceSum(d, x, 3, 64, s, 1, 9); }, SUM, 2},
      {[](auto d, auto x, int s) { ReducePairElem<SUM>(d, x, 64, 3, s, 1, 9); }, SUM, 2},
      {[](auto d, auto x, int s) { BlockReduceSum(d, x, 3, 64, s, 1, 9); }, SUM, 8},
      {[](auto d, auto x, int s) { BlockReduceMax(d, x, 3, 64, s, 1, 9); }, MAX, 8},
      {[](auto d, auto x, int s) { BlockReduceMin(d, x, 3, 64, s, 1, 9); }, MIN, 8},
      {[](auto d, auto x, int s) { ReduceDataBlock<MAX>(d, x, 64, 3, s, 1, 9); }, MAX, 8},
      {[](auto d, auto x, int s) { WholeReduceSum(d, x, 41, 3, s, 1, 9); }, SUM, 41},
      {[](auto d, auto x, int s) { RepeatReduceSum(d, x, 3, 41, 0, 1, s, 9); }, SUM, 41},
      {[](auto d, auto x, int s) { WholeReduceMax(d, x, 41, 3, s, 1, 9, kValue); }, MAX, 41},
      {[](auto d, auto x, int s) { WholeReduceMin(d, x, 41, 3, s, 1, 9, kValue); }, MIN, 41},
      {[](auto d, auto x, int s) { ReduceRepeat<SUM>(d, x, 41, 3, s, 1, 9); }, SUM, 41},
  };
  auto x = scrambled<float>(3 * 72, -999, 999);
  for (const int stride : {0, 1, 2}) {
    Floats d(192 * cases.size(), 77);
    auto expected = d;
    for (size_t k = 0; k < cases.size(); ++k) {
      const size_t group = cases[k].group;
      const size_t results = 64 / group;
      for (size_t i = 0; i < 3 * results; ++i) {
        expected[192 * k + i / results * stride * results + i % results] =
            fold(x, i / results * 72 + i % results * group, group, cases[k].how);
      }
    }
    const auto run = [&](auto out, auto in) {
      for (size_t k = 0; k < cases.size(); ++k) cases[k].call(out[192 * k], in, stride);
    };
    EXPECT_TRUE(on_tensors(run, d, x).is_clean());
    EXPECT_TRUE(same(d, expected)) << "stride " << stride;
  }
}

TEST(VectorReduce, OrdersValueAndIndex) {
  std::vector<int16_t> x(256, 1);
  x[70] = 5;
  x[128 + 9] = 6;
  std::vector<int16_t> d(16, -1);
  const auto run = [](auto out, auto in) {
    for (int order = 0; order < 4; ++order)
      WholeReduceMax(out[4 * order], in, 128, 2, 1, 1, 8, ReduceOrder(order));
  };
  EXPECT_TRUE(on_tensors(run, d, x).is_clean());
  EXPECT_TRUE(same(d, {5, 70, 6, 9, 70, 5, 9, 6, 5, 6, -1, -1, 70, 0, 9, 0}));
}

template <class T>
void check_compare_and_select(int count) {
  auto a = scrambled<T>(512, 0, 5, 1);
  auto b = scrambled<T>(512, 0, 5, 2);
  std::vector<T> d(1024, T(77));
  Bytes bits(128);
  const auto run = [=](auto out, auto m, auto x, auto y) {
    Compare(m, x, y, CMPMODE::LT, count);
    Select(out, m, x, y, SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
    Compares(m[64], x, T(2), CMPMODE::GE, count);
    Select(out[512], m[64], x, T(9), SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
  };
  const NativeOutcome outcome = on_tensors(run, d, bits, a, b);
  EXPECT_TRUE(count * sizeof(T) % 256 == 0 ? outcome.is_clean() : outcome.says("only for whole vectors"));
  EXPECT_TRUE(all_near(
      512, [&](size_t i) { return bit_of(bits.data(), i); }, [&](int i) { return i < count && a[i] < b[i]; },
      0));
  EXPECT_TRUE(holds(d,
                    [&](int i) -> double {
                      if (i % 512 >= count) return 77;
                      return i < 512 ? std::min(a[i], b[i]) : a[i - 512] >= 2 ? a[i - 512] : T(9);
                    }))
      << sizeof(T) << " bytes";
}

TEST(VectorSelect, ChoosesByTheBitsOfAComparison) {
  check_compare_and_select<uint8_t>(300);
  check_compare_and_select<int16_t>(300);
  check_compare_and_select<float>(300);
  check_compare_and_select<float>(256);
  check_compare_and_select<int64_t>(220);
}

TEST(VectorSelect, ComparesInEveryModeWithStrides) {
  auto a = scrambled<float>(256, 0, 3, 1);
  auto b = scrambled<float>(256, 0, 3, 2);
  static constexpr std::array kModes{CMPMODE::LT, CMPMODE::GT, CMPMODE::EQ,
                                     CMPMODE::LE, CMPMODE::GE, CMPMODE::NE};
  Bytes bits(6 * 32);
  const auto run = [](auto m, auto x, auto y) {
    for (size_t k = 0; k < kModes.size(); ++k) {
      Compare(m[32 * k], x, y, kModes[k], 64, 2, {1, 2, 1, 8, 16, 8});
      CompareScalar(m[32 * k + 16], 2.0F, x, kModes[k], 64, 2, {1, 2, 8, 16});
    }
  };
  EXPECT_TRUE(on_tensors(run, bits, a, b).is_clean());
  const auto expected = [&](size_t i) {
    const float element = a[strided<float>(i % 128 / 64, i % 64, 2, 16)];
    const auto [x, y] = i % 256 < 128 ? std::pair(element, b[i % 128]) : std::pair(2.0F, element);
    return std::array{(x < y), (x > y), x == y, x <= y, x >= y, x != y}[i / 256];
  };
  EXPECT_TRUE(all_near(
      8 * bits.size(), [&](size_t i) { return bit_of(bits.data(), i); }, expected, 0));
}

TEST(VectorSelect, KeepsAComparisonForLaterCalls) {
  auto a = scrambled<float>(128, 0, 9, 1);
  auto b = scrambled<float>(128, 0, 9, 2);
  Floats d(4 * 128);
  std::vector<uint64_t> bits(8);
  const auto run = [](auto out, auto m, auto x, auto y) {
    Compare(x, y, CMPMODE::GT, 64, {});
    GetCmpMask(m);
    Select<float, SELMODE::VSEL_CMPMASK_SPR>(out, x, y, 2, {});
    Select(out[128], m, x, y, SELMODE::VSEL_CMPMASK_SPR, 64, 2, {});
    SetCmpMask(y);
    Select(out[256], m, x, 2, {});
    m.SetValue(4, m.GetPhyAddr());
    SetCmpMask(m[4]);
    Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(out[384], x, y, 2, {});
  };
  EXPECT_TRUE(on_tensors(run, d, bits, a, b).is_clean());
  EXPECT_TRUE(holds(d, [&](size_t at) {
    const size_t i = at % 128;
    const bool first = a[i % 64] > b[i % 64] && (at < 256 || i < 64);
    return first ? a[i] : b[at / 128 == 2 ? 0 : i];
  }));
}

template <class T>
void check_indexed(uint32_t skipped) {
  constexpr size_t kCount = 150;
  auto x = scrambled<T>(256, 0, 100);
  std::vector<uint32_t> offsets(kCount);
  for (size_t i = 0; i < kCount; ++i) offsets[i] = i * 7 % kCount * sizeof(T);
  std::vector<T> d(512, T(111));
  auto expected = d;
  for (size_t i = 0; i < kCount; ++i) {
    expected[i] = x[skipped + i * 7 % kCount];
    expected[256 + skipped + i * 7 % kCount] = x[i];
  }
  const auto run = [=](auto out, auto in, auto at) {
    Gather(out, in, at, skipped * sizeof(T), kCount);
    Scatter(out[256], in, at, skipped * sizeof(T), kCount);
  };
  EXPECT_TRUE(on_tensors(run, d, x, offsets).is_clean());
  EXPECT_TRUE(same(d, expected)) << sizeof(T) << " bytes";
}

TEST(VectorGather, FollowsByteOffsets) {
  check_indexed<uint8_t>(32);
  check_indexed<int16_t>(3);
  check_indexed<float>(0);
  check_indexed<int64_t>(5);
}

TEST(VectorGather, TakesRepeatsAndBlocks) {
  auto x = scrambled<float>(256, 0, 999);
  std::vector<uint32_t> offsets(128);
  for (size_t i = 0; i < 128; ++i) offsets[i] = 32 * ((i + i / 64 * 16) * 3 % 32);
  Floats d(3 * 256, -1);
  auto expected = d;
  for (size_t i = 0; i < 20; ++i) {
    const size_t at = offsets[i / 10 * 64 + i % 10] / 4;
    expected[i / 10 * 72 + i % 10] = x[at];
    expected[256 + at] = x[i / 10 * 72 + i % 10];
  }
  for (size_t i = 0; i < 128; ++i)
    expected[512 + strided<float>(i / 64, i % 64, 2, 16)] = x[offsets[i / 8] / 4 + i % 8];
  const auto run = [](auto out, auto in, auto at) {
    Gather(out, in, at, 0, 10, 2, 9);
    Scatter(out[256], in, at, 0, 10, 2, 9);
    Gatherb(out[512], in, at, 2, {2, 16});
  };
  EXPECT_TRUE(on_tensors(run, d, x, offsets).is_clean());
  EXPECT_TRUE(same(d, expected));
}

TEST(VectorGather, KeepsWhatAPatternOrBitsChoose) {
  auto x = scrambled<float>(512, 0, 999);
  auto bits = scrambled<uint32_t>(16, 0, 4000, 1, 1000003);
  for (uint8_t pattern = 0; pattern <= 7; ++pattern) {
    const bool by_count = pattern % 2 == 0;
    Floats expected;
    for (size_t repeat = 0; repeat < 2; ++repeat) {
      for (size_t i = 0; i < (by_count ? 150 : 64); ++i) {
        const std::array keeps{bit_of(&bits[8 * repeat], i),
                               i % 2 == 0,
                               i % 2 == 1,
                               i % 4 == 0,
                               i % 4 == 1,
                               i % 4 == 2,
                               i % 4 == 3,
                               true};
        if (keeps[pattern]) expected.push_back(x[160 * repeat + i]);
      }
    }
    Floats d(320, -1);
    uint64_t kept = 0;
    const auto run = [&](auto out, auto in, auto m) {
      if (pattern == 0) return GatherMask(out, in, m, by_count, 150, {1, 2, 20, 1}, kept);
      GatherMask(out, in, pattern, by_count, 150, {1, 2, 20, 0}, kept);
    };
    EXPECT_TRUE(on_tensors(run, d, x, bits).is_clean());
    EXPECT_EQ(kept, expected.size());
    expected.resize(d.size(), -1);
    EXPECT_TRUE(same(d, expected)) << "pattern " << int{pattern};
  }
}

template <class T>
void check_fills() {
  constexpr size_t kPerBlock = 32 / sizeof(T);
  auto x = scrambled<T>(32, 0, 100);
  std::vector<T> spread(32 * kPerBlock, T(111));
  std::vector<T> indices(128, T(111));
  const auto run = [](auto s, auto n, auto in) {
    Brcb(s, in, 2, {2, 16});
    CreateVecIndex(n, T(-3), 100);
  };
  EXPECT_TRUE(on_tensors(run, spread, indices, x).is_clean());
  EXPECT_TRUE(
      holds(spread, [&](size_t i) { return i / kPerBlock % 2 == 0 ? x[i / kPerBlock / 2] : T(111); }));
  EXPECT_TRUE(holds(indices, [](int i) { return i < 100 ? i - 3 : 111; }));
}

TEST(VectorFill, SpreadsElementsAndCountsUp) {
  check_fills<int8_t>();
  check_fills<int16_t>();
  check_fills<float>();
  check_fills<int64_t>();
}

TEST(VectorRearrange, InterleavesAndUndoesIt) {
  auto x = scrambled<float>(1024, 0, 9999);
  for (const int count : {160, 150}) {
    Floats mixed(512, -1);
    Floats back(1024, -1);
    const auto run = [=](auto m, auto b, auto in) {
      Interleave(m, m[256], in, in[256], count);
      DeInterleave(b, b[256], m, m[256], count);
      DeInterleave(b[512], b[768], m, count);
    };
    EXPECT_TRUE(on_tensors(run, mixed, back, x).is_clean());
    EXPECT_TRUE(holds(mixed, [&](int i) {
      return i % 256 < count ? x[i % 2 * 256 + (i / 256 * count + i % 256) / 2] : -1;
    }));
    EXPECT_TRUE(
        holds(back, [&](int i) { return i % 256 < (i < 512 ? count : count / 2) ? x[i % 512] : -1; }));
  }
}

TEST(VectorRearrange, Transposes) {
  auto x = scrambled<int16_t>(256, 0, 9999);
  auto d = x;
  EXPECT_TRUE(on_tensors([](auto out, auto in) { Transpose(out, in); }, d, x).is_clean());
  EXPECT_TRUE(holds(d, [&](size_t i) { return x[i % 16 * 16 + i / 16]; }));
}

TEST(VectorRearrange, SortsAndMerges) {
  Floats scores(128);
  for (size_t i = 0; i < 128; ++i) scores[i] = static_cast<float>(i * 37 % 128);
  std::vector<uint32_t> indices = counting<uint32_t>(128);
  Floats d(GetSortLen<float>(3 * 128));
  std::array<uint16_t, 4> taken{};
  const auto run = [&](auto out, auto s, auto n) {
    const auto runs = out[GetSortOffset<float>(128)];
    const std::array<uint16_t, 4> lengths{32, 32, 32, 32};
    const MrgSortSrcList<float> lists(runs, runs[64], runs[128], runs[192]);
    Sort32(runs, s, n, 4);
    MrgSort(out, lists, {lengths.data(), false, 15, 1});
    MrgSort(out[512], lists, {lengths.data(), true, 15, 1});
    pipe_barrier(PIPE_ALL);
    GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
  };
  EXPECT_TRUE(on_tensors(run, d, scores, indices).is_clean());
  for (size_t i = 0; i < 128; ++i) {
    EXPECT_EQ(d[2 * i], 127 - i);
    EXPECT_EQ(scores.at(std::bit_cast<uint32_t>(d[2 * i + 1])), d[2 * i]);
  }
  EXPECT_EQ(*std::max_element(taken.begin(), taken.end()), 32);
}

}  // namespace
}  // namespace aivsim::testing
