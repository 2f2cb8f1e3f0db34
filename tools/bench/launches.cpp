#include "tools/bench/launches.h"

#include <fstream>

#include <unistd.h>

#include "acl/acl.h"
#include "aclnnop/aclnn_add.h"
#include "aivsim/kernel.h"
#include "runtime/acl/session.h"

namespace aivsim {
namespace {

constexpr int64_t kElements = 8;

void check(int status) {
  if (status != ACL_SUCCESS) throw InputError({}, "{}", aclGetRecentErrMsg());
}

double resident_mib() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize() / (1 << 20);
}

/// Restarts the runtime, and returns three arrays on the device.
std::array<void*, 3> start() {
  const RuntimeOptions defaults;
  restart_runtime(defaults, load_config());
  std::array<void*, 3> arrays{};
  constexpr size_t kBytes = kElements * sizeof(float);
  for (void*& array : arrays) {
    check(aclrtMalloc(&array, kBytes, ACL_MEM_MALLOC_HUGE_FIRST));
    check(aclrtMemset(array, kBytes, 0, kBytes));
  }
  return arrays;
}

/// Memory is measured once the history is full, and again at the end.
void repeat(benchmark::State& state, const std::function<void()>& queue) {
  double settled = 0;
  for (size_t done = 0; state.KeepRunning(); ++done) {
    if (done == 2 * kLaunchesKept) settled = resident_mib();
    queue();
    check(aclrtSynchronizeStream(nullptr));
  }
  state.counters["growth_MiB"] = resident_mib() - settled;
  state.counters["launches"] = static_cast<double>(total_cost().launches);
}

}  // namespace

void tiny_kernel(benchmark::State& state) {
  const std::array<void*, 3> data = start();
  KernelHandle add;
  check(load_kernel(AIVSIM_SOURCE_DIR "/kernels/add.pto", &add));
  repeat(state, [&] { check(launch_kernel(add, 1, nullptr, {data[0], data[1], data[2], kElements})); });
}

void tiny_add(benchmark::State& state) {
  const std::array<void*, 3> data = start();
  repeat(state, [&] {
    std::array<aclTensor*, 3> tensors{};
    for (size_t i = 0; i < data.size(); ++i)
      tensors[i] =
          aclCreateTensor(&kElements, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &kElements, 1, data[i]);
    float factor = 1.5;
    const aclScalar* alpha = aclCreateScalar(&factor, ACL_FLOAT);
    uint64_t workspace_size = 0;
    aclOpExecutor* executor = nullptr;
    check(aclnnAddGetWorkspaceSize(tensors[0], tensors[1], alpha, tensors[2], &workspace_size, &executor));
    check(aclnnAdd(nullptr, workspace_size, executor, nullptr));
    for (const aclTensor* tensor : tensors) check(aclDestroyTensor(tensor));
    check(aclDestroyScalar(alpha));
  });
}

}  // namespace aivsim
