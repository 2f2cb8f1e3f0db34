// What the built-ins know of a kernel's loads and stores through pointers.
#pragma once

namespace aivsim::builtins {

/// For the rest of the block, they get the flags that are due to them.
void watch_raw_accesses();

}  // namespace aivsim::builtins
