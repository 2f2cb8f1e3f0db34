// Turns the return addresses on a kernel's stack into a place in its source. Not for several threads at once.
#pragma once

#include <cstdint>
#include <span>

#include "isa/base/diagnostic.h"

namespace aivsim::native {

/// The addresses are innermost first; for an instruction that faulted, pass its address plus 1. The frames of
/// this namespace, of addresses in no image, and of whatever called the kernel function are left out.
/// Reading a line table can take several hundred KB of stack.
SourceLoc locate(std::span<const uintptr_t> return_addresses);

/// False if the place is in code without debug information: its file is then `[image]`, and its line an
/// offset.
bool has_line_information(const SourceLoc& loc);

}  // namespace aivsim::native
