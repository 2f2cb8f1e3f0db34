// Device memory that two streams share, or that nobody has written.
#include <bitset>
#include <random>

#include "tests/runtime/device.h"

namespace aivsim::testing {
namespace {

using Sharing = Device;
constexpr const char* kRace = "on another stream, and nothing orders the two";

void make_wait(aclrtStream waiting, aclrtStream other) {
  aclrtEvent event = nullptr;
  ASSERT_EQ(aclrtCreateEvent(&event), 0);
  ASSERT_EQ(aclrtRecordEvent(event, other), 0);
  ASSERT_EQ(aclrtStreamWaitEvent(waiting, event), 0);
}

TEST_F(Sharing, TwoLaunchesRaceWhicheverTheHostWaitsForFirst) {
  for (int variant = 0; variant < 4; ++variant) {
    restart();
    const Operands data;
    const std::array streams{stream, new_stream()};
    const bool has_event = variant >= 2;
    EXPECT_EQ(queue(data.plan(), streams[0]), OK);
    if (has_event) make_wait(streams[1], streams[0]);
    EXPECT_EQ(
        queue(plan_add(data.out, data.y, tensor_at(upload(data.x_values), Operands::kCount)), streams[1]),
        OK);
    EXPECT_EQ(aclrtSynchronizeStream(streams.at(variant % 2)), 0);
    EXPECT_EQ(aclrtSynchronizeDevice(), 0);
    EXPECT_EQ(static_cast<bool>(has(printed, kRace)), !has_event) << printed;
  }
}

/// The reference gives each task the set of all tasks before it.
TEST_F(Sharing, RandomCopiesRaceExactlyWhenNoChainOrdersThem) {
  using Tasks = std::bitset<32>;
  struct Copy {
    size_t from;
    size_t to;
  };
  constexpr size_t kPlaces = 8;
  size_t racy = 0;
  for (uint32_t seed = 0; seed < 200; ++seed) {
    restart();
    std::mt19937 random(seed);
    void* const memory = upload(ramp(kPlaces * 16));
    const std::array streams{stream, new_stream(), new_stream()};
    std::array<Tasks, 3> before;
    Tasks known_to_host;
    std::vector<Copy> copies;
    bool races = false;
    for (int step = 0; step < 10; ++step) {
      const size_t own = random() % 3;
      const size_t other = (own + 1 + random() % 2) % 3;
      const uint32_t choice = random() % 8;
      if (choice == 0) {
        ASSERT_EQ(aclrtSynchronizeStream(streams.at(own)), 0);
        known_to_host |= before.at(own);
      } else if (choice < 4) {
        make_wait(streams.at(own), streams.at(other));
        before.at(own) |= before.at(other);
      } else {
        const size_t from = random() % kPlaces;
        const size_t to = (from + 1 + random() % (kPlaces - 1)) % kPlaces;
        ASSERT_EQ(aclrtMemcpyAsync(shifted(memory, 64 * to), 64, shifted(memory, 64 * from), 64,
                                   ACL_MEMCPY_DEVICE_TO_DEVICE, streams.at(own)),
                  0);
        before.at(own) |= known_to_host;
        for (size_t i = 0; i < copies.size(); ++i)
          races |= !before.at(own)[i] && (copies[i].to == to || copies[i].to == from || copies[i].from == to);
        before.at(own).set(copies.size());
        copies.push_back({from, to});
      }
    }
    ASSERT_EQ(aclrtSynchronizeDevice(), 0);
    ASSERT_EQ(static_cast<bool>(has(printed, kRace)), races) << "seed " << seed << "\n" << printed;
    racy += races ? 1 : 0;
  }
  EXPECT_GT(racy, 40U);
  EXPECT_LT(racy, 180U);
}

TEST_F(Sharing, AResultFromFreshMemoryIsAWarningUntilAllOfItIsWritten) {
  constexpr size_t kBytes = Operands::kCount * sizeof(float);
  for (const size_t cleared : {size_t{0}, kBytes - 4, kBytes}) {
    restart();
    const Operands data;
    void* fresh = nullptr;
    ASSERT_EQ(aclrtMalloc(&fresh, kBytes, ACL_MEM_MALLOC_HUGE_FIRST), 0);
    ASSERT_EQ(aclrtMemset(fresh, kBytes, 0, cleared), 0);
    EXPECT_EQ(run(plan_add(tensor_at(fresh, Operands::kCount), data.y, data.out)), 0);
    EXPECT_EQ(static_cast<bool>(has(printed, "that nothing has written")), cleared != kBytes) << printed;
  }
}

}  // namespace
}  // namespace aivsim::testing
