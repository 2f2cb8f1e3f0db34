// What is told of the call stack of a place in a compiled kernel.
#pragma once

#include "isa/base/diagnostic.h"

namespace aivsim {

/// The library function that the user's line called, such as `DataCopy` or `Reg::Add`. Empty if there is
/// none.
std::string_view called_function(const SourceLoc& loc);

/// The stack without what only the simulator's own headers know of: their helpers and lambdas, and overloads
/// that forward to each other. It has no columns, and is empty for a place with no stack.
std::vector<CallFrame> public_frames(const SourceLoc& loc);

}  // namespace aivsim
