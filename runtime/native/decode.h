// Turns the arguments of issue() into an instruction of the table.
#pragma once

#include "isa/lower/code.h"
#include "runtime/native/fiber.h"
#include "runtime/native/node.h"

namespace aivsim::native {

/// Throws InputError for a use that the table or the chip does not allow, and KernelFault for a register that
/// is not on the fiber's stack.
Node decode(const SourceLoc& loc, const Issued& issued, const Fiber& fiber, const Target& target);

/// The same for an assignment, whose two arguments are the register that is read and the one that is written.
Node decode_copy(const SourceLoc& loc, const Issued& issued, const Fiber& fiber);

}  // namespace aivsim::native
