// What each instruction of a vector function means for the order of its accesses, worked out once.
#pragma once

#include <vector>

#include "isa/lower/code.h"
#include "sim/check/races.h"

namespace aivsim {

/// The kinds of access that a mem_bar tells apart, in the order of the bits of MemBar::Access.
inline constexpr size_t kAccessKinds = 4;
constexpr bool is_scalar_kind(size_t kind) { return (kind & 2U) != 0; }

/// Each register has a clock, which says what must have finished before its value exists. A clock has a
/// column for each kind of access, and then one for each load in the function.
struct FunctionPlan {
  enum class Action : uint8_t { kNothing, kFlow, kAccess, kBarrier };

  struct Step {
    Action action = Action::kNothing;
    MemBar barrier{};
    uint16_t inputs = 0;
    uint16_t outputs = 0;
    uint32_t first_clock = 0;  ///< In `clocks`: its inputs, then its outputs.
    uint32_t memory_op = 0;
  };

  /// A load or store that the kernel's author wrote.
  struct MemoryOp {
    Accessor accessor;
    uint32_t kind = 0;
    uint32_t column = 0;  ///< A load's own; for a store, that of its kind.
  };

  FunctionPlan(const Code& code, const Inst& begin);

  uint32_t first_id;  ///< The instruction of steps[0].
  std::vector<Step> steps;
  std::vector<uint32_t> clocks;
  std::vector<MemoryOp> memory_ops;
  uint32_t clock_count = 0;
  uint32_t columns = kAccessKinds;
};

}  // namespace aivsim
