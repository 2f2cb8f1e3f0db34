// The values that a shuffle, a vote or a reduction gives the lanes of a warp.
#pragma once

#include <span>

#include "runtime/native/threads/sites.h"

namespace aivsim::native {

struct LaneOperands {
  uint64_t value = 0;
  uint32_t operand = 0;
  uint32_t width = kWarpLanes;
};

/// Replaces the value of each active lane. Gives those that asked for the value of a lane that is not active.
uint32_t exchange_values(WarpOp op, DType type, uint32_t active, std::span<LaneOperands, kWarpLanes> lanes);

}  // namespace aivsim::native
