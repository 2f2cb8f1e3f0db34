// The order in which the device runs a vector function's instructions.
//
// Only timing follows it. Values, checks and traces keep to the order of the source.
#pragma once

#include <span>

#include "isa/lower/code.h"

namespace aivsim {

/// Whether it is a vector instruction that may change places with its neighbours.
bool is_schedulable(const Inst& inst);

/// `function` from its Step::kBeginFunction to its end. Gives the same instructions, with their ids, in the
/// device's order and with the device's registers.
std::vector<Inst> scheduled(std::span<const Inst> function, const Target& target);

}  // namespace aivsim
