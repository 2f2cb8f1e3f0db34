#include "runtime/native/threads/exchange.h"

#include <cmath>

#include "isa/numerics/convert.h"

namespace aivsim::native {
namespace {

/// A lane outside the group leaves the asking one its own value.
uint32_t source_of(WarpOp op, uint32_t lane, const LaneOperands& own) {
  const uint32_t first = lane & ~(own.width - 1);
  const uint32_t place = lane - first;
  switch (op) {
    case WarpOp::kFromLane: return first + own.operand % own.width;
    case WarpOp::kFromBelow: return own.operand <= place ? lane - own.operand : lane;
    case WarpOp::kFromAbove: return own.operand < own.width - place ? lane + own.operand : lane;
    default: return (lane ^ own.operand) < first + own.width ? lane ^ own.operand : lane;
  }
}

uint64_t combined(WarpOp op, DType type, uint64_t a, uint64_t b) {
  if (op != WarpOp::kSum && is_float(type) && std::isnan(to_double(a, type))) return b;
  const AtomicUpdate update = op == WarpOp::kSum   ? AtomicUpdate::kAdd
                              : op == WarpOp::kMax ? AtomicUpdate::kMax
                                                   : AtomicUpdate::kMin;
  return updated(update, extend(a, type), extend(b, type), 0, type);
}

/// Neighbours are combined first, and then pairs of those.
uint64_t reduced(WarpOp op, DType type, uint32_t active, std::span<LaneOperands, kWarpLanes> lanes) {
  for (uint32_t step = 1; step < kWarpLanes; step *= 2) {
    for (uint32_t lane = 0; lane < kWarpLanes; lane += 2 * step) {
      if ((active >> (lane + step) & 1U) == 0) continue;
      const uint64_t other = lanes[lane + step].value;
      lanes[lane].value = (active >> lane & 1U) != 0 ? combined(op, type, lanes[lane].value, other) : other;
      active |= 1U << lane;
    }
  }
  return lanes[0].value;
}

}  // namespace

uint32_t exchange_values(WarpOp op, DType type, uint32_t active, std::span<LaneOperands, kWarpLanes> lanes) {
  std::array<LaneOperands, kWarpLanes> given;
  std::copy(lanes.begin(), lanes.end(), given.begin());
  if (op >= WarpOp::kBallot) {
    uint64_t result = uint64_t{active} << kWarpLanes;
    for_each_lane(active,
                  [&](uint32_t lane) { result |= uint64_t{given[lane].value != 0 ? 1U : 0U} << lane; });
    if (op != WarpOp::kBallot) result = reduced(op, type, active, given);
    for_each_lane(active, [&](uint32_t lane) { lanes[lane].value = result; });
    return 0;
  }
  uint32_t stray = 0;
  for_each_lane(active, [&](uint32_t lane) {
    const uint32_t source = source_of(op, lane, given[lane]);
    const bool is_active = (active >> source & 1U) != 0;
    lanes[lane].value = is_active ? given[source].value : ~uint64_t{0};
    stray |= is_active ? 0 : 1U << lane;
  });
  return stray;
}

}  // namespace aivsim::native
