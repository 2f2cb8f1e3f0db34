// Calls ScaledAdd from a host program. docs/projects.md shows how to build it.
#include <array>
#include <cstdio>

#include "acl/acl.h"
#include "aclnn_scaled_add.h"

namespace {

using Values = std::array<float, 4>;

aclTensor* on_device(const Values& values, void*& memory) {
  const int64_t count = values.size();
  aclrtMalloc(&memory, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(memory, sizeof values, values.data(), sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);
  return aclCreateTensor(&count, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &count, 1, memory);
}

}  // namespace

int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  std::array<void*, 3> memory{};
  const std::array tensors{on_device({1, 2, 3, 4}, memory[0]), on_device({10, 20, 30, 40}, memory[1]),
                           on_device({}, memory[2])};
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  if (aclnnScaledAddGetWorkspaceSize(tensors[0], tensors[1], 0.5, tensors[2], &workspace_size, &executor) !=
          0 ||
      aclnnScaledAdd(nullptr, workspace_size, executor, nullptr) != 0 || aclrtSynchronizeStream(nullptr) != 0)
    return 1;
  Values z{};
  aclrtMemcpy(z.data(), sizeof z, memory[2], sizeof z, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("z = %g %g %g %g\n", z[0], z[1], z[2], z[3]);
  for (const aclTensor* tensor : tensors) aclDestroyTensor(tensor);
  for (void* address : memory) aclrtFree(address);
  aclrtResetDevice(0);
  return aclFinalize();
}
