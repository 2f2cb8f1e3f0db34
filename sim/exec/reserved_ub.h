// Keeps kernels out of the top of UB, which the compiler has for spills and for its own routines.
#pragma once

#include <span>

#include "isa/lower/code.h"
#include "isa/ops/context.h"
#include "sim/exec/launch_state.h"

namespace aivsim {

/// Throws KernelFault if one of `spans`, which `x.inst` has just touched, has no right to go beyond `usable`.
void check_reserved_ub(const Context& x, const LaunchState& launch, std::span<const Span> spans);

}  // namespace aivsim
