// Memory, streams, events, contexts and finalisation.
#include "runtime/acl/streams.h"

#include <sys/mman.h>
#include <unistd.h>

#include "tests/runtime/device.h"

namespace aivsim::testing {
namespace {

using Streams = Device;
using Memory = Device;
using Lifetime = Device;
constexpr int64_t kItems = Operands::kCount;
constexpr size_t kBytes = kItems * sizeof(float);
constexpr auto kPolicy = ACL_MEM_MALLOC_HUGE_FIRST;

aclrtEvent recorded(aclrtStream stream) {
  aclrtEvent event = nullptr;
  EXPECT_EQ(aclrtCreateEventWithFlag(&event, ACL_EVENT_TIME_LINE), 0);
  EXPECT_EQ(aclrtRecordEvent(event, stream), 0);
  return event;
}

float* pinned(size_t bytes) {
  void* host = nullptr;
  EXPECT_EQ(aclrtMallocHost(&host, bytes), 0);
  return static_cast<float*>(host);
}

TEST_F(Streams, NothingRunsUntilItsOwnStreamIsSynchronised) {
  const Operands data;
  EXPECT_EQ(queue(data.plan(), stream), OK);
  EXPECT_EQ(aclrtSynchronizeStream(new_stream()), 0);
  EXPECT_EQ(aclrtSynchronizeStream(nullptr), 0);
  EXPECT_EQ(data.result(), Floats(kItems));
  EXPECT_TRUE(has(printed,
                  "aclrtMemcpy: this does not wait for streams, so it reaches the source before testAdd, "
                  "which uses it as out"));
  EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stream, 1), 0);
  EXPECT_EQ(data.result(), data.sum());
}

TEST_F(Streams, EveryWayOfWaitingRunsTheWork) {
  const std::vector<std::function<int()>> ways{
      aclrtSynchronizeDevice,
      [] { return aclrtSynchronizeDeviceWithTimeout(-1); },
      [&] { return aclrtDestroyStream(stream); },
      [&] { return aclrtSynchronizeEventWithTimeout(recorded(stream), -1); },
      [] { return aclrtResetDevice(0); },
      aclFinalize};
  for (const auto& wait : ways) {
    restart();
    const Operands data;
    EXPECT_EQ(queue(data.plan(), stream), OK);
    EXPECT_EQ(wait(), 0);
    EXPECT_EQ(data.result(), data.sum());
    restart();
    EXPECT_EQ(queue(Operands().plan({.overrun = 1}), stream), OK);
    EXPECT_TRUE(refused(wait(), 507035, "testAdd faulted"));
  }
}

TEST_F(Streams, ADestroyedStreamIsNamedAndForceDropsItsWork) {
  const Operands data;
  EXPECT_EQ(queue(data.plan(), stream), OK);
  aclrtEvent never = recorded(stream);
  EXPECT_EQ(aclrtDestroyStreamForce(stream), 0);
  EXPECT_EQ(aclrtSynchronizeEvent(never), 0);
  EXPECT_EQ(aclrtSynchronizeDevice(), 0);
  EXPECT_EQ(data.result(), Floats(kItems));
  EXPECT_TRUE(refused(aclrtDestroyStream(stream), 107003, "the stream was already destroyed"));
  EXPECT_TRUE(refused(queue(data.plan(), stream), 107003, "the stream was already destroyed"));
}

TEST_F(Streams, CopiesWithPinnedMemoryTakeTheirPlaceInTheStream) {
  const Operands data;
  float* host = pinned(2 * kBytes);
  EXPECT_EQ(aclrtMemcpyAsync(data.x_data, kBytes, host, kBytes, ACL_MEMCPY_HOST_TO_DEVICE, stream), 0);
  EXPECT_EQ(queue(data.plan(), stream), OK);
  EXPECT_EQ(aclrtMemcpyAsync(host + kItems, kBytes, data.out_data, kBytes, ACL_MEMCPY_DEVICE_TO_HOST, stream),
            0);
  EXPECT_EQ(aclrtMemcpyAsync(data.y_data, kBytes, data.out_data, kBytes, ACL_MEMCPY_DEVICE_TO_DEVICE, stream),
            0);
  EXPECT_EQ(aclrtMemsetAsync(data.out_data, kBytes, 0, kBytes, stream), 0);
  std::fill_n(host, kItems, 7);
  EXPECT_EQ(host[kItems], 0);
  EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
  EXPECT_EQ(Floats(host + kItems, host + 2 * kItems), ramp(kItems, 107));
  EXPECT_EQ(download(data.y_data, kItems), ramp(kItems, 107));
  EXPECT_EQ(data.result(), Floats(kItems));
  EXPECT_EQ(printed, "");
}

TEST_F(Streams, ACopyWithTheProgramsOwnMemoryIsDoneWhenItReturns) {
  const Operands data;
  Floats host(kItems);
  EXPECT_EQ(queue(data.plan(), stream), OK);
  EXPECT_EQ(aclrtMemcpyAsync(host.data(), kBytes, data.out_data, kBytes, ACL_MEMCPY_DEFAULT, stream), 0);
  EXPECT_EQ(host, data.sum());
}

TEST_F(Streams, EventsMeasureSimulatedTime) {
  restart("--set chip.clock_mhz=500");
  const Operands data;
  EXPECT_EQ(queue(data.plan(), stream), OK);
  aclrtEvent start = recorded(stream);
  EXPECT_EQ(queue(data.plan({.times = 2}), stream), OK);
  aclrtEvent end = recorded(stream);
  EXPECT_EQ(queue(data.plan(), stream), OK);
  float ms = 0;
  EXPECT_TRUE(refused(aclrtEventElapsedTime(&ms, start, end), 107006, "startEvent is not reached yet"));
  EXPECT_EQ(aclrtSynchronizeEvent(end), 0);
  const std::vector<LaunchRecord> launches = recent_launches();
  ASSERT_EQ(launches.size(), 3);
  EXPECT_EQ(aclrtEventElapsedTime(&ms, start, end), 0);
  EXPECT_GT(ms, 0);
  EXPECT_FLOAT_EQ(ms, static_cast<float>(launches[1].result.cycles + launches[2].result.cycles) / 500e3F);
  EXPECT_EQ(aclrtEventElapsedTime(&ms, end, start), 107007);
  EXPECT_EQ(aclrtResetEvent(end, stream), 0);
  EXPECT_TRUE(refused(aclrtEventElapsedTime(&ms, start, end), 107006, "endEvent was never recorded"));
  EXPECT_EQ(aclrtStreamWaitEvent(stream, end), 0);
  EXPECT_TRUE(has(printed, "this waits for nothing"));
  EXPECT_EQ(aclrtDestroyEvent(end), 0);
  EXPECT_TRUE(refused(aclrtDestroyEvent(end), 107017, "the event was already destroyed"));
}

TEST_F(Streams, AWaitRunsTheOtherStreamUpToItsEventAndNoFurther) {
  const Operands data;
  const std::array streams{stream, new_stream()};
  aclrtEvent event = recorded(streams[1]);
  for (size_t turn = 0; turn < 6; ++turn) {
    EXPECT_EQ(aclrtStreamWaitEvent(streams[turn % 2], event), 0);
    EXPECT_EQ(queue(plan_add(data.x, data.y, data.x), streams[turn % 2]), OK);
    EXPECT_EQ(aclrtRecordEvent(event, streams[turn % 2]), 0);
  }
  EXPECT_EQ(aclrtDestroyEvent(event), 0);
  EXPECT_EQ(aclrtSynchronizeStream(streams[0]), 0);
  const std::vector<LaunchRecord> launches = recent_launches();
  ASSERT_EQ(launches.size(), 5);
  for (size_t turn = 0; turn < 5; ++turn) EXPECT_EQ(launches[turn].stream, streams[turn % 2]);
  EXPECT_EQ(aclrtSynchronizeStream(streams[1]), 0);
  EXPECT_EQ(download(data.x_data, kItems), data.sum(6));
}

TEST_F(Streams, AFaultReachesTheStreamThatWaitedForIt) {
  aclrtStream waiting = new_stream();
  EXPECT_EQ(queue(Operands().plan({.overrun = 1}), stream), OK);
  EXPECT_EQ(aclrtStreamWaitEvent(waiting, recorded(stream)), 0);
  EXPECT_EQ(aclrtSynchronizeStream(waiting), 507035);
  EXPECT_EQ(aclrtSynchronizeStream(stream), 507035);
}

TEST_F(Streams, PollingComesToAnEnd) {
  const Operands data;
  EXPECT_EQ(queue(data.plan(), stream), OK);
  aclrtEvent event = recorded(stream);
  EXPECT_EQ(queue(data.plan(), stream), OK);
  for (const auto expected : {ACL_EVENT_RECORDED_STATUS_NOT_READY, ACL_EVENT_RECORDED_STATUS_COMPLETE}) {
    aclrtEventRecordedStatus status{};
    EXPECT_EQ(aclrtQueryEventStatus(event, &status), 0);
    EXPECT_EQ(status, expected);
  }
  for (const auto expected : {ACL_STREAM_STATUS_NOT_READY, ACL_STREAM_STATUS_COMPLETE}) {
    aclrtStreamStatus status{};
    EXPECT_EQ(aclrtStreamQuery(stream, &status), 0);
    EXPECT_EQ(status, expected);
  }
}

TEST_F(Streams, AFullStreamRunsItsOldestTask) {
  float* host = pinned(8);
  host[0] = host[1] = 1;
  EXPECT_EQ(aclrtMemsetAsync(host, 4, 0, 4, stream), 0);
  for (size_t i = 0; i < rt::kStreamDepth; ++i) {
    ASSERT_EQ(host[0], 1);
    aclrtMemsetAsync(host + 1, 4, 0, 4, stream);
  }
  EXPECT_EQ(Floats(host, host + 2), (Floats{0, 1}));
}

TEST_F(Memory, AllocationsAreAlignedCountedAndLimited) {
  size_t left = 0;
  size_t total = 0;
  void* device = nullptr;
  for (const auto allocate : {aclrtMalloc, aclrtMallocAlign32, aclrtMallocCached}) {
    EXPECT_EQ(allocate(&device, 3, kPolicy), 0);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(device) % 512, 0);
  }
  EXPECT_EQ(aclrtFree(device), 0);
  EXPECT_EQ(aclrtGetMemInfo(ACL_HBM_MEM, &left, &total), 0);
  EXPECT_EQ(total - left, 6);
  EXPECT_EQ(aclrtMalloc(&device, left + 1, kPolicy), 207001);
  EXPECT_EQ(aclrtMalloc(&device, SIZE_MAX, kPolicy), 207001);
  EXPECT_EQ(aclrtMallocHost(&device, SIZE_MAX), 207001);
  EXPECT_EQ(aclrtMalloc(&device, 0, kPolicy), 100000);
  EXPECT_EQ(aclrtMalloc(nullptr, 8, kPolicy), 100000);
}

TEST_F(Memory, ALargeAllocationTakesPagesOnlyWhereItIsTouched) {
  constexpr size_t kLarge = size_t{64} << 30;
  void* device = nullptr;
  ASSERT_EQ(aclrtMalloc(&device, kLarge, kPolicy), 0);
  EXPECT_EQ(aclrtMemset(shifted(device, kLarge - 4), 4, 0x40, 4), 0);
  EXPECT_EQ(download(shifted(device, kLarge - 8), 2), (Floats{0, 0x1.80808p+1F}));

  const rt::Allocation pages(size_t{64} << 20);
  std::vector<unsigned char> resident(pages.size() / getpagesize());
  ASSERT_EQ(mincore(pages.data(), pages.size(), resident.data()), 0);
  EXPECT_EQ(std::count(resident.begin(), resident.end(), 1), 0);
}

TEST_F(Memory, BadFreesAreNamedThoughOtherMemoryWasAllocatedSince) {
  void* device = upload({1, 2});
  void* host = pinned(8);
  int local = 0;
  EXPECT_EQ(aclrtFree(nullptr), 100000);
  EXPECT_EQ(printed, "");
  EXPECT_TRUE(refused(aclrtFree(shifted(device, 4)), 107000, "4 bytes past the start"));
  EXPECT_TRUE(refused(aclrtFree(host), 107000, "is a host pointer"));
  EXPECT_TRUE(refused(aclrtFreeHost(device), 107000, "is device memory"));
  EXPECT_TRUE(refused(aclrtFreeHost(&local), 107000, "is not from aclrtMallocHost"));
  EXPECT_EQ(aclrtFree(device), 0);
  EXPECT_EQ(aclrtFreeHost(host), 0);
  void* newer = upload({3, 4});
  pinned(8);
  EXPECT_TRUE(refused(aclrtFree(device), 107000, "was already freed"));
  EXPECT_TRUE(refused(aclrtFreeHost(host), 107000, "was already freed"));
  EXPECT_TRUE(
      refused(aclrtMemcpy(host, 8, newer, 8, ACL_MEMCPY_DEVICE_TO_HOST), 107000, "was already freed"));
  EXPECT_EQ(download(newer, 2), (Floats{3, 4}));
}

TEST_F(Memory, BadCopiesAreNamedAndChangeNothing) {
  void* device = upload({1, 2});
  Floats host{5, 6, 7};
  constexpr auto kUp = ACL_MEMCPY_HOST_TO_DEVICE;
  EXPECT_TRUE(refused(aclrtMemcpy(device, 4, host.data(), 8, kUp), 100000,
                      "8 bytes do not fit in destMax, which is 4"));
  EXPECT_TRUE(
      refused(aclrtMemcpy(device, 12, host.data(), 12, kUp), 107000, "the destination needs 12 bytes"));
  EXPECT_TRUE(refused(aclrtMemcpy(host.data(), 8, device, 8, kUp), 107000,
                      "is device memory, but host memory is needed"));
  EXPECT_TRUE(refused(aclrtMemcpy(host.data(), 8, host.data(), 8, kUp), 107000, "is a host pointer"));
  EXPECT_TRUE(
      refused(aclrtMemcpy(pinned(4), 8, device, 8, ACL_MEMCPY_DEVICE_TO_HOST), 107000, "which has 4"));
  EXPECT_TRUE(refused(aclrtMemcpy(device, 8, nullptr, 8, kUp), 100000, "the source is null"));
  EXPECT_TRUE(refused(aclrtMemcpy(device, 8, host.data(), 8, static_cast<aclrtMemcpyKind>(99)), 100000,
                      "no aclrtMemcpyKind"));
  EXPECT_TRUE(
      refused(aclrtMemcpy2d(device, 4, host.data(), 4, 4, SIZE_MAX, kUp), 100000, "rows are too many"));
  EXPECT_TRUE(refused(aclrtMemset(device, 4, 0, 8), 100000, "maxCount"));
  EXPECT_TRUE(refused(aclrtMemsetAsync(device, 9, 0, 9, stream), 107000, "needs 9 bytes"));
  EXPECT_EQ(aclrtMemcpy(nullptr, 0, nullptr, 0, kUp), 0);
  EXPECT_EQ(download(device, 2), (Floats{1, 2}));
}

TEST_F(Memory, CopiesOfRowsFollowBothPitches) {
  void* device = upload(Floats(5));
  EXPECT_EQ(aclrtMemcpy2d(device, 12, ramp(6, 1).data(), 16, 8, 2, ACL_MEMCPY_HOST_TO_DEVICE), 0);
  EXPECT_EQ(download(device, 5), (Floats{1, 2, 0, 5, 6}));
  Floats column(2);
  EXPECT_EQ(aclrtMemcpy2dAsync(column.data(), 4, device, 12, 4, 2, ACL_MEMCPY_DEVICE_TO_HOST, stream), 0);
  EXPECT_EQ(column, (Floats{1, 5}));
}

TEST_F(Lifetime, TheDeviceDescribesTheConfiguredChip) {
  restart("--set chip.cores=12 --set memory.l2_mib=3");
  const auto ask = [](aclDeviceInfo info) {
    int64_t value = 0;
    return aclGetDeviceCapability(0, info, &value) == 0 ? value : -1;
  };
  EXPECT_EQ(ask(ACL_DEVICE_INFO_VECTOR_CORE_NUM), 12);
  EXPECT_EQ(ask(ACL_DEVICE_INFO_AI_CORE_NUM), 6);
  EXPECT_EQ(ask(ACL_DEVICE_INFO_L2_SIZE), 3 << 20);
  EXPECT_EQ(ask(ACL_DEVICE_INFO_UNDEFINED), -1);
  EXPECT_EQ(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), ACL_SUCCESS);
  int64_t ub_for_threads = 0;
  EXPECT_EQ(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE, &ub_for_threads), 0);
  EXPECT_EQ(ub_for_threads, (256 - 8 - 32) * 1024);
  uint32_t count = 0;
  aclrtRunMode mode = ACL_DEVICE;
  EXPECT_EQ(aclrtGetDeviceCount(&count), 0);
  EXPECT_EQ(aclrtGetRunMode(&mode), 0);
  EXPECT_EQ(std::pair(count, mode), std::pair(1U, ACL_HOST));
  EXPECT_TRUE(refused(aclrtSetDevice(8), 107001, "there is no device 8"));
  EXPECT_EQ(aclrtSetDevice(7), 0);
  EXPECT_TRUE(has(printed, "device 0 stands in"));
}

TEST_F(Lifetime, TheDeviceStaysSetUntilItsLastReset) {
  int32_t id = -1;
  void* device = nullptr;
  EXPECT_EQ(aclrtSetDevice(0), 0);
  EXPECT_EQ(aclrtResetDevice(0), 0);
  EXPECT_EQ(aclrtGetDevice(&id), 0);
  EXPECT_EQ(id, 0);
  EXPECT_EQ(aclrtResetDevice(0), 0);
  EXPECT_TRUE(refused(aclrtMalloc(&device, 8, kPolicy), 107002, "call aclrtSetDevice"));
  EXPECT_EQ(aclrtResetDevice(0), 0);
  for (int i = 0; i < 2; ++i) EXPECT_EQ(aclrtSetDevice(0), 0);
  EXPECT_EQ(aclrtMalloc(&device, 8, kPolicy), 0);
  EXPECT_EQ(aclrtResetDeviceForce(0), 0);
  EXPECT_EQ(aclrtGetDevice(&id), 107002);
}

TEST_F(Lifetime, EachContextHasItsOwnNullStream) {
  const Operands data;
  aclrtContext own = nullptr;
  aclrtContext other = nullptr;
  EXPECT_EQ(aclrtGetCurrentContext(&own), 0);
  EXPECT_EQ(aclrtCreateContext(&other, 0), 0);
  EXPECT_EQ(queue(data.plan(), nullptr), OK);
  EXPECT_EQ(aclrtSetCurrentContext(own), 0);
  EXPECT_EQ(aclrtSynchronizeStream(nullptr), 0);
  EXPECT_EQ(total_cost().launches, 0);
  EXPECT_EQ(aclrtDestroyContext(other), 0);
  EXPECT_EQ(data.result(), data.sum());
  EXPECT_TRUE(refused(aclrtSetCurrentContext(other), 107002, "already destroyed"));
  EXPECT_TRUE(refused(aclrtDestroyContext(own), 107000, "only aclrtResetDevice"));
}

TEST_F(Lifetime, FinalisationListsLeaksWhichMayStillBeReleasedAfterwards) {
  EXPECT_EQ(aclInit(nullptr), 0);
  EXPECT_EQ(aclnnInit(nullptr), OK);
  const Operands data;
  data.plan();
  pinned(10);
  EXPECT_EQ(aclnnFinalize(), OK);
  EXPECT_EQ(aclrtResetDevice(0), 0);
  EXPECT_EQ(aclFinalize(), 0);
  EXPECT_EQ(aclFinalize(), 0);
  EXPECT_EQ(aclDestroyTensor(data.x), OK);
  EXPECT_EQ(aclrtFree(data.x_data), 0);
  EXPECT_EQ(aclrtDestroyStream(stream), 0);
  EXPECT_EQ(printed,
            "aivsim: note: not released at aclFinalize: 3 aclTensor, 1 aclOpExecutor, 1 aclrtStream, 3 "
            "aclrtMalloc (840 bytes), 1 aclrtMallocHost (10 bytes) [leak]\n");
  EXPECT_EQ(aclInit(nullptr), 0);
  EXPECT_EQ(aclInit(nullptr), 100002);
}

TEST_F(Lifetime, AProgramThatOnlyLeavesTheDeviceSetHasNoLeak) {
  EXPECT_EQ(aclrtDestroyStream(stream), 0);
  EXPECT_EQ(aclFinalize(), 0);
  EXPECT_EQ(printed, "");
}

}  // namespace
}  // namespace aivsim::testing
