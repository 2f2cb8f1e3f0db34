// A host program that knows only build/include and build/lib. Its argument says how it ends.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "acl/acl.h"
#include "aivsim/cost.h"
#include "aivsim/kernel.h"

namespace {

void check(aclError status) {
  if (status != ACL_SUCCESS) std::exit(1);
}

struct Doubler {
  aclrtStream stream = nullptr;
  void* data = nullptr;
  std::array<float, 3> values{1, 2, 3};
  bool ends_late = false;

  void start() {
    check(aclInit(nullptr));
    check(aclrtSetDevice(0));
    check(aclrtCreateStream(&stream));
    check(aclrtMalloc(&data, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST));
    check(aclrtMemcpy(data, sizeof values, values.data(), sizeof values, ACL_MEMCPY_HOST_TO_DEVICE));
  }

  void queue(int count) const {
    aivsim::KernelHandle add;
    check(aivsim::load_kernel(AIVSIM_SOURCE_DIR "/kernels/add.pto", &add));
    check(aivsim::launch_kernel(add, 1, stream, {data, data, data, count}));
  }

  void show() {
    check(aclrtSynchronizeStream(stream));
    check(aclrtMemcpy(values.data(), sizeof values, data, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST));
    std::printf("%g %g %g in %zu launch\n", values[0], values[1], values[2],
                aivsim::recent_launches(stream).size());
  }

  void finish() const {
    check(aclrtFree(data));
    check(aclrtDestroyStream(stream));
    check(aclrtResetDevice(0));
    check(aclFinalize());
  }

  ~Doubler() {
    if (!ends_late) return;
    show();
    finish();
  }
} doubler;

}  // namespace

int main(int argc, char** argv) {
  const std::string ending = argc > 1 ? argv[1] : "tidy";
  doubler.start();
  doubler.queue(ending == "faulty" ? 4 : 3);
  doubler.show();
  if (ending == "tidy") {
    doubler.finish();
  } else {
    doubler.queue(3);
    doubler.ends_late = ending == "late";
  }
}
