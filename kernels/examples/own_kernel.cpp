// A host program with a kernel of its own: y = max(x, 0) on any number of cores, double-buffered.
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aivsim/cost.h"
#include "aivsim/kernel.h"
#include "isa/builder/builder.h"

namespace {

namespace pl = aivsim::pl;
namespace vf = aivsim::vf;
constexpr auto kF32 = aivsim::DType::kF32;

aivsim::Program relu_kernel() {
  constexpr int kTile = 4096;
  constexpr int kLanes = 64;
  pl::Kernel kernel("relu");
  const pl::Ptr x = kernel.pointer("x", kF32);
  const pl::Ptr y = kernel.pointer("y", kF32);
  const pl::Scalar count = kernel.index("count");
  pl::TileGroup inputs = pl::make_tile_group({1, kTile, kF32}, pl::kNextFree, {0, 1});
  pl::TileGroup outputs = pl::make_tile_group({1, kTile, kF32}, pl::kNextFree, {2, 3});

  for (const pl::Scalar start : pl::range(pl::get_block_idx() * kTile, count, pl::get_block_num() * kTile)) {
    const pl::Tile in = inputs.next();
    const pl::Tile out = outputs.next();
    pl::load(in, pl::make_tensor(x, {count}), {start});
    pl::Scalar left = pl::min(count - start, kTile);
    pl::vector_function([&] {
      for (const pl::Scalar i : pl::range(pl::ceil_div(left, kLanes))) {
        const pl::MaskReg active = vf::update_mask(left, kF32);
        vf::store_align(out, i * kLanes, vf::relu(vf::load_align(in, i * kLanes), active), active);
      }
    });
    pl::store(pl::make_tensor(y, {count}), out, {start});
  }
  return kernel.finish();
}

}  // namespace

int main() {
  std::vector<float> values(100'000, -1.0F);
  values.back() = 2.5F;
  const size_t bytes = values.size() * sizeof(float);
  void* x = nullptr;
  void* y = nullptr;
  aivsim::KernelHandle kernel;
  const bool failed =
      aclInit(nullptr) || aclrtSetDevice(0) || aclrtMalloc(&x, bytes, ACL_MEM_MALLOC_HUGE_FIRST) ||
      aclrtMalloc(&y, bytes, ACL_MEM_MALLOC_HUGE_FIRST) ||
      aclrtMemcpy(x, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE) ||
      aivsim::load_kernel(relu_kernel(), &kernel) ||
      aivsim::launch_kernel(kernel, 8, nullptr, {x, y, values.size()}) || aclrtSynchronizeStream(nullptr) ||
      aclrtMemcpy(values.data(), bytes, y, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  if (failed) return 1;
  std::printf("first %g, last %g, in %.2f us\n", values.front(), values.back(), aivsim::total_cost().time_us);
  return aclrtFree(x) || aclrtFree(y) || aclrtResetDevice(0) || aclFinalize();
}
