// What the vendor's generated wrapper does with an operator's workspace before it calls the kernel.
#pragma once

#include <cstdint>

namespace aivsim::ascendc {

/// The part after the system's, which is what the kernel is given.
uint64_t user_workspace(uint64_t address);
/// In each block: tells the API where the whole is.
void announce_workspace(uint8_t* whole);

}  // namespace aivsim::ascendc
