// Turns the arguments of issue() into an instruction of the table.
#pragma once

#include "runtime/native/fiber.h"
#include "runtime/native/recording.h"

namespace aivsim::native {

SourceLoc loc_of(Site site);

/// The number that a register variable has in its file. Throws KernelFault unless it is on the fiber's stack.
RegId register_at(ArgKind kind, uintptr_t address, const Fiber& fiber);

/// Throws InputError for a use that the table does not allow.
Node decode(Site site, const char* name, const ArgTag* tags, const ArgWords* words, const Fiber& fiber);

}  // namespace aivsim::native
