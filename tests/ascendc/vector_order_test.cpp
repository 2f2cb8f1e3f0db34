// Sorts, transposes, and the operators on tensors.
#include <algorithm>

#include "tests/ascendc/vector_test.h"

namespace aivsim::testing {
namespace {

using namespace AscendC;

TEST(TensorOperators, AreTheCallsOnTheWholeDestination) {
  const Floats x = scrambled<float>(192, 1, 9);
  const Floats y = scrambled<float>(192, 1, 9, 2);
  Floats a = x;
  Floats b = y;
  Floats z(192);
  Bytes less(32);
  const auto body = [](auto lhs, auto rhs, auto out, auto bits) {
    bits = lhs < rhs;
    out = lhs - rhs;
    out = out * lhs;
    out = out + rhs;
    out = out / rhs;
  };
  ASSERT_TRUE(on_tensors(body, a, b, z, less).is_clean());
  EXPECT_TRUE(holds(
      z, [&](size_t i) { return ((x[i] - y[i]) * x[i] + y[i]) / y[i]; }, 1e-6));
  for (size_t i = 0; i < x.size(); ++i) ASSERT_EQ(bit_of(less.data(), i), x[i] < y[i]) << i;
}

TEST(TensorOperators, OnOverlappingOperandsRace) {
  Floats x(256);
  const NativeOutcome outcome = on_tensors([](auto all) { all[64] = all + all; }, x);
  EXPECT_NE(outcome.status, 0);
  EXPECT_TRUE(outcome.says("give it operands that do not overlap [race"));
}

template <class T>
void sorts_fully(int repeats) {
  const size_t count = size_t{32} * repeats;
  std::vector<T> scores = scrambled<T>(count, -500, 500);
  const std::vector<T> given = scores;
  std::vector<uint32_t> indices = counting<uint32_t>(count);
  std::vector<uint32_t> expected = indices;
  std::stable_sort(expected.begin(), expected.end(),
                   [&](uint32_t a, uint32_t b) { return given[a] > given[b]; });
  std::vector<T> records(GetSortLen<T>(count));
  std::vector<T> spare = records;
  const auto body = [&](auto values, auto index, auto sorted, auto tmp) {
    LocalTensor<T> joined;
    Concat(joined, values, tmp, repeats);
    Sort<T, true>(sorted, joined, index, tmp, repeats);
    Extract(values, index, sorted, repeats);
  };
  ASSERT_TRUE(on_tensors(body, scores, indices, records, spare).is_clean());
  EXPECT_EQ(indices, expected);
  EXPECT_TRUE(holds(scores, [&](size_t i) { return static_cast<double>(given[expected[i]]); }));
}

TEST(Sort, MergesAnyNumberOfRuns) {
  for (const int repeats : {1, 2, 5, 17}) sorts_fully<float>(repeats);
  sorts_fully<half>(6);
}

TEST(Sort, PutsANaNBeyondTheInfinityOfItsSign) {
  Floats scores(32, 1);
  scores[0] = -NAN;
  scores[1] = -INFINITY;
  scores[2] = INFINITY;
  scores[3] = NAN;
  std::vector<uint32_t> indices = counting<uint32_t>(32);
  Floats records(64);
  const auto body = [](auto values, auto index, auto sorted) {
    Sort32(sorted, values, index, 1);
    Extract(values, index, sorted, 1);
  };
  ASSERT_TRUE(on_tensors(body, scores, indices, records).is_clean());
  EXPECT_EQ((std::array{indices[0], indices[1], indices[30], indices[31]}), (std::array{3U, 2U, 1U, 0U}));
}

template <class T>
void moves_channels(uint16_t channels, uint16_t width) {
  const size_t pixels = size_t{3} * width;
  std::vector<T> planes = scrambled<T>(2 * pixels * channels, 0, 100);
  const std::vector<T> given = planes;
  std::vector<T> last(planes.size());
  const auto body = [&](auto first, auto second) {
    Transpose(second, first, {}, {2, channels, 3, width, TransposeType::TRANSPOSE_NCHW2NHWC});
    Transpose(first, second, {}, {2, channels, 3, width, TransposeType::TRANSPOSE_NHWC2NCHW});
  };
  ASSERT_TRUE(on_tensors(body, planes, last).is_clean());
  EXPECT_TRUE(holds(last, [&](size_t i) {
    return static_cast<double>(
        given[(i / (pixels * channels) * channels + i % channels) * pixels + i / channels % pixels]);
  }));
  EXPECT_TRUE(same(planes, given));
}

TEST(Transpose, MovesTheChannelsLastAndBack) {
  moves_channels<float>(5, 30);
  moves_channels<half>(3, 50);
  moves_channels<uint8_t>(7, 50);
}

template <class T>
void transposes_listed_blocks() {
  constexpr size_t kColumns = 32 / sizeof(T);
  std::vector<T> rows = scrambled<T>(16 * kColumns, 0, 1000);
  std::vector<T> columns(rows.size());
  const auto body = [](auto from, auto to) {
    LocalTensor<T> sources[16];  // NOLINT(modernize-avoid-c-arrays)
    LocalTensor<T> dests[16];    // NOLINT(modernize-avoid-c-arrays)
    for (uint32_t i = 0; i < 16; ++i) {
      sources[i] = from[(15 - i) * kColumns];
      dests[i] = to[i * kColumns];
    }
    TransDataTo5HD(dests, sources, {});
  };
  ASSERT_TRUE(on_tensors(body, rows, columns).is_clean());
  EXPECT_TRUE(
      holds(columns, [&](size_t i) { return static_cast<double>(rows[(15 - i % 16) * kColumns + i / 16]); }));
}

TEST(TransDataTo5HD, TransposesTheBlocksOfItsLists) {
  transposes_listed_blocks<half>();
  transposes_listed_blocks<float>();
}

}  // namespace
}  // namespace aivsim::testing
