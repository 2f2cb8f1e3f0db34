// The compressed record of an instruction's accesses, against a time for every byte.
#include "sim/check/access_history.h"

#include <random>

#include <gtest/gtest.h>

namespace aivsim {
namespace {

constexpr uint64_t kBytes = 2048;

template <class Visitor>
void for_each_byte(const Rows& rows, const Visitor& visit) {
  for (uint64_t row = 0; row < rows.count; ++row) {
    for (uint64_t byte = 0; byte < rows.bytes; ++byte) visit(rows.address + row * rows.stride + byte);
  }
}

TEST(AccessHistory, AgreesWithATimeForEveryByte) {
  for (uint32_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    // In UB, in GM, or across the address at which the history's way of keeping them changes.
    const uint64_t base = std::array<uint64_t, 3>{3072, uint64_t{1} << 40, (1 << 20) - 1024}[seed % 3];
    const auto some_rows = [&] {
      return Rows::of(base + random() % 1500, 1 + random() % 24, random() % 5 * 16, 1 + random() % 6);
    };
    AccessHistory history;
    std::vector<Time> latest(kBytes);
    Time now = 1;
    const auto add = [&](const Rows& rows) {
      history.add(rows, now);
      for_each_byte(rows, [&](uint64_t byte) { latest.at(byte - base) = now; });
    };
    // Whole blocks first, so that finer accesses find coarse ones there.
    for (int i = 0; i < 200 && seed % 4 == 0; ++i, ++now) add({base + random() % 20 * 64, 32});
    for (int round = 0; round < 150; ++round) {
      // A loop that goes up, goes down or stays; or a copy of several rows.
      const int64_t stride = static_cast<int64_t>(random() % 9) * 8 - 32;
      const Time period = static_cast<Time>(random() % 3);
      Rows row{base + (random() % 2 == 0 ? 512 : 400 + random() % 1000), uint64_t{4} << random() % 3};
      for (uint64_t trips = random() % 8; trips != 0; --trips, row.address += stride, now += period) add(row);
      if (random() % 4 == 0) add(some_rows());
      now += static_cast<Time>(random() % 2);

      // Some seeds look only a short way back, so that runs pile up before they are folded.
      const Time ordered = std::max(0, now - static_cast<Time>(random() % (seed % 2 == 0 ? 12 : now + 1)));
      const Rows asked = some_rows();
      std::vector<bool> races(kBytes);
      for_each_byte(asked, [&](uint64_t byte) { races.at(byte - base) = latest[byte - base] > ordered; });
      const ByteRange found = history.touched_after(ordered, asked);
      ASSERT_EQ(!found.empty(), std::count(races.begin(), races.end(), true) != 0);
      for (uint64_t byte = found.begin; byte < found.end; ++byte) ASSERT_TRUE(races.at(byte - base));
    }
    std::vector<Rows> all;
    history.list(all);
    std::vector<bool> listed(kBytes);
    for (const Rows& rows : all) for_each_byte(rows, [&](uint64_t byte) { listed.at(byte - base) = true; });
    for (uint64_t byte = 0; byte < kBytes; ++byte) ASSERT_EQ(listed[byte], latest[byte] != 0) << byte;
  }
}

TEST(AccessHistory, DoesNotGrowWithTheLengthOfTheRun) {
  std::mt19937 random(1);
  AccessHistory history;
  for (Time time = 1; time < 100'000; ++time) history.add({random() % 256 * 8, 4}, time);
  std::vector<Rows> all;
  history.list(all);
  EXPECT_LE(all.size(), 2 * 256U);
}

TEST(AccessHistory, JoinsWhatWarpsTouchOfAnArrayOfStructs) {
  constexpr uint64_t kBase = uint64_t{1} << 40U;
  constexpr uint64_t kTrips = 2048;
  constexpr uint64_t kWarps = 32;
  AccessHistory history;
  for (uint64_t turn = 0; turn < kTrips; turn += 8) {
    for (uint64_t warp = 0; warp < kWarps; ++warp) {
      for (uint64_t trip = turn; trip < turn + 8; ++trip)
        history.add({kBase + (trip * kWarps + warp) * 32 * 16, 4, 16, 32}, 1);
    }
  }
  std::vector<Rows> all;
  history.list(all);
  uint64_t elements = 0;
  for (const Rows& rows : all) elements += rows.count;
  EXPECT_EQ(elements, kTrips * kWarps * 32);
  EXPECT_LE(all.size(), 1U << 15U);
  EXPECT_TRUE(history.touched_after(0, {kBase + 4, 12}).empty());
}

TEST(AccessHistory, JoinsTheTilesOfAMatrix) {
  AccessHistory history;
  Time time = 0;
  for (uint64_t band = 0; band < 4; ++band) {
    for (uint64_t tile = 0; tile < 16; ++tile) history.add({band * 65536 + tile * 64, 64, 1024, 64}, ++time);
  }
  std::vector<Rows> all;
  history.list(all);
  ASSERT_EQ(all.size(), 1U);
  EXPECT_EQ(all[0].bytes, 4 * 65536U);

  history.clear();
  for (uint64_t band = 0; band < 4; ++band) history.add({band * 65536, 64, 1024, 64}, ++time);
  history.list(all);
  ASSERT_EQ(all.size(), 1U);
  EXPECT_EQ(all[0].count, 4 * 64U);
}

}  // namespace
}  // namespace aivsim
