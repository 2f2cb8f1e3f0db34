// One launch of an operator while it is being written.
#pragma once

#include "kernels/tiling/lanes.h"
#include "runtime/acl/plan.h"

namespace aivsim {

inline int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }
inline int64_t next_multiple(int64_t a, int64_t step) { return ceil_div(a, step) * step; }

int64_t usable_ub_bytes(const Plan& plan);
/// How many tiles take turns: 2, unless a study says otherwise.
int64_t buffers_of(const Plan& plan);

class DeviceKernel {
 public:
  DeviceKernel(Plan& plan, std::string name, SourceLoc here = pl::Here());

  /// Adds a parameter: the view's first element.
  Ptr pointer(std::string name, const View& view);
  /// `depth` tiles of `elements` each, with mutexes of their own. Throws Refusal if the mutexes run out.
  pl::TileGroup tiles(DType type, int64_t elements, int64_t depth, SourceLoc here = pl::Here());

  /// Jobs 0 to `count` - 1, dealt out in turn to as many cores as they can use. This decides the block count,
  /// so a kernel has one such loop.
  pl::Range jobs(int64_t count, SourceLoc here = pl::Here());
  /// Adds the launch to the plan.
  void finish();

 private:
  Plan& plan_;
  pl::Kernel kernel_;
  std::vector<Plan::Argument> arguments_;
  int64_t mutexes_ = 0;
  int64_t blocks_ = 1;
};

}  // namespace aivsim
