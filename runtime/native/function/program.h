// Turns the statements of a vector function into SSA form, for the lowering that every front end gets.
#pragma once

#include "isa/ir/program.h"
#include "runtime/native/function/statements.h"

namespace aivsim::native {

/// One function that holds one vector scope. It is for timing and checking and cannot be run, as its scalars
/// are unknown. An operation's origin is the position of its vertex. Throws what Liveness does.
Program program_of(const Statements& statements, const SourceLoc& loc);

}  // namespace aivsim::native
