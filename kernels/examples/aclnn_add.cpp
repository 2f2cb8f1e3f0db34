// A host program as it would be written for CANN: out = x + 2 * y, by aclnnAdd.
#include "aclnnop/aclnn_add.h"

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"

namespace {

constexpr int64_t kCount = 100000;
constexpr size_t kBytes = kCount * sizeof(float);

/// The library has already said what is wrong.
void check(int status) {
  if (status != ACL_SUCCESS) std::exit(1);
}

struct DeviceTensor {
  explicit DeviceTensor(float value) {
    const std::vector<float> values(kCount, value);
    const int64_t stride = 1;
    check(aclrtMalloc(&data, kBytes, ACL_MEM_MALLOC_HUGE_FIRST));
    check(aclrtMemcpy(data, kBytes, values.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE));
    tensor = aclCreateTensor(&kCount, 1, ACL_FLOAT, &stride, 0, ACL_FORMAT_ND, &kCount, 1, data);
  }
  DeviceTensor(const DeviceTensor&) = delete;
  DeviceTensor& operator=(const DeviceTensor&) = delete;
  ~DeviceTensor() {
    aclDestroyTensor(tensor);
    aclrtFree(data);
  }

  void* data = nullptr;
  aclTensor* tensor = nullptr;
};

float last_sum(aclrtStream stream) {
  const DeviceTensor x(1);
  const DeviceTensor y(3);
  const DeviceTensor out(0);
  float two = 2;
  aclScalar* alpha = aclCreateScalar(&two, ACL_FLOAT);

  uint64_t workspace_bytes = 0;
  void* workspace = nullptr;
  aclOpExecutor* executor = nullptr;
  check(aclnnAddGetWorkspaceSize(x.tensor, y.tensor, alpha, out.tensor, &workspace_bytes, &executor));
  if (workspace_bytes > 0) check(aclrtMalloc(&workspace, workspace_bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  check(aclnnAdd(workspace, workspace_bytes, executor, stream));
  check(aclrtSynchronizeStream(stream));

  std::vector<float> sums(kCount);
  check(aclrtMemcpy(sums.data(), kBytes, out.data, kBytes, ACL_MEMCPY_DEVICE_TO_HOST));
  aclDestroyScalar(alpha);
  if (workspace != nullptr) aclrtFree(workspace);
  return sums.back();
}

}  // namespace

int main() {
  aclrtStream stream = nullptr;
  check(aclInit(nullptr));
  check(aclrtSetDevice(0));
  check(aclrtCreateStream(&stream));
  std::printf("1 + 2 * 3 = %g\n", last_sum(stream));
  aclrtDestroyStream(stream);
  aclrtResetDevice(0);
  check(aclFinalize());
}
