#include "kernels/tiling/device_kernel.h"

#include <numeric>

#include "isa/ops/context.h"

namespace aivsim {

int64_t usable_ub_bytes(const Plan& plan) { return plan.config().ub.bytes - plan.config().ub.reserved_bytes; }

int64_t buffers_of(const Plan& plan) { return plan.tuning().buffers != 0 ? plan.tuning().buffers : 2; }

DeviceKernel::DeviceKernel(Plan& plan, std::string name, SourceLoc here)
    : plan_(plan), kernel_(std::move(name), usable_ub_bytes(plan), here) {}

Ptr DeviceKernel::pointer(std::string name, const View& view) {
  arguments_.push_back({name, view});
  return kernel_.pointer(std::move(name), stored_type(view.type));
}

pl::TileGroup DeviceKernel::tiles(DType type, int64_t elements, int64_t depth, SourceLoc here) {
  std::vector<int64_t> ids(depth);
  std::iota(ids.begin(), ids.end(), mutexes_);
  mutexes_ += depth;
  if (mutexes_ > static_cast<int64_t>(kBufferIds))
    throw Refusal(Refusal::kTiling, "{} buffers for each operand need more than {} mutexes", depth,
                  kBufferIds);
  return pl::make_tile_group({1, elements, stored_type(type)}, pl::kNextFree, std::move(ids), here);
}

pl::Range DeviceKernel::jobs(int64_t count, SourceLoc here) {
  blocks_ = std::clamp<int64_t>(count, 1, plan_.config().chip.cores);
  return pl::range({pl::get_block_idx(here), here}, {count, here}, {blocks_, here});
}

void DeviceKernel::finish() { plan_.launch(kernel_.finish(), blocks_, std::move(arguments_)); }

}  // namespace aivsim
