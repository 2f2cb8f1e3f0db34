// What the copies by bursts and by elements share.
#pragma once

#include "isa/ops/context.h"

namespace aivsim {

/// Far above what fits in UB, and low enough that a mistaken count is refused at once.
inline constexpr uint64_t kMaxRows = uint64_t{1} << 20U;
inline constexpr uint64_t kMaxStride = uint64_t{1} << 40U;
inline constexpr uint64_t kFirstL2Bypass = 4;

inline void require_at_most(uint64_t value, uint64_t limit, std::string_view what) {
  if (value > limit)
    throw KernelFault(kinds::kInvalidOperand, "{} is {}, outside 0 to {}", what, static_cast<int64_t>(value),
                      limit);
}

/// Runs an aiv.nddma.
void copy_elements(Context& x);

}  // namespace aivsim
