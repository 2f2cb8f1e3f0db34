// Calls from several threads. tools/sanitize runs these under ThreadSanitizer too.
#include <atomic>
#include <thread>

#include "tests/runtime/device.h"

namespace aivsim::testing {
namespace {

using Threads = Device;
constexpr int kThreads = 4;
constexpr int kRounds = 5;

void in_threads(const std::function<void(int)>& work) {
  std::vector<std::jthread> threads;
  for (int number = 0; number < kThreads; ++number) threads.emplace_back(work, number);
}

TEST_F(Threads, EachPlansLaunchesAndWaitsOnAStreamOfItsOwn) {
  // The simulator makes its tables on first use. It is not instrumented, so the sanitizer cannot see the
  // guards.
  ASSERT_EQ(run(Operands().plan()), 0);
  in_threads([](int) {
    EXPECT_EQ(aclrtSetDevice(0), 0);
    aclrtStream own = new_stream();
    for (int round = 0; round < kRounds; ++round) {
      const Operands data;
      EXPECT_EQ(queue(data.plan({.times = 2}), own), OK);
      EXPECT_EQ(round % 2 == 0 ? aclrtSynchronizeStream(own) : aclrtSynchronizeDevice(), 0);
      EXPECT_EQ(data.result(), data.sum(2));
      EXPECT_EQ(aclDestroyTensor(data.x), OK);
      EXPECT_EQ(aclrtFree(data.x_data), 0);
      EXPECT_TRUE(has(cost_table(), "testAdd"));
    }
    EXPECT_EQ(stream_cost(own).value().launches, 2 * kRounds);
    EXPECT_EQ(aclrtDestroyStream(own), 0);
    EXPECT_EQ(aclrtResetDevice(0), 0);
  });
  EXPECT_EQ(total_cost().launches, 1 + 2 * kRounds * kThreads);
  EXPECT_EQ(printed, "");
}

TEST_F(Threads, AllShareOneStreamAndOneExecutor) {
  const Operands data;
  const Planned planned = plan_add(data.x, data.y, data.x);
  ASSERT_EQ(aclSetAclOpExecutorRepeatable(planned.executor), OK);
  in_threads([&](int) {
    for (int round = 0; round < kRounds; ++round) {
      EXPECT_EQ(aclSetInputTensorAddr(planned.executor, 1, data.y, data.y_data), OK);
      EXPECT_EQ(queue(planned, stream), OK);
      EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
    }
  });
  EXPECT_EQ(download(data.x_data, Operands::kCount), data.sum(kThreads * kRounds));
}

TEST_F(Threads, OnlyOneWinsARaceToDestroy) {
  const Operands data;
  std::atomic<int> winners = 0;
  in_threads([&](int) {
    winners += (aclDestroyTensor(data.x) == OK ? 1 : 0) + (aclrtFree(data.x_data) == 0 ? 10 : 0);
  });
  EXPECT_EQ(winners, 11);
}

TEST_F(Threads, EachHasItsOwnContextAndRecentError) {
  aclrtContext context = nullptr;
  ASSERT_EQ(aclrtGetCurrentContext(&context), 0);
  in_threads([&](int number) {
    int32_t id = 0;
    EXPECT_EQ(aclrtGetDevice(&id), 107002);
    EXPECT_EQ(aclrtSetCurrentContext(context), 0);
    EXPECT_EQ(aclrtGetDevice(&id), 0);
    EXPECT_TRUE(refused(aclrtSetDevice(10 + number), 107001, "device " + std::to_string(10 + number)));
  });
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
}

}  // namespace
}  // namespace aivsim::testing
