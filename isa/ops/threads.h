// The instructions of SIMT code. Its instruction set is not public, so there is one for each kind of work.
#pragma once

#include <bit>

#include "isa/ops/op_info.h"

namespace aivsim {

inline constexpr uint32_t kWarpLanes = 32;
inline constexpr uint32_t kMostWarps = 64;
inline constexpr uint32_t kMostThreads = kWarpLanes * kMostWarps;

const OpInfo& thread_op(ThreadWork work);
/// Null if there is none of that name.
const OpInfo* thread_op_named(std::string_view name);

constexpr bool is_arithmetic(ThreadWork work) { return work <= ThreadWork::kSpecial; }
constexpr bool is_access(ThreadWork work) {
  return work >= ThreadWork::kLoad && work <= ThreadWork::kReduction;
}
constexpr bool is_atomic(ThreadWork work) {
  return work == ThreadWork::kAtomic || work == ThreadWork::kReduction;
}

/// Calls `visit(lane)` for each bit that is set, from the lowest.
template <class Visitor>
void for_each_lane(uint32_t lanes, const Visitor& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<uint32_t>(std::countr_zero(lanes)));
}

}  // namespace aivsim
